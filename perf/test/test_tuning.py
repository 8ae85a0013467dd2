"""Tests --tune: its search on made-up times, its edits of the file, and the whole on the real kiln_perf."""

import math
import random
import sys
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path

from support import BINARY, ScriptTest, needs_binary
from sweep import search, tuning_file, tuning_table
from sweep.benchmarks import benchmark_of
from sweep.tuning_table import Field

FIELD = Field("size", 64, 16, 1024, True, "sort")

# This stands in for kiln_perf, except that the real one edits the file. Its time depends on the candidate, and one
# candidate is fastest of all but wrong.
SCRIPTED = """
import json, os, re, sys
path = os.environ["KILN_TUNING"]
if sys.argv[1] == "edit_tuning":
    os.execv(os.environ["KILN_PERF_BINARY"], sys.argv)
elif sys.argv[1] == "tuning":
    field = {"name": "size", "value": "4", "least": "1", "most": "64", "is_powers_of_two": "true"}
    field["searched_on"] = "gpu sort"
    scope = "device " + sys.argv[2].removeprefix("device=")
    table = {"path": path, "scope": scope, "all_scopes": "", "kernels": "gpu", "fields": [field]}
    print(json.dumps({"tuning": table}))
else:
    size = int(re.search("size = (.*)", open(path).read())[1])
    details = {"contender": "Kiln", "size": "8", "status": "wrong" if size == 16 else "ok", "reason": "lost keys"}
    print(json.dumps({"measurement": {**details, "times_ms": [str(1 / size)]}}))
"""


class SearchTest(unittest.TestCase):
    def best(self, time: Callable[[int], Sequence[float] | None]) -> int:
        return search.climb(FIELD, time, lambda: True)[0]

    def test_it_climbs_either_way_within_the_range(self) -> None:
        self.assertEqual(search.climb(FIELD, lambda value: [value + 65536 / value], lambda: True), (256, 2.125))
        self.assertEqual(self.best(lambda value: [value]), 16)
        self.assertEqual(self.best(lambda value: [100 - math.log2(value)]), 1024)  # No one step gains enough.
        self.assertEqual(self.best(lambda value: [{128: 1.05, 256: 0.9}.get(value, 1)]), 256)
        self.assertEqual(search.climb(FIELD, lambda value: [value], lambda: False), (64, 1))

    def test_it_keeps_no_small_gain_and_none_that_costs_another_size(self) -> None:
        self.assertEqual(self.best(lambda value: [1 if value == 64 else 0.98]), 64)
        self.assertEqual(self.best(lambda value: [1, 1] if value == 64 else [0.5, 1.2]), 64)
        self.assertEqual(self.best(lambda value: [1] if value == 64 else None), 64)

    def test_noise_alone_seldom_changes_a_value(self) -> None:
        noise = random.Random(1)
        outcomes = [self.best(lambda _: [noise.uniform(1, 1.5)]) for _ in range(1000)]
        self.assertGreater(outcomes.count(64), 975)


@needs_binary
class FileTest(ScriptTest):
    def tune(self, device: str, path: str = "tuning.txt", status: int = 1) -> str:
        program = self.folder / "scripted"
        program.write_text(f"#!{sys.executable} -IS\n{SCRIPTED}")
        program.chmod(0o700)
        flags = ("--tune", "--binary", program, "--sizes", "8", "--device", device)
        done = self.perf(*flags, status=status, KILN_TUNING=path)
        return done.stdout + done.stderr

    def test_a_second_device_keeps_the_first_and_a_wrong_candidate_is_left_out(self) -> None:
        self.assertIn("size = 16 is left out", self.tune("A [#1] = é", "new/tuning.txt"))
        self.tune("B", "new/tuning.txt")
        expected = "kiln-tuning 1\n\n[device A [#1] = é]\nsize = 8\n\n[device B]\nsize = 8\n"
        self.assertEqual((self.folder / "new/tuning.txt").read_text(encoding="utf-8"), expected)

    def test_only_the_entry_changes(self) -> None:
        path = self.folder / "tuning.txt"
        path.write_bytes(b"\xef\xbb\xbfkiln-tuning 1\r\n[ device  A ]\nsize=1\ngone = \xff\n\n# b\n[device B\nsize = 2")
        tuning_file.set_entries(Path(BINARY), path, "device A", {"size": 3})
        expected = b"kiln-tuning 1\n[ device  A ]\ngone = \xff\nsize = 3\n\n# b\n[device B\nsize = 2\n"
        self.assertEqual(path.read_bytes(), expected)

    def test_the_entry_goes_last_in_its_scope(self) -> None:
        path = self.folder / "tuning.txt"
        for before, after in (
            ("# mine", "# mine\nkiln-tuning 1\n\n[cpu]\nsize = 3\n"),
            ("kiln-tuning 1\rsize = 1\r[cpu", "kiln-tuning 1\nsize = 1\n[cpu\n\n[cpu]\nsize = 3\n"),
            (
                "kiln-tuning 1\n[cpu]\nsize = 1\n[device A]\nsize = 2\n[cpu]\nsize\n# size = 4\n",
                "kiln-tuning 1\n[cpu]\n[device A]\nsize = 2\n[cpu]\nsize = 3\n# size = 4\n",
            ),
        ):
            with self.subTest(before):
                path.write_bytes(before.encode())
                tuning_file.set_entries(Path(BINARY), path, "cpu", {"size": 3})
                self.assertEqual(path.read_bytes(), after.encode())

    def test_a_file_that_cannot_be_added_to_is_left_alone(self) -> None:
        (self.folder / "tuning.txt").write_text("kiln-tuning 2\n")
        self.assertIn("does not start with", self.tune("A", status=2))
        self.assertIn("cannot write", self.tune("A", "tuning.txt/below", status=2))
        self.assertIn("cannot write", self.tune("A", ".", status=2))
        self.assertEqual((self.folder / "tuning.txt").read_text(), "kiln-tuning 2\n")
        self.assert_refused("does not go with --tune", "--tune", "--json", "out")


@needs_binary
class LibraryTest(ScriptTest):
    def test_every_searched_field_has_a_benchmark(self) -> None:
        for field in tuning_table.query(Path(BINARY), "", KILN_TUNING="off").fields:
            self.assertEqual(bool(field.searched_on), any(benchmark_of(field, kind) for kind in ("cpu", "gpu")), field)

    def test_any_text_comes_through_the_json(self) -> None:
        for path in ('a "b" \\ c/d.e\n\x1b é \udcff', "12"):
            self.assertEqual(tuning_table.query(Path(BINARY), "", KILN_TUNING=path).path, path)

    def test_the_library_reads_what_is_written_to_the_default_path(self) -> None:
        home = {"KILN_TUNING": "", "XDG_CONFIG_HOME": str(self.folder)}
        self.perf("reverse", "--tune", "--binary", BINARY, "--sizes", "2^16", "--trials", "1", status=0, **home)
        table = tuning_table.query(Path(BINARY), "", **home)
        path = self.folder / "kiln" / "tuning.txt"
        self.assertIn(f"[{table.scope}]", path.read_text(encoding="utf-8").splitlines())

        text = tuning_file.with_entries(Path(BINARY), path, table.scope, {"map_group_size": 2})
        path.write_bytes(text + b"map_group_size = 3\n")
        values = {field.name: field.value for field in tuning_table.query(Path(BINARY), "", **home).fields}
        self.assertEqual(values["map_group_size"], 2)
        done = self.perf("reverse", "--binary", BINARY, "--sizes", "8", "--only", "kiln", status=0, **home)
        self.assertEqual(done.stderr.count(f"{path}:{len(text.splitlines()) + 1}: map_group_size must be"), 1)
        self.assert_refused("Name one in KILN_TUNING", "--tune", "--binary", BINARY)
