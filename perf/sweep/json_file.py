"""Saves and loads results as JSON. Every later release must read version 1. Unknown keys are ignored."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from sweep.errors import SweepError
from sweep.results import STATUSES, Measurement, Results, Setting

FORMAT = "kiln-perf"
FORMAT_VERSION = 1

T = TypeVar("T")


def _field(record: object, key: str, kind: type[T]) -> T:
    value = record.get(key) if isinstance(record, dict) else None
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ValueError(f"{key!r} is missing or is not of type {kind.__name__}")
    return value


def _count(record: object, key: str, least: int) -> int:
    value = _field(record, key, int)
    if not least <= value < 1 << 64:
        raise ValueError(f"{key!r} is out of range")
    return value


def _table(record: object, key: str, kind: type[T]) -> dict[str, T]:
    table = _field(record, key, dict)
    return {name: _field(table, name, kind) for name in table}


def decode_setting(record: object) -> Setting:
    """Raises ValueError if the record is damaged."""
    return Setting(
        algorithm=_field(record, "algorithm", str),
        type=_field(record, "type", str),
        items=_field(record, "items", str),
        bytes_per_item=_count(record, "bytes_per_item", least=0),
        parameters=_table(record, "parameters", int),
        machine=_table(record, "machine", str),
        versions=_table(record, "versions", str),
        data=_table(record, "data", str) if isinstance(record, dict) and "data" in record else {},
    )


def decode_measurement(record: object) -> Measurement:
    """Raises ValueError if the record is damaged."""
    status, times = _field(record, "status", str), _field(record, "times_ms", list)
    if status not in STATUSES:
        raise ValueError(f"{status!r} is not a status")
    if not all(type(time) in (int, float) and (time == 0 or 1e-12 < time < 1e12) for time in times):
        raise ValueError("'times_ms' holds something that is not a time")
    if status == "ok" and not times:
        raise ValueError("'times_ms' is empty")
    return Measurement(
        contender=_field(record, "contender", str),
        size=_count(record, "size", least=1),
        status=status,
        reason=_field(record, "reason", str),
        times_ms=times,
    )


def _decode_results(document: object) -> Results:
    if _field(document, "format", str) != FORMAT:
        raise ValueError(f"'format' is not {FORMAT!r}")
    version = _count(document, "format_version", least=1)
    if version > FORMAT_VERSION:
        raise SweepError(
            f"the file has format version {version}, and this perf.py reads up to {FORMAT_VERSION}. Update Kiln"
        )
    return Results(
        setting=decode_setting(_field(document, "setting", dict)),
        measurements=[decode_measurement(each) for each in _field(document, "measurements", list)],
        interruption=_field(document, "interruption", str),
    )


def load(path: Path) -> Results:
    try:
        return _decode_results(json.loads(path.read_bytes()))
    except OSError as error:
        raise SweepError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise SweepError(f"{path} is damaged, or was not saved by perf.py --json: {error}") from error


def save(results: Results, path: Path) -> None:
    document = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(results)}
    path.write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")
