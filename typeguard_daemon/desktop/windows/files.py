"""Making, replacing, locking and flushing files."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from typeguard_daemon.desktop.windows import security
from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, check, closing, error, function, msvcrt, winapi

_SHARE_READ, _SHARE_WRITE, _SHARE_DELETE = 0x1, 0x2, 0x4
_OPEN_FOLDERS = 0x02000000  # FILE_FLAG_BACKUP_SEMANTICS
_SHARING_VIOLATION = 32
_FAR_BYTE = 2**30  # A lock keeps others from writing to its bytes, so it lies beyond the file's end.
_PASSED_TO_CONTENTS = "OICI"
_WAITS_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7)  # Their sum is too short for the daemon to count as frozen.

CreateDirectory = function("kernel32", "CreateDirectoryW", INT, POINTER, POINTER)
CreateFile = function("kernel32", "CreateFileW", POINTER, POINTER, DWORD, DWORD, POINTER, DWORD, DWORD, POINTER)
FlushFileBuffers = function("kernel32", "FlushFileBuffers", INT, POINTER)
LockFile = function("kernel32", "LockFile", INT, POINTER, DWORD, DWORD, DWORD, DWORD)


def _open(path: Path, rights: int, sharing: int) -> int:
    handle = CreateFile(str(path), rights, sharing, None, winapi.OPEN_EXISTING, _OPEN_FOLDERS, None)
    if handle == POINTER(-1).value:
        raise error()
    return int(handle)


def make_private_folder(folder: Path) -> None:
    """Python's mode 0o700 admits a file's owner. In an elevated terminal, that is not the user (cpython#157876)."""
    if folder.is_dir():
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with security.attributes_from(security.private_rights(_PASSED_TO_CONTENTS)) as attributes:
        try:
            check(CreateDirectory(str(folder), attributes))
        except FileExistsError:
            if not folder.is_dir():
                raise


def replace(draft: Path, path: Path) -> None:
    _once_free(lambda: draft.replace(path))


def remove(path: Path) -> None:
    _once_free(lambda: path.unlink(missing_ok=True))


def _once_free(change: Callable[[], object]) -> None:
    """Windows refuses to rename or remove a file that is open, and a virus scanner opens every new one."""
    for wait_s in _WAITS_S:
        with suppress(PermissionError):
            change()
            return
        time.sleep(wait_s)
    change()


def sync_folder(folder: Path) -> None:
    """Some file systems cannot flush a folder, so a failure is ignored."""
    sharing = _SHARE_READ | _SHARE_WRITE | _SHARE_DELETE
    with suppress(OSError), closing(_open(folder, winapi.GENERIC_WRITE, sharing)) as handle:
        FlushFileBuffers(handle)


def open_for_writing(path: Path) -> bool:
    """Opens the file without sharing it with writers. Windows refuses that if a writer already has it open."""
    try:
        winapi.CloseHandle(_open(path, winapi.GENERIC_READ, _SHARE_READ | _SHARE_DELETE))
    except OSError as refusal:
        return getattr(refusal, "winerror", None) == _SHARING_VIOLATION
    return False


def try_lock(descriptor: int) -> bool:
    return bool(LockFile(msvcrt.get_osfhandle(descriptor), _FAR_BYTE, 0, 1, 0))


def would_take_over(folder: Path) -> bool:
    """A new file gets the rights of its folder, whoever makes it."""
    return False
