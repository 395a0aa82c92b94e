"""Input events from the X server's RECORD extension, whichever window they go to.

They are unpacked here, because python-xlib builds several objects for each, and a mouse may report a thousand times a
second.
"""

import socket
import struct
from contextlib import suppress

from Xlib.ext import record

from typeguard_daemon.desktop.linux.x11_connection import connect

Event = tuple[int, int, int, int, int, int]
"""The type, the key or button, the server's time, x and y on the screen, and the mask of held modifiers."""

_NOTHING_ELSE = {
    **dict.fromkeys(("core_requests", "core_replies", "delivered_events", "errors"), (0, 0)),
    **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
    **dict.fromkeys(("client_started", "client_died"), False),
}
_ENABLE = struct.Struct("=BBHI")  # The extension, the request, its length in words, and the context.
_ENABLE_CONTEXT = 5
_HEADER = struct.Struct("=BB2xI24x")  # The kind of message, a reply's category, and the words that follow.
_ERROR, _REPLY = 0, 1
_EVENT = struct.Struct("=BB2xI12xhh4xH2x")


class EventStream:
    """The events of a range of types. It has a connection of its own, since one that records can do nothing else."""

    def __init__(self, first_type: int, last_type: int) -> None:
        connection = connect()
        wanted = _NOTHING_ELSE | {"device_events": (first_type, last_type)}
        context = connection.record_create_context(0, [record.AllClients], [wanted])
        connection.sync()
        opcode = connection.display.get_extension_major(record.extname)
        self.socket: socket.socket = connection.display.socket
        self.socket.sendall(_ENABLE.pack(opcode, _ENABLE_CONTEXT, _ENABLE.size // 4, context))
        self.socket.setblocking(False)
        self.alive, self._unread = True, b""

    def take(self) -> list[Event]:
        """The events that have come since the last call. It does not wait for any."""
        chunks = [self._unread]
        with suppress(BlockingIOError):
            while chunk := self.socket.recv(2**18):
                chunks.append(chunk)
            self.alive = False
        data, at = b"".join(chunks), 0
        events: list[Event] = []
        while at + _HEADER.size <= len(data):
            kind, category, words = _HEADER.unpack_from(data, at)
            end = at + _HEADER.size + 4 * words * (kind == _REPLY)
            if end > len(data):
                break
            if kind == _REPLY and category == record.FromServer:
                events += _EVENT.iter_unpack(data[at + _HEADER.size : end])
            elif kind == _ERROR:
                self.alive = False
            at = end
        self._unread = data[at:]
        return events

    def close(self) -> None:
        """Closes only the socket. python-xlib's own close would read the waiting events, and raise an error on them."""
        self.socket.close()
