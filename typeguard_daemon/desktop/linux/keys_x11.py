"""Keys on X11, from the RECORD extension, which gives each one's position and time."""

import select
import socket
import threading
from contextlib import ExitStack, closing, suppress

from Xlib import X
from Xlib.error import DisplayError, XError
from Xlib.ext import record

from typeguard_daemon.desktop.linux import key_names
from typeguard_daemon.desktop.linux.keys import NoDisplay
from typeguard_daemon.desktop.linux.x11_clock import ServerClock
from typeguard_daemon.desktop.linux.x11_connection import LOST, connected
from typeguard_daemon.desktop.linux.x11_record import EventStream
from typeguard_daemon.desktop.presses import Edge, OnEdge
from typeguard_daemon.errors import TypeGuardError

# Control, Alt, Hyper and Super, from whichever keys. AltGr is Mod5, and types characters.
_SHORTCUT_MASK = X.ControlMask | X.Mod1Mask | X.Mod3Mask | X.Mod4Mask


class X11Listener:
    def __init__(self, on_edge: OnEdge) -> None:
        self._on_edge = on_edge
        with ExitStack() as connections:
            try:
                self._control = connections.enter_context(connected())
                if not self._control.has_extension(record.extname):
                    cause = "The X server does not let keys be heard"
                    raise TypeGuardError(cause, "Enable its RECORD extension", code="no_record_extension")
                self._clock = ServerClock(self._control)
                self._stream = connections.enter_context(closing(EventStream(X.KeyPress, X.KeyRelease)))
            except (DisplayError, XError, *LOST) as error:
                raise NoDisplay from error
            self._connections = connections.pop_all()
        self._thread = threading.Thread(target=self._listen, name="keys", daemon=True)
        self._thread.start()

    def alive(self) -> bool:
        return self._thread.is_alive()

    def key_is_down(self) -> bool:
        with suppress(*LOST):
            return any(self._control.query_keymap())
        return False

    def close(self) -> None:
        with suppress(OSError):
            self._stream.socket.shutdown(socket.SHUT_RD)  # The thread reads this as the stream's end.
        self._thread.join()
        self._connections.close()

    def _listen(self) -> None:
        with suppress(*LOST):  # A lost display ends the thread, and `alive` reports it.
            while self._stream.alive:
                select.select([self._stream.socket], [], [])
                events, when = self._stream.take(), self._clock.converter()
                for kind, code, stamp_ms, _, _, modifiers in events:
                    shortcut = bool(modifiers & _SHORTCUT_MASK)
                    self._on_edge(Edge(code, key_names.from_x11(code), kind == X.KeyPress, when(stamp_ms), shortcut))
