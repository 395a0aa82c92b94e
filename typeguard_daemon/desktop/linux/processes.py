"""What /proc tells of other processes. Any of them may end at any moment, so nothing here raises."""

import ctypes
import fcntl
import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_PIDFD_OPEN = 434  # The system call's number, on x86 and Arm alike.
_PIDFD_GET_INFO, _PIDFD_INFO_EXIT = 0xC040FF0B, 1 << 3
_PIDFD_INFO = struct.Struct("=Q52xi")  # Which fields are filled, and the wait status.


def _read(pid: int, name: str) -> str:
    with suppress(OSError):
        return os.fsdecode(Path(f"/proc/{pid}/{name}").read_bytes())
    return ""


def _stat(pid: int) -> list[str]:
    """The fields after the name: the state, the parent's id, and so on."""
    return _read(pid, "stat").rpartition(")")[2].split()


def programs() -> Iterator[tuple[int, str]]:
    """The id and executable file of each process that this user may look into."""
    for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208  Runs every second; pathlib costs five times more.
        try:
            program = os.readlink(f"/proc/{pid}/exe")  # noqa: PTH115
        except OSError:
            continue
        yield int(pid), program.removesuffix(" (deleted)")  # An upgrade replaces the file of a running program.


def start_time(pid: int) -> int:
    """In clock ticks since the boot."""
    return int(fields[19]) if (fields := _stat(pid)) else 0


def name(pid: int) -> str:
    return _read(pid, "comm").strip()


def command_line(pid: int) -> list[str]:
    return _read(pid, "cmdline").split("\0")


def alive(pid: int) -> bool:
    return _stat(pid)[:1] not in ([], ["Z"], ["X"])


def ancestors(pid: int) -> Iterator[int]:
    while (fields := _stat(pid)) and (pid := int(fields[1])):
        yield pid


def shares(pid: int, variable: str) -> bool:
    """Whether it has this process's value of an environment variable."""
    return f"{variable}={os.environ.get(variable)}" in _read(pid, "environ").split("\0")


def has_socket(pid: int) -> bool:
    """The standard streams do not count: under systemd they are sockets to the journal."""
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if int(descriptor.name) > 2 and str(descriptor.readlink()).startswith("socket:"):
                    return True
    return False


class ExitWatch:
    """Learns the exit code of a process that is not our child. Kernels before 6.15 do not tell it."""

    def __init__(self, pid: int) -> None:
        # Not `os.pidfd_open`, which is missing from builds of Python that were made for old kernels.
        descriptor = ctypes.CDLL(None).syscall(*map(ctypes.c_long, (_PIDFD_OPEN, pid, 0)))
        self._descriptor: int | None = descriptor if descriptor >= 0 else None

    def code(self) -> int | None:
        if self._descriptor is not None:
            with suppress(OSError):
                reply = fcntl.ioctl(self._descriptor, _PIDFD_GET_INFO, _PIDFD_INFO.pack(_PIDFD_INFO_EXIT, 0))
                filled, status = _PIDFD_INFO.unpack(reply)
                return os.waitstatus_to_exitcode(status) if filled & _PIDFD_INFO_EXIT else None
        return None

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
        self._descriptor = None
