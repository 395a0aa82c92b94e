"""Keys on Wayland, read from every keyboard under /dev/input."""

from contextlib import suppress
from functools import partial
from typing import Any

from evdev import ecodes

from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.linux import key_names, permissions
from typeguard_daemon.desktop.linux.evdev_devices import Devices, Reader
from typeguard_daemon.desktop.presses import Edge, OnEdge
from typeguard_daemon.errors import TypeGuardError

_REPEAT = 2


class EvdevListener(Devices):
    def __init__(self, on_edge: OnEdge) -> None:
        self._on_edge = on_edge
        super().__init__("keys", self._keyboard_reader)
        if not self.open:
            cause = "No keyboard under /dev/input is readable"
            raise TypeGuardError(cause, permissions.remedy(evdev=True), code="no_readable_keyboard")

    def key_is_down(self) -> bool:
        with suppress(OSError):
            down = (code for device in list(self.open.values()) for code in device.active_keys())
            return any(code < ecodes.BTN_MISC for code in down)  # Some keyboards have mouse buttons.
        return False

    def _keyboard_reader(self, device: Any) -> Reader | None:
        is_keyboard = {ecodes.KEY_A, ecodes.KEY_SPACE} <= set(device.capabilities().get(ecodes.EV_KEY, ()))
        return partial(self._read_keys, device) if is_keyboard else None

    def _read_keys(self, device: Any) -> None:
        for event in device.read():
            if event.type == ecodes.EV_KEY and event.value != _REPEAT and event.code < ecodes.BTN_MISC:
                t = system.from_monotonic(event.timestamp())
                self._on_edge(Edge(event.code, key_names.from_evdev(event.code), bool(event.value), t))
