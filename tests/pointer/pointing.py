"""Simulated people at a mouse, for tests that need no recordings."""

from dataclasses import dataclass

import numpy as np

from typeguard_daemon.channels.pointer.recording import Pointer, PointerEvent
from typeguard_daemon.channels.pointer.strokes import strokes_of
from typeguard_daemon.channels.pointer.template import COMPLETE_STROKES, template_of


@dataclass(frozen=True)
class Hand:
    travel_s: float
    bow: float
    settle_s: float
    hold_s: float
    react_s: float


BRISK = Hand(travel_s=0.45, bow=0.05, settle_s=0.06, hold_s=0.07, react_s=0.08)
CAREFUL = Hand(travel_s=1.1, bow=-0.15, settle_s=0.35, hold_s=0.17, react_s=0.3)


def clicking(hand, clicks, seed=0, rate_hz=125):
    """Moves to random targets and clicks them. The rate changes the reports, and not the movement."""
    random = np.random.default_rng(seed)
    events, t_s, here = [PointerEvent(0.0, "move", 500, 500)], 0.0, 500 + 500j
    for _ in range(clicks):
        target = here + random.uniform(200, 700) * np.exp(1j * random.uniform(0, 2 * np.pi))
        react_s, travel_s, settle_s, hold_s = random.lognormal(
            np.log([hand.react_s, hand.travel_s, hand.settle_s, hand.hold_s]), 0.15
        )
        t_s += react_s
        share = np.arange(1, round(travel_s * rate_hz) + 1) / round(travel_s * rate_hz)
        along = 10 * share**3 - 15 * share**4 + 6 * share**5
        path = (here + (target - here) * (along + 1j * hand.bow * np.sin(np.pi * along))).round()
        events += map(PointerEvent, t_s + share * travel_s, ["move"] * len(path), path.real, path.imag, strict=False)
        here, t_s = path[-1], t_s + travel_s + settle_s + hold_s
        events.append(PointerEvent(t_s - hold_s, "left_down", here.real, here.imag))
        events.append(PointerEvent(t_s, "left_up", here.real, here.imag))
    return Pointer.from_events(events)


def enrolment(recogniser, hand, strokes=COMPLETE_STROKES):
    """A template of that many strokes. They repeat, because encoding hours of use would be slow."""
    rows = recogniser.encoder.rows(strokes_of(clicking(hand, 200, rate_hz=60)))
    return template_of(np.resize(rows, (strokes, rows.shape[1])), recogniser.calibration.usual_drift)
