"""From cues to log odds that the typist is the owner, on one scale for all people."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.keys.cues import Gallery
from typeguard_daemon.channels.keys.summary import Traits
from typeguard_daemon.recognition import Template

_PRICE_OF_LEARNING = 0.7
"""Log odds taken off a template that has learnt all it can, because learning raises strangers' scores a little too."""


@dataclass(frozen=True)
class Calibration:
    coefficients: Array
    cohort: Array
    """A summary row for each of some training people. There may be none."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            return cls(saved["coefficients"], saved["cohort"].astype(np.float32))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, coefficients=self.coefficients, cohort=self.cohort.astype(np.float16))

    def gallery(self, templates: Sequence[Template]) -> Gallery:
        return Gallery(templates, self._cohort_traits)

    def log_odds(self, summaries: Array, gallery: Gallery) -> Array:
        """(summaries, people)"""
        odds: Array = gallery.cues(summaries) @ self.coefficients - _PRICE_OF_LEARNING * gallery.learnt_share
        return odds

    @cached_property
    def _cohort_traits(self) -> Traits:
        return Traits.of(self.cohort)
