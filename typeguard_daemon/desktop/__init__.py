"""The operating system, behind one interface.

Each name below stands for the file of that name in this system's folder. `interface` says what the file must offer.
A part is loaded at its first use, so importing this costs nothing, and works on a system that has no folder.
"""

import importlib
import sys
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from typeguard_daemon.errors import TypeGuardError

if TYPE_CHECKING:
    from typeguard_daemon.desktop import interface

_PLATFORM = sys.platform  # noqa: TID251  The one place that reads it.
_NAME = {"darwin": "macos", "win32": "windows"}.get(_PLATFORM, _PLATFORM)


@cache
def _has_folder(name: str) -> bool:
    return find_spec(f"{__name__}.{name}") is not None


def require_supported() -> None:
    if not _has_folder(_NAME):
        cause = f"Protecting a desktop on {_NAME.capitalize()} is not supported yet"
        raise TypeGuardError(cause, "Use Linux, macOS or Windows", code="unsupported_system")


class _Part:
    def __init__(self, file: str) -> None:
        self._file = file

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # Tools that inspect objects must not load a part.
            raise AttributeError(name)
        require_supported()
        return getattr(importlib.import_module(f"{__name__}.{_NAME}.{self._file}"), name)


def _part(file: str) -> Any:
    return _Part(file)


autostart: interface.Autostart = _part("autostart")
cameras: interface.Cameras = _part("cameras")
clock: interface.Clock = _part("clock")
files: interface.Files = _part("files")
idle: interface.Idle = _part("idle")
keyring: interface.Keyring = _part("keyring")
keys: interface.Keys = _part("keys")
lock: interface.Lock = _part("lock")
login: interface.Login = _part("login")
notifications: interface.Notifications = _part("notifications")
password: interface.Password = _part("password")
permissions: interface.Permissions = _part("permissions")
pointer: interface.Pointer = _part("pointer")
policy_file: interface.PolicyFile = _part("policy_file")
process: interface.Process = _part("process")
session: interface.Session = _part("session")
transport: interface.Transport = _part("transport")
watchdog: interface.Watchdog = _part("watchdog")
