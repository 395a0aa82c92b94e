"""Evidence that an X11 screen is held: windows that cover it, from a program that has also taken the keyboard.

X does not tell who has the keyboard. i3lock covers the screen first and then tries for the keyboard for seconds, so
with a menu open both signs are there and nothing is locked. A grab therefore counts only for a window that already
existed when the grab was first seen.
"""

from typing import Any

from Xlib import X
from Xlib.error import DisplayError, XError
from Xlib.ext.res import LocalClientPIDMask

from typeguard_daemon.desktop.linux.x11_connection import LOST, connect

_COVERED = 0.95  # xsecurelock leaves a margin, which it fills through the compositor.
UNKNOWN_PROCESS = 0


def _share(window: Any, monitor: Any) -> float:
    width = min(window.x + window.width, monitor.x + monitor.width_in_pixels) - max(window.x, monitor.x)
    height = min(window.y + window.height, monitor.y + monitor.height_in_pixels) - max(window.y, monitor.y)
    return float(max(width, 0) * max(height, 0) / (monitor.width_in_pixels * monitor.height_in_pixels))


class X11Cover:
    def __init__(self) -> None:
        self._display: Any = None
        self._probe: Any = None
        self._before_grab: set[int] | None = None
        """The windows that existed when the keyboard grab was first seen. None while the keyboard is free."""
        self._cover: tuple[Any, int] | None = None

    def owner(self) -> int | None:
        """The process id of the program that holds the screen. With a free keyboard this costs one request."""
        try:
            self._cover = self._look()
        except XError:  # A window went away while it was being looked at.
            self._cover = None
        except (DisplayError, *LOST):
            self._display = self._cover = self._before_grab = None
        return self._cover[1] if self._cover else None

    def _look(self) -> tuple[Any, int] | None:
        if self._display is None:
            self._connect()
        # A grab for a window that is not shown always fails, so it disturbs nobody, and its error tells why.
        taken = self._probe.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == X.AlreadyGrabbed
        taken_anew = self._root_was_grabbed()
        if not taken:
            self._before_grab = None
            return None
        windows = self._display.screen().root.query_tree().children
        present = {window.id for window in windows}
        # X reuses the ids of windows that have gone.
        self._before_grab = present if taken_anew or self._before_grab is None else self._before_grab & present
        # A new monitor is uncovered for a moment, which must not pass for an unlock.
        if self._cover and self._cover[0].id in present and self._is_shown(self._cover[0]):
            return self._cover
        window = self._covering([window for window in windows if window.id in self._before_grab])
        return (window, self._process_of(window)) if window else None

    def _connect(self) -> None:
        self._display = connect()
        root = self._display.screen().root
        root.change_attributes(event_mask=X.FocusChangeMask)
        self._probe = root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)

    def _root_was_grabbed(self) -> bool:
        """Lockers grab on the root window. They take over from a closing menu too quickly for polling to see."""
        events = [self._display.next_event() for _ in range(self._display.pending_events())]
        passing = {X.NotifyVirtual, X.NotifyNonlinearVirtual, X.NotifyPointer}
        return any(e.type == X.FocusIn and e.mode == X.NotifyGrab and e.detail not in passing for e in events)

    @staticmethod
    def _is_shown(window: Any) -> bool:
        seen = window.get_attributes()
        return bool(seen.map_state == X.IsViewable and seen.override_redirect and seen.win_class == X.InputOutput)

    def _covering(self, windows: list[Any]) -> Any:
        """The topmost window of a set that covers every monitor. X lists windows from the bottom up."""
        shown = [(window, window.get_geometry()) for window in reversed(windows) if self._is_shown(window)]
        covers = [
            next((window for window, place in shown if _share(place, monitor) >= _COVERED), None)
            for monitor in self._display.screen().root.xrandr_get_monitors().monitors
        ]
        return covers[0] if covers and all(covers) else None

    def _process_of(self, window: Any) -> int:
        found = self._display.res_query_client_ids([{"client": window.id, "mask": LocalClientPIDMask}]).ids
        return int(found[0].value[0]) if found else UNKNOWN_PROCESS
