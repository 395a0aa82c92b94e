"""Weighs the rhythm of live typing: the latest keys for the cumulative test, and all keys since each open gap."""

import math
from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.gaps import LONG_GAP_S, SHORTEST_GAP_S, USUAL_GAP_S, OpenGaps
from typeguard_daemon.channels.keys.features import CONTEXT_KEYS
from typeguard_daemon.channels.keys.recording import KeyPress, Keys
from typeguard_daemon.channels.keys.summary import key_count, weight_per_key
from typeguard_daemon.channels.keys.unclear import CLEAR_SHARE, UnclearKeys
from typeguard_daemon.channels.scoring import Context, Evidence
from typeguard_daemon.recognition import Template

if TYPE_CHECKING:
    from typeguard_daemon.channels.keys.recogniser import KeyRecogniser

HOP_KEYS = 3
WINDOW_KEYS = 42
_BENEFIT_OF_DOUBT = 0.75
"""Log odds between minus this and zero count for nothing. An owner can score there all day, and strangers seldom do."""
_GAIN_PER_LOG_ODDS, _LOSS_PER_LOG_ODDS = 0.05, 0.035
_MOST_SUPPORT, _LEAST_SUPPORT = 0.15, -0.2
"""The bounds on each key's support in the CUSUM. The lower one lets a few of the owner's words pass, however odd."""
_OWNER_LOG_ODDS, _FEWEST_OF_OWNER = 1.5, 15
_FEWEST_KEYS_AFTER_GAP = 12
_GAP_WHEN_FLAGGED_S, _FEWEST_KEYS_WHEN_FLAGGED = 5.5, 45
"""After a second check, or a lock that nobody has answered for, typing is tested as after a short gap, but only from
this many keys on. A stranger is locked again, and an owner's odd sentence is not locked twice."""
_HARMLESS_LOG_ODDS = 2.5
_SUSPICION_PER_LOG_ODDS = 4.0
_CLEARING_LOG_ODDS, _CLEARING_KEYS = 3.0, 150
"""The log odds needed to close a gap start at the first number, and fall to zero over the second number of keys."""


class Rhythm:
    def __init__(self, channel: str, recogniser: KeyRecogniser) -> None:
        self._channel, self._recogniser = channel, recogniser
        self._presses: deque[KeyPress] = deque(maxlen=WINDOW_KEYS)
        self._fresh_keys = 0
        self._window: deque[Array] = deque(maxlen=WINDOW_KEYS // HOP_KEYS)
        self._starts_t: deque[float] = deque(maxlen=WINDOW_KEYS // HOP_KEYS)
        self._open, self._unclear = OpenGaps(), UnclearKeys()
        self._last_t = self._resumed_t = -math.inf

    def use(self, templates: Sequence[Template]) -> None:
        self._gallery = self._recogniser.calibration.gallery(templates)

    def reset(self) -> None:
        self._presses.clear()
        self._window.clear()
        self._starts_t.clear()
        self._open, self._unclear = OpenGaps(), UnclearKeys()
        self._fresh_keys, self._last_t = 0, -math.inf

    def add(self, press: KeyPress, t: float, context: Context) -> Evidence | None:
        self._presses.append(press)
        self._fresh_keys += 1
        if self._fresh_keys < HOP_KEYS:
            return None
        self._fresh_keys = 0
        self._encode_fresh_keys(context)
        summaries = np.stack([np.sum(self._window, axis=0), *(gap.since for gap in self._open.gaps)])
        log_odds = self._recogniser.calibration.log_odds(summaries, self._gallery)
        shown = weight_per_key(summaries)[:, None] / self._gallery.weight_per_key
        # Everybody's gibberish looks alike, so only clear typing may count for the typist.
        log_odds = context.less_prices(self._channel, np.where(shown < CLEAR_SHARE, np.minimum(log_odds, 0), log_odds))
        best = log_odds.max(1)
        is_too_unclear = self._unclear.add(HOP_KEYS, float(shown[0].max()), self._presses)
        support = -math.inf if is_too_unclear else _support_per_key(float(best[0]))
        since_gap = self._test_gaps(best[1:], key_count(summaries[1:]))
        is_owner = since_gap is None and best[0] > _OWNER_LOG_ODDS and len(self._window) * HOP_KEYS >= _FEWEST_OF_OWNER
        return Evidence(
            t,
            self._channel,
            support * HOP_KEYS,
            setup=int(log_odds[0].argmax()),
            sample=self._window[-1],
            clears_others=bool(is_owner),
            since_gap=since_gap,
            leaning=float(best[-1]),
            owner_since=max(self._starts_t[0], self._resumed_t) if is_owner else None,
        )

    def _encode_fresh_keys(self, context: Context) -> None:
        keys = Keys.from_presses(list(self._presses)[-CONTEXT_KEYS - HOP_KEYS :])
        rows = self._recogniser.encoder.rows(keys, len(keys) - HOP_KEYS)
        for row, down_s in zip(rows, keys.down_s[-HOP_KEYS:].tolist(), strict=True):
            gap_s = down_s - max(self._previous_t(context), context.unlocked_t)
            self._open_gap_if_due(gap_s, context)
            self._open.add(row)
            self._last_t = down_s
            self._resumed_t = down_s if gap_s >= SHORTEST_GAP_S else self._resumed_t
        self._starts_t.append(self._presses[-HOP_KEYS].down_s)
        self._window.append(rows.sum(0))

    def _previous_t(self, context: Context) -> float:
        """When the last key came. A second check resets the scorer in mid-typing, which must not look like a gap."""
        return context.lost_t if context.flagged and self._last_t == -math.inf else self._last_t

    def _open_gap_if_due(self, gap_s: float, context: Context) -> None:
        """A password counts as a gap, because the person who gives it need not be the one who then types."""
        is_first_key = self._last_t == -math.inf
        if context.flagged and gap_s < LONG_GAP_S:
            # Typing that has just caused a lock stays unlike the owner's, so its short pauses suggest no new person.
            if is_first_key:
                self._open.open(_GAP_WHEN_FLAGGED_S, _FEWEST_KEYS_WHEN_FLAGGED)
        elif is_first_key and context.unlocked_t > context.answered_t:
            self._open.open(max(gap_s, USUAL_GAP_S), _FEWEST_KEYS_AFTER_GAP)
        elif gap_s >= SHORTEST_GAP_S:
            self._open.open(gap_s, _FEWEST_KEYS_AFTER_GAP)

    def _test_gaps(self, log_odds: Array, keys: Array) -> float | None:
        """Closes the gaps after which the owner is recognised. Gives the highest suspicion, or None if none is open."""
        is_due = keys >= np.array([gap.fewest for gap in self._open.gaps])
        against = np.array([gap.log_odds_of_change for gap in self._open.gaps]) - log_odds - _HARMLESS_LOG_ODDS
        is_cleared = log_odds > _CLEARING_LOG_ODDS * np.maximum(1 - keys / _CLEARING_KEYS, 0)
        self._open.close(is_cleared & (keys >= _FEWEST_KEYS_AFTER_GAP))
        return _SUSPICION_PER_LOG_ODDS * float(against[is_due].max(initial=0)) if self._open.gaps else None


def _support_per_key(log_odds: float) -> float:
    support = _GAIN_PER_LOG_ODDS * max(log_odds, 0) + _LOSS_PER_LOG_ODDS * min(log_odds + _BENEFIT_OF_DOUBT, 0)
    return min(max(support, _LEAST_SUPPORT), _MOST_SUPPORT)
