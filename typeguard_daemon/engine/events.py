"""What goes into the engine, and what comes out. All times are seconds on one clock."""

from collections.abc import Mapping
from dataclasses import dataclass

from typeguard_daemon.channels.scoring import Evidence, Item, SensorState
from typeguard_daemon.errors import TypeGuardError


@dataclass(frozen=True, repr=False)  # A traceback must not quote a key.
class Input:
    channel: str
    item: Item


@dataclass(frozen=True)
class InputEnded:
    """Nothing more will come, so what the channels have held back can be judged."""


@dataclass(frozen=True)
class Sensing:
    """The channels whose input can arrive from now on."""

    sensors: Mapping[str, SensorState]


@dataclass(frozen=True)
class Tuning:
    limit: float
    adapts: bool = False
    """Whether the set-ups may follow trusted input."""


@dataclass(frozen=True)
class Trial:
    """Nothing is being locked until this time. Minus infinity ends a trial."""

    until: float


@dataclass(frozen=True)
class Locked:
    """The screen is being locked because trust was lost. The owner may later say that the input was theirs."""


@dataclass(frozen=True)
class Flagged:
    """Something outside the engine, such as the face, says that the person is not the owner. Send it before Locked."""

    t: float


@dataclass(frozen=True)
class Unlocked:
    """The owner has given the password, or has just logged in."""

    t: float


@dataclass(frozen=True)
class DoubtDropped:
    """Trust is restored with no password, as in a trial, in the quiet minute or after a second check."""


@dataclass(frozen=True)
class Answered:
    """Whether the input that caused the last lock was the owner's. No answer counts as no."""

    t: float
    was_owner: bool


@dataclass(frozen=True)
class Paused:
    """Input is not being judged for a while, so nobody knows who comes next."""


Event = Input | InputEnded | Sensing | Tuning | Trial | Flagged | Locked | Unlocked | DoubtDropped | Answered | Paused


@dataclass(frozen=True)
class Judgement:
    t: float
    channel: str
    confidence: float
    lock: bool
    evidence: Evidence
    """Its `setup` indexes the engine's set-ups."""
    gap_open: bool = False
    """There has been a gap after which some channel has yet to recognise the owner."""
    mostly_weak: bool = False
    """Most of the suspicion comes from weak evidence."""


@dataclass(frozen=True)
class SetupAdded:
    name: str


@dataclass(frozen=True)
class SetupExpired:
    """A provisional set-up was dropped, because it went unused or to make room for a new one."""

    name: str


@dataclass(frozen=True)
class NothingLearnt:
    """The owner's answer could not be turned into a set-up."""

    problem: TypeGuardError


Outcome = Judgement | SetupAdded | SetupExpired | NothingLearnt
