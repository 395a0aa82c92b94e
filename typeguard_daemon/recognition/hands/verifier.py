"""Scores closeness to one owner, scaled by that owner's own spread.

A probe's difference from the owner's mean is explained either by the owner's spread alone, or by that plus the
differences between people who share a set-up. Only the second comes with the product, so the verifier cannot learn
a camera.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.recognition.hands.description import BLOCKS, PLACE, WEIGHT, average, difference
from typeguard_daemon.recognition.interface import Template

_PRIOR_WINDOWS = 40.0  # How much of the owner's own data it takes to match the shipped shape of the spread.
_LEAST_PRIOR_SHARE = 0.15
_DRIFT = 0.05  # Room for another day, as a share of the difference between people.
_TAIL_DEGREES = 4.0
_SQUASH = 4.0
_HALF_LOOSE = 3.0


@dataclass(frozen=True)
class Calibration:
    within: Array
    """(FEATURES, FEATURES) how one typist's windows vary."""
    between: Array
    """(FEATURES, FEATURES) how two people in one set-up differ."""
    fusion: Array
    """Weights for `Gallery.clues`, which give log odds."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**{name: arrays[name].astype(float) for name in arrays})

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{name: array.astype(np.float32) for name, array in asdict(self).items()})


def summarise(rows: Array) -> Template:
    """(N, 2, COLUMNS) to each hand's mean, spread and number of windows."""
    mean, weights = average(rows), rows[..., WEIGHT]
    deviations = np.nan_to_num(difference(rows, mean)) * np.sqrt(weights)[..., None]
    windows = weights.sum(0)
    spread = deviations.transpose(1, 2, 0) @ deviations.transpose(1, 0, 2) / np.maximum(windows, 1e-6)[:, None, None]
    return {"mean": mean.astype(np.float32), "spread": spread.astype(np.float32), "windows": windows.astype(np.float32)}


def blend(old: Template, new: Template, most_share: float) -> Template:
    """`old` moved towards `new` by their share of the windows, up to `most_share`. The move itself adds spread."""
    share = np.minimum(new["windows"] / np.maximum(old["windows"] + new["windows"], 1e-6), most_share)
    means = np.stack([old["mean"], new["mean"]])
    means[..., WEIGHT] *= 0
    means[..., WEIGHT] += [1 - share, share]
    mean, step = average(means), np.nan_to_num(difference(new["mean"], old["mean"]))
    share = np.where(old["windows"] > 0, share, 1)[:, None, None]
    spread = (1 - share) * (old["spread"] + share * step[:, :, None] * step[:, None]) + share * new["spread"]
    return {"mean": mean, "spread": spread.astype(np.float32), "windows": old["windows"] + new["windows"]}


class _Block:
    """One hand's test on one block of features, along axes where both explanations are uncorrelated."""

    def __init__(self, own: Array, windows: float, within: Array, between: Array) -> None:
        self.looseness = (windows * np.mean(np.diag(own) / np.diag(within)) + 1) / (windows + 1)
        prior_share = max(_PRIOR_WINDOWS / (windows + _PRIOR_WINDOWS), _LEAST_PRIOR_SHARE)
        spread = (1 - prior_share) * own + prior_share * self.looseness * within + _DRIFT * between
        whiten = np.linalg.inv(np.linalg.cholesky(spread))
        ratios, axes = np.linalg.eigh(whiten @ between @ whiten.T)
        self._axes, self._widening = whiten.T @ axes, 1 + ratios

    def log_ratio(self, changes: Array) -> Array:
        missing = np.isnan(changes)
        along = np.nan_to_num(changes) @ self._axes
        for row in np.flatnonzero(missing.any(1) & ~missing.all(1)):  # An unseen joint takes its likeliest value.
            free = self._axes[missing[row]]
            along[row] -= np.linalg.solve(free @ free.T, free @ along[row]) @ free
        squares = along**2 / _TAIL_DEGREES
        surprise = (_TAIL_DEGREES + 1) * (np.log1p(squares) - np.log1p(squares / self._widening))
        return np.asarray((np.log(self._widening) - surprise).sum(1) / 2 * (1 - missing.mean(1)))


class Gallery:
    """A template made ready for scoring."""

    def __init__(self, template: Template, calibration: Calibration) -> None:
        self._fusion = calibration.fusion
        known = template["windows"] > 0
        source = np.where(known, [0, 1], [1, 0])  # A hand never enrolled is taken to mirror the other.
        self._mean = template["mean"][source]
        self._mean[~known, PLACE] = np.nan
        self._blocks = [
            [
                _Block(
                    template["spread"][side, block, block].astype(float),
                    float(template["windows"][side]),
                    calibration.within[block, block],
                    calibration.between[block, block],
                )
                for block in BLOCKS.values()
            ]
            for side in source
        ]

    def clues(self, rows: Array) -> Array:
        """(N, 2, COLUMNS) to (N, 2 x (blocks + 1)): each block's evidence and a constant, for a steady owner and for
        a loose one. What a block is worth depends on how much the owner's hands roam.
        """
        changes, weights = difference(rows, self._mean), rows[..., WEIGHT]
        total = np.zeros((len(rows), 2, len(BLOCKS) + 1))
        for side, tests in enumerate(self._blocks):
            ratios = [
                test.log_ratio(changes[:, side, block]) for test, block in zip(tests, BLOCKS.values(), strict=True)
            ]
            evidence = np.c_[np.arcsinh(np.transpose(ratios) / _SQUASH), np.ones(len(rows))] * weights[:, [side]]
            loose = 1 / (1 + (_HALF_LOOSE / tests[0].looseness) ** 2)
            total += np.stack([(1 - loose) * evidence, loose * evidence], 1)
        return np.asarray(total.reshape(len(rows), -1) / np.sqrt(weights.sum(1, keepdims=True) + 0.05))

    def log_odds(self, rows: Array) -> Array:
        return np.asarray(self.clues(rows) @ self._fusion)
