"""Runs kiln_perf and gathers its lines, showing progress on the way."""

import json
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sweep.errors import SweepError
from sweep.json_file import decode_measurement, decode_setting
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
    offset: int
    points: int
    dimension: int | None
    only: list[str]
    skip: list[str]

    def words(self) -> list[str]:
        return [
            self.algorithm,
            *(f"{name}={getattr(self, name)}" for name in ("type", "trials", "device", "offset", "points")),
            *([f"dimension={self.dimension}"] if self.dimension else []),
            *(f"size={size}" for size in self.sizes),
            *(f"only={name}" for name in self.only),
            *(f"skip={name}" for name in self.skip),
        ]


def _progress(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


class _Transcript:
    """What kiln_perf has said so far, which is worth keeping even if it then crashes."""

    def __init__(self, sizes: list[int]) -> None:
        self._sizes = sizes
        self.setting: Setting | None = None
        self.measurements: list[Measurement] = []

    def follow(self, lines: Iterable[str]) -> None:
        for line in lines:
            try:
                self._add(json.loads(line))
            except ValueError:  # some drivers talk on standard output
                _progress(line.rstrip())

    def _add(self, record: object) -> None:
        match record:
            case {"setting": setting}:
                self.setting = decode_setting(setting)
                _progress(f"Measuring {headline(self.setting)}")
            case {"measurement": measurement}:
                self.measurements.append(decode_measurement(measurement))
                self._announce(self.measurements[-1])
            case _:
                raise ValueError("not a line of kiln_perf's")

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


def measure(binary: Path, request: Request) -> Results:
    command = [str(binary.absolute()), *request.words()]
    try:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace")
    except OSError as error:
        raise SweepError(f"cannot run {binary}: {error.strerror}") from error

    transcript = _Transcript(request.sizes)
    with process:
        try:
            transcript.follow(process.stdout or ())
            interruption = _describe_exit(process.wait())
        except KeyboardInterrupt:
            process.kill()
            interruption = "it was interrupted"
    if transcript.setting is None:
        raise SweepError(f"nothing was measured: {interruption or f'{binary} is not kiln_perf'}")
    return Results(transcript.setting, transcript.measurements, interruption)
