"""A window with a thread of its own, which takes its messages."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from ctypes.wintypes import MSG
from functools import cache

from typeguard_daemon.desktop.windows.win32 import DWORD, INT, LPARAM, LRESULT, POINTER, WPARAM, check, function

WM_DESTROY, WM_CLOSE = 0x2, 0x10
CLASS = "TypeGuard"
_BUTTON_FACE_BRUSH, _ARROW = 16, 32512

OnMessage = Callable[[int, int], int | None]
"""Takes a message and its first parameter, on the window's thread. None leaves the message to Windows."""
_Procedure = ctypes.CFUNCTYPE(LRESULT, POINTER, DWORD, WPARAM, LPARAM)

GetModuleHandle = function("kernel32", "GetModuleHandleW", POINTER, POINTER)
LoadCursor = function("user32", "LoadCursorW", POINTER, POINTER, POINTER)
RegisterClass = function("user32", "RegisterClassW", ctypes.c_uint16, POINTER)
CreateWindowEx = function(
    "user32", "CreateWindowExW", POINTER, DWORD, POINTER, POINTER, DWORD, *[INT] * 4, *[POINTER] * 4
)
DefWindowProc = function("user32", "DefWindowProcW", LRESULT, POINTER, DWORD, WPARAM, LPARAM)
GetMessage = function("user32", "GetMessageW", INT, POINTER, POINTER, DWORD, DWORD)
DispatchMessage = function("user32", "DispatchMessageW", LRESULT, POINTER)
PostMessage = function("user32", "PostMessageW", INT, POINTER, DWORD, WPARAM, LPARAM)
PostQuitMessage = function("user32", "PostQuitMessage", None, INT)
_this_thread = threading.local()


class _WindowClass(ctypes.Structure):
    _fields_ = (
        ("style", DWORD), ("procedure", _Procedure), ("class_bytes", INT), ("window_bytes", INT), ("module", POINTER),
        ("icon", POINTER), ("cursor", POINTER), ("background", POINTER), ("menu", POINTER), ("name", ctypes.c_wchar_p),
    )  # fmt: skip


def _receive(window: int, message: int, first: int, second: int) -> int:
    if message == WM_DESTROY:
        PostQuitMessage(0)
    result: int | None = _this_thread.on_message(message, first)
    return int(DefWindowProc(window, message, first, second)) if result is None else result


@cache
def _register() -> _WindowClass:
    """The cache holds a reference to the window procedure, which Windows calls for as long as the process runs."""
    kind = _WindowClass(procedure=_Procedure(_receive), module=GetModuleHandle(None), name=CLASS)
    kind.cursor, kind.background = LoadCursor(None, _ARROW), _BUTTON_FACE_BRUSH
    check(RegisterClass(ctypes.byref(kind)))
    return kind


def create(
    kind: str,
    text: str,
    style: int = 0,
    extended_style: int = 0,
    box: tuple[int, int, int, int] = (0, 0, 0, 0),
    parent: int | None = None,
    number: int | None = None,
) -> int:
    """`box` is left, top, width and height. A button sends its `number` to its parent."""
    return int(check(CreateWindowEx(extended_style, kind, text, style, *box, parent, number, GetModuleHandle(None), 0)))


def take_messages() -> None:
    """Blocks until this thread is told to quit."""
    message = MSG()
    while GetMessage(ctypes.byref(message), None, 0, 0) > 0:
        DispatchMessage(ctypes.byref(message))


class Window:
    def __init__(self, build: Callable[[], int], on_message: OnMessage) -> None:
        """`build` creates a window of `CLASS`, on the new thread."""
        _register()
        built = Future[int]()

        def run() -> None:
            _this_thread.on_message = on_message
            try:
                built.set_result(build())
            except OSError as error:
                built.set_exception(error)
            else:
                take_messages()

        self._thread = threading.Thread(target=run, name="window", daemon=True)
        self._thread.start()
        self.handle = built.result()

    def close(self) -> None:
        if self._thread.is_alive():  # Otherwise its handle may be another window's by now.
            PostMessage(self.handle, WM_CLOSE, 0, 0)
