import csv
import importlib.util
import unittest
from dataclasses import replace

from support import SCRIPT, VERSION_1, ScriptTest, results_of
from sweep import json_file
from sweep.results import Measurement

HOSTILE = '=SUM(1,2) "quoted" $\\nosuch{$ \x1b[2J\n<b>\ud800'

needs_matplotlib = unittest.skipUnless(importlib.util.find_spec("matplotlib"), "matplotlib is not installed")


class SavedFilesTest(ScriptTest):
    def read_csv(self) -> list[dict[str, str]]:
        with (self.folder / "out.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def save_hostile_names(self) -> None:
        results = results_of(Measurement(HOSTILE, 8, "ok", "", [1.0]), Measurement("Other", 8, "failed", HOSTILE, []))
        setting = replace(results.setting, machine={"device": HOSTILE, "driver": HOSTILE})
        json_file.save(replace(results, setting=setting), self.folder / "in.json")

    def test_version_1_converts(self) -> None:
        self.perf("--load", VERSION_1, "--json", "out.json", "--csv", "out.csv")
        self.assertEqual(json_file.load(self.folder / "out.json"), json_file.load(VERSION_1))
        rows = self.read_csv()
        expected = {"time_ms": "0.05", "ratio_to_kiln": "2.5", "device": "Example GPU", "format_version": "1"}
        self.assertEqual({key: rows[1][key] for key in expected}, expected)
        self.assertEqual([rows[4][key] for key in ("status", "time_ms", "ratio_to_kiln")], ["wrong", "", ""])

    def test_the_published_results_open(self) -> None:
        paths = list((SCRIPT.parent / "docs" / "results").glob("*.json"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.assertTrue(json_file.load(path).measurements)

    def test_damaged_and_newer_files_are_refused(self) -> None:
        good = VERSION_1.read_text(encoding="utf-8")
        for complaint, text in (
            ("damaged", good[:200]),
            ("damaged", "[]"),
            ("damaged", "[" * 100000),
            ("'size'", good.replace('"size": 1000', '"size": "big"')),
            ("'times_ms'", good.replace("0.09", "NaN")),
            ("'times_ms'", good.replace("[1, 1, 2]", "[]")),
            ("version 2", good.replace('"format_version": 1', '"format_version": 2')),
        ):
            with self.subTest(complaint):
                (self.folder / "in.json").write_text(text, encoding="utf-8")
                self.assert_refused(complaint, "--load", "in.json")
        self.assert_refused("cannot read", "--load", "absent.json")

    def test_names_stay_text(self) -> None:
        self.save_hostile_names()
        done = self.perf("--load", "in.json", "--csv", "out.csv", "--json", "out.json")
        self.assertNotIn("\x1b", done.stdout)
        self.assertEqual(json_file.load(self.folder / "out.json").measurements[0].contender, HOSTILE)
        first, second = self.read_csv()
        for cell in (first["contender"], first["device"], second["reason"]):
            self.assertTrue(cell.startswith('\'=SUM(1,2) "quoted"'), cell)

    @needs_matplotlib
    def test_names_are_plotted_as_text(self) -> None:
        self.save_hostile_names()
        self.perf("--load", "in.json", "--plot", "out.png")
        self.assertTrue((self.folder / "out.png").read_bytes().startswith(b"\x89PNG"))

    @needs_matplotlib
    def test_a_plot_without_times(self) -> None:
        json_file.save(results_of(Measurement("Other", 8, "wrong", "", [])), self.folder / "in.json")
        self.perf("--load", "in.json", "--plot", "out.svg")
