"""The search of one field: step by step from its value, for as long as that gains more than noise could."""

import math
import statistics
from collections.abc import Callable, Sequence

from sweep.tuning_table import Field

LEAST_GAIN = 1.03
WORST_LOSS = 1.10  # at any one size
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
    best, total_gain = field.value, 1.0
    best_score = _score(time(best))
    if best_score == math.inf:
        return best, total_gain
    for upward in (True, False):
        while has_time_left() and (candidate := field.step(best, upward)) != best:
            score = _score(time(candidate))
            gain = _confirmed_gain(time, best, candidate) if score * LEAST_GAIN < best_score else 1
            if gain < LEAST_GAIN:
                break
            best, best_score, total_gain = candidate, score, total_gain * gain
        if best != field.value:
            break
    return best, total_gain
