"""Compares gestures that a depth camera recorded in metres, for `compare` and `evaluate`.

Such a camera misjudges a bone by an amount that depends on the hand's pose and place. So all measurements are modelled
together, and one corrects another (two-covariance probabilistic linear discriminant analysis).
"""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import FINGERTIPS, PALM, PARENT, WRIST, Hands

FEATURES = 202
_PALM_PAIRS = np.array([*PALM, 1])[np.array(np.triu_indices(6, 1))]
_MIDDLE_KNUCKLE = 9
_ENROLMENT_NOISE = 0.5  # An enrolment often repeats one gesture, so it is worth only two independent clips.
_TAIL_DEGREES = 4.0
_THRESHOLD = 1.0  # At this score, errors of both kinds were equally common on people left out of the fit.
_MOST_UNUSUAL = 4.0  # Mean squared deviations from the usual. Beyond it, the camera or the unit is another.


def measure(hands: Hands) -> Array:
    """(FEATURES) of the hand that is seen most; NaN where its joints are not, and throughout with no depth."""
    seen = (hands.score > 0) & (hands.joints[..., -1] > 0)
    if hands.joints.shape[-1] < 3 or len(hands.t) < 2:
        return np.full(FEATURES, np.nan)
    joints = np.where(seen[..., None], hands.joints, np.nan)[:, seen.sum((0, 2)).argmax()].astype(float)
    centre = joints[:, PALM].mean(1)
    rays = joints[..., :2] / joints[..., 2:]
    bones, flat = ((points - points[:, PARENT])[:, 1:] for points in (joints, rays * centre[:, None, 2:]))
    moves = np.diff(joints[:, [WRIST, *FINGERTIPS, _MIDDLE_KNUCKLE]], axis=0)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # For joints that were never seen.
        sizes = [
            np.nanmean(_length(bones), 0),
            np.nanquantile(_length(flat), 0.85, 0),  # Depth is the noisiest axis, and a bone is longest side on.
            np.nanmedian(_length(joints[:, _PALM_PAIRS[0]] - joints[:, _PALM_PAIRS[1]]), 0),
            np.nanmedian(_length(moves) / np.diff(hands.t).clip(1e-3)[:, None], 0),
            [np.ptp(hands.t) + 0.03],
        ]
        poses = [np.nanmean(bones / _length(bones)[..., None], 0), joints[0] - centre[0]]
        places = [np.nanmin(centre, 0), np.nanmax(centre, 0), centre[[0, -1]], rays[[0, -1], _MIDDLE_KNUCKLE]]
    return np.concatenate([np.log(np.concatenate(sizes)), *map(np.ravel, poses + places)])


def _length(vectors: Array) -> Array:
    return np.asarray(np.linalg.norm(vectors, axis=-1) + 1e-3)


@dataclass(frozen=True)
class GestureModel:
    mean: Array
    within: Array
    """(FEATURES, FEATURES) how one person's clips vary."""
    between: Array
    """(FEATURES, FEATURES) how people's means vary."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**{name: arrays[name].astype(float) for name in arrays})

    def log_odds(self, owners: Array, probes: Array) -> Array:
        """(probes, owners) from their measurements. NaN where either is unlike those that the model was fitted to."""
        scores = np.full((len(probes), len(owners)), np.nan)
        shared = np.isfinite(probes)[:, None] & np.isfinite(owners)
        for packed in set(map(bytes, shared[shared.mean(2) > 1 / 3])):
            known = np.frombuffer(packed, bool)
            rows, columns = np.nonzero((shared == known).all(2))
            scores[rows, columns] = self._compare(owners[columns], probes[rows], known)
        return scores

    def _compare(self, owners: Array, probes: Array, known: Array) -> Array:
        from scipy.linalg import eigh  # SciPy takes 30 MB, and the daemon never gets here.

        ratios, axes = eigh(self.between[known][:, known], self.within[known][:, known])
        owner, probe = ((own - self.mean)[:, known] @ axes for own in (owners, probes))
        kept = ratios / (ratios + _ENROLMENT_NOISE)
        scores = _log_density(probe - kept * owner, 1 + ratios * (1 - kept)) - _log_density(probe, 1 + ratios)
        unusual = np.maximum(*((own**2 / (1 + ratios)).mean(1) for own in (owner, probe)))
        return np.asarray(np.where(unusual < _MOST_UNUSUAL, scores - _THRESHOLD, np.nan))


def _log_density(deviations: Array, variances: Array) -> Array:
    """Student's t along each axis, up to a constant."""
    surprise = (_TAIL_DEGREES + 1) * np.log1p(deviations**2 / variances / _TAIL_DEGREES)
    return np.asarray(-(surprise + np.log(variances)).sum(1) / 2)
