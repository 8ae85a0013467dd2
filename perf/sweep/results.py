"""Holds what a sweep measured. The field names are the JSON format's keys, so they may be added to but not changed."""

import statistics
from dataclasses import dataclass, field

STATUSES = ("ok", "wrong", "failed", "skipped")
BASELINE = "Kiln"


@dataclass(frozen=True)
class Setting:
    algorithm: str
    type: str
    items: str  # This is what a size counts, such as "keys".
    bytes_per_item: int  # This counts bytes read and written. It is 0 if throughput is in items.
    parameters: dict[str, int]
    machine: dict[str, str]
    versions: dict[str, str]
    data: dict[str, str] = field(default_factory=dict)  # This says how the input was made, such as its distribution.


@dataclass(frozen=True)
class Measurement:
    contender: str
    size: int
    status: str
    reason: str
    times_ms: list[float]

    @property
    def median_ms(self) -> float | None:
        """Returns None unless the result was right, so that a wrong contender can never look fast."""
        return statistics.median(self.times_ms) if self.status == "ok" else None


@dataclass(frozen=True)
class Results:
    setting: Setting
    measurements: list[Measurement]
    interruption: str = ""  # This says why the sweep ended early, if it did.

    def by_contender(self) -> dict[str, list[Measurement]]:
        """Returns the contenders that ran at any size, in the order of the sweep."""
        series: dict[str, list[Measurement]] = {}
        for each in self.measurements:
            if each.status != "skipped":
                series.setdefault(each.contender, []).append(each)
        return series

    @property
    def throughput_unit(self) -> str:
        return "GB/s" if self.setting.bytes_per_item else f"million {self.setting.items}/s"

    def throughput(self, measurement: Measurement) -> float | None:
        if not measurement.median_ms:
            return None
        items_per_second = measurement.size / measurement.median_ms * 1e3
        return items_per_second * (self.setting.bytes_per_item / 1e9 or 1e-6)

    def ratio(self, measurement: Measurement) -> float | None:
        """Returns the contender's time over Kiln's at the same size: above 1, Kiln is faster."""
        for baseline in self.measurements:
            if (baseline.contender, baseline.size) == (BASELINE, measurement.size):
                theirs, ours = measurement.median_ms, baseline.median_ms
                return theirs / ours if theirs and ours else None
        return None

    @property
    def kiln_is_right(self) -> bool:
        """A variant that does not apply to the problem is skipped, which is no fault."""
        own = (each for each in self.measurements if each.contender.partition(" ")[0] == BASELINE)
        return all(each.status in ("ok", "skipped") for each in own)
