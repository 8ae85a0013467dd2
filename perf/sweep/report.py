"""Renders the printed report: a block of times for each contender, a table, and notes."""

import math

from sweep.results import BASELINE, Measurement, Results
from sweep.sizes import format_size
from sweep.text import headline, listing, printable


def _significant(value: float, digits: int) -> str:
    """Gives at least that many digits, and never an exponent."""
    magnitude = math.floor(math.log10(value)) if value > 0 else 0
    return f"{value:.{max(0, digits - 1 - magnitude)}f}"


def _status_word(measurement: Measurement) -> str:
    return "WRONG" if measurement.status == "wrong" else measurement.status


def time_or_status(measurement: Measurement) -> str:
    median = measurement.median_ms
    return _status_word(measurement) if median is None else _significant(median, 4)


def _blocks(results: Results) -> list[str]:
    lines = []
    for contender, series in results.by_contender().items():
        lines += [f"=== {results.setting.algorithm} with {contender} ===", "size,time (ms)"]
        lines += [f"{each.size},{time_or_status(each)}" for each in series]
        lines.append("")
    return lines


def _cell(results: Results, measurement: Measurement) -> str:
    throughput, ratio = results.throughput(measurement), results.ratio(measurement)
    if throughput is None:
        return _status_word(measurement)
    if ratio is None or measurement.contender == BASELINE:
        return _significant(throughput, 3)
    return f"{_significant(throughput, 3)} ({_significant(ratio, 3)}x)"


def _table(results: Results) -> list[str]:
    sizes = sorted({each.size for each in results.measurements})
    columns = [["size", *map(format_size, sizes)]]
    for contender, series in results.by_contender().items():
        cells = {each.size: _cell(results, each) for each in series}
        columns.append([contender, *(cells.get(size, "-") for size in sizes)])
    aligned = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return [
        headline(results.setting),
        f"Throughput in {results.throughput_unit}. In brackets, time over Kiln's time: above 1x, Kiln is faster.",
        *("  ".join(row) for row in zip(*aligned, strict=True)),
        "",
    ]


def _notes(results: Results) -> list[str]:
    """Gives a line for each contender and status other than ok, with the reason at the first such size."""
    failures: dict[tuple[str, str], list[Measurement]] = {}
    for each in results.measurements:
        if each.status != "ok":
            failures.setdefault((each.contender, each.status), []).append(each)

    lines = []
    for first, *others in failures.values():
        if first.status == "skipped":
            lines.append(f"Skipped {first.contender}: {first.reason}")
        else:
            more = f" (and at {len(others)} more of the sizes)" if others else ""
            lines.append(f"{first.contender} {_status_word(first)} at size {first.size}{more}: {first.reason}")
    if results.interruption:
        lines.append(f"The sweep is incomplete: {results.interruption}")
    return lines


def _provenance(results: Results) -> list[str]:
    setting = results.setting
    details = {**setting.machine, "versions": listing(setting.versions), "parameters": listing(setting.parameters)}
    return [f"{name}: {value}" for name, value in details.items() if value and name != "device"]


def render(results: Results) -> str:
    lines = [*_blocks(results), *_table(results), *_notes(results), *_provenance(results)]
    return "".join(printable(line) + "\n" for line in lines)
