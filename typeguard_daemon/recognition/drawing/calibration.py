"""The shipped weights that turn measured differences into one score for all people."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array


@dataclass(frozen=True)
class Calibration:
    """A logistic model. `low`, `high`, `mean` and `scale` hold one entry for each of `Matcher.differences`."""

    usual_spread: Array
    low: Array
    high: Array
    mean: Array
    scale: Array
    weights: Array
    reach: Array
    """The outline distance beyond which an attempt is another drawing altogether."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez(path, **asdict(self))

    def terms(self, differences: Array, intricacy: Array) -> Array:
        """What the weights multiply. Each measure's weight slides with intricacy, from plain shapes to handwriting."""
        # Clipping keeps the model from extrapolating, and a missing measure speaks for neither side.
        known = np.nan_to_num((differences.clip(self.low, self.high) - self.mean) / self.scale)
        terms = np.concatenate([known, np.ones_like(known[..., :1])], axis=-1)
        return np.concatenate([terms, terms * (2 * intricacy[..., None] - 1)], axis=-1)

    def log_odds(self, differences: Array, intricacy: Array) -> Array:
        """For the owner, against someone who knows the drawing."""
        return np.asarray(self.terms(differences, intricacy) @ self.weights)
