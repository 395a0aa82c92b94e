"""Suspicion of the typist, from the cumulative sum of each channel's evidence and its test after a gap."""

import math
from collections import defaultdict

from typeguard_daemon.channels.scoring import Evidence

BREAK_S = 60.0
_FULL_BREAK_S = 600.0
_MOST_HEAD_START = 0.25  # The share of the limit at which suspicion starts after a full break.
WEAK_LIMIT = 10.0
"""Weak evidence alone must reach this even at a stricter sensitivity, or the pointer would lock owners too often."""


class Trust:
    """Suspicion never falls below zero, so an owner's long session banks nothing that a stranger could spend."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.restore()

    def restore(self) -> None:
        self._sums: defaultdict[str, float] = defaultdict(float)
        """By channel."""
        self._since_gap: dict[str, float] = {}
        """The suspicion from all input since a gap, for each channel that has one open."""
        self._weak_sum = 0.0
        self._last_t: float | None = None

    @property
    def suspicion(self) -> float:
        return self.weak_suspicion + sum(
            max(total, self._since_gap.get(channel, 0.0)) for channel, total in self._sums.items()
        )

    @property
    def weak_suspicion(self) -> float:
        return self._weak_sum * min(1, self.limit / WEAK_LIMIT)

    @property
    def gap_open(self) -> bool:
        """Whether there has been a gap after which some channel has yet to recognise the owner."""
        return bool(self._since_gap)

    @property
    def lost(self) -> bool:
        return self.suspicion >= self.limit

    @property
    def confidence(self) -> float:
        """1 with no suspicion, and 0 at the limit."""
        return max(0.0, 1 - self.suspicion / self.limit)

    def add(self, evidence: Evidence) -> None:
        if evidence.weak:
            self._weak_sum = max(0.0, self._weak_sum - evidence.support)
            return
        own, support = evidence.channel, max(evidence.support, -self.limit)
        if self._last_t is not None and (break_s := evidence.t - self._last_t) > BREAK_S:
            head_start = self.limit * _MOST_HEAD_START * math.sqrt(min(1, break_s / _FULL_BREAK_S))
            self._sums[own] += max(0, head_start - self.weak_suspicion - sum(self._sums.values()))
        self._last_t = evidence.t
        for cleared in (own, *(other for other in self._sums if evidence.clears_others and other != own)):
            used = min(support, self._sums[cleared])
            self._sums[cleared] -= used
            support -= used
        if evidence.clears_others:
            self._since_gap.clear()
            self._weak_sum = max(0.0, self._weak_sum - max(0.0, support))
        if evidence.since_gap is not None:
            self._since_gap[own] = evidence.since_gap
        else:
            self._since_gap.pop(own, None)
