"""An event tap that only listens, on a thread of its own. Keys and the pointer each have one."""

import threading
from collections.abc import Callable, Iterable
from typing import Any

from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.macos import frameworks
from typeguard_daemon.errors import TypeGuardError

REMEDY = "Allow TypeGuard under System Settings, Privacy & Security, Input Monitoring"
_DISABLED = frozenset({0xFFFFFFFE, 0xFFFFFFFF})
_CLOSES_WITHIN_S = 1.0


class EventTap:
    def __init__(
        self, kinds: Iterable[int], on_event: Callable[[float, int, Any], None], refusal: TypeGuardError
    ) -> None:
        """`on_event` gets the time, the kind and the event."""
        self._quartz = quartz = frameworks.quartz()
        self._on_event, self._closing = on_event, threading.Event()
        where, mask = (quartz.kCGSessionEventTap, quartz.kCGHeadInsertEventTap), sum(1 << kind for kind in kinds)
        self._tap = quartz.CGEventTapCreate(*where, quartz.kCGEventTapOptionListenOnly, mask, self._receive, None)
        if self._tap is None:
            raise refusal
        self._thread = threading.Thread(target=self._listen, name="event tap", daemon=True)
        self._thread.start()

    def alive(self) -> bool:
        return self._thread.is_alive() and not self._closing.is_set()

    def close(self) -> None:
        self._closing.set()

    def _listen(self) -> None:
        quartz = self._quartz
        try:
            source = quartz.CFMachPortCreateRunLoopSource(None, self._tap, 0)
            quartz.CFRunLoopAddSource(quartz.CFRunLoopGetCurrent(), source, quartz.kCFRunLoopDefaultMode)
            while not self._closing.is_set():
                with frameworks.releasing():
                    result = quartz.CFRunLoopRunInMode(quartz.kCFRunLoopDefaultMode, _CLOSES_WITHIN_S, False)
                if result != quartz.kCFRunLoopRunTimedOut:
                    break
        finally:
            quartz.CFMachPortInvalidate(self._tap)

    def _receive(self, _proxy: object, kind: int, event: Any, _refcon: object) -> Any:
        if kind in _DISABLED:  # macOS does that to a tap that answered slowly. A new one is opened.
            self.close()
        elif not self._closing.is_set():
            self._on_event(system.now(), kind, event)
        return event
