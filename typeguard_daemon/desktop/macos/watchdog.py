"""launchd has no watchdog. So the daemon keeps postponing an alarm that would kill it, and launchd then restarts it."""

import os
import signal

from typeguard_daemon.desktop.values import WATCHDOG_S

ALARM_VARIABLE = "TYPEGUARD_ALARM_WATCHDOG"


def supervised() -> bool:
    return bool(os.environ.get(ALARM_VARIABLE))


def ready() -> None:
    pass


def alive() -> None:
    if supervised():
        signal.alarm(WATCHDOG_S)
