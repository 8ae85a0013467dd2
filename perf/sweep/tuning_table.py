"""Asks kiln_perf for the library's tuning constants on one device."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from sweep.errors import SweepError


@dataclass(frozen=True)
class Field:
    name: str
    value: int  # This is the value in force, from the library or from the tuning file.
    least: int
    most: int
    is_powers_of_two: bool
    searched_on: str

    def step(self, value: int, upward: bool) -> int:
        """Returns the next value worth trying, which at the end of the range is the same one."""
        if self.is_powers_of_two:
            stepped = value * 2 if upward else value // 2
        else:
            stepped = value + (1 if upward else -1) * max(1, value // 6)
        return min(max(stepped, self.least), self.most)


@dataclass(frozen=True)
class Table:
    path: str  # This names the tuning file, and is empty if there is none.
    scope: str  # This is the device's own heading in the file.
    all_scopes: str
    kernels: str  # This is "cpu" or "gpu".
    fields: list[Field]


def _decode_field(row: dict[str, str]) -> Field:
    return Field(
        name=row["name"],
        value=int(row["value"]),
        least=int(row["least"]),
        most=int(row["most"]),
        is_powers_of_two=row["is_powers_of_two"] == "true",
        searched_on=row["searched_on"],
    )


def query(binary: Path, device: str, **variables: str) -> Table:
    command = [str(binary.absolute()), "tuning", f"device={device}"]
    try:
        done = subprocess.run(command, capture_output=True, env={**os.environ, **variables}, check=False)
    except OSError as error:
        raise SweepError(f"cannot run {binary}: {error.strerror}") from error
    for line in done.stdout.split(b"\n"):
        if line.startswith(b'{"tuning":'):
            table = json.loads(line.decode(errors="surrogateescape"))["tuning"]
            return Table(**{**table, "fields": [_decode_field(row) for row in table["fields"]]})
    raise SweepError(f"{binary} did not list its tuning constants. {done.stderr.decode(errors='replace')}")
