"""Sets entries in a tuning file, and leaves all else in it as it is. The library is what reads the values."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from sweep.errors import SweepError

HEADER = "kiln-tuning 1"


def _tidy(text: str) -> str:
    """As tidy_spaces in include/kiln/detail/tuning/scopes.hpp."""
    return re.sub(r"[\x00-\x20\x7f]+", " ", text).strip(" ")


def _content(line: str) -> str:
    return _tidy(line.partition("#")[0])


def load(path: Path) -> list[str]:
    """The file's lines, or those of a new file. Refuses one that entries cannot be added to."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except FileNotFoundError:
        text = ""
    except OSError as error:
        raise SweepError(f"cannot read {path}: {error.strerror}") from error
    lines = text.removesuffix("\n").split("\n") if text else []
    first = next(filter(None, map(_content, lines)), None)
    if first not in (None, HEADER):
        raise SweepError(f"{path} does not start with '{HEADER}'. Move it away, or name another file in KILN_TUNING")
    return lines if first else [*lines, HEADER]


def with_entries(lines: list[str], scope: str, values: Mapping[str, int]) -> list[str]:
    kept: list[str] = []
    end = None  # of the scope's last section, where an entry overrides any other
    inside = False
    for line in lines:
        if re.search(r"[][]", _content(line)):
            heading = re.fullmatch(r"\[(.*)\]", _tidy(line))
            inside = heading is not None and _tidy(heading[1]) == scope
        elif inside and _tidy(_content(line).partition("=")[0]) in values:
            continue
        kept.append(line)
        if inside and _content(line):
            end = len(kept)
    entries = [f"{name} = {value}" for name, value in values.items()]
    return [*kept, "", f"[{scope}]", *entries] if end is None else [*kept[:end], *entries, *kept[end:]]


def save(path: Path, lines: list[str]) -> None:
    """In one step, so that no reader sees half a file, and a full disk costs no entry."""
    target = path.resolve()
    draft = target.with_name(f"{target.name}.{os.getpid()}.new")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text("".join(line + "\n" for line in lines), encoding="utf-8", errors="surrogateescape")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SweepError(f"cannot write {path}: {error.strerror}") from error


def check_writable(path: Path) -> None:
    """Refuses now what `save` would fail on, or should not replace."""
    target = path.resolve()
    if os.path.lexists(target) and not (target.is_file() and os.access(target, os.W_OK)):
        raise SweepError(f"cannot write {path}: it is read-only, or not a regular file")
    folder = next(each for each in target.parents if os.path.lexists(each))
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise SweepError(f"cannot write {path}: {folder} is not a folder that you may write to")
