"""Writing a shortcut. Windows offers that only through COM."""

import ctypes
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import UUID

from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, error, function

_SHELL_LINK, _I_SHELL_LINK, _I_PERSIST_FILE = (
    UUID(f"{start}-0000-0000-c000-000000000046").bytes_le for start in ("00021401", "000214f9", "0000010b")
)
# Each method's place in its interface's table.
_QUERY_INTERFACE, _RELEASE, _SET_ARGUMENTS, _SET_PATH, _SAVE = 0, 2, 11, 20, 6
_IN_PROCESS, _COMMON_PROGRAMS, _MAX_PATH = 0x1, 0x17, 260

CoInitialize = function("ole32", "CoInitialize", INT, POINTER)
CoCreateInstance = function("ole32", "CoCreateInstance", INT, POINTER, POINTER, DWORD, POINTER, POINTER)
SHGetFolderPath = function("shell32", "SHGetFolderPathW", INT, POINTER, INT, POINTER, DWORD, POINTER)


def start_menu() -> Path:
    """The folder of the Start menu that all users share."""
    found = ctypes.create_unicode_buffer(_MAX_PATH)
    _require(SHGetFolderPath(None, _COMMON_PROGRAMS, None, 0, found))
    return Path(found.value)


def write(path: Path, command: Sequence[str]) -> None:
    link, file = POINTER(), POINTER()
    _require(CoInitialize(None))
    _require(CoCreateInstance(_SHELL_LINK, None, _IN_PROCESS, _I_SHELL_LINK, ctypes.byref(link)))
    _call(link, _SET_PATH, command[0])
    _call(link, _SET_ARGUMENTS, subprocess.list2cmdline(command[1:]))
    _call(link, _QUERY_INTERFACE, _I_PERSIST_FILE, ctypes.byref(file))
    _call(file, _SAVE, str(path), True)
    for interface in (file, link):
        _call(interface, _RELEASE)


def _call(interface: ctypes.c_void_p, method: int, *arguments: Any) -> None:
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(POINTER)))[0]
    _require(ctypes.CFUNCTYPE(INT, POINTER, *[POINTER] * len(arguments))(table[method])(interface, *arguments))


def _require(result: int) -> None:
    if result < 0:
        raise error(result)
