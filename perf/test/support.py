"""Holds what the tests of perf.py share."""

import os
import subprocess
import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from sweep import json_file
from sweep.results import Measurement, Results

SCRIPT = Path(__file__).resolve().parents[2] / "perf.py"

BINARY = os.environ.get("KILN_PERF_BINARY", "")
needs_binary = unittest.skipUnless(BINARY, "KILN_PERF_BINARY is not set")

# The first release wrote this, from made-up times. It stands for users' files, so it must never be regenerated.
VERSION_1 = Path(__file__).resolve().with_name("version_1.json")


def results_of(*measurements: Measurement) -> Results:
    return replace(json_file.load(VERSION_1), measurements=list(measurements))


class ScriptTest(unittest.TestCase):
    """Runs perf.py as a user does, in a folder of the test's own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def perf(self, *arguments: str | Path, status: int = 0, **variables: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-B", str(SCRIPT), *map(str, arguments)]
        environment = {**os.environ, "KILN_TUNING": "off", **variables}
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False)
        self.assertNotIn("Traceback", done.stderr)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def assert_refused(self, complaint: str, *arguments: str | Path, **variables: str) -> None:
        done = self.perf(*arguments, status=2, **variables)
        self.assertIn(complaint, done.stderr)
        self.assertNotIn("Measuring", done.stderr)
