"""The pointer on X11: its events from the RECORD extension, and the device that made them from XInput.

The server queues events until they are read, so no thread is needed.
"""

import math
from collections import deque
from contextlib import ExitStack, closing

from Xlib import X
from Xlib.error import DisplayError, XError
from Xlib.ext import record, xinput

from typeguard_daemon.desktop.linux.keys import NoDisplay
from typeguard_daemon.desktop.linux.x11_clock import ServerClock
from typeguard_daemon.desktop.linux.x11_connection import LOST, connected
from typeguard_daemon.desktop.linux.x11_record import Event, EventStream
from typeguard_daemon.desktop.pointing import Report, Reports
from typeguard_daemon.errors import TypeGuardError

_BUTTONS = {
    (X.ButtonPress, 1): "left_down",
    (X.ButtonRelease, 1): "left_up",
    (X.ButtonPress, 3): "right_down",
    (X.ButtonRelease, 3): "right_up",
    (X.ButtonPress, 4): "scroll_up",
    (X.ButtonPress, 5): "scroll_down",
}


class X11Pointer:
    def __init__(self) -> None:
        self._reports, self._alive = Reports(), True
        self._connections = ExitStack()
        self._switches: deque[tuple[int, str]] = deque()
        """When each device took over the pointer, by the server's clock."""
        try:
            self._connect()
        except (DisplayError, XError, *LOST) as error:
            self.close()
            raise NoDisplay from error

    def read(self) -> list[Report]:
        try:
            if events := self._stream.take():
                self._note_switches()
                self._report(events)
        except LOST:
            self._alive = False
        return self._reports.take()

    def alive(self) -> bool:
        return self._alive and self._stream.alive

    def close(self) -> None:
        self._alive = False
        self._connections.close()

    def _connect(self) -> None:
        control = self._connections.enter_context(connected())
        if not (control.has_extension(record.extname) and control.has_extension(xinput.extname)):
            self.close()
            cause = "The X server does not let the pointer be followed"
            raise TypeGuardError(cause, "Enable its RECORD and XInput extensions", code="no_record_extension")
        self._control, self._clock = control, ServerClock(control)
        control.xinput_query_version()
        # python-xlib 0.33 has this event's layout, but reads it with another's.
        opcode = control.display.get_extension_major(xinput.extname)
        control.ge_add_event_data(opcode, xinput.DeviceChanged, xinput.DeviceChangedEventData)
        control.screen().root.xinput_select_events([(xinput.AllMasterDevices, xinput.DeviceChangedMask)])
        masters = control.xinput_query_device(xinput.AllMasterDevices).devices
        master = next(device for device in masters if device.use == xinput.MasterPointer)
        self._master, self._device = master.deviceid, self._name_of(master.classes[0].sourceid)
        self._stream = self._connections.enter_context(closing(EventStream(X.ButtonPress, X.MotionNotify)))

    def _note_switches(self) -> None:
        while self._control.pending_events():
            event = self._control.next_event()
            if getattr(event, "evtype", None) == xinput.DeviceChanged and event.data.deviceid == self._master:
                self._switches.append((event.data.time, self._name_of(event.data.sourceid)))

    def _report(self, events: list[Event]) -> None:
        reports, when = self._reports, self._clock.converter()
        switch_t = -math.inf
        for kind, button, stamp_ms, x, y, _ in events:
            t = when(stamp_ms)
            while t >= switch_t:
                switch_t = when(self._switches[0][0]) if self._switches else math.inf
                if t >= switch_t:
                    self._device = self._switches.popleft()[1]
            if kind == X.MotionNotify:
                if reports.wants_move(t):
                    reports.add(Report(t, "move", x, y, self._device))
            elif name := _BUTTONS.get((kind, button)):
                reports.add(Report(t, name, x, y, self._device))

    def _name_of(self, device: int) -> str:
        try:
            return str(self._control.xinput_query_device(device).devices[0].name)
        except XError:
            return "An unplugged device"
