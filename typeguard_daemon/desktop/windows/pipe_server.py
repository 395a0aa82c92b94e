"""The daemon's end of the pipe. asyncio's own pipe server lets every user connect, and other computers too."""

import asyncio
import ctypes
import importlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from typeguard_daemon.desktop.values import OnConnection
from typeguard_daemon.desktop.windows import security
from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, check, closing, function, winapi

_REJECT_REMOTE_CLIENTS, _BUFFER_BYTES = 0x8, 2**16

ImpersonateNamedPipeClient = function("advapi32", "ImpersonateNamedPipeClient", INT, POINTER)
RevertToSelf = function("advapi32", "RevertToSelf", INT)
GetCurrentThread = function("kernel32", "GetCurrentThread", POINTER)
OpenThreadToken = function("advapi32", "OpenThreadToken", INT, POINTER, DWORD, INT, POINTER)


class _Protocol(asyncio.StreamReaderProtocol):
    """Windows tells who a client is only once something has been read from it, so serving starts then."""

    def __init__(self, pipe: Any, serve: OnConnection, limit: int) -> None:
        self._pipe, self._serve, self._spoke = pipe, serve, asyncio.Event()
        super().__init__(asyncio.StreamReader(limit), self._admit)

    def data_received(self, data: bytes) -> None:
        self._spoke.set()
        super().data_received(data)

    def eof_received(self) -> bool | None:
        self._spoke.set()
        return super().eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._spoke.set()
        super().connection_lost(exc)

    async def _admit(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError):
            await self._spoke.wait()
            await self._serve(reader, writer, _is_admin(self._pipe.handle))
        writer.close()


def _is_admin(pipe: int | None) -> bool:
    if not ImpersonateNamedPipeClient(pipe):
        return False
    token = POINTER()
    try:
        if not OpenThreadToken(GetCurrentThread(), security.TOKEN_QUERY, True, ctypes.byref(token)):
            return False
    finally:
        check(RevertToSelf())
    with closing(token.value):
        return security.is_admin(token.value)


class Endpoint:
    def __init__(self, path: Path, serve: OnConnection, limit: int) -> None:
        self._path, self._serve, self._limit = path, serve, limit
        self._name = rf"\\.\pipe\typeguard-{security.own_user()}-{os.urandom(16).hex()}"
        self._waiting = self._new_instance(winapi.FILE_FLAG_FIRST_PIPE_INSTANCE)
        self._accepting = asyncio.create_task(self._accept())
        try:
            path.write_text(self._name, encoding="ascii")
        except OSError:
            self.close()
            raise

    def reachable(self) -> bool:
        return self._path.exists() and not self._accepting.done()

    def close(self) -> None:
        self._accepting.cancel()
        self._waiting.close()
        with suppress(OSError):  # A client may be reading the file. It is harmless to leave, as its pipe is closed.
            self._path.unlink()

    def _new_instance(self, flags: int = 0) -> Any:
        user = security.own_user()
        with security.attributes_from(f"O:{user}{security.private_rights()}") as attributes:
            handle = winapi.CreateNamedPipe(
                self._name, winapi.PIPE_ACCESS_DUPLEX | winapi.FILE_FLAG_OVERLAPPED | flags, _REJECT_REMOTE_CLIENTS,
                winapi.PIPE_UNLIMITED_INSTANCES, _BUFFER_BYTES, _BUFFER_BYTES, 0, attributes,
            )  # fmt: skip
        return importlib.import_module("asyncio.windows_utils").PipeHandle(handle)

    async def _accept(self) -> None:
        loop: Any = asyncio.get_running_loop()  # It has no public way to serve a pipe that was made elsewhere.
        while True:
            with suppress(BrokenPipeError):  # The client has already left, which the first read will show.
                await loop._proactor.accept_pipe(self._waiting)
            pipe, self._waiting = self._waiting, self._new_instance()
            loop._make_duplex_pipe_transport(pipe, _Protocol(pipe, self._serve, self._limit))
