"""Holds the wording that the report, the plot and the CSV file share."""

from collections.abc import Mapping

from sweep.results import Setting


def printable(text: str) -> str:
    """Blanks line breaks and terminal escapes, which a driver or a loaded file could put in any name."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def listing(table: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in table.items())


def headline(setting: Setting) -> str:
    named = ("offset", "points", "dimension")
    shape = {name: value for name, value in setting.parameters.items() if name in named and value}
    data = {name: value for name, value in setting.data.items() if value != "uniform"}
    details = f" ({listing({**data, **shape})})" if data or shape else ""
    return f"{setting.algorithm} of {setting.type}{details} on {setting.machine.get('device', 'an unnamed device')}"
