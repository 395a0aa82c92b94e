"""The test after each gap. Someone else can take over only during a gap, so all input since one is judged together.

It serves any channel whose summaries of input add up.
"""

import math
from dataclasses import dataclass

import numpy as np

from typeguard_daemon.arrays import Array

SHORTEST_GAP_S = 4.0
"""Two people cannot change places in less."""
LONG_GAP_S = 60.0
USUAL_GAP_S, _LONGEST_GAP_S = 8.0, 800.0
_ODDS_PER_HALVING, _ODDS_PER_TENFOLD = 2.5, 0.2
_MOST_OPEN = 6


def _log_odds_of_change(gap_s: float) -> float:
    """The prior for a new person, relative to USUAL_GAP_S. Shorter gaps are common, and leave little time to swap."""
    if gap_s < USUAL_GAP_S:
        return _ODDS_PER_HALVING * math.log2(gap_s / USUAL_GAP_S)
    return _ODDS_PER_TENFOLD * math.log10(min(gap_s, _LONGEST_GAP_S) / USUAL_GAP_S)


@dataclass(eq=False)
class Gap:
    log_odds_of_change: float
    fewest: int
    """The gap is not tested until this many items of input have followed it."""
    since: Array
    """The summary of all input since the gap."""


class OpenGaps:
    """The gaps after which the owner has not yet been recognised, oldest first."""

    def __init__(self) -> None:
        self.gaps: list[Gap] = []

    def open(self, gap_s: float, fewest: int) -> None:
        if len(self.gaps) >= _MOST_OPEN:  # Keeps the oldest, which has most input, and the untested newest.
            self.gaps.remove(min(self.gaps[1:-1], key=lambda gap: gap.log_odds_of_change))
        self.gaps.append(Gap(_log_odds_of_change(gap_s), fewest, np.zeros(1, np.float32)))

    def add(self, summary: Array) -> None:
        """Takes one item of input."""
        for gap in self.gaps:
            gap.since = gap.since + summary

    def close(self, cleared: Array) -> None:
        """Takes a truth value for each gap."""
        self.gaps = [gap for gap, is_cleared in zip(self.gaps, cleared, strict=True) if not is_cleared]
