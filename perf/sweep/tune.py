"""Runs perf.py --tune. Each candidate is timed in a process of its own, so a crash costs only that candidate."""

import os
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sweep import run, search, tuning_file, tuning_table
from sweep.benchmarks import BENCHMARKS, Benchmark, benchmark_of
from sweep.command_line import ALGORITHMS, Tuning
from sweep.errors import SweepError
from sweep.sizes import parse_sizes
from sweep.text import printable
from sweep.tuning_table import Field, Table

TIME_LIMIT_SECONDS = 240
RUN_LIMIT_SECONDS = 60


def _report(text: str) -> None:
    print(printable(text), flush=True)


@dataclass
class _Runner:
    """Times Kiln with the best values so far, and one field set to a candidate."""

    binary: Path
    options: Tuning
    table: Table
    folder: Path
    values: dict[str, int]
    faults: int = 0

    def _request(self, benchmark: Benchmark) -> run.Request:
        sizes = benchmark.cpu_sizes if self.table.kernels == "cpu" else benchmark.gpu_sizes
        return run.Request(
            algorithm=benchmark.algorithm,
            type=ALGORITHMS[benchmark.algorithm].types[0],
            sizes=self.options.sizes or parse_sizes(sizes),
            trials=self.options.trials,
            device=self.options.device,
            only=["kiln"],
        )

    def _run(self, request: run.Request, values: Mapping[str, int]) -> list[float]:
        candidate = self.folder / "tuning.txt"
        tuning_file.set_entries(self.binary, candidate, self.table.scope, values)
        variables = {**os.environ, "KILN_TUNING": str(candidate), "KILN_CACHE_DIR": str(self.folder / "cache")}
        measurements = run.measure_quietly(self.binary, request, variables, RUN_LIMIT_SECONDS)
        for each in measurements:
            if each.status != "ok":
                raise SweepError(f"Kiln's status at size {each.size} is '{each.status}': {each.reason}")
        return [max(each.median_ms or 0, 1e-6) for each in measurements]

    def time(self, field: Field, benchmark: Benchmark, value: int) -> list[float] | None:
        try:
            return self._run(self._request(benchmark), {**self.values, field.name: value})
        except SweepError as error:
            self.faults += 1
            _report(f"{field.name} = {value} is left out: {error}")
            return None


def _plan(table: Table, algorithm: str | None) -> list[tuple[Field, Benchmark]]:
    """Returns the fields to search in the order of BENCHMARKS, which puts first what matters most."""
    wanted = [each for each in BENCHMARKS.values() if algorithm in (None, each.algorithm)]
    return [(field, each) for each in wanted for field in table.fields if benchmark_of(field, table.kernels) == each]


def _checked_path(binary: Path, table: Table) -> Path:
    if not table.path:
        raise SweepError("there is no tuning file to write. Name one in KILN_TUNING")
    path = Path(table.path)
    tuning_file.check_writable(path)
    tuning_file.with_entries(binary, path, table.scope, {})  # A file of another format is refused before the search.
    return path


def tune(binary: Path, options: Tuning) -> int:
    """Saves each gain when it is found, so an interruption loses none. Returns the exit status."""
    table = tuning_table.query(binary, options.device)
    path = _checked_path(binary, table)
    plan = _plan(table, options.algorithm)
    if not plan:
        raise SweepError(f"{options.algorithm} has no constants to search on this device")
    _report(f"Searching the constants for {table.all_scopes}")

    deadline = time.monotonic() + TIME_LIMIT_SECONDS
    changes = 0
    with tempfile.TemporaryDirectory() as folder:
        runner = _Runner(binary, options, table, Path(folder), {field.name: field.value for field in table.fields})
        for field, benchmark in plan:
            if time.monotonic() > deadline:
                _report(f"{field.name}: out of time. './perf.py {benchmark.algorithm} --tune' searches it")
                continue
            value, gain = search.climb(
                field, partial(runner.time, field, benchmark), lambda: time.monotonic() < deadline
            )
            if value == field.value:
                _report(f"{field.name}: {value} stays")
                continue
            _report(f"{field.name}: {value} makes {benchmark.algorithm} {gain:.2f}x as fast as {field.value} did")
            runner.values[field.name] = value
            tuning_file.set_entries(binary, path, table.scope, {field.name: value})
            changes += 1
    if not changes:  # The heading shows that the device was tuned, and where the user's own entries go.
        tuning_file.set_entries(binary, path, table.scope, {})
    _report(f"Changed {changes} of {len(plan)} constants in {path}")
    return 1 if runner.faults else 0
