"""A connection to the daemon."""

import json
import time
from contextlib import suppress
from typing import Any, Self, cast

from typeguard_daemon.desktop import transport
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.messages.status import GetStatus, awaits_password
from typeguard_daemon.service.protocol import MAX_REPLY_BYTES, NoAnswer, NotRunning, ProofNeeded
from typeguard_daemon.storage.paths import Paths


class Client:
    """Blocks on every call, and serves one thread. Raises NotRunning when the daemon is, or goes, away."""

    def __init__(self, paths: Paths | None = None, timeout_s: float = 90) -> None:
        try:
            self._connection = transport.connect((paths or Paths.find()).socket, timeout_s)
        except FileNotFoundError, ConnectionRefusedError:
            raise NotRunning from None

    def ask(self, request: str, /, **arguments: object) -> dict[str, Any]:
        try:
            with suppress(BrokenPipeError):  # The daemon sends its reason before it hangs up, so still read.
                self._connection.send(json.dumps({"request": request, **arguments}).encode() + b"\n")
            line = self._connection.read_line(MAX_REPLY_BYTES)
        except TimeoutError:
            raise NoAnswer from None
        except ConnectionError:
            raise NotRunning from None
        if not line.endswith(b"\n"):
            raise NotRunning
        reply: dict[str, Any] = json.loads(line)
        if error := reply.get("error"):
            if "change" in error:
                raise ProofNeeded(error["change"])
            raise TypeGuardError(error["cause"], error["remedy"], error.get("code", "internal_error"))
        return reply

    def send[R](self, request: Request[R]) -> R:
        """As `ask`, with one of the requests in `messages`."""
        return cast("R", self.ask(request.called, **vars(request)))

    def wait_for_unlock(self) -> None:
        """Also waits for the system's password prompt, which stands in for a lock that failed."""
        while awaits_password(self.send(GetStatus())):
            time.sleep(0.25)

    def wait_for_exit(self) -> None:
        with suppress(ConnectionError):
            while self._connection.read_line(MAX_REPLY_BYTES):
                pass

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
