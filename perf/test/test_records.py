import json
import unittest

from sweep import records
from sweep.results import Measurement, Setting


class RecordsTest(unittest.TestCase):
    def test_numbers_are_converted_and_text_stays_text(self) -> None:
        setting = {"algorithm": "a", "type": "b", "items": "c", "bytes_per_item": "8", "parameters": {"trials": "3"}}
        line = json.dumps({"setting": {**setting, "machine": {"driver": "12"}, "versions": "", "data": ""}})
        self.assertEqual(records.parse(line), Setting("a", "b", "c", 8, {"trials": 3}, {"driver": "12"}, {}, {}))

    def test_times_keep_every_digit_and_may_be_missing(self) -> None:
        for status, times, expected in (("ok", ["0.30000000000000004"], [0.1 + 0.2]), ("failed", "", [])):
            measurement = {"contender": "1", "size": "8", "status": status, "reason": "2", "times_ms": times}
            line = json.dumps({"measurement": measurement})
            self.assertEqual(records.parse(line), Measurement("1", 8, status, "2", expected))

    def test_other_lines_are_passed_over(self) -> None:
        for line in ("", "a driver's message", "12", '{"setting": {}}', '{"measurement": {"size": []}}'):
            self.assertIsNone(records.parse(line))
