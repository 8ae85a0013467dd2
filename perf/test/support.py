"""Holds what the tests of perf.py share."""

import importlib
import multiprocessing
import os
import runpy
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


def _run_in_fork(words: list[str], folder: Path, environment: dict[str, str]) -> subprocess.CompletedProcess[str]:
    """Runs perf.py in a copy of this process. Starting a new Python would take longer than most runs do."""
    importlib.import_module("sweep.main")  # The copy then has it loaded.
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:

        def run_script() -> None:
            os.chdir(folder)
            os.environ.update(environment)
            os.dup2(stdout.fileno(), 1)
            os.dup2(stderr.fileno(), 2)
            sys.stdout, sys.stderr, sys.argv = sys.__stdout__, sys.__stderr__, words
            runpy.run_path(words[0], run_name="__main__")

        process = multiprocessing.get_context("fork").Process(target=run_script)
        process.start()
        process.join()
        assert process.exitcode is not None
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(words, process.exitcode, stdout.read(), stderr.read())


class ScriptTest(unittest.TestCase):
    """Runs perf.py as a user does, in a folder of the test's own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def perf(self, *arguments: str | Path, status: int = 0, **variables: str) -> subprocess.CompletedProcess[str]:
        words = [str(SCRIPT), *map(str, arguments)]
        environment = {**os.environ, "KILN_TUNING": "off", **variables}
        if "PYTHONPATH" in variables:  # Only a new Python reads this.
            command = [sys.executable, "-B", *words]
            done = subprocess.run(
                command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
            )
        else:
            done = _run_in_fork(words, self.folder, environment)
        self.assertNotIn("Traceback", done.stderr)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def assert_refused(self, complaint: str, *arguments: str | Path, **variables: str) -> None:
        done = self.perf(*arguments, status=2, **variables)
        self.assertIn(complaint, done.stderr)
        self.assertNotIn("Measuring", done.stderr)
