"""A channel's part in `typeguard doctor`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from typeguard_daemon.channels.scoring import Device
from typeguard_daemon.errors import TypeGuardError

if TYPE_CHECKING:
    from typeguard_daemon.storage.settings import Settings

Checks = Mapping[str, Callable[[], str]]
"""By name. Each says what it found, or raises TypeGuardError."""


class Shortcoming(TypeGuardError):
    """Protection can work, but less well."""


@dataclass(frozen=True)
class Situation:
    settings: Settings
    enrolled: bool = False
    devices: tuple[Device, ...] = ()
    """Those of the profile's set-ups, newest first."""
    reported: Mapping[str, Any] = field(default_factory=dict)
    """The channel's fields in the daemon's status. A device that the daemon holds is judged by these."""
    camera: str | None = None
    """A camera that the user asked to have measured."""


class Checkup:
    """A channel with no checks of its own is judged by what the daemon reports of it."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.problem: TypeGuardError | None = None
        """A check sets it on finding that the sensor cannot work at all."""

    def checks(self) -> Checks:
        """They may block, and open devices."""
        return {}

    def foreseen_problem(self) -> TypeGuardError | None:
        """What would stop the channel in a daemon that started now, as far as that shows without opening a camera."""
        return None
