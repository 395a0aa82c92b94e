"""Which kind of desktop this is, and the buses on which its services answer."""

import os
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typeguard_daemon.desktop.linux.bus import Buses


class Display(StrEnum):
    X11 = "x11"
    WAYLAND = "wayland"


def connect() -> Buses:
    from typeguard_daemon.desktop.linux.bus import Buses

    return Buses.new()


def display() -> Display | None:
    # Xwayland sets DISPLAY too, but an X client there hears only other X clients, and reports no error.
    if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        return Display.WAYLAND
    return Display.X11 if os.environ.get("DISPLAY") else None


def desktop_names() -> set[str]:
    return set(os.environ.get("XDG_CURRENT_DESKTOP", "").lower().split(":"))
