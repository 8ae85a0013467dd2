"""Searches one field by hill climbing each way from its value, and confirms the best value by timing it again."""

import math
import statistics
from collections.abc import Callable, Sequence

from sweep.tuning_table import Field

LEAST_GAIN = 1.03
WORST_LOSS = 1.10  # No one size may slow down by more than this.
MAX_STEPS_WITHOUT_GAIN = 2  # The climb ends after this many steps in a row that are no faster.
CONFIRMATION_ROUNDS = 4  # By chance alone, one candidate in 70 wins them all.

# A timer returns the median time at each size with the field at a value, or None if the run was wrong or failed.
Timer = Callable[[int], Sequence[float] | None]


def _score(times: Sequence[float] | None) -> float:
    return math.inf if times is None else statistics.geometric_mean(times)


def _confirmed_gain(time: Timer, current: int, candidate: int) -> float:
    """Times the two by turns. Returns 1 unless the candidate's slowest run beats the current value's fastest."""
    current_times: list[Sequence[float]] = []
    candidate_times: list[Sequence[float]] = []
    for _ in range(CONFIRMATION_ROUNDS):
        before, after = time(current), time(candidate)
        if before is None or after is None:
            return 1
        current_times.append(before)
        candidate_times.append(after)
        if max(map(_score, candidate_times)) >= min(map(_score, current_times)):
            return 1
    by_size = zip(zip(*current_times, strict=True), zip(*candidate_times, strict=True), strict=True)
    gains = [statistics.median(old) / statistics.median(new) for old, new in by_size]
    return statistics.geometric_mean(gains) if min(gains) * WORST_LOSS >= 1 else 1


def climb(field: Field, time: Timer, has_time_left: Callable[[], bool]) -> tuple[int, float]:
    """Returns the best value, and how many times faster it is than the present one."""
    scores = {field.value: _score(time(field.value))}
    if scores[field.value] == math.inf:
        return field.value, 1
    for upward in (True, False):
        value, misses = field.value, 0
        while (
            misses < MAX_STEPS_WITHOUT_GAIN and has_time_left() and (value := field.step(value, upward)) not in scores
        ):
            best_score = min(scores.values())
            scores[value] = _score(time(value))
            if scores[value] > best_score * WORST_LOSS:
                break
            misses = 0 if scores[value] < best_score else misses + 1

    best = min(scores, key=scores.__getitem__)
    gain = _confirmed_gain(time, field.value, best) if scores[best] * LEAST_GAIN < scores[field.value] else 1
    return (best, gain) if gain >= LEAST_GAIN else (field.value, 1)
