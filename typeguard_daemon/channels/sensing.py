"""How a channel gets its input in the daemon, and says what is wrong when it cannot."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from typeguard_daemon.channels.scoring import Device as Device
from typeguard_daemon.channels.scoring import Evidence, Item, SensorState
from typeguard_daemon.errors import TypeGuardError

if TYPE_CHECKING:
    from typeguard_daemon.storage.settings import Settings

Deliver = Callable[[Sequence[Item]], None]
"""Call it on the daemon's loop."""

IN_USE_S = 3.0


@dataclass
class Activity:
    """What the sensors share about the use of the machine, whoever is using it."""

    on_typing: Callable[[float], None] = lambda _t: None
    """A sensor calls it with the time of each sign of typing."""
    input_at: float = float("-inf")
    """When the desktop last reported input of any kind."""
    idle_known: bool = False
    """Whether the desktop reports that at all."""
    hears_keys: bool = False
    key_at: float = float("-inf")
    characters: int = 0
    """A count of the letters and digits heard."""

    def in_use(self, now: float) -> bool:
        return now - max(self.key_at, self.input_at) < IN_USE_S


@dataclass(frozen=True)
class Need:
    """What the daemon wants of one sensor."""

    settings: Settings
    enrolled: bool = False
    devices: tuple[Device, ...] = ()
    """Those of the profile's set-ups, newest first."""
    enrolling: bool = False
    backed_up: bool = False
    """Another channel can judge."""
    learnt: Mapping[str, float] = field(default_factory=dict)
    """For an auxiliary channel, by device, the share of a complete enrolment that has been gathered."""


class Sensor(ABC):
    """All its methods are called on the daemon's loop, and none may block."""

    @abstractmethod
    def tend(self, need: Need, now: float) -> None:
        """Opens what is needed, and reopens what has failed. It is called about once a second."""

    @abstractmethod
    def close(self) -> None:
        """Closes the device until the next `tend`."""

    @property
    @abstractmethod
    def problem(self) -> TypeGuardError | None:
        """Why the channel cannot be judged."""

    @property
    def state(self) -> SensorState | None:
        """None while no input can arrive."""
        return None if self.problem else SensorState()

    @property
    def recordable(self) -> bool:
        """Whether an enrolment should wait for this channel's input. It holds while the screen is locked, too."""
        return self.problem is None

    @property
    def hindrance(self) -> TypeGuardError | None:
        """Why an enrolment gets no input from it."""
        return self.problem

    @property
    def excused(self) -> bool:
        """Whether its problem is no fault, even if no other channel is left."""
        return False

    @property
    def keeps_backlog(self) -> bool:
        """Whether input that came while the daemon was frozen is delivered afterwards."""
        return False

    @property
    def summary(self) -> str:
        """A sentence or two for the owner, on a channel that works."""
        return "Working."

    def details(self) -> dict[str, Any]:
        """The channel's own fields in the status."""
        return {}

    def wake(self) -> None:  # noqa: B027
        """Another sensor has delivered input."""

    def ease(self, eased: bool) -> None:  # noqa: B027
        """Whether the engine needs only sparse input for now. It is told after each delivery."""

    def judged(self, evidence: Evidence) -> None:  # noqa: B027
        """Its input has given evidence."""
