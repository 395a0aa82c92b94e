"""Joins strokes into one path, removes the pad's position and unit, and smooths uneven timestamps."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d

from typeguard_daemon.arrays import Array
from typeguard_daemon.checks.drawing.strokes import Strokes
from typeguard_daemon.checks.drawing.trace import lengths

LONGEST_PAUSE_S = 1.5
"""A longer pause is an interruption, and says nothing about who is drawing."""
_TINY = 1e-6


@dataclass(frozen=True)
class PenPath:
    """`xy` (N + 1, 2) about the ink's centre, in units of its radius. Each of the N steps is `lifted` or drawn."""

    xy: Array
    lifted: Array
    step_length: Array
    strokes: Strokes

    @classmethod
    def of(cls, strokes: Strokes) -> Self:
        if len(strokes) == 1:
            strokes = strokes[np.array([0, 0])]
        xy = (strokes.xy - strokes.xy[0]) / (np.ptp(strokes.xy, axis=0).max() or 1)
        steps, lifted = np.diff(xy, axis=0), np.diff(strokes.stroke) > 0
        step_length = lengths(steps)
        # Each step is weighted by its length, because points crowd together where the hand is slow. Moves with the
        # pen lifted get a small weight, so that a drawing made only of dots still has a centre and a radius.
        mass = step_length * np.where(lifted, 0.05, 1) + _TINY**2
        middles = xy[:-1] + steps / 2
        centre = mass @ middles / mass.sum()
        radius = np.sqrt(mass @ (lengths(middles - centre) ** 2 + step_length**2 / 12) / mass.sum()) + _TINY
        return cls((xy - centre) / radius, lifted, step_length / radius, strokes)

    @cached_property
    def step_s(self) -> Array:
        """(N) positive durations. Events arrive in bursts on a coarse clock, so time is shared among neighbours."""
        step_s = np.diff(np.maximum.accumulate(self.strokes.t)).clip(max=LONGEST_PAUSE_S)
        for steps in self.drawn_steps():
            step_s[steps] = np.maximum(gaussian_filter1d(step_s[steps], 1.0), step_s[steps].mean() / 4)
        return np.asarray(np.maximum(step_s, np.where(self.lifted, 0.01, 1e-4)))

    @property
    def ink(self) -> float:
        return float(self.step_length[~self.lifted].sum()) + 0.1

    @property
    def drawing_s(self) -> float:
        return float(self.step_s[~self.lifted].sum()) + 0.005

    def drawn_steps(self) -> list[slice]:
        """The steps of each stroke that has any."""
        hops = [-1, *np.flatnonzero(self.lifted), len(self.lifted)]
        return [slice(last + 1, hop) for last, hop in itertools.pairwise(hops) if hop > last + 1]


def running(steps: Array) -> Array:
    """(N + 1) totals of (N) steps, from zero."""
    return np.concatenate([[0.0], steps.cumsum()])
