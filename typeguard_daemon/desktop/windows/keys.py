"""Keys from the keyboard itself. Those that a program sends, as a password manager does, are left out."""

import ctypes
from contextlib import suppress

from typeguard_daemon.desktop.presses import Edge, Listener, OnEdge
from typeguard_daemon.desktop.windows import hook, hook_process, key_names, security
from typeguard_daemon.desktop.windows.win32 import DWORD, POINTER, closing, function, winapi
from typeguard_daemon.errors import TypeGuardError

_EXTENDED, _INJECTED, _UP = 0x1, 0x10, 0x80
_MADE_UP = 0x200  # In the scan code of the Ctrl that Windows adds to AltGr, and of the Shift that it adds to Num Lock.
_TYPING_KEYS = frozenset(b" 0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")  # Some other keys always read as down.
_QUERY_LIMITED, _TOKEN_ELEVATION = 0x1000, 20

GetForegroundWindow = function("user32", "GetForegroundWindow", POINTER)
GetWindowThreadProcessId = function("user32", "GetWindowThreadProcessId", DWORD, POINTER, POINTER)


class KeyHook(hook.Hook):
    def __init__(self, on_edge: OnEdge) -> None:
        self._on_edge = on_edge
        self._injected: set[int] = set()
        refusal = TypeGuardError("Windows does not let keys be heard", hook.REMEDY, code="keys_not_allowed")
        super().__init__(hook_process.KEYBOARD, self._hear, refusal)

    def key_is_down(self) -> bool:
        return any(map(hook_process.is_down, _TYPING_KEYS - self._injected))

    def _hear(self, event: hook_process.Event) -> None:
        t, _, virtual_key, scan_code, is_shortcut, flags = event
        if flags & _INJECTED:
            self._injected.add(virtual_key)
        elif not scan_code & _MADE_UP:
            self._injected.discard(virtual_key)
            code = scan_code & 0xFF | (key_names.EXTENDED if flags & _EXTENDED else 0)
            self._on_edge(Edge(code, key_names.from_scan_code(code), not flags & _UP, t, bool(is_shortcut)))


def open_listener(on_edge: OnEdge, evdev: bool) -> Listener:
    return KeyHook(on_edge)


def hidden() -> bool:
    """Windows keeps the keys of an elevated window from programs that are not elevated."""
    owner = DWORD()
    GetWindowThreadProcessId(GetForegroundWindow(), ctypes.byref(owner))
    with suppress(OSError), closing(winapi.OpenProcess(_QUERY_LIMITED, False, owner.value)) as process:
        return _is_elevated(process) and not _is_elevated(winapi.GetCurrentProcess())
    return False


def _is_elevated(process: int) -> bool:
    with security.token_of(process) as token:
        return any(security.token_information(token, _TOKEN_ELEVATION, 4).raw)


def keeps_backlog() -> bool:
    """The hook's process queues the keys until the daemon reads them."""
    return True
