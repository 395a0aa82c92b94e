"""Replacing and removing a folder whose programs are running.

Windows lets a running program's files be renamed, but not overwritten or removed, and their folder not even renamed.
So a file that is in use is moved aside, and removed at the next boot.
"""

import filecmp
import os
import shutil
from contextlib import suppress
from pathlib import Path

from typeguard_daemon.desktop.windows import files
from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, function

_AT_NEXT_BOOT = 0x4

MoveFileEx = function("kernel32", "MoveFileExW", INT, POINTER, POINTER, DWORD)


def put(source: Path, target: Path) -> None:
    """Makes `target` a copy of `source`. It is untouched until every file that differs has been copied beside it."""
    staged, aside = target.with_name("staged"), _new_aside(target)
    shutil.rmtree(staged, ignore_errors=True)
    try:
        old, new = _files_in(target), _files_in(source)
        same = {name for name in old & new if filecmp.cmp(source / name, target / name, shallow=False)}
        # A daemon restarts when it sees a new version number, so the files that hold those go in last.
        changed = sorted(new - same, key=lambda name: (name.name == "METADATA", name))
        _make_folders(staged, changed)
        for name in changed:
            # Only the content is copied, so that each file takes the rights of Program Files and not the download's.
            shutil.copyfile(source / name, staged / name)
        for name in old - new:
            _take_away(target / name, aside)
        # An empty folder would pass for a Python package, or for a version's metadata.
        _remove_empty_folders(target)
        _make_folders(target, changed)
        for name in changed:
            if name in old:
                _take_away(target / name, aside)
            files.replace(staged / name, target / name)
    finally:
        shutil.rmtree(staged, ignore_errors=True)
        _clear(aside)


def discard(target: Path) -> None:
    """Removes the folder, and also its parent if nothing else is in that."""
    aside = _new_aside(target)
    for name in _files_in(target):
        _take_away(target / name, aside)
    _clear(aside)
    _remove_empty_folders(target.parent)
    if target.parent.exists():
        MoveFileEx(str(target.parent), None, _AT_NEXT_BOOT)  # It removes only a folder that is empty by then.


def _files_in(folder: Path) -> set[Path]:
    """A folder that cannot be read is an error, or a broken copy would pass for a whole one."""

    def fail(error: OSError) -> None:
        raise error

    listing = folder.walk(on_error=fail) if folder.exists() else ()
    return {(parent / name).relative_to(folder) for parent, _, names in listing for name in names}


def _new_aside(target: Path) -> Path:
    (aside := target.with_name(f"old-{os.urandom(4).hex()}")).mkdir(parents=True)
    return aside


def _make_folders(top: Path, names: list[Path]) -> None:
    for folder in {name.parent for name in names}:
        (top / folder).mkdir(parents=True, exist_ok=True)


def _take_away(path: Path, aside: Path) -> None:
    try:
        path.unlink()
    except PermissionError:
        files.replace(path, aside / os.urandom(8).hex())


def _clear(aside: Path) -> None:
    """Removes the files moved aside, by this run or an earlier one. Those still in use go at the next boot."""
    for folder in aside.parent.glob("old-*"):
        shutil.rmtree(folder, ignore_errors=True)
    if aside.exists():
        for path in (*aside.iterdir(), aside):
            MoveFileEx(str(path), None, _AT_NEXT_BOOT)


def _remove_empty_folders(top: Path) -> None:
    for folder, _, _ in top.walk(top_down=False):
        with suppress(OSError):
            folder.rmdir()
