"""From strokes to traces."""

from functools import partial

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit

from typeguard_daemon.arrays import Array
from typeguard_daemon.checks.drawing.habits import stroke_habits
from typeguard_daemon.checks.drawing.path import PenPath, running
from typeguard_daemon.checks.drawing.strays import without_strays
from typeguard_daemon.checks.drawing.strokes import PEN_CHANNELS, Strokes
from typeguard_daemon.checks.drawing.trace import (
    OUTLINE_SAMPLES,
    SAMPLES,
    Channel,
    Reading,
    Trace,
    lengths,
    means_between,
    resample,
    roughness,
    standardised,
)

STROKE_CHANNELS = (
    Channel("x"),
    Channel("y"),
    Channel("heading", 2),
    Channel("velocity", 2),
    Channel("log speed"),
    Channel("relative speed", steering=0.55),
    Channel("turn", steering=0.85),
    Channel("speeding up", steering=0.7),
    Channel("lifted", steering=1.0),
    Channel("share of time"),
    Channel("share of path"),
    Channel("standardised position", 2, steering=0.35),
    Channel("standardised heading", 2, steering=1.0),
    Channel("standardised velocity", 2, steering=0.4),
    *map(Channel, PEN_CHANNELS),
)
_FINE = 2 * SAMPLES
_HOP_WEIGHT = 0.2
_HANDWRITING_TURNS_RAD = 24.0


def stroke_readings(strokes: Strokes) -> list[Reading]:
    paths = map(PenPath.of, without_strays(strokes))
    return [Reading(_outline(path), int(path.lifted.sum()) + 1, partial(_trace, path)) for path in paths]


def _outline(path: PenPath) -> Array:
    xy = resample(running(path.step_length + 1e-9), path.xy, OUTLINE_SAMPLES + 1)
    return np.column_stack([(xy[1:] + xy[:-1]) / 2, _heading(np.diff(xy, axis=0))])


def _heading(steps: Array) -> Array:
    """Unit vectors, shrunk where the pen hardly moves and its direction is noise."""
    length = lengths(steps)
    return np.asarray(steps / (length + 0.1 * length.mean() + 1e-9)[:, None])


def _progress(path: PenPath) -> Array:
    """The mean of the shares of time and of distance covered. Samples are spaced evenly along it.

    Spaced by time alone, quick strokes would get too few samples. Spaced by distance alone, corners would.
    """
    distance = path.step_length / path.ink
    return running(np.where(path.lifted, _HOP_WEIGHT * distance + 0.004, (distance + path.step_s / path.drawing_s) / 2))


def _trace(path: PenPath) -> Trace:
    progress = _progress(path)
    totals = np.column_stack([path.xy, running(path.step_s), running(np.diff(progress) * path.lifted)])
    even = resample(progress, totals, _FINE + 1)
    xy, share_of_time = (even[1:, :2] + even[:-1, :2]) / 2, even[1:, 2] / even[-1, 2]
    lifted = np.diff(even[:, 3]) * _FINE / progress[-1]
    smooth = gaussian_filter1d(np.diff(even[:, :3], axis=0), 0.7, axis=0, mode="nearest")
    steps, step_s = smooth[:, :2], smooth[:, 2]
    heading, speed, mean_speed = _heading(steps), lengths(steps) / step_s, path.ink / path.drawing_s
    relative_speed = np.log(speed / mean_speed + 0.1)
    # The square root shrinks the false peaks of speed that appear when events arrive in bursts.
    velocity = steps / (step_s * np.sqrt(speed * mean_speed + 1e-9))[:, None]
    swerve = np.gradient(heading, axis=0)
    turn = np.tanh(2 * (heading[:, 0] * swerve[:, 1] - heading[:, 1] * swerve[:, 0]))
    speeding_up = np.tanh(2 * np.gradient(relative_speed))
    share_of_path = lengths(steps).cumsum() / (lengths(steps).sum() + 1e-9)
    fine = np.column_stack([
        *(xy, heading, velocity, relative_speed + np.log(mean_speed), relative_speed, turn, speeding_up, lifted),
        *(3 * share_of_time, 3 * share_of_path, standardised(np.column_stack([xy, heading, velocity]), 0.3)),
    ])  # fmt: skip
    turning_rad = lengths(np.diff(heading, axis=0)).sum() + 1
    aspect = np.subtract(*np.log(xy.var(0) + 0.01)) / 2
    textures = map(roughness, (heading, velocity, relative_speed, turn, speeding_up))
    speed_spread = np.sqrt(np.cov(relative_speed, aweights=1.001 - lifted.clip(0, 1), ddof=0))
    return Trace(
        np.column_stack([(fine[::2] + fine[1::2]) / 2, _pen_channels(path, progress)]),
        np.r_[_totals(path), np.log(turning_rad), aspect, speed_spread, list(textures), stroke_habits(path)],
        float(expit(4 * np.log(turning_rad / _HANDWRITING_TURNS_RAD))),
        np.r_[path.strokes.xy.min(0), path.strokes.xy.max(0)],
    )


def _totals(path: PenPath) -> Array:
    pauses_s = path.step_s[path.lifted] if path.lifted.any() else np.zeros(1)
    totals = [
        *(path.drawing_s, path.step_s.sum() + 0.005, path.ink, path.lifted.sum() + 1),
        *(pauses_s.sum() + 0.05, pauses_s.min() + 0.05, np.median(pauses_s) + 0.05),
        path.step_length[path.lifted].sum() + 0.3,
    ]
    return np.asarray(np.log(totals))


def _pen_channels(path: PenPath, progress: Array) -> Array:
    """Standardised, since each device has its own unit. A constant is what a mouse reports, and counts as absent."""
    channels = np.full((SAMPLES, len(PEN_CHANNELS)), np.nan)
    for column, name in enumerate(PEN_CHANNELS):
        values = path.strokes.pen.get(name)
        if values is not None and np.ptp(values) > 0:
            spans = means_between(progress, ((values - values.min()) / np.ptp(values))[:, None], SAMPLES)
            channels[:, column] = standardised(spans, 0.02)[:, 0]
    return channels
