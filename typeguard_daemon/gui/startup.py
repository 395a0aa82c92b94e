"""Starting the daemon and the other windows, now and at login. Every function blocks."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress
from typing import IO

from typeguard_daemon.desktop import autostart, launchers, process
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service.client import Client
from typeguard_daemon.service.messages.control import WaiveAutostart
from typeguard_daemon.service.protocol import NotRunning
from typeguard_daemon.storage.paths import Paths

_STARTS_WITHIN_S = 60


def launch(*arguments: str, errors: IO[bytes] | None = None) -> subprocess.Popen[bytes]:
    """Runs a `typeguard` command that outlives this one."""
    return process.launch([*launchers.own_command(), *arguments], errors)


def start_daemon() -> None:
    """Returns once it answers."""
    with tempfile.TemporaryFile() as errors:  # Not a pipe, which would break when this window closes.
        child = None if _running() or _start_as_service() else launch("run", errors=errors)
        deadline = time.monotonic() + _STARTS_WITHIN_S
        while not _running():
            if time.monotonic() > deadline or (child and child.poll() is not None):
                errors.seek(0)
                _, told, why = errors.read().decode(errors="replace").rpartition("typeguard: ")
                remedy = why.strip().removesuffix(".") if told else "Run `typeguard doctor` in a terminal to see why"
                raise TypeGuardError("TypeGuard could not start", remedy, code="cannot_start")
            time.sleep(0.2)


def starts_at_login() -> bool:
    return bool(autostart.manager().status()["installed"])


def start_at_login(wanted: bool) -> None:
    """Leaves a running daemon running."""
    if wanted:
        autostart.manager().install()
    else:
        autostart.manager().disable()


def waive_autostart_offline() -> None:
    """With no daemon to ask, raises if the admin's policy requires starting at login."""
    from typeguard_daemon.service.offline import answer_offline

    answer_offline(Paths.find(), WaiveAutostart())


def _running() -> bool:
    with suppress(NotRunning), Client():
        return True
    return False


def _start_as_service() -> bool:
    """A service is restarted after a crash, and macOS grants the permissions to it. False if it fails."""
    if os.environ.get("TYPEGUARD_HOME"):  # The installed service may serve another home.
        return False
    manager, installed = autostart.manager(), starts_at_login()
    try:
        if not installed:
            manager.install()
        manager.start()
    except TypeGuardError:
        return False
    finally:
        if not installed:  # Starting at login has not been agreed to yet.
            manager.disable()
    return True
