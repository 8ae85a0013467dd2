"""Saves results as CSV. Every row carries its setting, so that rows from several files can be put together."""

import csv
from pathlib import Path

from sweep.json_file import FORMAT_VERSION
from sweep.results import Results
from sweep.text import listing, printable

_MEASUREMENT_COLUMNS = ("contender", "size", "status", "time_ms", "throughput", "ratio_to_kiln", "reason")


def _cell(value: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if not isinstance(value, str):
        return value
    text = printable(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def save(results: Results, path: Path) -> None:
    setting = results.setting
    shared = {
        "throughput_unit": results.throughput_unit,
        "algorithm": setting.algorithm,
        "type": setting.type,
        "parameters": listing({**setting.parameters, **setting.data}),
        **{key: setting.machine.get(key, "") for key in ("device", "driver", "platform", "compiler", "kiln_profile")},
        "versions": listing(setting.versions),
        "format_version": FORMAT_VERSION,
    }
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow([*_MEASUREMENT_COLUMNS, *shared])
        for each in results.measurements:
            figures = (each.median_ms, results.throughput(each), results.ratio(each))
            row = (each.contender, each.size, each.status, *figures, each.reason, *shared.values())
            writer.writerow(map(_cell, row))
