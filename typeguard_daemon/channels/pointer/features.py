"""What the encoder sees of each stroke, in training and in the daemon alike."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.pointer.movement import MOVEMENT_FEATURES, movement_features
from typeguard_daemon.channels.pointer.strokes import REST, TICK_S, Stroke

COARSE_TICK_S = 0.125
"""The length of a tick for a device that reports too seldom to fill ordinary ticks, as over a remote desktop."""
TIMING_FEATURES = 22
FEATURES = TIMING_FEATURES + MOVEMENT_FEATURES
"""The first says whether the ticks are coarse, and the second whether the pointer moved."""
_LEAST_FILLED = 0.4
_BATCH = 512


def stroke_features(strokes: Sequence[Stroke]) -> Array:
    """(strokes, FEATURES) for strokes of one device, none of which is scrolling."""
    sizes = np.array([len(stroke.ticks) for stroke in strokes], np.int64)
    owner = np.repeat(np.arange(len(strokes)), sizes)
    ticks = np.fromiter(chain.from_iterable(stroke.ticks for stroke in strokes), np.int64)
    gaps = np.diff(ticks)[np.diff(owner) == 0]
    is_coarse = (gaps == 1).sum() < _LEAST_FILLED * len(gaps)
    tick_s = COARSE_TICK_S if is_coarse else TICK_S
    bounds = np.array([_bounds(stroke) for stroke in strokes], np.int64).reshape(-1, 4)
    ticks, bounds = _in_ticks_of(tick_s, ticks), _in_ticks_of(tick_s, bounds)
    count = bounds[:, 2] - bounds[:, 1] + 1

    points = np.fromiter(chain.from_iterable(stroke.points for stroke in strokes), np.complex128)
    previous = np.roll(points, 1)
    previous[(sizes.cumsum() - sizes)[sizes > 0]] = [stroke.origin for stroke in strokes if stroke.ticks]
    steps = np.zeros((len(strokes), count.max(initial=1)), np.complex128)
    np.add.at(steps, (owner, ticks - bounds[owner, 1]), points - previous)
    moved = np.asarray(steps.any(1))

    features = np.zeros((len(strokes), FEATURES), np.float32)
    features[:, :TIMING_FEATURES] = _timing(strokes, np.diff(bounds) * tick_s, moved, bool(is_coarse))
    by_length = np.flatnonzero(moved)[np.argsort(count[moved])]  # Rows of like length need little padding.
    for at in range(0, len(by_length), _BATCH):
        rows = by_length[at : at + _BATCH]
        features[rows, TIMING_FEATURES:] = movement_features(steps[rows, : count[rows[-1]]], count[rows])
    return features


def _in_ticks_of(tick_s: float, ticks: Array) -> Array:
    return np.asarray(np.rint(ticks * (TICK_S / tick_s)), np.int64)


def _bounds(stroke: Stroke) -> tuple[int, int, int, int]:
    first, last = (stroke.ticks[0], stroke.ticks[-1]) if stroke.ticks else (stroke.end, stroke.end)
    return stroke.start, first, last, stroke.end


def _timing(strokes: Sequence[Stroke], spans_s: Array, moved: Array, is_coarse: bool) -> Array:
    """`spans_s` (N, 3) are the wait before the movement, the movement, and the wait after it."""
    began, ended = np.array([(stroke.began, stroke.ended) for stroke in strokes], str).reshape(-1, 2).T
    is_held, is_released = np.char.endswith(began, "down"), np.char.endswith(began, "up")
    presses, releases = np.char.endswith(ended, "down"), np.char.endswith(ended, "up")
    spans_s = spans_s.clip(0, 2)
    whole_s = spans_s.sum(1)
    is_click = is_held & releases & (whole_s < 0.4)
    is_double = is_released & presses & (whole_s < 0.3)
    aims = presses & moved & ~is_double
    lead_s, _, tail_s = spans_s.T
    # The lengths of clicks are not turned into logarithms, because rounding to ticks would then bias their mean.
    return np.column_stack(
        [
            np.full(len(strokes), is_coarse),
            moved,
            is_held,
            is_released,
            presses,
            releases,
            ended == REST,
            is_click,
            is_double,
            aims,
            is_click & (began == "right_down"),
            is_click & moved,
            is_click * (whole_s - 0.11) / 0.04,
            is_double * (whole_s - 0.11) / 0.04,
            aims * np.log((tail_s + 0.05) / 0.2) * 1.5,
            aims * (tail_s.clip(0, 0.3) - 0.12) / 0.1,
            (is_released & moved) * np.log((lead_s + 0.05) / 0.2),
            (is_held & moved) * np.log((lead_s + 0.05) / 0.15),
            np.log((spans_s + 0.05) / 0.2),
            np.log((whole_s + 0.05) / 0.4),
        ]
    )
