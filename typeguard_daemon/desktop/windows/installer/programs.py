"""Ending TypeGuard's processes, in every user's session."""

import ctypes
import os
from contextlib import ExitStack, suppress
from pathlib import Path

from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, check, closing, function, winapi

_RIGHTS = 0x1 | 0x1000 | winapi.SYNCHRONIZE  # To end it, to learn its file, and to wait for it.
_MOST_PROCESSES, _LONGEST_PATH, _ENDS_WITHIN_MS = 2**16, 2**15, 5000
_DEBUG_PRIVILEGE = 20

EnumProcesses = function("kernel32", "K32EnumProcesses", INT, POINTER, DWORD, POINTER)
QueryFullProcessImageName = function("kernel32", "QueryFullProcessImageNameW", INT, POINTER, DWORD, POINTER, POINTER)
RtlAdjustPrivilege = function("ntdll", "RtlAdjustPrivilege", INT, DWORD, INT, INT, POINTER)


def end_all_under(folder: Path) -> None:
    """All are found before any is ended, so that no supervisor has time to restart its daemon. This one is spared."""
    # Without this privilege, an administrator cannot open another user's process.
    RtlAdjustPrivilege(_DEBUG_PRIVILEGE, True, False, ctypes.byref(INT()))
    ids, size = (DWORD * _MOST_PROCESSES)(), DWORD()
    check(EnumProcesses(ids, ctypes.sizeof(ids), ctypes.byref(size)))
    with ExitStack() as handles:
        found = []
        for number in set(ids[: size.value // ctypes.sizeof(DWORD)]) - {os.getpid()}:
            with suppress(OSError):  # It has ended, or is one of Windows' own.
                process = handles.enter_context(closing(winapi.OpenProcess(_RIGHTS, False, number)))
                if _file_of(process).is_relative_to(folder):
                    found.append(process)
        for process in found:
            with suppress(PermissionError):  # It has just ended.
                winapi.TerminateProcess(process, 1)
        for process in found:
            winapi.WaitForSingleObject(process, _ENDS_WITHIN_MS)


def _file_of(process: int) -> Path:
    name = ctypes.create_unicode_buffer(_LONGEST_PATH)
    check(QueryFullProcessImageName(process, 0, name, ctypes.byref(DWORD(_LONGEST_PATH))))
    return Path(name.value)
