"""Enrols a person's key rhythm, and scores typing against it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.choices import Scorers
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition.interface import Template
from typeguard_daemon.recognition.keys.calibration import Calibration
from typeguard_daemon.recognition.keys.encoder import Encoder
from typeguard_daemon.recognition.keys.features import windows
from typeguard_daemon.recognition.keys.summary import key_count
from typeguard_daemon.recognition.keys.typing import typing_only
from typeguard_daemon.recordings.keys import Keys
from typeguard_models.weights import WEIGHTS

FEWEST_ENROLMENT_KEYS = 300
FEWEST_SETUP_KEYS = 50
_ADAPTATION_KEYS = 5000
_LARGEST_ADAPTATION = 0.1


class KeyRecogniser:
    def __init__(self, scorers: Scorers = Scorers.STANDARD, weights: Path = WEIGHTS) -> None:
        self.encoder = Encoder(weights / f"keys-{scorers}.onnx")
        self.calibration = Calibration.load(weights / f"keys-{scorers}.npz")

    @property
    def model(self) -> str:
        return f"keys-{self.encoder.digest}"

    def enrol(self, recordings: Sequence[Keys]) -> Template:
        return {"summary": self.encoder([window for keys in recordings for window in windows(keys)]).sum(0)}

    def enrol_typing(self, recordings: Sequence[Keys]) -> Template:
        typing = [typing_only(keys) for keys in recordings]
        _require(sum(map(len, typing)), FEWEST_ENROLMENT_KEYS)
        return self.enrol(typing)

    def fit(self, samples: Array) -> Template:
        _require(round(key_count(samples).sum()), FEWEST_SETUP_KEYS)
        return {"summary": samples.sum(0)}

    def adapt(self, template: Template, samples: Array) -> Template:
        old, new = template["summary"], samples.sum(0)
        if not len(samples) or not key_count(new):
            return template
        share = min(key_count(new) / _ADAPTATION_KEYS, _LARGEST_ADAPTATION)
        return {"summary": (1 - share) * old + share * new * key_count(old) / key_count(new)}

    def score(self, templates: Sequence[Template], probes: Sequence[Keys]) -> Array:
        parts = [windows(keys) for keys in probes]
        starts = np.cumsum([0, *map(len, parts[:-1])])
        summaries = np.add.reduceat(self.encoder([window for part in parts for window in part]), starts)
        return self.calibration.log_odds(summaries, np.stack([template["summary"] for template in templates]))


def _require(count: int, fewest: int) -> None:
    if count < fewest:
        raise TypeGuardError(f"Only {count} keys count as typing, and {fewest} are needed", "Type more ordinary text")
