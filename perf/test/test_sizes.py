import unittest

from sweep.errors import SweepError
from sweep.sizes import format_size, parse_size, parse_sizes


class SizesTest(unittest.TestCase):
    def test_lists_are_sorted_without_repeats(self) -> None:
        self.assertEqual(parse_sizes("2^28-1, 1000,2^3+1,9,2^20"), [9, 1000, 2**20, 2**28 - 1])

    def test_ranges_double_and_include_both_ends(self) -> None:
        self.assertEqual(parse_sizes("2^4..2^6"), [16, 32, 64])
        self.assertEqual(parse_sizes("3..20"), [3, 6, 12, 20])
        self.assertEqual(parse_sizes("7..7"), [7])

    def test_nonsense_is_refused(self) -> None:
        for text in ("", "0", "-1", "1,,2", "1.5", "2^", "2^99", "2^1-2", "8..4", "1..", "1..2..4", "9" * 5000):
            with self.subTest(text[:20]), self.assertRaises(SweepError):
                parse_sizes(text)

    def test_formatted_sizes_read_back(self) -> None:
        for text in ("1", "512", "1000", "2^10", "2^28-1", "2^20+1"):
            self.assertEqual(format_size(parse_size(text)), text)
