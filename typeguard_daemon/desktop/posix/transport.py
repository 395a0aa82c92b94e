"""The daemon's Unix socket. Each system says how an address is written and how a peer's user is learnt."""

import os
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from typeguard_daemon.desktop.posix import process
from typeguard_daemon.desktop.values import OnConnection

if TYPE_CHECKING:
    import asyncio


class Connection:
    def __init__(self, link: socket.socket) -> None:
        self._link, self._lines = link, link.makefile("rb")

    def send(self, content: bytes) -> None:
        self._link.sendall(content)

    def read_line(self, limit: int) -> bytes:
        return self._lines.readline(limit)

    def close(self) -> None:
        self._lines.close()
        self._link.close()


@dataclass(frozen=True)
class Endpoint:
    server: asyncio.Server
    path: Path

    def reachable(self) -> bool:
        return self.path.exists()

    def close(self) -> None:
        self.server.close()
        self.path.unlink(missing_ok=True)


@dataclass(frozen=True)
class UnixSockets:
    address: Callable[[Path], AbstractContextManager[str]]
    peer_uid: Callable[[socket.socket], int]

    def connect(self, path: Path, timeout_s: float) -> Connection:
        link = socket.socket(socket.AF_UNIX)
        link.settimeout(timeout_s)
        try:
            with self.address(path) as name:
                link.connect(name)
        except OSError:
            link.close()
            raise
        return Connection(link)

    async def listen(self, path: Path, serve: OnConnection, limit: int) -> Endpoint:
        import asyncio  # Slow to import, and clients have no use for it.

        async def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            uid = self.peer_uid(writer.get_extra_info("socket"))
            if uid in {process.ROOT, os.getuid()}:
                await serve(reader, writer, uid == process.ROOT)
            else:
                writer.close()

        path.unlink(missing_ok=True)  # Left by a daemon that was killed.
        link = socket.socket(socket.AF_UNIX)
        with self.address(path) as name:
            link.bind(name)
        path.chmod(0o600)
        return Endpoint(await asyncio.start_unix_server(admit, sock=link, limit=limit), path)
