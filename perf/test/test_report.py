import unittest

from support import VERSION_1, results_of
from sweep import json_file, report
from sweep.results import Measurement

EXPECTED = """\
=== reverse with Kiln ===
size,time (ms)
1000,0.02000
1048576,1.000

=== reverse with Boost.Compute ===
size,time (ms)
1000,0.05000
1048576,WRONG

reverse of uint32 on Example GPU
Throughput in GB/s. In brackets, time over Kiln's time: above 1x, Kiln is faster.
size   Kiln  Boost.Compute
1000  0.400  0.160 (2.50x)
2^20   8.39          WRONG

Skipped Thrust: not in this build
Boost.Compute WRONG at size 1048576: wrote past the range
driver: 1.2.3
platform: Example, OpenCL 3.0
compiler: GNU 12.2.0 Release
kiln_profile: portable
versions: Kiln 0.1.0, Boost.Compute 1.74.0
parameters: offset 0, trials 3, warm_up_runs 2
"""


class ReportTest(unittest.TestCase):
    def test_version_1_file(self) -> None:
        self.assertEqual(report.render(json_file.load(VERSION_1)), EXPECTED)

    def test_a_wrong_result_gives_no_time_and_no_ratio(self) -> None:
        wrong, right = Measurement("Kiln", 8, "wrong", "", [1.0]), Measurement("Other", 8, "ok", "", [2.0])
        results = results_of(wrong, right)
        self.assertIsNone(results.throughput(wrong))
        self.assertIsNone(results.ratio(right))
        self.assertIn("8,WRONG\n", report.render(results))

    def test_only_kiln_and_its_variants_count_against_kiln(self) -> None:
        for contender, expected in (("Kiln", False), ("Kiln global", False), ("Thrust", True)):
            self.assertEqual(results_of(Measurement(contender, 8, "failed", "", [])).kiln_is_right, expected)

    def test_a_skipped_variant_does_not_count_against_kiln(self) -> None:
        for status, expected in (("skipped", True), ("wrong", False)):
            self.assertEqual(results_of(Measurement("Kiln offsets", 8, status, "", [])).kiln_is_right, expected)
