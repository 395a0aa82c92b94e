"""Runs an engine on a simulated clock, giving it only the frames that the daemon's camera would look at."""

import heapq
import math
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from unittest.mock import patch

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.easing import Easing
from typeguard_daemon.channels.hands.pace import Pace, pace_for
from typeguard_daemon.channels.hands.recording import HandFrame, Hands
from typeguard_daemon.channels.hands.sensor import CAMERA_IDLE_S
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.channels.scoring import SensorState
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import Input, Judgement, Sensing, Unlocked
from typeguard_daemon.engine.replay import Rehearsal

type Look = Callable[[int, Pace], HandFrame]
"""The hands in the frame with this index."""

_REACH_S = 1.0


def looking_at(hands: Hands) -> Look:
    return lambda index, _: HandFrame(float(hands.t[index]), hands.joints[index], hands.score[index])


def away(t: Array, keys: Keys, shortest_pause_s: float) -> Array:
    """Whether each time lies in a pause of that length, and over a second from its ends."""
    after = np.searchsorted(keys.down_s, t).clip(1, len(keys) - 1)
    begins, ends = keys.down_s[after - 1], keys.down_s[after]
    return np.asarray((ends - begins >= shortest_pause_s) & (t > begins + _REACH_S) & (t < ends - _REACH_S))


class PacedRun:
    """It starts with a password unlock. Without `saves`, the engine never eases off and gets every frame."""

    def __init__(self, engine: Engine, unlocked_t: float, saves: bool = True) -> None:
        self.engine, self._rehearsal, self._saves = engine, Rehearsal(engine), saves
        self._rehearsal.feed(Sensing({"keys": SensorState(), "hands": SensorState()}))
        self._rehearsal.feed(Unlocked(unlocked_t))
        self._key_t = self._looked_t = -math.inf
        self._pace: Pace | None = None if saves else Pace.FULL
        self.paces: list[Pace | None] = []
        """At each frame. It is None while the camera is closed."""

    def feed(self, keys: Keys, frames_t: Array, look: Look) -> Iterator[Judgement]:
        fps = 1 / (frames_t[1] - frames_t[0])
        presses = ((press.down_s, -1, press) for press in keys.presses())
        frames = ((t, index, None) for index, t in enumerate(frames_t.tolist()))
        for t, index, press in heapq.merge(presses, frames, key=lambda event: event[0]):
            if press:
                self._key_t = t
                yield from self._rehearsal.feed(Input("keys", press))
            else:
                self.paces.append(self._pace)
                if self._pace is None or t - self._looked_t < self._pace.step_s(fps):
                    continue
                self._looked_t = t
                with nullcontext() if self._saves else patch.object(Easing, "note_window", lambda *_: None):
                    judgements = self._rehearsal.feed(Input("hands", look(index, self._pace)))
                yield from judgements
            if self._saves:
                self._choose_pace(t - self._key_t)

    def _choose_pace(self, since_key_s: float) -> None:
        """After each input, as the sensor does."""
        pace = pace_for(self.engine.is_eased("hands"), since_key_s) if since_key_s < CAMERA_IDLE_S else None
        self._pace = pace
