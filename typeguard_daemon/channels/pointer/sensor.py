"""Brings the pointer's events from the desktop's listener to the daemon's loop."""

from collections.abc import Mapping
from typing import Any

from typeguard_daemon.channels.pointer.recording import PointerEvent
from typeguard_daemon.channels.scoring import SensorState
from typeguard_daemon.channels.sensing import Deliver, Need, Sensor
from typeguard_daemon.desktop import pointer, system
from typeguard_daemon.desktop.keyboard import RETRY_S
from typeguard_daemon.desktop.opening import Opening
from typeguard_daemon.desktop.pointing import PointerListener
from typeguard_daemon.errors import TypeGuardError

_OFF = TypeGuardError("The pointer is turned off", "Run `typeguard config set pointer true`", code="pointer_off")
_UNOPENED = TypeGuardError("The pointer is not followed now", "Resume, or unlock the screen", code="pointer_closed")
_NOT_LEARNING = TypeGuardError(
    "The pointer is not being learnt, since learning is off",
    "Run `typeguard config set adapt true`",
    code="not_learning",
)


class PointerSensor(Sensor):
    """It tells the other sensors nothing, because moving the pointer is no sign of typing."""

    def __init__(self, deliver: Deliver) -> None:
        self._deliver = deliver
        self._listener: PointerListener | None = None
        self._opening = Opening[PointerListener]()
        self._fault: TypeGuardError | None = _UNOPENED
        self._retry_at = float("-inf")
        self._evdev, self._adapts = False, True
        self._learnt: Mapping[str, float] = {}
        self._device: str | None = None
        """The name of the device that was used last."""

    def tend(self, need: Need, now: float) -> None:
        settings = need.settings
        self._learnt, self._adapts = need.learnt, settings.adapt
        is_wanted = settings.pointer and not need.enrolling and (settings.adapt or 1 in need.learnt.values())
        if not is_wanted or (self._listener and not (self._listener.alive() and settings.evdev == self._evdev)):
            self.close()
        if not is_wanted:
            self._fault, self._retry_at = None if settings.pointer else _OFF, now
        elif self._listener is None and now >= self._retry_at:
            self._evdev = settings.evdev
            try:
                self._listener = self._opening.advance(lambda: pointer.open_listener(settings.evdev))
                self._fault = None if self._listener else self._fault
            except Exception as error:
                self._fail(error)

    def wake(self) -> None:
        """Called at each tick and before other channels' input, so events come in batches and yet in order."""
        try:
            reports = self._listener.read() if self._listener else []
        except Exception as error:
            self._fail(error)
            return
        if reports:
            self._device = reports[-1].device
            self._deliver([*map(PointerEvent._make, reports)])

    def close(self) -> None:
        self._opening.abandon()
        if self._listener:
            self._listener.close()
        self._listener = None

    @property
    def problem(self) -> TypeGuardError | None:
        if self._fault or self._share >= 1:
            return self._fault
        if not self._adapts:
            return _NOT_LEARNING
        return TypeGuardError(
            f"The pointer is still being learnt ({int(100 * self._share)}%), so it cannot lock yet",
            "Keep working: it learns from use that follows your password, or lies between stretches of your typing",
            code="still_learning",
        )

    @property
    def state(self) -> SensorState | None:
        return SensorState() if self._listener else None

    @property
    def recordable(self) -> bool:
        return False

    @property
    def hindrance(self) -> TypeGuardError | None:
        return None

    @property
    def summary(self) -> str:
        return "Following how you move and click, which is weak evidence and slow to lock. No track is kept."

    def details(self) -> dict[str, Any]:
        return {"open": self._listener is not None, "device": self._device, "learnt": round(self._share, 3)}

    def _fail(self, error: Exception) -> None:
        """Whatever goes wrong here, the other channels' input must go on being delivered."""
        self.close()
        cause = f"Following the pointer failed ({type(error).__name__})"  # Its message could quote a position.
        unforeseen = TypeGuardError(cause, "Restart TypeGuard", code="pointer_failed")
        self._fault = error if isinstance(error, TypeGuardError) else unforeseen
        self._retry_at = system.now() + RETRY_S

    @property
    def _share(self) -> float:
        """How much of a set-up there is for the device in use, or for the best one if none has been used."""
        if self._device is None:
            return max(self._learnt.values(), default=0.0)
        return self._learnt.get(self._device, 0.0)
