"""The pointer on macOS, from an event tap that only listens."""

from typing import Any

from typeguard_daemon.desktop.macos import event_tap
from typeguard_daemon.desktop.pointing import Notches, PointerListener, Report, Reports
from typeguard_daemon.errors import TypeGuardError

_BUTTONS = {1: "left_down", 2: "left_up", 3: "right_down", 4: "right_up"}
_MOVES = frozenset({5, 6, 7})  # Moved, and dragged with either button.
_SCROLL = 22
_TOUCH = 3  # NSEventSubtypeTouch. An event says no more of its device than that.


def open_listener(evdev: bool) -> PointerListener:
    return MacPointer()


class MacPointer(event_tap.EventTap):
    def __init__(self) -> None:
        self._reports, self._notches, self._device = Reports(), Notches(), "Mouse"
        cause = "macOS does not let the pointer be followed"
        refusal = TypeGuardError(cause, event_tap.REMEDY, code="pointer_not_allowed")
        super().__init__((*_BUTTONS, *_MOVES, _SCROLL), self._hear, refusal)

    def read(self) -> list[Report]:
        return self._reports.take()

    def _hear(self, t: float, kind: int, event: Any) -> None:
        quartz = self._quartz
        if kind == _SCROLL:
            # Coasting after the fingers have lifted is the system's doing.
            if not quartz.CGEventGetIntegerValueField(event, quartz.kCGScrollWheelEventMomentumPhase):
                up = quartz.CGEventGetDoubleValueField(event, quartz.kCGScrollWheelEventFixedPtDeltaAxis1)
                is_smooth = quartz.CGEventGetIntegerValueField(event, quartz.kCGScrollWheelEventIsContinuous)
                # A wheel sends one event for each notch, with a distance that grows with its speed.
                for name in self._notches.turn(-up if is_smooth else (up < 0) - (up > 0)):
                    self._reports.add(Report(t, name, 0.0, 0.0, self._device))
        elif kind in _BUTTONS:
            self._reports.add(Report(t, _BUTTONS[kind], 0.0, 0.0, self._device))
        elif self._reports.wants_move(t):
            is_touch = quartz.CGEventGetIntegerValueField(event, quartz.kCGMouseEventSubtype) == _TOUCH
            self._device = "Trackpad" if is_touch else "Mouse"
            x, y = quartz.CGEventGetLocation(event)
            self._reports.add(Report(t, "move", x, y, self._device))
