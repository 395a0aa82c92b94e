"""How a channel turns its input into evidence for the engine. Nothing here knows of the OS.

The engine keeps two tests for each channel, and takes the worse: the cumulative sum of `Evidence.support`, and the
latest `Evidence.since_gap`. The channels' suspicions then add up. So any channel can lock alone or speed another's
lock, and none shelters a stranger: only support marked `clears_others` lowers a sum that is not its own.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.gaps import SHORTEST_GAP_S
from typeguard_daemon.recognition import Template

_STEEPNESS = 3.0


class Item(Protocol):
    """One piece of input, such as a key press or a frame of hands."""

    @property
    def t(self) -> float:
        """Seconds, on the clock that all channels share."""


@dataclass(frozen=True, eq=False)
class Device:
    """The hardware of one channel in one set-up."""

    name: str = ""
    view: Array | None = None
    """For a camera, a coarse outline of what it sees, to tell when it has moved."""


@dataclass(frozen=True)
class SensorState:
    """What the engine is told of a channel whose input can arrive."""

    moved: bool = False
    """The device has visibly changed its place since the enrolment."""
    detached: bool = False
    """Its input has nothing to do with the other channels', as when a video stands in for the camera."""
    device: Device | None = None


@dataclass
class Context:
    """What a scorer may know of the engine."""

    sensors: Mapping[str, SensorState] = field(default_factory=dict)
    enrolled: frozenset[str] = frozenset()
    confidence: float = 1.0
    judged_t: float = float("-inf")
    """The time of the latest evidence that was not weak."""
    unlocked_t: float = float("-inf")
    """When the password was last given. A gap is counted from then at the earliest."""
    answered_t: float = float("-inf")
    """When the owner last answered "that was me"."""
    flagged: bool = False
    """Trust was lost, and since then the owner has neither said "that was me" nor been recognised."""
    lost_t: float = float("-inf")
    """The time of the latest evidence that left trust lost."""
    latest: dict[str, Evidence] = field(default_factory=dict)
    """The latest evidence of each channel, since trust was last restored."""
    prices: Mapping[str, Array] = field(default_factory=dict)
    """For each channel, the log odds that a match with each of its templates must exceed."""
    devices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each channel, the name of the device of each of its templates. It may be empty."""
    owners_devices: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For each channel, the devices that the owner has been seen to use, with a template yet or not."""
    input_t: float = float("-inf")
    """The end of a person's latest input, by keys or pointer."""
    resumed_t: float = float("-inf")
    """When input of either kind resumed after its latest gap. The test of keys goes by the gaps in keys alone."""
    owner_t: float = float("-inf")
    """When the owner was last recognised by a channel that may clear the others."""

    def note_input(self, began_t: float, ended_t: float) -> None:
        if began_t - self.input_t >= SHORTEST_GAP_S:
            self.resumed_t = began_t
        self.input_t = max(self.input_t, ended_t)

    def less_prices(self, channel: str, log_odds: Array) -> Array:
        """Takes each template's price off (..., templates) log odds, and steepens any that then fall below zero.

        A template made from little input rules nobody out, and would keep every stranger's best match near even odds.
        """
        prices = self.prices.get(channel, np.zeros(1))
        net = log_odds - prices
        return np.where((prices > 0) & (net < 0), _STEEPNESS * net, net)


@dataclass(frozen=True)
class Evidence:
    """What the input since a channel's previous evidence says about the person."""

    t: float
    channel: str
    support: float
    """Positive for the owner, and negative against. Its CUSUM is compared with the limit."""
    setup: int | None = None
    """The index of the template that matched best, if any was compared."""
    sample: Array | None = None
    """(D) summary of the input, to learn from. It holds no key sequence or track."""
    clears_others: bool = False
    """Whether support may also clear the suspicion that other channels raised. It must be positively the owner's."""
    since_gap: float | None = None
    """Suspicion from all input since a gap, on the scale of the limit. None if the owner was recognised since."""
    leaning: float = 0.0
    """The log odds that the input since the latest gap is the owner's, if the channel can tell."""
    owner_since: float | None = None
    """All input from this time until `t` is positively the owner's. It holds nothing from before a gap."""
    weak: bool = False
    """It comes from an auxiliary channel. It has a CUSUM of its own, which a break in use does not raise."""
    asks_glance: bool = False
    """There is enough doubt for a look at the face, though not for a lock."""
    device: str = ""
    began_t: float = float("-inf")
    """For weak evidence, the device that gave the input in `sample`, and when that input began."""


class Scorer(ABC):
    """It runs even when its channel is not enrolled, since other channels may consult it. It then loads no network."""

    eased = False
    """Whether it judges nothing for now, and only needs to know that the same person is still there."""

    @abstractmethod
    def use(self, templates: Sequence[Template]) -> None:
        """Compares with these from now on, and keeps the input that it has seen. There may be none."""

    @abstractmethod
    def feed(self, item: Any, context: Context) -> Iterable[Evidence]:
        """Items come in order of time."""

    @abstractmethod
    def reset(self) -> None:
        """Forgets all input. Trust has been restored, with or without a password."""

    def finish(self, context: Context) -> Iterable[Evidence]:
        """The evidence that was held back, at the end of a recording."""
        return ()
