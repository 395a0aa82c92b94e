"""Whether anyone is giving input of any kind. None of these routes reveals what the input is."""

from typing import Any

from typeguard_daemon.desktop import values
from typeguard_daemon.desktop.linux import session
from typeguard_daemon.desktop.linux.bus import LOGIND, Buses, Remote
from typeguard_daemon.desktop.linux.idle_wayland import WaylandIdle
from typeguard_daemon.desktop.linux.session import Display

_MUTTER = Remote("org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor")
_GNOME_SESSION = Remote("org.gnome.SessionManager", "/org/gnome/SessionManager", "org.gnome.SessionManager")
_GNOME_IDLE_FLAG = 8
_POWER = Remote(  # KDE's and Xfce's.
    "org.freedesktop.PowerManagement",
    "/org/freedesktop/PowerManagement/Inhibit",
    "org.freedesktop.PowerManagement.Inhibit",
)


class IdleMonitor:
    def __init__(self, link: Buses) -> None:
        self._bus, self._system_bus = link.session, link.system
        self._wayland = WaylandIdle(values.RECENT_INPUT_S)
        self._wayland_awake = WaylandIdle(values.RECENT_INPUT_S, heeds_inhibitors=True)
        self._x11: Any = None

    async def active(self) -> bool | None:
        match session.display():
            case Display.X11:
                return self._active_on_x11()
            case Display.WAYLAND if "gnome" in session.desktop_names():
                reply = await self._bus.call(_MUTTER, "GetIdletime")
                return reply[0] < values.RECENT_INPUT_S * 1000 if reply else None
            case Display.WAYLAND:
                self._wayland_awake.active()  # It must be subscribed before `inhibited` asks.
                return self._wayland.active()
        return None

    async def inhibited(self) -> bool:
        gnome = await self._bus.call(_GNOME_SESSION, "IsInhibited", "u", _GNOME_IDLE_FLAG)
        reply = gnome or await self._bus.call(_POWER, "HasInhibit")
        if (reply and reply[0]) or "idle" in (await self._system_bus.get(LOGIND, "BlockInhibited") or "").split(":"):
            return True
        if session.display() is Display.WAYLAND:
            return not gnome and bool(self._wayland_awake.active()) and not self._wayland.active()
        # A bare window manager keeps no list of inhibitors, so a full-screen window counts as an inhibitor.
        return not reply and self._full_screen_on_x11()

    def _full_screen_on_x11(self) -> bool:
        import Xlib.error

        def read(window: Any, name: str) -> list[int]:
            found = window.get_full_property(self._x11.get_atom(name), 0)
            return list(found.value) if found else []

        try:
            focused = read(self._x11.screen().root, "_NET_ACTIVE_WINDOW")[:1] if self._x11 else []
            states = [
                s for id_ in focused for s in read(self._x11.create_resource_object("window", id_), "_NET_WM_STATE")
            ]
            return bool(states) and self._x11.get_atom("_NET_WM_STATE_FULLSCREEN") in states
        except Xlib.error.XError, Xlib.error.ConnectionClosedError, OSError:
            return False

    def _active_on_x11(self) -> bool | None:
        from Xlib.error import DisplayError

        from typeguard_daemon.desktop.linux.x11_connection import LOST, connect

        try:
            self._x11 = self._x11 or connect()
            if not self._x11.has_extension("MIT-SCREEN-SAVER"):
                return None
            return bool(self._x11.screen().root.screensaver_query_info().idle < values.RECENT_INPUT_S * 1000)
        except (DisplayError, *LOST):
            self._x11 = None
            return None


def monitor(link: Buses) -> IdleMonitor:
    return IdleMonitor(link)
