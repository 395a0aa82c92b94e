"""This process, as on any POSIX system."""

import ctypes
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from typeguard_daemon.desktop import launchers
from typeguard_daemon.desktop.linux.sandbox import outside_sandbox
from typeguard_daemon.desktop.posix import process
from typeguard_daemon.desktop.posix.process import discard_typed_ahead, forbid_core_dumps, is_admin, on_stop

__all__ = [
    "LISTENS_IN_CHILDREN",
    "discard_typed_ahead",
    "forbid_core_dumps",
    "is_admin",
    "launch",
    "on_stop",
    "release_memory",
    "share_one_heap",
]

LISTENS_IN_CHILDREN = False
_M_ARENA_MAX = -8  # From glibc's malloc.h.


def launch(command: Sequence[str], errors: IO[bytes] | None = None) -> subprocess.Popen[bytes]:
    """A wizard that the daemon opens must be able to ask for an admin's password, which the unit's sandbox forbids."""
    return process.launch(outside_sandbox(("env", *launchers.own_environment(), *command)), errors)


def share_one_heap() -> None:
    with suppress(AttributeError):  # Only glibc gives each thread a heap.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    with suppress(AttributeError):  # Only glibc has the call, and only glibc needs it.
        ctypes.CDLL(None).malloc_trim(0)
