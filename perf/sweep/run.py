"""Runs kiln_perf and gathers its lines, showing progress on the way."""

import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sweep import records
from sweep.errors import SweepError
from sweep.report import time_or_status
from sweep.results import Measurement, Results, Setting
from sweep.sizes import format_size
from sweep.text import headline, printable


@dataclass(frozen=True)
class Request:
    algorithm: str
    type: str
    sizes: list[int]
    trials: int
    device: str
    offset: int = 0
    points: int = 6
    dimension: int | None = None
    only: list[str] = field(default_factory=list)
    skip: list[str] = field(default_factory=list)
    data: dict[str, str] = field(default_factory=dict)  # This holds the distribution, segments and bins, if given.
    ranks: list[int] = field(default_factory=list)  # If there are any, sweep.ranks runs the request under MPI.

    def words(self) -> list[str]:
        return [
            self.algorithm,
            *(f"{name}={getattr(self, name)}" for name in ("type", "trials", "device", "offset", "points")),
            *([f"dimension={self.dimension}"] if self.dimension else []),
            *(f"{name}={value}" for name, value in self.data.items()),
            *(f"size={size}" for size in self.sizes),
            *(f"only={name}" for name in self.only),
            *(f"skip={name}" for name in self.skip),
        ]


def _progress(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


class _Collector:
    """Collects what kiln_perf has printed so far, which is worth keeping even if it then crashes."""

    def __init__(self, sizes: list[int]) -> None:
        self._sizes = sizes
        self.setting: Setting | None = None
        self.measurements: list[Measurement] = []

    def follow(self, lines: Iterable[str]) -> None:
        for line in lines:
            match records.parse(line):
                case Setting() as setting:
                    self.setting = setting
                    _progress(f"Measuring {headline(setting)}")
                case Measurement() as measurement:
                    self.measurements.append(measurement)
                    self._announce(measurement)
                case None:
                    _progress(line.rstrip())

    def _announce(self, latest: Measurement) -> None:
        if latest.status == "skipped":
            return
        step = f"[{self._sizes.index(latest.size) + 1}/{len(self._sizes)}]"
        unit = " ms" if latest.status == "ok" else ""
        _progress(f"{step} size {format_size(latest.size)}, {latest.contender}: {time_or_status(latest)}{unit}")


def _describe_exit(status: int) -> str:
    if status < 0:
        return f"kiln_perf was killed by signal {-status}. If a peer crashed it, leave that one out with --skip"
    return f"kiln_perf exited with status {status}" if status else ""


def measure(binary: Path, request: Request, launcher: Sequence[str] = ()) -> Results:
    command = [*launcher, str(binary.absolute()), *request.words()]
    # Builds are not timed, so there is no reason to fill the user's cache.
    environment = {**os.environ, "KILN_CACHE": "off"}
    try:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", env=environment)
    except OSError as error:
        raise SweepError(f"cannot run {binary}: {error.strerror}") from error

    collector = _Collector(request.sizes)
    with process:
        try:
            collector.follow(process.stdout or ())
            interruption = _describe_exit(process.wait())
        except KeyboardInterrupt:
            process.terminate()  # A launcher passes this on to its ranks.
            interruption = "it was interrupted"
    if collector.setting is None:
        raise SweepError(f"nothing was measured: {interruption or f'{binary} is not kiln_perf'}")
    return Results(collector.setting, collector.measurements, interruption)


def measure_quietly(
    binary: Path, request: Request, environment: Mapping[str, str], seconds: float
) -> list[Measurement]:
    """Measures one contender. Returns a measurement for each size, or raises SweepError."""
    command = [str(binary.absolute()), *request.words()]
    try:
        done = subprocess.run(command, env=environment, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired as error:
        raise SweepError(f"kiln_perf took more than {seconds} s") from error
    parsed = map(records.parse, done.stdout.decode(errors="replace").split("\n"))
    measurements = [each for each in parsed if isinstance(each, Measurement)]
    if done.returncode != 0 or len(measurements) != len(request.sizes):
        raise SweepError(f"kiln_perf ended with status {done.returncode}. {done.stderr.decode(errors='replace')}")
    return measurements
