"""Tests perf.py's own behaviour, with a scripted program in the place of kiln_perf."""

import json
import sys
from dataclasses import asdict

from support import VERSION_1, ScriptTest, results_of
from sweep import json_file
from sweep.results import Measurement

SCRIPTED = ("reverse", "--sizes", "8", "--binary", "scripted")


class CommandLineTest(ScriptTest):
    def script(self, contender: str, status: str, exit_status: int = 0) -> None:
        setting = json.dumps({"setting": asdict(results_of().setting)})
        measurement = json.dumps({"measurement": asdict(Measurement(contender, 8, status, "", [1.0]))})
        output = f"{setting}\na driver's chatter\n{measurement}"
        program = self.folder / "scripted"
        program.write_text(f"#!{sys.executable}\nprint({output!r})\nraise SystemExit({exit_status})\n")
        program.chmod(0o700)

    def test_an_old_python_is_refused(self) -> None:
        (self.folder / "sitecustomize.py").write_text("import sys\nsys.version_info = (3, 9, 0)\n")
        self.assert_refused("Python 3.10", "--help", PYTHONPATH=str(self.folder))

    def test_bad_flags_are_refused_before_measuring(self) -> None:
        self.script("Kiln", "ok")
        for complaint, *flags in (
            ("'many'", "--sizes", "many"),
            ("--trials", "--trials", "0"),
            ("--points", "--points", "4"),
            ("--dimension", "--dimension", "2"),
            ("does not take --distribution", "--distribution", "zipf"),
            ("does not take --segments", "--segments", "32"),
            ("does not take --ranks", "--ranks", "2"),
            ("cannot write", "--csv", "absent/out.csv"),
            ("cannot write", "--json", "."),
            ("named twice", "--csv", "out", "--json", "out"),
            (".png", "--plot", "out.doc"),
            ("cannot run", "--binary", "absent"),
        ):
            with self.subTest(flags):
                self.assert_refused(complaint, *SCRIPTED, *flags)
        self.assert_refused("float or double", "miniball", "--type", "uint8", "--binary", "scripted")
        self.assert_refused("skewed or a length", "segmented_sort", "--segments", "0", "--binary", "scripted")
        self.assert_refused("does not go with --load", "--load", VERSION_1, "--trials", "1")
        self.assert_refused("give either")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["scripted"])

    def test_missing_matplotlib_is_reported_before_measuring(self) -> None:
        self.script("Kiln", "ok")
        (self.folder / "matplotlib.py").write_text("raise ImportError")
        self.assert_refused("needs matplotlib", *SCRIPTED, "--plot", "out.png", PYTHONPATH=str(self.folder))

    def test_missing_cmake_says_what_to_install(self) -> None:
        self.assert_refused("tools/demo", "reverse", PATH=str(self.folder))

    def test_the_exit_status_follows_kiln(self) -> None:
        for contender, status, expected in (("Kiln", "wrong", 1), ("Kiln", "failed", 1), ("Thrust", "wrong", 0)):
            self.script(contender, status)
            self.perf(*SCRIPTED, status=expected)

    def test_a_crash_keeps_what_was_measured(self) -> None:
        self.script("Kiln", "ok", exit_status=3)
        self.assertIn("incomplete", self.perf(*SCRIPTED, "--json", "out.json", status=1).stdout)
        self.assertEqual(len(json_file.load(self.folder / "out.json").measurements), 1)
