"""Turns live skeletons into evidence: against the enrolment, and after a gap against this sitting."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.gaps import SHORTEST_GAP_S
from typeguard_daemon.channels.hands.description import describe, swapped
from typeguard_daemon.channels.hands.easing import Easing
from typeguard_daemon.channels.hands.recording import HandFrame, Hands
from typeguard_daemon.channels.hands.sitting.presence import Presence
from typeguard_daemon.channels.hands.sitting.reference import Glimpse
from typeguard_daemon.channels.hands.sitting.sitting import Sitting
from typeguard_daemon.channels.hands.typing import LEAST_SCORE, is_typing
from typeguard_daemon.channels.hands.verifier import Gallery
from typeguard_daemon.channels.hands.windows import HOP_S, SPAN_S, resample
from typeguard_daemon.channels.keys.channel import KEYS
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.channels.keys.scorer import KeyScorer
from typeguard_daemon.channels.scoring import Context, Evidence, Scorer, SensorState
from typeguard_daemon.recognition import Template

if TYPE_CHECKING:
    from typeguard_daemon.channels.hands.recogniser import HandRecogniser

# Windows overlap and neighbours are alike, so a second of typing is worth much less than one window's log odds.
_SUPPORT_PER_S = 0.8
_LOG_ODDS_RANGE = (-5.0, 2.0)
_FEWEST_PRESSES_IN_WINDOW = 2
_FIRST_WINDOW_S = 1.25  # Just enough of a window for `is_typing`.
_PLAIN = SensorState()


class HandScorer(Scorer):
    def __init__(self, channel: str, load: Callable[[], HandRecogniser], peers: Mapping[str, Scorer]) -> None:
        self._channel, self._load, self._peers = channel, load, peers
        self._galleries: list[Gallery] = []
        self._sitting, self._presence = Sitting(-math.inf), Presence()
        self._easing = Easing(-math.inf)
        self._frames: deque[HandFrame] = deque()
        self._due_t = 0.0

    def use(self, templates: Sequence[Template]) -> None:
        self._galleries = [Gallery(template, self._load().calibration, typing=True) for template in templates]

    def reset(self) -> None:
        self._frames.clear()
        self._sitting.drop_doubt()
        self._easing, self.eased = Easing(-math.inf), False

    def feed(self, item: HandFrame, context: Context) -> Iterable[Evidence]:
        if not self._galleries:
            return ()
        self._presence.add(item)
        own = context.sensors.get(self._channel, _PLAIN)
        # With no keys to go by, finger motion alone says when someone types.
        keys = cast(KeyScorer, self._peers[KEYS.name]) if KEYS.name in context.sensors and not own.detached else None
        latest_keys = context.latest.get(KEYS.name) if keys and keys.presses_since(item.t - SHORTEST_GAP_S) else None
        if context.unlocked_t != self._easing.unlocked_t:
            self._easing = Easing(context.unlocked_t)
        self._easing.note_frame(item.t, self._presence.since_t, latest_keys, context)
        self.eased = self._easing.is_on
        if self.eased:
            self._frames.clear()
            return ()
        if (window := self._window(item)) is None:
            return ()
        end_t = self._due_t - HOP_S
        presses = Keys.from_presses(keys.presses_since(end_t - SPAN_S) if keys else ())
        if keys and len(presses) < _FEWEST_PRESSES_IN_WINDOW:
            return ()
        if (match := self._best_match(window, end_t - SPAN_S, presses)) is None:
            return ()
        rows, log_odds = match[0], context.less_prices(self._channel, match[1])
        support = float(_SUPPORT_PER_S * HOP_S * np.clip(log_odds.max(), *_LOG_ODDS_RANGE))
        setup, keys_judge = int(log_odds.argmax()), keys is not None and KEYS.name in context.enrolled
        since_gap = self._judge_sitting(item.t, window, support, keys_judge, context)
        # The tracker sees other proportions from another angle, so keys decide until this view is enrolled too.
        if support < 0 and keys_judge and own.moved:
            support = 0.0
        evidence = Evidence(item.t, self._channel, support, setup, rows.ravel(), since_gap=since_gap)
        self._easing.note_window(evidence, self._presence.since_t, latest_keys, context)
        return [evidence]

    def _judge_sitting(
        self, t: float, window: Array, support: float, keys_judge: bool, context: Context
    ) -> float | None:
        if context.unlocked_t != self._sitting.unlocked_t:
            self._sitting = Sitting(context.unlocked_t)
        glimpse = Glimpse.of(t, window, is_typing(window), [frame.look for frame in self._frames if frame.look])
        keys = context.latest.get(KEYS.name)
        # The sitting dates a gap from its last window. After easing off that is too early, so it would take keys
        # from before the hands left as a sign that the owner is back.
        has_left = self._easing.until_t < self._presence.since_t
        if has_left and keys and keys.owner_since is not None and keys.owner_since < self._easing.until_t - HOP_S:
            keys = replace(keys, owner_since=None)
        return self._sitting.judge(glimpse, self._presence.since_t, support, keys_judge, keys)

    def _window(self, frame: HandFrame) -> Array | None:
        """Every hop, the latest window: (2, 32, 21, 3) joints, NaN where tracking is poor."""
        if self._frames and not -SPAN_S < frame.t - self._frames[-1].t < SPAN_S:
            self._frames.clear()
        if not self._frames:
            self._due_t = frame.t + _FIRST_WINDOW_S
        elif frame.t <= self._frames[-1].t:
            return None
        self._frames.append(frame)
        if frame.t < self._due_t:
            return None
        end_t = self._due_t + (frame.t - self._due_t) // HOP_S * HOP_S
        self._due_t = end_t + HOP_S
        while self._frames[1].t < end_t - SPAN_S:
            self._frames.popleft()
        return np.asarray(resample(Hands.from_frames(self._frames), np.array([end_t - SPAN_S]), LEAST_SCORE)[0])

    def _best_match(self, window: Array, start_t: float, presses: Keys) -> tuple[Array, Array] | None:
        """Of the typing hands in a window. A hand that rests or holds the mouse says nothing."""
        typing = is_typing(window)
        if not typing.any():
            return None
        window = np.where(typing[:, None, None, None], window, np.nan)
        rows = describe(window[None], self._load().stylenet, np.array([start_t]), presses)
        as_found, other_way = np.concatenate([gallery.log_odds(rows) for gallery in self._galleries]).T
        return (rows, as_found) if as_found.max() >= other_way.max() else (swapped(rows), other_way)
