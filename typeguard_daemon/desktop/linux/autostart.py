"""Running as a systemd user unit from login on."""

import os
from pathlib import Path
from typing import Any

import platformdirs

from typeguard_daemon.desktop import installation, launchers
from typeguard_daemon.desktop.linux import entries
from typeguard_daemon.desktop.linux.login import UNIT
from typeguard_daemon.desktop.linux.sandbox import SESSION_VARIABLES
from typeguard_daemon.desktop.posix.commands import run

_STARTER = "service"
"""The login item for desktops that never reach graphical-session.target."""
_PACKAGED_UNIT = Path("/usr/lib/systemd/user", UNIT)


class Systemd:
    def __init__(self) -> None:
        self._own_unit = platformdirs.user_config_path() / "systemd" / "user" / UNIT
        # A copy of the package's unit would miss its upgrades, and outlast its removal.
        is_packaged = installation.is_package() and not launchers.own_environment()
        self.path = _PACKAGED_UNIT if is_packaged else self._own_unit
        self._link = self._own_unit.parent / "graphical-session.target.wants" / UNIT
        self._menu_entry = platformdirs.user_data_path() / "applications" / "typeguard.desktop"

    @property
    def _masked(self) -> bool:
        return self._own_unit.resolve() == Path(os.devnull)

    def install(self) -> None:
        if self._masked:
            self._own_unit.unlink()
        if self.path == self._own_unit:
            entries.write_unit(self.path)
            entries.write_entry(self._menu_entry, "tray")
        else:
            self._remove_own_files()  # The files of an earlier pipx installation would override the package's.
        add_login_item(_STARTER, "service", "start")
        add_login_item(launchers.TRAY, "tray", "--background")
        # This is the link that `systemctl enable` makes. Making it here also works for a user who is not logged in.
        self._link.parent.mkdir(parents=True, exist_ok=True)
        self._link.unlink(missing_ok=True)
        self._link.symlink_to(self.path)
        run("systemctl", "--user", "daemon-reload", check=False)  # Otherwise a restart would use the old unit.

    def start(self) -> None:
        run("systemctl", "--user", "daemon-reload")
        if variables := [name for name in SESSION_VARIABLES if name in os.environ]:
            run("systemctl", "--user", "import-environment", *variables)
        run("systemctl", "--user", "restart", UNIT)

    def disable(self) -> None:
        self._link.unlink(missing_ok=True)
        for item in (_STARTER, launchers.TRAY, launchers.RESUME):
            remove_login_item(item)

    def uninstall(self) -> None:
        self.disable()
        self._remove_own_files()
        run("systemctl", "--user", "daemon-reload", check=False)

    def status(self) -> dict[str, Any]:
        # Asking systemd too finds a unit that the admin installed for every user.
        installed = self._link.exists() or run("systemctl", "--global", "is-enabled", UNIT, check=False)
        active = run("systemctl", "--user", "is-active", UNIT, check=False)
        return {"manager": "systemd", "installed": installed and not self._masked, "active": active}

    def _remove_own_files(self) -> None:
        self._menu_entry.unlink(missing_ok=True)
        self._own_unit.unlink(missing_ok=True)


def manager() -> Systemd:
    return Systemd()


def add_login_item(name: str, *arguments: str) -> None:
    entries.write_entry(_login_item(name), *arguments)


def remove_login_item(name: str) -> None:
    _login_item(name).unlink(missing_ok=True)


def _login_item(name: str) -> Path:
    return platformdirs.user_config_path() / "autostart" / f"typeguard-{name}.desktop"
