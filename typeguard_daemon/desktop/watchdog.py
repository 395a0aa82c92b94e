"""Signs of life for the service manager, which restarts a daemon that hangs."""

import os
import signal
import socket
from contextlib import suppress

TIMEOUT_S = 60
ALARM_VARIABLE = "TYPEGUARD_ALARM_WATCHDOG"


def _tell_systemd(message: bytes) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
            link.sendto(message, socket.MSG_DONTWAIT, "\0" + address[1:] if address.startswith("@") else address)


def supervised() -> bool:
    return bool(os.environ.get("NOTIFY_SOCKET") or os.environ.get(ALARM_VARIABLE))


def ready() -> None:
    _tell_systemd(b"READY=1")


def alive() -> None:
    _tell_systemd(b"WATCHDOG=1")
    if os.environ.get(ALARM_VARIABLE):  # launchd has no watchdog, but restarts a process that the alarm ends.
        signal.alarm(TIMEOUT_S)
