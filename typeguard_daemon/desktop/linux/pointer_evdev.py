"""The pointer on Wayland, read from every mouse and touchpad under /dev/input.

The kernel reports raw motion, not the cursor: there is no acceleration, and a touchpad's taps and scrolling have to be
worked out from its fingers. So a device has another name here than on X11, and is learnt separately.
"""

import os
import struct
from typing import Any

from evdev import ecodes

from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.linux import permissions
from typeguard_daemon.desktop.linux.evdev_devices import Devices, Reader
from typeguard_daemon.desktop.pointing import Notches, Report, Reports
from typeguard_daemon.errors import TypeGuardError

_EVENT = struct.Struct("llHHi")  # Seconds, microseconds, type, code and value.
_READ_EVERY_S = 0.016  # The kernel holds about 40 reports of a mouse, which is 40 ms of a fast one.
_BUTTONS = {ecodes.BTN_LEFT: ("left_up", "left_down"), ecodes.BTN_RIGHT: ("right_up", "right_down")}
_FINGERS = {ecodes.BTN_TOOL_FINGER: 1, ecodes.BTN_TOOL_DOUBLETAP: 2, ecodes.BTN_TOOL_TRIPLETAP: 3}
_TAP_S, _TAP_MM = 0.18, 1.3  # As in libinput.
_NOTCH_MM = 3.0
_USUAL_WIDTH_MM = 100  # For a touchpad that does not give its resolution.


class EvdevPointer(Devices):
    def __init__(self) -> None:
        self._reports = Reports()
        super().__init__("pointer", self._pointer_reader, _READ_EVERY_S)
        if not self.open:
            cause = "No mouse or touchpad under /dev/input is readable"
            raise TypeGuardError(cause, permissions.remedy(evdev=True), code="no_readable_pointer")

    def read(self) -> list[Report]:
        return sorted(self._reports.take(), key=lambda report: report.t)

    def _pointer_reader(self, device: Any) -> Reader | None:
        has = device.capabilities()
        buttons, axes = set(has.get(ecodes.EV_KEY, ())), dict(has.get(ecodes.EV_ABS, ()))
        if ecodes.BTN_TOOL_FINGER in buttons and ecodes.BTN_TOOL_PEN not in buttons and ecodes.ABS_X in axes:
            across = axes[ecodes.ABS_X]
            per_mm = across.resolution or (across.max - across.min) / _USUAL_WIDTH_MM or 1
            return _Touchpad(device, self._reports, per_mm).read
        is_mouse = ecodes.BTN_LEFT in buttons and ecodes.REL_X in has.get(ecodes.EV_REL, ())
        return _Mouse(device, self._reports).read if is_mouse else None


class _Mouse:
    """Reads one mouse. If the device is also a keyboard, its keys are ignored."""

    def __init__(self, device: Any, reports: Reports) -> None:
        self._fd, self._name, self._reports = device.fd, f"{device.name} (evdev)", reports
        self._position, self._moved = 0j, False

    def read(self) -> None:
        # The library's reader builds an object for each event, and there may be three thousand a second.
        shift_s = system.from_monotonic(0.0)
        for seconds, micro, kind, code, value in _EVENT.iter_unpack(os.read(self._fd, 1024 * _EVENT.size)):
            if kind == ecodes.EV_SYN:
                self._end_report(shift_s + seconds + micro / 1e6)
            elif kind == ecodes.EV_REL and code <= ecodes.REL_Y:
                self._position, self._moved = self._position + (value * 1j if code else value), True
            else:
                self._change(shift_s + seconds + micro / 1e6, kind, code, value)

    def _change(self, t: float, kind: int, code: int, value: int) -> None:
        if kind == ecodes.EV_KEY and code in _BUTTONS and value in {0, 1}:
            self._tell(t, _BUTTONS[code][value])
        elif kind == ecodes.EV_REL and code == ecodes.REL_WHEEL:
            self._tell(t, *Notches().turn(-value))

    def _end_report(self, t: float) -> None:
        if self._moved and self._reports.wants_move(t):
            self._tell(t, "move")
        self._moved = False

    def _tell(self, t: float, *names: str) -> None:
        for name in names:
            self._reports.add(Report(t, name, self._position.real, self._position.imag, self._name))


class _Touchpad(_Mouse):
    """One finger moves the pointer, two scroll, and a short touch that goes nowhere is a click."""

    def __init__(self, device: Any, reports: Reports, per_mm: float) -> None:
        super().__init__(device, reports)
        self._per_mm, self._notches = per_mm, Notches()
        self._at_mm = self._was_mm = 0j
        self._fingers = self._had_fingers = self._most_fingers = 0
        self._pressed = False
        self._tap: tuple[float, complex] | None = None
        """When and where the touch began, while it may yet be a tap."""

    def _change(self, t: float, kind: int, code: int, value: int) -> None:
        if kind == ecodes.EV_ABS and code <= ecodes.ABS_Y:
            mm, at = value / self._per_mm, self._at_mm
            self._at_mm = complex(at.real, mm) if code else complex(mm, at.imag)
        elif kind == ecodes.EV_KEY and code in _FINGERS:
            if value or self._fingers == _FINGERS[code]:
                self._fingers = _FINGERS[code] if value else 0
        elif kind == ecodes.EV_KEY and code in _BUTTONS:
            self._pressed, self._tap = bool(value), None
            super()._change(t, kind, code, value)

    def _end_report(self, t: float) -> None:
        fingers, step = self._fingers, self._at_mm - self._was_mm
        had, self._had_fingers, self._was_mm = self._had_fingers, fingers, self._at_mm
        if fingers != had:  # The position may now be another finger's, so the step means nothing.
            self._follow_tap(t, had)
        elif self._tap and t - self._tap[0] <= _TAP_S and abs(self._at_mm - self._tap[1]) <= _TAP_MM:
            pass
        elif step and fingers:
            self._tap = None
            if fingers == 1 or self._pressed:  # A second finger may be holding the button for a drag.
                self._position, self._moved = self._position + step, True
                super()._end_report(t)
            elif fingers == 2:
                self._tell(t, *self._notches.turn(step.imag / _NOTCH_MM))

    def _follow_tap(self, t: float, had: int) -> None:
        self._most_fingers = max(self._fingers, self._most_fingers if had else 0)
        if not had:
            self._tap = None if self._pressed else (t, self._at_mm)
        elif self._tap and self._fingers:
            self._tap = self._tap[0], self._at_mm
        elif self._tap and t - self._tap[0] <= _TAP_S and self._most_fingers <= 2:
            up, down = _BUTTONS[ecodes.BTN_LEFT if self._most_fingers == 1 else ecodes.BTN_RIGHT]
            self._tell(self._tap[0], down)
            self._tell(t, up)
