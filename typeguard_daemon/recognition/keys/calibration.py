"""From similarity to log odds that the typist is the owner, on one scale for all people."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.recognition.keys.summary import key_count, similarity


def cues(probes: Array, galleries: Array) -> Array:
    """(probes, galleries, cues) terms of the log odds."""
    alike = similarity(probes, galleries)
    few_probe_keys = key_count(probes).clip(10)[:, None] ** -0.5
    few_gallery_keys = key_count(galleries) ** -0.5
    return np.stack(np.broadcast_arrays(1, alike, few_probe_keys, alike * few_probe_keys, few_gallery_keys), axis=-1)


@dataclass(frozen=True)
class Calibration:
    coefficients: Array

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            return cls(saved["coefficients"])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, coefficients=self.coefficients)

    def log_odds(self, probes: Array, galleries: Array) -> Array:
        odds: Array = cues(probes, galleries) @ self.coefficients
        return odds
