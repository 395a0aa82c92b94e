"""The daemon's named pipe.

Any user can take a pipe's name while it is free. So each daemon picks a new one, and writes it into the file that is
the socket on other systems. The name holds the user, and a client talks only to a pipe which that user owns.
"""

import io
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typeguard_daemon.desktop.values import OnConnection
from typeguard_daemon.desktop.windows import security
from typeguard_daemon.desktop.windows.win32 import winapi

if TYPE_CHECKING:
    from typeguard_daemon.desktop.windows.pipe_server import Endpoint

_NAME = re.compile(r"\\\\\.\\pipe\\typeguard-(S[-\d]+)-[0-9a-f]{32}")
_IDENTIFY_ONLY = 0x100000 | 0x10000  # The daemon may learn who its client is, and cannot act as an admin who calls.
_WAKE_EVERY_MS = 200  # Ctrl-C does not end a wait.


class _Pipe(io.RawIOBase):
    def __init__(self, handle: int, timeout_s: float) -> None:
        self._handle, self._timeout_s = handle, timeout_s

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            content = self._finish(winapi.ReadFile(self._handle, len(buffer), overlapped=True)[0]).getbuffer()
        except BrokenPipeError:
            return 0
        buffer[: len(content)] = content
        return len(content)

    def send(self, content: bytes) -> None:
        self._finish(winapi.WriteFile(self._handle, content, overlapped=True)[0])

    def close(self) -> None:
        if not self.closed:
            winapi.CloseHandle(self._handle)
        super().close()

    def _finish(self, operation: Any) -> Any:
        deadline = time.monotonic() + self._timeout_s
        try:
            while winapi.WaitForSingleObject(operation.event, _WAKE_EVERY_MS) == winapi.WAIT_TIMEOUT:
                if time.monotonic() > deadline:
                    raise TimeoutError
        except BaseException:
            operation.cancel()
            raise
        finally:
            operation.GetOverlappedResult(True)
        return operation


class Connection:
    def __init__(self, pipe: _Pipe) -> None:
        self._lines = io.BufferedReader(pipe)
        self.send, self.close = pipe.send, self._lines.close

    def read_line(self, limit: int) -> bytes:
        return self._lines.readline(limit)


def connect(path: Path, timeout_s: float) -> Connection:
    name = _NAME.fullmatch(path.read_text(encoding="ascii", errors="replace"))
    if name is None:
        raise ConnectionRefusedError
    handle = _open(name[0], time.monotonic() + timeout_s)
    pipe = _Pipe(handle, timeout_s)
    if security.access_to_handle(handle).owner != name[1]:
        pipe.close()
        raise ConnectionRefusedError
    return Connection(pipe)


def _open(name: str, deadline: float) -> int:
    rights, flags = winapi.GENERIC_READ | winapi.GENERIC_WRITE, winapi.FILE_FLAG_OVERLAPPED | _IDENTIFY_ONLY
    while True:
        try:
            return int(winapi.CreateFile(name, rights, 0, winapi.NULL, winapi.OPEN_EXISTING, flags, winapi.NULL))
        except OSError as error:
            if getattr(error, "winerror", None) != winapi.ERROR_PIPE_BUSY:
                raise
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.01)


async def listen(path: Path, serve: OnConnection, limit: int) -> Endpoint:
    from typeguard_daemon.desktop.windows.pipe_server import Endpoint  # Clients have no use for asyncio.

    return Endpoint(path, serve, limit)
