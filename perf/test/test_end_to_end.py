"""Runs tiny sweeps with the real kiln_perf, which ctest names in KILN_PERF_BINARY."""

from support import BINARY, ScriptTest, needs_binary
from sweep import json_file
from sweep.command_line import ALGORITHMS, DISTRIBUTIONS
from sweep.results import Results


@needs_binary
class EndToEndTest(ScriptTest):
    def sweep(self, algorithm: str, *flags: str) -> Results:
        done = self.perf(algorithm, "--binary", BINARY, "--trials", "2", "--json", "out.json", *flags)
        self.assertTrue(done.stdout.startswith(f"=== {algorithm} with Kiln ===\nsize,time (ms)\n"), done.stdout)
        return json_file.load(self.folder / "out.json")

    def test_each_algorithm(self) -> None:
        for algorithm in ALGORITHMS:
            with self.subTest(algorithm):
                # Boost.Compute takes long to build its sorts, and is not what is under test.
                results = self.sweep(algorithm, "--sizes", "2,301", "--offset", "3", "--skip", "boost.compute")
                self.assertEqual([len(each.times_ms) for each in results.by_contender()["Kiln"]], [2, 2])
                self.assertEqual([each for each in results.measurements if each.status not in ("ok", "skipped")], [])
                self.assertTrue(all(results.setting.machine[key] for key in ("device", "driver", "compiler")))

    def test_circles(self) -> None:
        results = self.sweep("miniball", "--sizes", "50", "--dimension", "2", "--only", "kiln,kiln-host,cgal")
        self.assertEqual(results.setting.parameters["dimension"], 2)
        self.assertEqual([each for each in results.measurements if each.status not in ("ok", "skipped")], [])

    def test_each_distribution_is_recorded(self) -> None:
        for name in DISTRIBUTIONS:
            results = self.sweep("sort", "--sizes", "301", "--only", "kiln", "--distribution", name)
            self.assertEqual(results.setting.data, {"distribution": name})

    def test_segments_are_recorded(self) -> None:
        for algorithm, segments in (("segmented_sort", "32"), ("segmented_sort_by_key", "skewed")):
            done = self.perf(algorithm, "--binary", BINARY, "--sizes", "301", "--segments", segments, "--json", "out")
            self.assertIn(f"{algorithm} of uint32 (segments {segments})", done.stdout)
            results = json_file.load(self.folder / "out")
            self.assertEqual(results.setting.data, {"distribution": "uniform", "segments": segments})

    def test_choosing_contenders_and_a_device(self) -> None:
        results = self.sweep("reverse", "--sizes", "64", "--only", "KILN,boost-compute,cub", "--device", "0")
        self.assertEqual(list(results.by_contender()), ["Kiln", "Boost.Compute"])

    def test_unknown_names_are_refused(self) -> None:
        self.assert_refused("Boost.Compute", "sort", "--binary", BINARY, "--only", "nobody")
        self.assert_refused("no contender is left", "sort", "--binary", BINARY, "--only", "cgal")
        self.assert_refused("The devices are", "sort", "--binary", BINARY, "--device", "no such device")
