"""Linear discriminant analysis of fixed features: plain geometry, and the style that the shipped StyleNet reads."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands import geometry
from typeguard_daemon.channels.hands.network_input import joint_channels, key_channels
from typeguard_daemon.channels.hands.recogniser import HandRecogniser
from typeguard_daemon.channels.hands.upright import upright
from typeguard_daemon.channels.hands.windows import Windows
from typeguard_models.paper.classifier import Classifier, Training

type Features = Literal["geometry", "style"]

_BATCHES, _WINDOWS_PER_BATCH = 40, 200
_SHRINKAGE = 0.02
_recogniser = cache(HandRecogniser)


def train_linear(features: Sequence[Features], training: Training) -> Classifier:
    def measures(joints: Array) -> Array:
        return np.hstack(
            [_style(joints) if one == "style" else _geometry(training.aligned(joints)) for one in features]
        )

    windows, people = zip(*(training.windows(_WINDOWS_PER_BATCH, seed) for seed in range(_BATCHES)), strict=True)
    model = make_pipeline(SimpleImputer(), StandardScaler(), LinearDiscriminantAnalysis("lsqr", shrinkage=_SHRINKAGE))
    model.fit(np.concatenate([measures(some) for some in windows]), np.concatenate(people))
    return lambda joints: np.asarray(model.decision_function(measures(joints))[:, : training.known])


def _geometry(joints: Array) -> Array:
    windows = Windows.of(joints)
    parts = geometry.bone_lengths, geometry.posture, geometry.place, geometry.motion
    return np.hstack([part(windows) for part in parts])


def _style(joints: Array) -> Array:
    style, _ = _recogniser().stylenet(joint_channels(upright(joints)), key_channels(None, np.zeros(len(joints))))
    return style
