"""What Windows runs at login: `[NAME=value] COMMAND...`. For `run`, it stays to supervise the daemon.

A service would have no desktop to listen to, and Task Scheduler waits at least a minute before a restart.
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from typeguard_daemon.desktop import launchers
from typeguard_daemon.desktop.values import WATCHDOG_S
from typeguard_daemon.desktop.windows import login, process
from typeguard_daemon.desktop.windows.watchdog import ALIVE, RESTART, SUPERVISED_VARIABLE, SUPERVISING, UNINSTALLED

RESTART_AFTER_S = 3


def supervise(command: Sequence[str]) -> None:
    if not SUPERVISING.claim():
        return
    UNINSTALLED.clear()
    os.environ[SUPERVISED_VARIABLE] = "1"
    while not (UNINSTALLED.is_set() or login.is_logging_out()):
        RESTART.clear()
        if _exit_code(process.launch(command)) == 0 and not RESTART.is_set():
            return
        time.sleep(RESTART_AFTER_S)


def _exit_code(daemon: subprocess.Popen[bytes]) -> int:
    """Kills a daemon that hangs. It counts polls and not clock time, so a suspend is not taken for a hang."""
    silent_s = 0
    while silent_s < WATCHDOG_S:
        with suppress(subprocess.TimeoutExpired):
            return daemon.wait(1)
        silent_s = 0 if ALIVE.is_set() else silent_s + 1
        ALIVE.clear()
    daemon.kill()
    return daemon.wait()


def main(arguments: list[str]) -> None:
    while "=" in arguments[0]:
        name, _, value = arguments.pop(0).partition("=")
        os.environ[name] = value
    (supervise if arguments == ["run"] else process.launch)([*launchers.own_command(), *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
