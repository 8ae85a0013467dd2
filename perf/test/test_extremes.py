"""Any values that a tuning file may hold must give right results. This tries the corners of their ranges.

Each corner costs a build of each algorithm, so all of them run only if KILN_TEST_ALL_EXTREMES is set.
"""

import itertools
import os
import unittest
from collections.abc import Iterable
from pathlib import Path

from support import BINARY, ScriptTest, needs_binary
from sweep import tuning_file, tuning_table
from sweep.command_line import ALGORITHMS


@needs_binary
class ExtremesTest(ScriptTest):
    def check_corner(self, profile: str, groups: str, rest: str, algorithms: Iterable[str], *flags: str) -> None:
        """`groups` and `rest` are "least" or "most", for the group sizes and for all other fields."""
        path = self.folder / "tuning.txt"
        variables = {"KILN_PROFILE": profile, "KILN_TUNING": str(path)}
        table = tuning_table.query(Path(BINARY), "", **variables)
        values = {field.name: getattr(field, groups if "group_size" in field.name else rest) for field in table.fields}
        tuning_file.set_entries(Path(BINARY), path, table.scope, values)
        in_force = tuning_table.query(Path(BINARY), "", **variables).fields
        self.assertEqual({field.name: field.value for field in in_force}, values)

        flags = ("--sizes", "61,5003,70001", "--offset", "3", "--trials", "1", "--only", "kiln", *flags)
        for algorithm in algorithms:
            with self.subTest(algorithm, profile=profile, groups=groups, rest=rest, flags=flags):
                self.perf(algorithm, "--binary", BINARY, *flags, status=0, **variables)

    def test_the_smallest_and_the_largest(self) -> None:
        self.check_corner("", "least", "least", ["sort"], "--distribution", "low-entropy")
        self.check_corner("", "most", "most", ["sequence", "sort_by_comparator"])
        self.check_corner("portable", "least", "least", ["sort"])
        self.check_corner("portable", "most", "most", ["sort", "sort_by_comparator", "copy_if"])

    @unittest.skipUnless(os.environ.get("KILN_TEST_ALL_EXTREMES"), "it takes minutes")
    def test_every_corner(self) -> None:
        for profile, groups, rest in itertools.product(("", "portable"), ("least", "most"), ("least", "most")):
            self.check_corner(profile, groups, rest, (name for name in ALGORITHMS if name != "pipeline"))
