"""What makes Windows know of the installed folder: the login items, the PATH, the Start menu and Installed apps."""

import importlib.metadata
import subprocess
from contextlib import suppress
from pathlib import Path

from typeguard_daemon.desktop.windows import autostart, files, process
from typeguard_daemon.desktop.windows.installer import shortcut
from typeguard_daemon.desktop.windows.win32 import DWORD, LPARAM, POINTER, WPARAM, function, registry_value, winreg

LISTING = r"SOFTWARE\Microsoft\Windows\CurrentVersion\Uninstall\TypeGuard"
ENVIRONMENT = r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment"
_EVERY_WINDOW, _WM_SETTINGCHANGE, _SKIP_IF_HUNG, _WAIT_MS = 0xFFFF, 0x1A, 0x2, 1000

SendMessageTimeout = function(
    "user32", "SendMessageTimeoutW", LPARAM, POINTER, DWORD, WPARAM, POINTER, DWORD, DWORD, POINTER
)


def menu_entry() -> Path:
    return shortcut.start_menu() / "TypeGuard.lnk"


def register(app: Path) -> None:
    autostart.install_for_everyone()
    _set_on_path(app / "bin", True)
    shortcut.write(menu_entry(), autostart.command("tray"))
    uninstall = subprocess.list2cmdline(process.module_command(str(__package__), "uninstall"))
    texts = {
        "DisplayName": "TypeGuard",
        "DisplayVersion": importlib.metadata.version("typeguard-daemon"),
        "InstallLocation": str(app.parent),
        "UninstallString": uninstall,
        "QuietUninstallString": uninstall,
    }
    with winreg.CreateKey(winreg.HKEY_LOCAL_MACHINE, LISTING) as key:
        for name, text in texts.items():
            winreg.SetValueEx(key, name, 0, winreg.REG_SZ, text)
        for name in ("NoModify", "NoRepair"):
            winreg.SetValueEx(key, name, 0, winreg.REG_DWORD, 1)


def unregister(app: Path) -> None:
    autostart.uninstall_for_everyone()
    _set_on_path(app / "bin", False)
    files.remove(menu_entry())
    with suppress(FileNotFoundError):
        winreg.DeleteKey(winreg.HKEY_LOCAL_MACHINE, LISTING)


def _set_on_path(folder: Path, wanted: bool) -> None:
    """The other entries are kept as they are written, with their variables unexpanded."""
    entries = registry_value(winreg.HKEY_LOCAL_MACHINE, ENVIRONMENT, "Path").split(";")
    others = [entry for entry in entries if Path(entry) != folder]
    with winreg.CreateKey(winreg.HKEY_LOCAL_MACHINE, ENVIRONMENT) as key:
        winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, ";".join(others + [str(folder)] * wanted))
    SendMessageTimeout(_EVERY_WINDOW, _WM_SETTINGCHANGE, 0, "Environment", _SKIP_IF_HUNG, _WAIT_MS, None)
