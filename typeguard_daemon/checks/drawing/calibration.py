"""The shipped weights that turn measured differences into one score for all people."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array


@dataclass(frozen=True)
class Calibration:
    """Logistic models. `low` to `weights` hold a row for each model, and a column for each of `Matcher.differences`."""

    usual_spread: Array
    low: Array
    high: Array
    mean: Array
    scale: Array
    weights: Array
    intricacy: Array
    """The intricacy for which each model was fitted, ascending. Between two of them, their scores are interpolated."""
    reach: Array
    """The outline distance beyond which an attempt is another drawing altogether."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez(path, **asdict(self))

    def log_odds(self, differences: Array, intricacy: float) -> float:
        """The log odds that the owner drew it, and not an imitator who knows the drawing."""
        each = (terms(differences, self.low, self.high, self.mean, self.scale) * self.weights).sum(-1)
        return float(np.interp(intricacy, self.intricacy, each))


def terms(differences: Array, low: Array, high: Array, mean: Array, scale: Array) -> Array:
    """The standardised differences and a constant, which are the regression's inputs."""
    # Clipping keeps the model from extrapolating, and a missing measure becomes zero, so it adds nothing.
    known = np.nan_to_num((differences.clip(low, high) - mean) / scale)
    return np.concatenate([known, np.ones_like(known[..., :1])], axis=-1)
