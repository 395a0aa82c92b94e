"""Fits how simulated people differ from one another, and from themselves on another day, to real recordings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, product
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import FINGERTIPS, KNUCKLES, PARENT, Hands, read_hands
from typeguard_daemon.channels.hands.upright import upright
from typeguard_daemon.channels.hands.windows import SPAN_S, resample, window_starts
from typeguard_models.evaluation.hands_data import KEYVR_SITTINGS, scenes
from typeguard_models.evaluation.rates import equal_error_rate
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.days import sitting
from typeguard_models.simulator.realism import Realism
from typeguard_models.simulator.typist import typist

MEASURES = ("palm length", "finger bones", "bone directions", "fingertip sway", "EER of bone lengths")
# One typist's two set-ups cannot determine four constants, so they keep these proportions and are scaled together.
_PROPORTIONS = {"wrist_error": 0.08, "bone_error": 0.07, "posture_change": 0.5, "habit_change": 0.1}
_FINGER_BONES = np.flatnonzero(np.arange(20) % 4)
REAL_BONE_EER = 0.24
"""The EER of matching left hands to right hands by tracked bone lengths, for 98 people of Afifi's 11k Hands."""


def _traits(hands: Hands) -> tuple[Array, Array]:
    """For each hand, its (20) mean bones as complex numbers, and how far its (5) fingertips sway."""
    windows = resample(hands, window_starts(hands, SPAN_S))[:60].swapaxes(0, 1)
    joints = np.stack([upright(hand) for hand in windows]) @ [1, 1j, 0]
    mean = np.nanmean(joints, (1, 2))
    return (mean - mean[:, PARENT])[:, 1:], np.nanmedian(np.std(joints[..., FINGERTIPS], 2), 1)


def _changes(pairs: Sequence[tuple[tuple[Array, Array], tuple[Array, Array]]]) -> Array:
    """The root mean square change of the first four MEASURES, between pairs of sittings."""
    bones, sway = (np.log([one[part] / other[part] for one, other in pairs]) for part in (0, 1))
    palm = bones[..., np.array(KNUCKLES) - 1].real.mean(-1)
    long_bones = bones[..., np.array(KNUCKLES)]  # The last bones point at the lens, and their direction is noise.
    return np.asarray(
        np.sqrt([np.mean(part**2) for part in (palm, bones[..., _FINGER_BONES].real, long_bones.imag, sway)])
    )


def _log_lengths(hands: Hands) -> Array:
    joints = hands.joints[:, 1]
    return np.asarray(np.log(np.nanmean(np.linalg.norm(joints - joints[:, PARENT], axis=-1)[:, 1:], 0)))


def _bone_error_rate(lengths: Array) -> float:
    """The EER of (people, recordings, 20) bone lengths. Each person's first recording enrols them."""
    lengths = lengths / lengths.std(1).mean(0)
    scores = -np.square(lengths[:, None, 1:] - lengths[None, :, :1]).sum(-1)
    same = np.eye(len(lengths), dtype=bool)
    return equal_error_rate(scores[same].ravel(), scores[~same].ravel())


def real_measures(data: Path) -> tuple[Array, float]:
    """The real value of each of MEASURES, and the standard deviation of people's log hand size."""
    folder = data / "hands-typing" / "keyvr"
    groups = [[_traits(read_hands(folder / f"{name}.hands.npz")) for name in names] for names in KEYVR_SITTINGS]
    (people,) = scenes(data / "hands-shrec", "train", "validation")
    sizes = [np.mean([_log_lengths(hands) for hands in clips[::5]]) for clips in people]
    return np.r_[_changes(list(product(groups[0], groups[1]))), REAL_BONE_EER], float(np.std(sizes, ddof=1))


def simulated_measures(realism: Realism, people: int = 200) -> Array:
    days = [
        [sitting(typist(seed), 10, Camera(fps=16), np.random.default_rng([seed, day]), realism)[0] for day in range(2)]
        for seed in range(people)
    ]
    lengths = np.array([[_log_lengths(hands) for hands in own] for own in days])
    return np.asarray(
        np.r_[_changes([(_traits(one), _traits(other)) for one, other in days]), _bone_error_rate(lengths)]
    )


def fit_days(realism: Realism, real: Array) -> Realism:
    """Scales up the changes between sittings, in steps of a fifth, until every measure is at least the real one."""
    for fifths in count(4):
        trial = replace(realism, **{name: round(share * fifths / 5, 4) for name, share in _PROPORTIONS.items()})
        if (simulated_measures(trial).round(3) >= real).all():
            break
    return trial
