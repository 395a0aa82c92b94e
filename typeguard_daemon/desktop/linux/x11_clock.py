"""The X server's time stamps on our own clock, so that an event which is heard late keeps its true time."""

import time
from collections.abc import Callable

from Xlib import X, Xatom
from Xlib.display import Display

from typeguard_daemon.desktop import system

_WRAP_MS = 2**32
_SAME_CLOCK_MS = 1000


class ServerClock:
    def __init__(self, display: Display) -> None:
        """Call it before selecting any event on `display`."""
        # X has no request for the time, but it stamps the notice of a changed property.
        window = display.screen().root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly, event_mask=X.PropertyChangeMask)
        before_ms = time.monotonic() * 1000
        window.change_property(Xatom.WM_NAME, Xatom.STRING, 8, b"")
        while (event := display.next_event()).type != X.PropertyNotify:
            pass
        window.destroy()
        behind_ms = _wrapped(before_ms - event.time)
        is_same_clock = before_ms - time.monotonic() * 1000 - _SAME_CLOCK_MS < behind_ms < _SAME_CLOCK_MS
        self._behind_ms = 0.0 if is_same_clock else behind_ms

    def converter(self) -> Callable[[int], float]:
        """Gives a function from a stamp to `system.now`. A suspend outdates it, so get one per batch of events."""
        now = time.monotonic()
        ours, servers_ms = system.from_monotonic(now), now * 1000 - self._behind_ms
        return lambda stamp_ms: ours - _wrapped(servers_ms - stamp_ms) / 1000


def _wrapped(difference_ms: float) -> float:
    """The server counts milliseconds in 32 bits."""
    return (difference_ms + _WRAP_MS / 2) % _WRAP_MS - _WRAP_MS / 2
