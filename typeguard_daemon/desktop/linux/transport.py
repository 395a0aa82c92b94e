"""The daemon's socket."""

import os
import socket
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from typeguard_daemon.desktop.posix.transport import UnixSockets


@contextmanager
def address(path: Path) -> Iterator[str]:
    """A socket's address holds about 100 bytes, so this names the folder by a file descriptor under /proc."""
    folder = os.open(path.parent, os.O_PATH)
    try:
        yield f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)


def _peer_uid(link: socket.socket) -> int:
    return int(struct.unpack("iII", link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[1])


_SOCKETS = UnixSockets(address, _peer_uid)
connect, listen = _SOCKETS.connect, _SOCKETS.listen
