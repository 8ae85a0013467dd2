"""Runs perf.py from start to end. Whatever can be checked is checked before the sweep, which may take long."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path

from sweep import build, command_line, csv_file, json_file, plot, ranks, report, run, tune
from sweep.errors import SweepError
from sweep.results import Results
from sweep.text import printable

Output = tuple[Path, Callable[[Results, Path], None]]


def _complain(message: str) -> None:
    print(f"perf.py: {printable(message)}", file=sys.stderr)


def _check_writable(path: Path) -> None:
    """Opens the file as saving will, but leaves it as it was."""
    try:
        existed = os.path.lexists(path)
        path.open("ab").close()
        if not existed:
            path.unlink()
    except OSError as error:
        raise SweepError(f"cannot write {path}: {error.strerror}") from error


def _checked_outputs(command: command_line.Command) -> list[Output]:
    wanted = ((command.json, json_file.save), (command.csv, csv_file.save), (command.plot, plot.save))
    outputs: list[Output] = [(path, save) for path, save in wanted if path is not None]
    taken = {os.path.realpath(path) for path in (command.source, command.binary) if isinstance(path, Path)}
    for path, _ in outputs:
        if os.path.realpath(path) in taken:
            raise SweepError(f"{path} is named twice, and would be overwritten")
        taken.add(os.path.realpath(path))
        _check_writable(path)
    if command.plot is not None:
        plot.check_available(command.plot)
    return outputs


def _try_save(results: Results, output: Output) -> bool:
    """A file that fails, on a full disk say, must not cost the other files or the report."""
    path, save = output
    try:
        save(results, path)
    except OSError as error:
        _complain(f"cannot write {path}: {error.strerror}")
        return False
    return True


def _execute(command: command_line.Command) -> int:
    outputs = _checked_outputs(command)
    if isinstance(command.source, Path):
        results = json_file.load(command.source)
    elif command.source.ranks:
        results = ranks.measure(command.binary, command.source)
    else:
        results = run.measure(command.binary or build.build(), command.source)

    saved = [_try_save(results, output) for output in outputs]
    print(report.render(results), end="", flush=True)
    if results.interruption or not results.kiln_is_right:
        _complain(results.interruption or "Kiln was wrong or failed")
        return 1
    return 0 if all(saved) else 2


def main(arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A device's name need not fit the terminal's encoding.
    try:
        command = command_line.parse(arguments)
        if isinstance(command, command_line.Tuning):
            return tune.tune(command.binary or build.build(), command)
        return _execute(command)
    except SweepError as error:
        _complain(str(error))
        return 2
    except KeyboardInterrupt:
        return 1
    except BrokenPipeError:
        # The reader left early, as `head` does. Python would otherwise try the pipe again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
