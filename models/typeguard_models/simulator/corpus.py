"""Sixty simulated typists at one desk, after the paper's 60Typing10: ten sentences, each typed three times."""

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import FINGERTIPS, JOINTS, Hands
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.days import on_another_day
from typeguard_models.simulator.prose import prose
from typeguard_models.simulator.retarget import Body
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist

TYPISTS, SENTENCES, REPEATS = 60, 10, 3
_FIRST_SEED = 800_000  # Used in no training and no tuning.
_SENTENCE_CHARACTERS = 32
_BONE_DRIFT = 0.046  # How much a palm bone's log length varies between clips of one real typist: the median bone.
_OCCLUSION = np.where(np.isin(np.arange(JOINTS), FINGERTIPS), 3.0, 1.0) + 4 * (np.arange(JOINTS) == 4)
OCCLUSION_ODDS = _OCCLUSION / _OCCLUSION.sum()
"""Fingertips are hidden most often, and the thumb's most of all."""


def sentence_take(person: int, sentence: int, repeat: int, day: int, camera: Camera) -> Take:
    who = on_another_day(typist(_FIRST_SEED + person), np.random.default_rng([_FIRST_SEED, person, day]))
    rng = np.random.default_rng([person, sentence, repeat])
    keys = who.type(prose(np.random.default_rng(sentence), _SENTENCE_CHARACTERS), rng)
    return Take.of_keys(who, keys, camera, rng)


def with_bone_drift(hands: Hands, rng: np.random.Generator) -> Hands:
    """Varies each bone's length, as a real tracker does between clips. Exact lengths would identify people too well."""
    return Body(rng.lognormal(0, _BONE_DRIFT, JOINTS), np.zeros((2, JOINTS)), np.zeros((2, 2))).wear(hands)


def with_zeroed_joints(samples: Array, rng: np.random.Generator) -> Array:
    """The paper's test of a failing detector: up to two joints are missing from all of the (T, 21, 3) samples.

    The paper sets them to zero, which `resample` reads as NaN.
    """
    samples = samples.copy()
    samples[:, rng.choice(JOINTS, rng.integers(3), replace=False, p=OCCLUSION_ODDS)] = np.nan
    return samples
