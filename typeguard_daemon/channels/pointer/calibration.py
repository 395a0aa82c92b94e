"""From summaries to log odds that the owner is at the pointer, on one scale for all people."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.pointer.summary import log_ratios, stroke_count
from typeguard_daemon.channels.pointer.template import summary_of
from typeguard_daemon.recognition import Template

NO_STROKES_LOG_ODDS = -20.0
_BATCH = 256
_UNUSUAL_SHARE = 0.05
"""The share of an owner's stretches of use that are assumed to look like a stranger's."""


@dataclass(frozen=True)
class Calibration:
    usual_drift: Array
    """(traits) how much each trait varies between the stretches of use of a typical person."""
    intercept: float
    slope: float

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            return cls(saved["usual_drift"], float(saved["intercept"]), float(saved["slope"]))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, usual_drift=self.usual_drift, intercept=self.intercept, slope=self.slope)

    def log_odds(self, summaries: Array, templates: Sequence[Template]) -> Array:
        """(summaries, templates). No score depends on which other templates are given."""
        owners = np.array([summary_of(template) for template in templates])
        drift = np.array([template["drift"] for template in templates])
        batches = (summaries[at : at + _BATCH] for at in range(0, len(summaries), _BATCH))
        ratios = np.concatenate([log_ratios(batch, owners, drift).sum(2) for batch in batches])
        has_strokes = np.outer(stroke_count(summaries), stroke_count(owners)) > 0
        return np.where(has_strokes, self.intercept + self.slope * ratios, NO_STROKES_LOG_ODDS)


def allowing_for_unusual_use(log_odds: Array) -> Array:
    """Puts a soft floor under a score that may be added to another kind's. It keeps the order and the sign.

    The normal model finds an owner's odd stretch all but impossible, which would overrule keys that are right.
    """
    mixed = np.logaddexp(log_odds.astype(float) + np.log1p(-_UNUSUAL_SHARE), np.log(_UNUSUAL_SHARE))
    return np.where(log_odds == NO_STROKES_LOG_ODDS, log_odds, mixed)
