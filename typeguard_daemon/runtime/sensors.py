"""Every channel's sensor, and the desktop's idle signal."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from typeguard_daemon.channels.registry import CHANNELS
from typeguard_daemon.channels.scoring import Item, SensorState
from typeguard_daemon.channels.sensing import Activity, Need, Sensor
from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.interface import IdleMonitor


class Sensors:
    """Lives on the daemon's loop, and calls `on_input` there with a channel's name and its items."""

    def __init__(self, idle: IdleMonitor, activity: Activity, on_input: Callable[[str, Sequence[Item]], None]) -> None:
        self._idle, self._activity, self._on_input = idle, activity, on_input
        self.delivered_at = float("-inf")
        self._sensors = {
            channel.name: channel.sensor(partial(self._deliver, channel.name), activity) for channel in CHANNELS
        }

    def __getitem__(self, channel: str) -> Sensor:
        return self._sensors[channel]

    def of_type[S: Sensor](self, kind: type[S]) -> S:
        return next(sensor for sensor in self._sensors.values() if isinstance(sensor, kind))

    @property
    def in_use(self) -> bool:
        return self._activity.in_use(system.now())

    @property
    def knows_idle(self) -> bool:
        """Whether the desktop reports input of every kind."""
        return self._activity.idle_known

    def states(self) -> dict[str, SensorState]:
        return {name: state for name, sensor in self._sensors.items() if (state := sensor.state)}

    def recordable(self) -> list[str]:
        return [name for name, sensor in self._sensors.items() if sensor.recordable]

    async def may_have_input(self) -> bool:
        """False only if the desktop says that there has just been no input of any kind."""
        return await self._idle.active() is not False

    async def tend(self, needs: Callable[[], Mapping[str, Need] | None]) -> None:
        """Call about once a second. If `needs` returns None, every sensor is closed."""
        active = await self._idle.active() if needs() else None
        if not (wanted := needs()):  # Asked again, because the screen may have locked meanwhile.
            self.close()
            return
        now = system.now()
        self._activity.idle_known = active is not None
        if active:
            self._activity.input_at = now
        for name, need in wanted.items():
            self._sensors[name].tend(need, now)
        # What one sensor has just found out, such as that keys can be heard, may change what another should do.
        for sensor in self._sensors.values():
            sensor.wake()

    def close(self) -> None:
        for sensor in self._sensors.values():
            sensor.close()

    def _deliver(self, channel: str, items: Sequence[Item]) -> None:
        self.delivered_at = system.now()
        for name, sensor in self._sensors.items():
            if name != channel:
                sensor.wake()
        self._on_input(channel, items)
