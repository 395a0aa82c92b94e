"""The daemon's socket: one JSON object a line each way, for its own user and root only."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typeguard_daemon.desktop import transport
from typeguard_daemon.desktop.interface import Endpoint
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service import protocol
from typeguard_daemon.storage.files import make_private_folder

if TYPE_CHECKING:
    from typeguard_daemon.checks.drawing.strokes import Strokes

_SEE_DOCS = "Send one JSON object a line, as docs/socket.md describes"
Fields = Mapping[str, Any]
"""A JSON object."""


@dataclass(eq=False)
class Caller:
    """One connection."""

    root: bool
    drawn: list[Strokes] = field(default_factory=list)
    """Examples of a drawing that it has yet to commit."""
    connected: bool = True
    enrolling: bool = False
    awaits_reply: bool = False
    heard_at: float = field(default_factory=time.monotonic)


def _failure(error: TypeGuardError) -> Fields:
    change = {"change": error.change} if isinstance(error, protocol.ProofNeeded) else {}
    return {"error": {"cause": error.cause, "remedy": error.remedy, "code": error.code, **change}}


def _line(reply: Fields) -> bytes:
    return json.dumps(reply).encode() + b"\n"


class Server:
    def __init__(
        self, path: Path, answer: Callable[[Caller, str, Fields], Awaitable[Fields]], left: Callable[[Caller], None]
    ) -> None:
        self._path = path
        self._answer = answer
        self._left = left
        self._server: Endpoint | None = None
        self._writers: dict[Caller, asyncio.StreamWriter] = {}

    async def keep_listening(self) -> None:
        """Starts, and starts again if the socket's file has been removed."""
        if self._server and self._server.reachable():
            return
        if self._server:
            self._server.close()
        make_private_folder(self._path.parent)
        self._server = await transport.listen(self._path, self._serve, protocol.MAX_REQUEST_BYTES)

    def close(self) -> None:
        if self._server:
            self._server.close()
        for writer in self._writers.values():
            writer.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, is_admin: bool) -> None:
        caller = Caller(is_admin)
        try:
            with suppress(ConnectionError, asyncio.CancelledError):
                try:
                    self._make_room()
                    self._writers[caller] = writer
                    await self._converse(caller, reader, writer)
                except TypeGuardError as error:
                    await self._send(writer, _failure(error))
        finally:
            self._writers.pop(caller, None)
            writer.close()
            caller.connected = False
            self._left(caller)

    def _make_room(self) -> None:
        """A new client may be asking for a lock, so it is never turned away. The idlest client is dropped."""
        if len(self._writers) < protocol.MAX_CLIENTS:
            return
        idlest = min(self._writers, key=lambda c: (c.enrolling, c.awaits_reply, bool(c.drawn), c.heard_at))
        writer = self._writers.pop(idlest)
        cause = f"This idle connection was closed, because TypeGuard has {protocol.MAX_CLIENTS} clients"
        writer.write(_line(_failure(TypeGuardError(cause, "Try again", code="too_many_clients"))))
        writer.transport.abort()  # Closing would wait for a client that reads nothing.

    async def _converse(self, caller: Caller, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while True:
            try:
                line = await reader.readline()
            except ValueError:
                raise TypeGuardError("The request is longer than 64 KiB", _SEE_DOCS, code="bad_request") from None
            if not line:
                return
            caller.awaits_reply = True
            reply = await self._reply(caller, line)
            caller.awaits_reply, caller.heard_at = False, time.monotonic()
            await self._send(writer, reply)
            await asyncio.sleep(1 / protocol.MAX_REQUESTS_PER_S)  # No client can crowd out the keys.

    async def _reply(self, caller: Caller, line: bytes) -> Fields:
        try:
            arguments = json.loads(line)
        except ValueError, RecursionError:
            arguments = None
        if not isinstance(arguments, dict) or not isinstance(request := arguments.pop("request", None), str):
            return _failure(
                TypeGuardError("The request is not a JSON object with `request`", _SEE_DOCS, code="bad_request")
            )
        try:
            return await self._answer(caller, request, arguments)
        except TypeGuardError as error:
            return _failure(error)
        except Exception as error:  # A bad request must not end protection.
            logging.getLogger(__name__).exception("A request failed")
            return _failure(
                TypeGuardError(
                    f"The request failed ({type(error).__name__})", "See the daemon's log", code="internal_error"
                )
            )

    @staticmethod
    async def _send(writer: asyncio.StreamWriter, reply: Fields) -> None:
        writer.write(_line(reply))
        await writer.drain()
