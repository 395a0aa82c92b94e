"""Reads every device of one kind under /dev/input, as they come and go. No device is ever grabbed."""

import fcntl
import select
import struct
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import evdev

RESCAN_S = 1.0
_EVIOCSCLOCKID = 0x400445A0
Reader = Callable[[], None]
"""Reads and handles the events that one device has queued."""


class Devices:
    """`reader_for` gives None for a device of another kind. The thread starts only if a device is found."""

    def __init__(self, name: str, reader_for: Callable[[Any], Reader | None], rest_s: float = 0.0) -> None:
        self._reader_for, self._rest_s = reader_for, rest_s
        self.open: dict[str, Any] = {}
        """The open devices, by path."""
        self._readers: dict[str, Reader] = {}
        self._others: set[str] = set()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._listen, name=name, daemon=True)
        self._rescan()
        if self.open:
            self._thread.start()

    def alive(self) -> bool:
        return self._thread.is_alive() and bool(self.open)

    def close(self) -> None:
        self._closing.set()

    def _rescan(self) -> None:
        present = set(evdev.list_devices())
        self._others &= present
        for path in present - self._others - self.open.keys():
            if not self._open(path):
                self._others.add(path)

    def _open(self, path: str) -> bool:
        with suppress(OSError):
            device = evdev.InputDevice(path)
            if reader := self._reader_for(device):
                # Events are otherwise stamped with the wall clock, which jumps.
                fcntl.ioctl(device.fd, _EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
                self.open[path], self._readers[path] = device, reader
                return True
            device.close()
        return False

    def _listen(self) -> None:
        scanned = time.monotonic()
        while not self._closing.is_set():
            for device in select.select(list(self.open.values()), [], [], RESCAN_S)[0]:
                self._read(device.path)
            if time.monotonic() - scanned >= RESCAN_S:
                scanned = time.monotonic()
                self._rescan()
            time.sleep(self._rest_s)
        for device in self.open.values():
            device.close()

    def _read(self, path: str) -> None:
        try:
            self._readers[path]()
        except BlockingIOError:
            pass
        except OSError:  # Unplugged.
            del self._readers[path]
            self.open.pop(path).close()
