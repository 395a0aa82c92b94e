"""A hand over one window as a row of numbers: geometry beside what StyleNet reads."""

from typing import TYPE_CHECKING

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands import fingering, geometry
from typeguard_daemon.channels.hands.network_input import joint_channels, key_channels
from typeguard_daemon.channels.hands.upright import upright
from typeguard_daemon.channels.hands.windows import HOP_S, SAMPLES, Windows
from typeguard_daemon.channels.keys.recording import Keys

if TYPE_CHECKING:
    from typeguard_daemon.inference import Network

BONES, POSTURE, PLACE, LOG_SIZE = slice(0, 20), slice(20, 60), slice(60, 63), slice(63, 64)
SHAPE, MOTION, STYLE, PAIR = slice(64, 124), slice(124, 138), slice(138, 170), slice(170, 172)
PALM_TRAVEL = slice(MOTION.stop - 2, MOTION.stop)
FEATURES = PAIR.stop
SIZE, WEIGHT, KEYED = FEATURES, FEATURES + 1, FEATURES + 2
"""After the features: the hand's size, the share of the window in which it was seen, and whether keys were pressed."""
FINGERING = slice(KEYED + 1, KEYED + 1 + fingering.COLUMNS)
COLUMNS = FINGERING.stop

VIEW_BLOCKS = {"posture": slice(BONES.start, POSTURE.stop), "place": PLACE, "size": LOG_SIZE}
"""Measured in the picture, so they hold only while the camera stays put."""
LASTING_BLOCKS = {"shape": SHAPE, "motion": MOTION, "style": STYLE, "pair": PAIR}
"""The camera's roll, zoom and mirror do not change these."""
BLOCKS = VIEW_BLOCKS | LASTING_BLOCKS
"""Features in a block vary together. Each block is judged by itself."""

VERSION = 2
"""Raise it when a column changes its meaning, so that stored profiles are rebuilt."""

_ANOTHER_UNIT = 1.8  # No two adults' hands differ by this factor.
_ACROSS_THE_PICTURE = [*range(POSTURE.start, POSTURE.stop, 2), PLACE.start]


def describe(joints: Array, stylenet: Network, starts_s: Array, keys: Keys | None = None) -> Array:
    """(N, 2, 32, 21, 3) windows from `starts_s` to (N, 2, COLUMNS). A hand never seen is NaN, with no weight."""
    rows = np.full((len(joints), 2, COLUMNS), np.nan, np.float32)
    rows[..., WEIGHT] = 0
    visible = np.asarray(np.isfinite(joints).any((2, 3, 4)))
    if not visible.any():
        return rows
    in_picture, turned = Windows.of(joints[visible]), upright(joints[visible])
    size, presses = in_picture.size.ravel(), key_channels(keys, starts_s)[np.nonzero(visible)[0]]
    logits = np.zeros((len(joints), 2, SAMPLES, 5), np.float32)
    style, logits[visible] = stylenet(joint_channels(turned), presses)
    tallies = np.zeros((len(joints), 2, fingering.COLUMNS))
    if keys is not None:
        for at, hop_s in enumerate(np.diff(starts_s, append=np.inf).clip(0, HOP_S)):
            tallies[at] = fingering.tally(logits[at], visible[at], keys, starts_s[at], hop_s)
    rows[visible] = np.c_[
        geometry.bone_lengths(in_picture),
        geometry.posture(in_picture),
        geometry.place(in_picture),
        np.log(size),
        geometry.shape(turned),
        geometry.motion(Windows.of(turned)),
        style,
        np.zeros((len(size), PAIR.stop - PAIR.start)),
        size,
        in_picture.seen.mean((1, 2, 3)),
        presses.any((1, 2)),
        tallies[visible],
    ]
    rows[..., PAIR] = geometry.pair(rows[..., POSTURE], rows[..., PLACE])[:, None]
    return rows


def swapped(rows: Array) -> Array:
    """(..., 2, COLUMNS) as if each hand had been found on the other side of the picture."""
    rows = rows[..., ::-1, :].copy()
    rows[..., _ACROSS_THE_PICTURE] *= -1
    return rows


def average(rows: Array) -> Array:
    """The weighted mean along the first axis, of whatever was seen."""
    weights = rows[..., [WEIGHT]] * np.isfinite(rows)
    total = weights.sum(0)
    mean = (np.nan_to_num(rows) * weights).sum(0) / np.where(total > 0, total, np.nan)
    mean[..., WEIGHT] = rows[..., WEIGHT].mean(0)
    return np.asarray(mean)


def difference(rows: Array, reference: Array) -> Array:
    """(..., FEATURES) how `rows` differ from `reference`, in a way that does not depend on the unit of length."""
    size = reference[..., [SIZE]]
    ratio = rows[..., [SIZE]] / size
    converted = np.abs(np.log(ratio)) > np.log(_ANOTHER_UNIT)
    unit = np.where(converted, ratio, 1)
    change = (rows - reference)[..., :FEATURES]
    posture, place = rows[..., POSTURE] / unit - reference[..., POSTURE], change[..., PLACE] / size
    change[..., BONES] -= np.log(unit)
    change[..., POSTURE] = posture / size
    change[..., PLACE] = place
    for block in (PLACE, LOG_SIZE):
        np.copyto(change[..., block], np.nan, where=converted)
    return np.asarray(change)
