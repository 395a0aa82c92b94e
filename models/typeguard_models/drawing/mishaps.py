"""What can go wrong with an owner's attempt, simulated on real drawings."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from typeguard_daemon.checks.drawing.strokes import Strokes


def with_stray_touch(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    """Adds a tap or slight smear before, between or after the strokes, up to a drawing's width away from it."""
    traces = [np.column_stack([one.t, one.xy]) for one in strokes.each()]
    width = np.ptp(strokes.xy, axis=0).max()
    points, place = rng.integers(1, 5), rng.integers(len(traces) + 1)
    spot = rng.uniform(strokes.xy.min(0) - width, strokes.xy.max(0) + width)
    after_s = traces[place - 1][-1, 0] if place else strokes.t[0] - 1
    before_s = traces[place][0, 0] if place < len(traces) else strokes.t[-1] + 1
    t = after_s + (before_s - after_s) * (0.4 + 0.02 * np.arange(points))
    traces.insert(place, np.column_stack([t, spot + rng.normal(0, 0.005 * width, (points, 2))]))
    return Strokes.from_traces(traces)


def on_another_pad(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    """Moves the drawing and changes its unit."""
    return replace(strokes, xy=strokes.xy * 10 ** rng.uniform(-2, 2) + rng.uniform(-1000, 1000, 2))


def a_little_aside(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    """Moves the drawing by a third of its width: too little to pass for another pad."""
    angle = rng.uniform(0, 2 * np.pi)
    return replace(strokes, xy=strokes.xy + np.ptp(strokes.xy, axis=0).max() / 3 * np.r_[np.cos(angle), np.sin(angle)])


def at_half_the_rate(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    """Keeps every other point, and the ends of each stroke."""
    inner = np.r_[False, strokes.stroke[:-2] == strokes.stroke[2:], False][: len(strokes)]
    return strokes[~inner | (np.arange(len(strokes)) % 2 == rng.integers(2))]


MISHAPS: dict[str, Callable[[Strokes, np.random.Generator], Strokes]] = {
    "none": lambda strokes, _: strokes,
    "a stray touch": with_stray_touch,
    "another place and unit": on_another_pad,
    "a third of its width aside": a_little_aside,
    "half the sample rate": at_half_the_rate,
}
