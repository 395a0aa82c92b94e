"""A process that hooks the keyboard or the mouse, and writes each event to its parent until its input is closed.

Every program's input waits for a hook's answer, and Windows removes a slow hook with no notice. In a process of its
own, the hook never waits for the daemon's work. Raw input has no such wait, but cannot tell a touchpad from a script.
"""

import ctypes
import os
import queue
import struct
import sys
import threading
from ctypes.wintypes import MSG
from typing import NamedTuple

from typeguard_daemon.desktop.windows import clock, process, window
from typeguard_daemon.desktop.windows.win32 import DWORD, INT, LPARAM, LRESULT, POINTER, WPARAM, check, function

KEYBOARD, MOUSE = 13, 14
RECORD = struct.Struct("dIiiII")
READY = b"+"
_TWO_TICKS_S = 0.032
_WINDOWS_KEYS, _LEFT_CTRL, _RIGHT_CTRL, _LEFT_ALT, _RIGHT_ALT = (0x5B, 0x5C), 0xA2, 0xA3, 0xA4, 0xA5

SetWindowsHookEx = function("user32", "SetWindowsHookExW", POINTER, INT, POINTER, POINTER, DWORD)
CallNextHookEx = function("user32", "CallNextHookEx", LRESULT, POINTER, INT, WPARAM, LPARAM)
PeekMessage = function("user32", "PeekMessageW", INT, POINTER, POINTER, DWORD, DWORD, DWORD)
GetAsyncKeyState = function("user32", "GetAsyncKeyState", ctypes.c_int16, INT)


class Event(NamedTuple):
    t: float
    message: int
    first: int
    """A key's virtual code, or the pointer's x."""
    second: int
    """A key's scan code, or the pointer's y."""
    detail: int
    """Whether modifiers make a key a shortcut, or the mouse's `mouseData`."""
    flags: int


def is_down(virtual_key: int) -> bool:
    return bool(GetAsyncKeyState(virtual_key) < 0)


def _is_shortcut() -> bool:
    """AltGr types characters, and shows as the left Ctrl together with the right Alt."""
    return any(map(is_down, (*_WINDOWS_KEYS, _RIGHT_CTRL, _LEFT_ALT))) or is_down(_LEFT_CTRL) != is_down(_RIGHT_ALT)


def _read(kind: int, message: int, address: int) -> Event:
    t = clock.now()
    if kind == KEYBOARD:
        first, second, flags, stamp_ms = struct.unpack("iiII", ctypes.string_at(address, 16))
        detail = int(_is_shortcut())
    else:
        first, second, detail, flags, stamp_ms = struct.unpack("iiIII", ctypes.string_at(address, 20))
    # Windows' stamps move in steps of 16 ms, so the time of arrival is more exact unless the event came late.
    age_s = clock.age_s(stamp_ms)
    return Event(t - age_s if age_s > _TWO_TICKS_S else t, message, first, second, detail, flags)


def main(kind: int) -> None:
    process.forbid_core_dumps()
    waiting = queue.SimpleQueue[bytes]()

    def hear(code: int, message: int, address: int) -> int:
        if code == 0:
            waiting.put(RECORD.pack(*_read(kind, message, address)))
        return int(CallNextHookEx(None, code, message, address))

    def write() -> None:
        while sys.stdout.buffer.write(waiting.get()):
            sys.stdout.buffer.flush()

    def end_with_parent() -> None:
        sys.stdin.buffer.read()
        os._exit(0)

    procedure = ctypes.CFUNCTYPE(LRESULT, INT, WPARAM, LPARAM)(hear)
    PeekMessage(ctypes.byref(MSG()), None, 0, 0, 0)  # Creates this thread's message queue, which a hook needs.
    check(SetWindowsHookEx(kind, procedure, window.GetModuleHandle(None), 0))
    waiting.put(READY)
    for work in (write, end_with_parent):
        threading.Thread(target=work, daemon=True).start()
    window.take_messages()


if __name__ == "__main__":
    main(int(sys.argv[1]))
