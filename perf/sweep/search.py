"""The search of one field: a walk each way from its value, and rematches for the best value that it met."""

import math
import statistics
from collections.abc import Callable, Sequence

from sweep.tuning_table import Field

LEAST_GAIN = 1.03
WORST_LOSS = 1.10  # at any one size
PATIENCE = 2  # steps in a row that are no faster, before the walk ends
REMATCHES = 4  # by chance alone, one candidate in 70 wins them all

# The median time at each size with the field at a value, or None if a result was wrong or the run failed.
Timer = Callable[[int], Sequence[float] | None]


def _score(times: Sequence[float] | None) -> float:
    return math.inf if times is None else statistics.geometric_mean(times)


def _confirmed_gain(time: Timer, holder: int, challenger: int) -> float:
    """Times the two by turns. Gives 1 unless the challenger's slowest run beats the holder's fastest."""
    held: list[Sequence[float]] = []
    challenged: list[Sequence[float]] = []
    for _ in range(REMATCHES):
        before, after = time(holder), time(challenger)
        if before is None or after is None:
            return 1
        held.append(before)
        challenged.append(after)
        if max(map(_score, challenged)) >= min(map(_score, held)):
            return 1
    by_size = zip(zip(*held, strict=True), zip(*challenged, strict=True), strict=True)
    gains = [statistics.median(old) / statistics.median(new) for old, new in by_size]
    return statistics.geometric_mean(gains) if min(gains) * WORST_LOSS >= 1 else 1


def climb(field: Field, time: Timer, has_time_left: Callable[[], bool]) -> tuple[int, float]:
    """Returns the best value, and how many times faster it is than the present one."""
    scores = {field.value: _score(time(field.value))}
    if scores[field.value] == math.inf:
        return field.value, 1
    for upward in (True, False):
        value, misses = field.value, 0
        while misses < PATIENCE and has_time_left() and (value := field.step(value, upward)) not in scores:
            record = min(scores.values())
            scores[value] = _score(time(value))
            if scores[value] > record * WORST_LOSS:
                break
            misses = 0 if scores[value] < record else misses + 1

    best = min(scores, key=scores.__getitem__)
    gain = _confirmed_gain(time, field.value, best) if scores[best] * LEAST_GAIN < scores[field.value] else 1
    return (best, gain) if gain >= LEAST_GAIN else (field.value, 1)
