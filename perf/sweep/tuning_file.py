"""Reads and saves tuning files as bytes. kiln_perf edits them, so that only the library knows their format."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from sweep.errors import SweepError

_FOREIGN_FORMAT = 3  # This is an exit status of kiln_perf edit_tuning.


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise SweepError(f"cannot read {path}: {error.strerror}") from error


def with_entries(binary: Path, path: Path, scope: str, values: Mapping[str, int]) -> bytes:
    """Returns the file's text with these entries set. The file need not exist. One of another format is refused."""
    words = ["edit_tuning", scope, *(word for name, value in values.items() for word in (name, str(value)))]
    command = [bytes(binary.absolute()), *(word.encode(errors="surrogateescape") for word in words)]
    try:
        done = subprocess.run(command, input=_read(path), capture_output=True, check=False)
    except OSError as error:
        raise SweepError(f"cannot run {binary}: {error.strerror}") from error
    reason = done.stderr.decode(errors="replace").strip()
    if done.returncode == _FOREIGN_FORMAT:
        raise SweepError(f"{path} {reason}. Move it away, or name another file in KILN_TUNING")
    if done.returncode != 0 or not done.stdout:
        raise SweepError(f"{binary} could not edit {path}. {reason}")
    return done.stdout


def set_entries(binary: Path, path: Path, scope: str, values: Mapping[str, int]) -> None:
    """Replaces the file atomically, so that no reader sees half of it, and a full disk costs no entry."""
    text = with_entries(binary, path, scope, values)
    target = path.resolve()
    temporary = target.with_name(f"{target.name}.{os.getpid()}.new")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.write_bytes(text)
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise SweepError(f"cannot write {path}: {error.strerror}") from error


def check_writable(path: Path) -> None:
    """Refuses now what `set_entries` would fail on, or should not replace."""
    target = path.resolve()
    if os.path.lexists(target) and not (target.is_file() and os.access(target, os.W_OK)):
        raise SweepError(f"cannot write {path}: it is read-only, or not a regular file")
    folder = next(each for each in target.parents if os.path.lexists(each))
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise SweepError(f"cannot write {path}: {folder} is not a folder that you may write to")
