"""Reads sizes as people write them: 1000, 2^20, 2^28-1, and ranges such as 2^4..2^28."""

import re

from sweep.errors import SweepError

GREATEST_EXPONENT = 48
_SIZE = re.compile(r"([0-9]{1,20})|2\^([0-9]{1,2})([+-][0-9]{1,20})?")


def parse_size(text: str, least: int = 1) -> int:
    match = _SIZE.fullmatch(text.strip())
    if match is None:
        raise SweepError(f"{text!r} is not a number such as 1000, 2^20 or 2^28-1")
    plain, exponent, adjustment = match.groups()
    size = int(plain) if plain else (1 << int(exponent)) + int(adjustment or 0)
    if not least <= size <= 1 << GREATEST_EXPONENT:
        raise SweepError(f"{text!r} is not between {least} and 2^{GREATEST_EXPONENT}")
    return size


def parse_sizes(text: str) -> list[int]:
    """Reads a list with commas. A range doubles from its start, and includes both of its ends."""
    sizes: set[int] = set()
    for item in text.split(","):
        start, dots, end = item.partition("..")
        size, last = parse_size(start), parse_size(end if dots else start)
        if size > last:
            raise SweepError(f"the range {item!r} ends before it starts")
        while size < last:
            sizes.add(size)
            size *= 2
        sizes.add(last)
    return sorted(sizes)


def format_size(size: int) -> str:
    """Returns the more readable form of a size, which parse_size() accepts."""
    for adjustment, suffix in ((0, ""), (-1, "-1"), (1, "+1")):
        power = size - adjustment
        if power >= 1024 and power.bit_count() == 1:
            return f"2^{power.bit_length() - 1}{suffix}"
    return str(size)
