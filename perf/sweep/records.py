"""Reads the lines that kiln_perf prints.

Its JSON writer gives every number as a string, and an empty list or object as "". Only the members that are known to
be numbers are converted, so a driver called "12" stays text.
"""

import json

from sweep.json_file import decode_measurement, decode_setting
from sweep.results import Measurement, Setting


def parse(line: str) -> Setting | Measurement | None:
    """Returns None for any other line, since some drivers write to standard output too."""
    try:
        match json.loads(line):
            case {"setting": dict(setting)}:
                setting["bytes_per_item"] = int(setting["bytes_per_item"])
                setting["parameters"] = {name: int(value) for name, value in dict(setting["parameters"]).items()}
                setting["versions"] = dict(setting["versions"])
                setting["data"] = dict(setting["data"])
                return decode_setting(setting)
            case {"measurement": dict(measurement)}:
                measurement["size"] = int(measurement["size"])
                measurement["times_ms"] = [float(time) for time in measurement["times_ms"]]
                return decode_measurement(measurement)
            case _:
                return None
    except (KeyError, TypeError, ValueError):
        return None
