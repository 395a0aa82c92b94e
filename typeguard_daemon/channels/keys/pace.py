"""Tells a program's typing from a person's by its pace, which is faster or steadier than fingers can keep."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median
from typing import Self

from typeguard_daemon.channels.keys.recording import KeyPress

_SHORTEST_HUMAN_HOLD_S = 0.012
_BURST_GAP_S = 0.045  # 270 words a minute. Two rolled keys can be closer, but a run of them cannot.
_BURST_HOLD_S = 0.03
_BURST_KEYS = 7
_SLOWEST_GAP_S = 3.0
_STALL_S = 1.0  # A busy machine delays a program's key by less.
_MOST_STALLED_KEYS = 2
_RESUMING_KEYS = 3
_PACE_KEPT_S = 5.0  # A password manager waits between two fields.


@dataclass(frozen=True)
class _Steadiness:
    """A run of `keys` presses is a program's if its gaps and holds vary by at most `spread_s` plus their share."""

    keys: int
    spread_s: float
    gap_share: float
    hold_share: float

    def fits(self, presses: Sequence[KeyPress]) -> bool:
        if len(presses) < 2:
            return True
        gaps_s = _gaps_s(presses)
        return (
            max(gaps_s) < _SLOWEST_GAP_S
            and self._within(gaps_s, self.gap_share)
            and self._within(list(map(_hold_s, presses)), self.hold_share)
        )

    def _within(self, lengths_s: Sequence[float], share: float) -> bool:
        return max(lengths_s) - min(lengths_s) <= self.spread_s + share * min(lengths_s)


# The more a program jitters, the more keys it takes to tell it from a person.
_STEADY = (_Steadiness(5, 0.006, 0.02, 0.04), _Steadiness(8, 0.016, 0.12, 0.2), _Steadiness(13, 0.022, 0.38, 0.55))


@dataclass(frozen=True)
class _Pace:
    gap_s: float
    hold_s: float

    @classmethod
    def of(cls, presses: Sequence[KeyPress]) -> Self:
        return cls(fmean(_gaps_s(presses)), median(map(_hold_s, presses)))

    def has_gap(self, earlier: KeyPress, later: KeyPress) -> bool:
        return abs(later.down_s - earlier.down_s - self.gap_s) <= 0.015 + 0.2 * self.gap_s

    def has_hold(self, press: KeyPress) -> bool:
        return abs(_hold_s(press) - self.hold_s) <= 0.015 + 0.2 * self.hold_s

    def is_resumed_by(self, presses: Sequence[KeyPress]) -> bool:
        at_pace = all(map(self.has_hold, presses)) and all(self.has_gap(*pair) for pair in pairwise(presses))
        return at_pace and _STEADY[0].fits(presses)


class ProgramDetector:
    """Holds presses back for as long as they could be the start of a program's run, which for a person is two or so."""

    def __init__(self) -> None:
        self._waiting: list[KeyPress] = []
        self._previous: KeyPress | None = None
        self._pace: _Pace | None = None
        self._last_of_run: KeyPress | None = None
        self._stalled = 0

    def add(self, press: KeyPress) -> list[bool]:
        """Whether a program typed it, for each press that can now be decided, oldest first."""
        self._waiting.append(press)
        told: list[bool] = []
        while self._waiting and (verdicts := self._tell()):
            told += verdicts
            self._previous = self._waiting[len(verdicts) - 1]
            del self._waiting[: len(verdicts)]
        return told

    def finish(self) -> list[bool]:
        """No more presses will come, so those that wait are too few for a run."""
        told, self._waiting = [self._too_brief(press) for press in self._waiting], []
        return told

    def _tell(self) -> list[bool]:
        """Verdicts on the first of the waiting presses, or none if it takes more presses to tell."""
        waiting = self._waiting
        if self._last_of_run and waiting[0].down_s - self._last_of_run.down_s > _PACE_KEPT_S:
            self._pace = None
        if self._continues_run(waiting[0]):
            return self._run_of(1)
        could_be = [steady for steady in _STEADY if steady.fits(waiting[: steady.keys])]
        could_burst = waiting[:_BURST_KEYS][-1].down_s - waiting[0].down_s < (_BURST_KEYS - 1) * _BURST_GAP_S
        lengths = [steady.keys for steady in could_be] + ([_BURST_KEYS] if could_burst else [])
        if self._pace and self._pace.is_resumed_by(waiting[:_RESUMING_KEYS]):
            lengths.append(_RESUMING_KEYS)
        if length := max((length for length in lengths if length <= len(waiting)), default=0):
            # A key that repeats because it is held sets no pace for what follows.
            is_repeat = len({press.key for press in waiting[:length][-3:]}) == 1
            self._pace, self._stalled = None if is_repeat else _Pace.of(waiting[:length]), 0
            return self._run_of(length)
        return [] if lengths else [self._too_brief(waiting[0])]

    def _run_of(self, length: int) -> list[bool]:
        self._last_of_run = self._waiting[length - 1]
        return [True] * length

    def _continues_run(self, press: KeyPress) -> bool:
        pace, last = self._pace, self._last_of_run
        if pace is None or last is None or last is not self._previous:
            return False
        gap_s = press.down_s - last.down_s
        matches = int(pace.has_gap(last, press)) + int(pace.has_hold(press))
        self._stalled = 0 if matches == 2 else self._stalled + 1
        return matches > 0 and self._stalled <= _MOST_STALLED_KEYS and gap_s < pace.gap_s + _STALL_S

    def _too_brief(self, press: KeyPress) -> bool:
        hurried = self._previous is not None and press.down_s - self._previous.down_s < _BURST_GAP_S
        return _hold_s(press) < (_BURST_HOLD_S if hurried else _SHORTEST_HUMAN_HOLD_S)


def _gaps_s(presses: Sequence[KeyPress]) -> list[float]:
    return [later.down_s - earlier.down_s for earlier, later in pairwise(presses)]


def _hold_s(press: KeyPress) -> float:
    return max(0.0, press.up_s - press.down_s)
