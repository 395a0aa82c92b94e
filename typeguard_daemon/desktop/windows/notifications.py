"""Notifications and questions, in a small window above the taskbar.

Unlike a toast, it is not held back by Do Not Disturb. Unlike a dialog, it never takes the keyboard, so a key that
was meant for another window cannot answer it.
"""

import asyncio
import ctypes
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from ctypes.wintypes import RECT

from typeguard_daemon.desktop.windows import window
from typeguard_daemon.desktop.windows.win32 import DWORD, INT, LPARAM, LRESULT, POINTER, WPARAM, function

_WM_MOUSEACTIVATE, _WM_SETFONT, _WM_COMMAND, _DO_NOT_ACTIVATE = 0x21, 0x30, 0x111, 3
_POPUP_WITH_CLOSE_BUTTON, _ON_TOP_AND_NEVER_ACTIVE = 0x80C80000, 0x08000088
_VISIBLE_CHILD, _PLAIN_TEXT, _SHOW_INACTIVE, _WORK_AREA, _DIALOG_FONT = 0x50000000, 0x80, 4, 0x30, 17
_FIRST_BUTTON = 100
_WIDTH, _GAP, _FRAME, _LINE, _BUTTON, _LETTERS_A_LINE = 360, 12, 32, 16, 30, 52

SystemParametersInfo = function("user32", "SystemParametersInfoW", INT, DWORD, DWORD, POINTER, DWORD)
SendMessage = function("user32", "SendMessageW", LRESULT, POINTER, DWORD, WPARAM, LPARAM)
ShowWindow = function("user32", "ShowWindow", INT, POINTER, INT)
GetStockObject = function("gdi32", "GetStockObject", POINTER, INT)


def _build(title: str, text: str, labels: Sequence[str]) -> int:
    area = RECT()
    SystemParametersInfo(_WORK_AREA, 0, ctypes.byref(area), 0)
    text_height = _LINE * sum(len(textwrap.wrap(line, _LETTERS_A_LINE)) or 1 for line in text.split("\n"))
    height = _FRAME + text_height + len(labels) * _BUTTON + 3 * _GAP
    top = area.bottom - height - _GAP if labels else area.top + _GAP  # A notice must not cover a question.
    box = area.right - _WIDTH - _GAP, top, _WIDTH, height
    popup = window.create(window.CLASS, title, _POPUP_WITH_CLOSE_BUTTON, _ON_TOP_AND_NEVER_ACTIVE, box)
    width = _WIDTH - 3 * _GAP
    parts = [window.create("STATIC", text, _VISIBLE_CHILD | _PLAIN_TEXT, 0, (_GAP, _GAP, width, text_height), popup)]
    for place, label in enumerate(labels):
        box = _GAP, text_height + 2 * _GAP + place * _BUTTON, width, _BUTTON - 4
        parts.append(window.create("BUTTON", label, _VISIBLE_CHILD, 0, box, popup, _FIRST_BUTTON + place))
    for part in parts:
        SendMessage(part, _WM_SETFONT, GetStockObject(_DIALOG_FONT), 0)
    ShowWindow(popup, _SHOW_INACTIVE)
    return popup


def _show(title: str, text: str, labels: Sequence[str], on_end: Callable[[int | None], object]) -> window.Window:
    """`on_end` gets the place of a button that is clicked, and None when the window has closed."""

    def receive(message: int, detail: int) -> int | None:
        if message == _WM_COMMAND and 0 <= detail - _FIRST_BUTTON < len(labels):
            on_end(detail - _FIRST_BUTTON)
        elif message == window.WM_DESTROY:
            on_end(None)
        return _DO_NOT_ACTIVATE if message == _WM_MOUSEACTIVATE else None

    return window.Window(lambda: _build(title, text, labels), receive)


class Notifier:
    def __init__(self) -> None:
        self._told: window.Window | None = None

    async def tell(self, title: str, text: str) -> None:
        """The window stays until the user closes it, or the next notification replaces it."""
        if self._told:
            self._told.close()
        self._told = _show(title, text, (), lambda _: None)

    async def can_ask(self) -> bool:
        return True

    async def ask(self, title: str, text: str, choices: Mapping[str, str]) -> str | None:
        loop, clicks = asyncio.get_running_loop(), asyncio.Queue[int | None]()

        def on_end(place: int | None) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(clicks.put_nowait, place)

        shown = _show(title, text, list(choices.values()), on_end)
        try:
            place = await clicks.get()
        finally:
            shown.close()
        return None if place is None else list(choices)[place]


def notifier(link: object) -> Notifier:
    return Notifier()
