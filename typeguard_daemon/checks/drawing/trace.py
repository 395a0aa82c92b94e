"""What strokes and pen motion both become before they are compared. NaN marks what a device does not report."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from typeguard_daemon.arrays import Array

SAMPLES = 168
OUTLINE_SAMPLES = 24


@dataclass(frozen=True)
class Trace:
    """`local` (SAMPLES, columns) follows the drawing from start to end, and `overall` (measures) sums it up."""

    local: Array
    overall: Array
    intricacy: float
    """0 for a few plain lines, 1 for handwriting."""
    box: Array
    """The ink's least x and y, then its greatest, in the pad's own unit. Empty for motion."""


@dataclass(frozen=True)
class Channel:
    """Adjacent columns of `Trace.local` that form one vector, and how strongly they steer the alignment."""

    name: str
    columns: int = 1
    steering: float = 0.0


@dataclass
class Reading:
    """One way to read a recording. The rough `outline` (OUTLINE_SAMPLES, columns) is cheap, so it comes first."""

    outline: Array
    strokes: int
    describe: Callable[[], Trace]

    @cached_property
    def trace(self) -> Trace:
        return self.describe()


def resample(along: Array, values: Array, samples: int) -> Array:
    """(N, columns) values at `samples` even steps of `along` (N), which must not decrease."""
    steps = np.linspace(along[0], along[-1], samples)
    return np.column_stack([np.interp(steps, along, column) for column in values.T])


def means_between(along: Array, values: Array, spans: int) -> Array:
    """The mean of (N, columns) values over even spans of `along` (N), so that fast detail cannot alias."""
    areas = np.diff(along)[:, None] * (values[1:] + values[:-1]) / 2
    total = np.vstack([np.zeros(values.shape[1]), areas.cumsum(0)])
    return np.asarray(np.diff(resample(along, total, spans + 1), axis=0) * spans / (along[-1] - along[0]))


def standardised(values: Array, floor: float) -> Array:
    """Each column about its mean, in units of its own spread; `floor` keeps a flat column from becoming noise."""
    return np.asarray((values - values.mean(0)) / (values.std(0) + floor))


def centre_and_spread(rows: Array) -> tuple[Array, Array]:
    """Each column's median, and the mean distance from it."""
    centre = np.median(rows, axis=0)
    return centre, np.abs(rows - centre).mean(0)


def roughness(values: Array) -> float:
    """The log of the mean step between successive rows."""
    return float(np.log(lengths(np.diff(values.reshape(len(values), -1), axis=0)).mean() + 0.01))


def lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.square(vectors).sum(-1)))
