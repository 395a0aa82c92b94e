"""Scores closeness to one owner, scaled by that owner's own spread.

A probe's difference from the owner's mean counts most along the axes where people who share a set-up differ and the
owner is steady. How people differ comes with the product, so the verifier cannot learn a camera.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands import fingering
from typeguard_daemon.channels.hands.description import (
    BLOCKS,
    FINGERING,
    KEYED,
    PALM_TRAVEL,
    PLACE,
    WEIGHT,
    average,
    difference,
    swapped,
)
from typeguard_daemon.recognition import Template

CLUES = (*BLOCKS, "fingering", "constant")
REGIMES = ("typing", "typing with keys", "roaming")

_MOVEMENT, _MOST_CREDIT = [CLUES.index("motion"), CLUES.index("style")], 0.3
_PRIOR_WINDOWS = 40.0  # With this many windows, the owner's own covariance weighs as much as the shipped one.
_LEAST_PRIOR_SHARE = 0.15
_SHORT_ENROLMENT_WINDOWS = 46  # About 25 s. With fewer windows, the spread is widened in proportion.
_SLACK = 0.05  # Extra variance for changes that no recording showed, as a share of the variance between people.
_TAIL_DEGREES = 4.0
_NOTHING_TO_COMPARE = -5.0
_HALF_ROAMING_TRAVEL = -2.9  # The logarithm of the palm's mean distance from its place, in hand lengths.
_ROAMING_PRIOR_SHARE = 0.85  # A few gestures say little of how the next will vary.


@dataclass(frozen=True)
class Calibration:
    """The first axis of each covariance is for hands that stay put, as in typing, and for hands that roam."""

    within: Array
    """(2, FEATURES, FEATURES) how one typist's windows vary."""
    between: Array
    """(2, FEATURES, FEATURES) how two people in one set-up differ."""
    drift: Array
    """(2, FEATURES, FEATURES) how one person's mean moves from one sitting and view to another."""
    fusion: Array
    """(REGIMES, CLUES) weights for `Gallery.clues`, which give log odds."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**{name: arrays[name].astype(float) for name in arrays})

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{name: array.astype(np.float32) for name, array in asdict(self).items()})


def summarise(rows: Array) -> Template:
    """(N, 2, COLUMNS) to each hand's mean, spread, number of windows and finger for each key."""
    mean, weights = average(rows), rows[..., WEIGHT]
    deviations = np.nan_to_num(difference(rows, mean)) * np.sqrt(weights)[..., None]
    windows = weights.sum(0)
    spread = deviations.transpose(1, 2, 0) @ deviations.transpose(1, 0, 2) / np.maximum(windows, 1e-6)[:, None, None]
    mean[:, FINGERING] = 0  # It would show how often each key was pressed.
    template = {"mean": mean, "spread": spread, "windows": windows, "fingers": fingering.habits(rows[..., FINGERING])}
    return {name: part.astype(np.float32) for name, part in template.items()}


def roaming(mean: Array) -> Array:
    """(..., COLUMNS) to (...) from 0, for a hand that stays put, to 1 for one that gestures."""
    travel = np.nan_to_num(mean[..., PALM_TRAVEL].mean(-1), nan=_HALF_ROAMING_TRAVEL)
    return np.asarray((1 + np.tanh(4 * (travel - _HALF_ROAMING_TRAVEL))) / 2)


class _Block:
    """One hand's test on one block of features, along axes that decorrelate both spreads at once."""

    def __init__(self, own: Array, windows: float, shipped: Array, roams: float, caution: float) -> None:
        within, between, drift = shipped
        looseness = (windows * np.mean(np.diag(own) / np.diag(within)) + 1) / (windows + 1)
        prior_share = max(_PRIOR_WINDOWS / (windows + _PRIOR_WINDOWS), _LEAST_PRIOR_SHARE, _ROAMING_PRIOR_SHARE * roams)
        spread = caution * ((1 - prior_share) * own + prior_share * looseness * within) + drift + _SLACK * between
        whiten = np.linalg.inv(np.linalg.cholesky(spread))
        ratios, axes = np.linalg.eigh(whiten @ between @ whiten.T)
        self._axes, self._widening = whiten.T @ axes, 1 + ratios

    def closeness(self, changes: Array) -> Array:
        """Log ratio of the owner's expected Student-t distance to each window's. Positive when it is closer than usual.

        It is not a likelihood ratio, which would credit a stranger for each axis on which people could differ and
        these two do not. A tracker makes all hands alike on many such axes.
        """
        missing = np.isnan(changes)
        along = np.nan_to_num(changes) @ self._axes
        for row in np.flatnonzero(missing.any(1) & ~missing.all(1)):  # An unseen joint takes its likeliest value.
            free = self._axes[missing[row]]
            along[row] -= np.linalg.solve(free @ free.T, free @ along[row]) @ free
        squares = along**2 / _TAIL_DEGREES
        surprise = (_TAIL_DEGREES + 1) * (np.log1p(squares) - np.log1p(squares / self._widening))
        seen = 1 - missing.mean(1)
        return np.asarray(np.log((seen * (1 - 1 / self._widening).sum() + 2) / (seen * surprise.sum(1) + 2)))


class Gallery:
    """A template made ready for scoring. With `typing`, it is treated as typing however far the hands moved."""

    def __init__(self, template: Template, calibration: Calibration, typing: bool = False) -> None:
        self._fusion = calibration.fusion.ravel()
        known = template["windows"] > 0
        source = np.where(known, [0, 1], [1, 0])  # A hand never enrolled is taken to mirror the other.
        self._mean = template["mean"][source]
        self._mean[~known, PLACE] = np.nan
        self._fingers = template["fingers"]
        roams = 0.0 if typing else float(np.average(roaming(self._mean), weights=template["windows"][source] + 1e-6))
        self._roams = roams
        covariances = np.stack([calibration.within, calibration.between, calibration.drift], 1)
        shipped = (1 - roams) * covariances[0] + roams * covariances[1]
        # Posture wanders over many seconds, so a short enrolment understates the owner's spread, and would lock them.
        caution = max(1.0, _SHORT_ENROLMENT_WINDOWS / (float(template["windows"].max()) + 1)) if typing else 1.0
        self._blocks = [
            [
                _Block(
                    template["spread"][side, block, block].astype(float),
                    float(template["windows"][side]),
                    shipped[:, block, block],
                    roams,
                    caution,
                )
                for block in BLOCKS.values()
            ]
            for side in source
        ]

    def clues(self, rows: Array, capped: bool = True) -> Array:
        """(N, 2, COLUMNS) to (N, REGIMES x CLUES): the inputs of the regression that gives the log odds.

        A clue is the closeness of one block of features. Each regime has its own weights for the clues.
        """
        changes, weights = difference(rows, self._mean), rows[..., WEIGHT]
        total = np.zeros((len(rows), len(CLUES)))
        for side, tests in enumerate(self._blocks):
            close = [
                test.closeness(changes[:, side, block]) for test, block in zip(tests, BLOCKS.values(), strict=True)
            ]
            fingers = fingering.agreement(rows[:, side, FINGERING], self._fingers[side])
            total += np.c_[np.transpose(close), fingers, np.ones(len(rows))] * weights[:, [side]]
        total /= np.sqrt(weights.sum(1, keepdims=True) + 0.05)
        keyed = (rows[..., KEYED] > 0).any(1) & self._fingers.any()
        regimes = np.c_[(1 - self._roams) * ~keyed, (1 - self._roams) * keyed, np.full(len(rows), self._roams)]
        clues = regimes[:, :, None] * total[:, None]
        # With no keys, the credit for moving like the owner is capped, so that it cannot outweigh another shape of
        # hand. A tenth of the excess is kept.
        clues[:, 0, _MOVEMENT] -= 0.9 * capped * regimes[:, :1] * (total[:, _MOVEMENT] - _MOST_CREDIT).clip(0)
        return np.asarray(clues.reshape(len(rows), -1))

    def log_odds(self, rows: Array, capped: bool = True) -> Array:
        """(N, 2) for the hands as found, and with left and right swapped.

        The tracker swaps them in a mirror, when the camera is turned round, and when one hand hides the other.
        """
        compared = (rows[..., WEIGHT].sum(1) > 0) & (self._mean[:, WEIGHT].sum() > 0)
        both_ways = self.clues(np.concatenate([rows, swapped(rows)]), capped) @ self._fusion
        return np.asarray(np.where(compared, both_ways.reshape(2, -1), _NOTHING_TO_COMPARE).T)

    def scores(self, rows: Array) -> Array:
        """(N) for choosing among people. The sign is that of the log odds, and the order gives style its full weight.

        On another day the tracker may misjudge the shape enough to refuse the owner, who should still rank first.
        """
        sign = np.where(self.log_odds(rows).max(1) >= 0, 1, -1)
        uncapped = self.log_odds(rows, capped=False).max(1)
        # A smooth ramp, which is close to `uncapped` where that has the same sign, and close to zero where it has not.
        return np.asarray(sign * (np.hypot(uncapped, 1) + sign * uncapped) / 2)
