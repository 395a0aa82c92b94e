"""Replacing and removing a folder whose programs are running.

Windows lets a running program's files be renamed, but not overwritten or removed, and their folder not even renamed.
So each old file is moved aside, and what cannot be removed from there is left for the next boot.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from typeguard_daemon.desktop.windows import files
from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, function

_AT_NEXT_BOOT = 0x4

MoveFileEx = function("kernel32", "MoveFileExW", INT, POINTER, POINTER, DWORD)


def put(source: Path, target: Path) -> None:
    """Makes `target` a copy of `source`. It is untouched until the whole copy has been made."""
    staged, aside = target.with_name("staged"), _new_aside(target)
    shutil.rmtree(staged, ignore_errors=True)
    try:
        new = _files_in(source)
        for name in new:
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            # Only the content, so that each file takes the rights of Program Files and not the download's.
            shutil.copyfile(source / name, staged / name)
        for name in _files_in(target) - new:
            _move_aside(target / name, aside)
        # An empty folder would pass for a Python package, or for a version's metadata.
        _remove_empty_folders(target)
        for name in sorted(new):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                _move_aside(target / name, aside)
            files.replace(staged / name, target / name)
    finally:
        shutil.rmtree(staged, ignore_errors=True)
        _clear(aside)


def discard(target: Path) -> None:
    """Removes the folder, and also its parent if nothing else is in that."""
    aside = _new_aside(target)
    for name in _files_in(target):
        _move_aside(target / name, aside)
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


def _move_aside(path: Path, aside: Path) -> None:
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
