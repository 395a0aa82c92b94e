"""Keys by position, the permission to hear them, and whether Secure Input hides them."""

import subprocess
import sys
from typing import Any

from typeguard_daemon.desktop.macos import event_tap, frameworks, key_names
from typeguard_daemon.desktop.presses import Edge, Listener, OnEdge
from typeguard_daemon.errors import TypeGuardError

_CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
_CORE_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"
_PREFLIGHT = f"import ctypes; print(ctypes.CDLL({_CORE_GRAPHICS!r}).CGPreflightListenEventAccess() & 0xFF)"
_KEY_DOWN, _KEY_UP, _FLAGS_CHANGED = 10, 11, 12
_SHIFT, _CONTROL, _OPTION, _COMMAND = (1 << bit for bit in range(17, 21))
_LEFT_OPTION = 0x20  # The right one types characters, as AltGr does.
_FLAG_OF_KEY = {"shift": _SHIFT, "ctrl": _CONTROL, "alt": _OPTION, "meta": _COMMAND}


class KeysNotAllowed(TypeGuardError):
    def __init__(self) -> None:
        super().__init__("macOS does not let keys be heard", event_tap.REMEDY, code="keys_not_allowed")


class KeyTap(event_tap.EventTap):
    def __init__(self, on_edge: OnEdge) -> None:
        self._on_edge = on_edge
        super().__init__((_KEY_DOWN, _KEY_UP, _FLAGS_CHANGED), self._hear, KeysNotAllowed())

    def key_is_down(self) -> bool:
        return frameworks.idle_s(_KEY_DOWN) < 0.5

    def _hear(self, t: float, kind: int, event: Any) -> None:
        quartz = self._quartz
        code = quartz.CGEventGetIntegerValueField(event, quartz.kCGKeyboardEventKeycode)
        key, flags = key_names.from_macos(code), quartz.CGEventGetFlags(event)
        shortcut = bool(flags & (_CONTROL | _COMMAND | _LEFT_OPTION))
        if kind != _FLAGS_CHANGED:
            self._on_edge(Edge(code, key, kind == _KEY_DOWN, t, shortcut))
        elif key in _FLAG_OF_KEY:
            self._on_edge(Edge(code, key, bool(flags & _FLAG_OF_KEY[key]), t, shortcut))
        elif key == "caps_lock":  # It is reported only when it toggles.
            for down in (True, False):
                self._on_edge(Edge(code, key, down, t, shortcut))


def open_listener(on_edge: OnEdge, evdev: bool) -> Listener:
    # Without Input Monitoring, a tap may open and hear only modifiers. macOS shows its prompt only once.
    if frameworks.quartz().CGPreflightListenEventAccess() or frameworks.quartz().CGRequestListenEventAccess():
        return KeyTap(on_edge)
    if _new_process_may_listen():
        cause = "Input Monitoring is allowed, but macOS applies that only to a new process"
        raise TypeGuardError(cause, "Restart TypeGuard with `typeguard service start`", code="keys_need_restart")
    raise KeysNotAllowed


def _new_process_may_listen() -> bool:
    """macOS often repeats its first answer to a process (BongoCat#32). A child gets a fresh one, for the same app."""
    return subprocess.run([sys.executable, "-I", "-S", "-c", _PREFLIGHT], capture_output=True).stdout.strip() == b"1"


def hidden() -> bool:
    return bool(frameworks.library(_CARBON).IsSecureEventInputEnabled() & 0xFF)  # A one-byte Boolean.


def keeps_backlog() -> bool:
    return False
