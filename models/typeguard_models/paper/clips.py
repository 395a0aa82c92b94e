"""Clips of one hand on the windows' time base, packed so that processes can share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.channels.hands.windows import SAMPLES, SPAN_S, resample

_SECOND_HAND = 1


def samples_of(hands: Hands) -> Array:
    """(samples, 21, 3) of the second hand. A clip shorter than a window is padded with NaN."""
    count = max(SAMPLES, int(np.ptp(hands.t) * SAMPLES / SPAN_S) + 1)
    windows = resample(hands, hands.t[0] + SPAN_S * np.arange(-(-count // SAMPLES)))
    return np.concatenate(windows[:, _SECOND_HAND])[:count]


@dataclass(frozen=True)
class Clips:
    samples: Array
    """(samples, 21, 3) all clips, one after another."""
    edges: Array
    """(clips + 1) where each starts, and where the last ends."""
    people: Array
    """(clips) whose each is."""

    @classmethod
    def of(cls, clips: Sequence[tuple[int, Array]]) -> Self:
        people, samples = zip(*clips, strict=True)
        return cls(np.concatenate(samples), np.cumsum([0, *map(len, samples)]), np.array(people))

    def windows(self, clips: Array, shares: Array) -> Array:
        """(N, 32, 21, 3): a window of each of `clips`, that share of the way through it."""
        first, end = self.edges[clips], self.edges[clips + 1]
        starts = first + np.rint(shares * (end - first - SAMPLES)).astype(int)
        return np.asarray(self.samples[starts[:, None] + np.arange(SAMPLES)])
