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
_BONE_DRIFT = 0.046  # The median palm bone's spread in log length, between stretches of one real typist.
_OCCLUSION = np.where(np.isin(np.arange(JOINTS), FINGERTIPS), 3.0, 1.0) + 4 * (np.arange(JOINTS) == 4)
OCCLUSION_ODDS = _OCCLUSION / _OCCLUSION.sum()
"""Fingertips are hidden most often, and the thumb's most of all."""


def sentence_take(person: int, sentence: int, repeat: int, day: int, camera: Camera) -> Take:
    who = on_another_day(typist(_FIRST_SEED + person), np.random.default_rng([_FIRST_SEED, person, day]))
    rng = np.random.default_rng([person, sentence, repeat])
    keys = who.type(prose(np.random.default_rng(sentence), _SENTENCE_CHARACTERS), rng)
    return Take.of_keys(who, keys, camera, rng)


def with_bone_drift(hands: Hands, rng: np.random.Generator) -> Hands:
    """A real tracker's bones change length from one stretch of typing to the next. Steady ones give a person away."""
    return Body(rng.lognormal(0, _BONE_DRIFT, JOINTS), np.zeros((2, JOINTS)), np.zeros((2, 2))).wear(hands)


def with_zeroed_joints(samples: Array, rng: np.random.Generator) -> Array:
    """The paper's failing detector: none, one or two of (T, 21, 3) joints are lost throughout.

    The paper sets them to zero, which `resample` reads as NaN.
    """
    samples = samples.copy()
    samples[:, rng.choice(JOINTS, rng.integers(3), replace=False, p=OCCLUSION_ODDS)] = np.nan
    return samples
