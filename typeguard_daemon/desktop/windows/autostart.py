"""Running from login on, through the Run key of the user or of the computer."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from typeguard_daemon.desktop import launchers
from typeguard_daemon.desktop.windows import process, watchdog
from typeguard_daemon.desktop.windows.win32 import registry_value, winreg
from typeguard_daemon.errors import TypeGuardError

RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
_SWITCHES = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
_DAEMON = "daemon"
_ITEMS = {_DAEMON: ("run",), launchers.TRAY: ("tray", "--background")}
_LONGEST_COMMAND = 260


def _value_name(item: str) -> str:
    return f"TypeGuard {item}"


def command(*arguments: str) -> list[str]:
    _, *rest = process.module_command(f"{__package__}.starter", *launchers.own_environment(), *arguments)
    return [str(Path(sys.executable).with_name("pythonw.exe")), *rest]  # pythonw opens no console window.


def _delete(root: int, key: str, item: str) -> None:
    with suppress(FileNotFoundError), winreg.OpenKey(root, key, 0, winreg.KEY_SET_VALUE) as opened:
        winreg.DeleteValue(opened, _value_name(item))


def _starts_from(root: int) -> bool:
    """When Task Manager turns an item off, the item stays, and an odd number is written under another key."""
    switch = registry_value(root, _SWITCHES, _value_name(_DAEMON))
    return bool(registry_value(root, RUN, _value_name(_DAEMON))) and not (switch and switch[0] % 2)


class RunKey:
    def __init__(self) -> None:
        self.path = Path("HKEY_LOCAL_MACHINE" if _starts_from(winreg.HKEY_LOCAL_MACHINE) else "HKEY_CURRENT_USER", RUN)

    def install(self) -> None:
        """A user gets no items if the admin has installed them for everyone, or both sets would start."""
        if not _starts_from(winreg.HKEY_LOCAL_MACHINE):
            for name, arguments in _ITEMS.items():
                add_login_item(name, *arguments)

    def start(self) -> None:
        if watchdog.SUPERVISING.exists():
            watchdog.RESTART.set()
        else:
            process.launch(command("run"))

    def disable(self) -> None:
        for item in (_DAEMON, launchers.TRAY, launchers.RESUME):
            remove_login_item(item)

    def uninstall(self) -> None:
        self.disable()
        watchdog.UNINSTALLED.set()

    def status(self) -> dict[str, Any]:
        # The machine's key holds what the admin installed for every user.
        installed = any(map(_starts_from, (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE)))
        return {"manager": "windows", "installed": installed, "active": watchdog.SUPERVISING.exists()}


def manager() -> RunKey:
    return RunKey()


def install_for_everyone() -> None:
    for name, arguments in _ITEMS.items():
        add_login_item(name, *arguments, root=winreg.HKEY_LOCAL_MACHINE)


def uninstall_for_everyone() -> None:
    for name in _ITEMS:
        remove_login_item(name, root=winreg.HKEY_LOCAL_MACHINE)


def add_login_item(name: str, *arguments: str, root: int = winreg.HKEY_CURRENT_USER) -> None:
    line = subprocess.list2cmdline(command(*arguments))
    if len(line) > _LONGEST_COMMAND:
        cause = f"Windows runs no command of over {_LONGEST_COMMAND} characters at login"
        raise TypeGuardError(cause, "Install TypeGuard under a shorter path", code="service_manager_failed")
    with winreg.CreateKey(root, RUN) as key:
        winreg.SetValueEx(key, _value_name(name), 0, winreg.REG_SZ, line)
    _delete(root, _SWITCHES, name)


def remove_login_item(name: str, root: int = winreg.HKEY_CURRENT_USER) -> None:
    for key in (RUN, _SWITCHES):
        _delete(root, key, name)
