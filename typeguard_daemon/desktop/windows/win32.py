"""Calling Windows. Each file declares the functions that it needs, under Microsoft's names."""

import ctypes
import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

# The type checker runs on other systems, where these modules are empty.
_ctypes: Any = ctypes
winapi: Any = importlib.import_module("_winapi")
msvcrt: Any = importlib.import_module("msvcrt")
winreg: Any = importlib.import_module("winreg")

INT, DWORD, POINTER, LRESULT = ctypes.c_int32, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_ssize_t
"""INT also stands for BOOL. POINTER also stands for a handle, and takes a string."""
WPARAM, LPARAM = ctypes.c_size_t, ctypes.c_ssize_t
_SEARCH_SYSTEM32 = 0x800


@cache
def _library(name: str) -> Any:
    return _ctypes.WinDLL(f"{name}.dll", use_last_error=True, winmode=_SEARCH_SYSTEM32)


def function(library: str, name: str, result: Any, *arguments: Any) -> Any:
    found = _library(library)[name]
    found.restype, found.argtypes = result, arguments
    return found


def error(code: int | None = None) -> OSError:
    """The exception for a Windows error code, or for the error of this thread's last call."""
    made: OSError = _ctypes.WinError(_ctypes.get_last_error() if code is None else code)
    return made


def check(result: Any) -> Any:
    """For the many functions that fail by returning zero."""
    if not result:
        raise error()
    return result


@contextmanager
def closing(handle: int | None) -> Iterator[Any]:
    try:
        yield handle
    finally:
        winapi.CloseHandle(handle)


def registry_value(root: int, key: str, name: str) -> Any:
    """None if there is no such value."""
    try:
        with winreg.OpenKey(root, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None
