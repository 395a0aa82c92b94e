"""Enrols a person's key rhythm, and scores typing against it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.keys.calibration import Calibration
from typeguard_daemon.channels.keys.encoder import Encoder
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.channels.keys.summary import key_count
from typeguard_daemon.channels.keys.template import PARTS, adapted, as_enrolled, pooled, template_of
from typeguard_daemon.channels.keys.typing import typing_only
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition import IN_MEMORY_ONLY, Template, in_memory_only
from typeguard_weights import WEIGHTS

FEWEST_ENROLMENT_KEYS = 300
FEWEST_SETUP_KEYS = 9
_FEWEST_STORED_KEYS = 150
"""The letters of a short stretch can be told from its summary, so no stored row rests on fewer than 150 keys."""
_TEACHING_LOG_ODDS = 1.0
_FEWEST_TYPED_SHARE = 0.3


def weight_files(folder: Path) -> tuple[Path, Path]:
    """The encoder's graph and the calibration."""
    return folder / "keys.onnx", folder / "keys.npz"


class KeyRecogniser:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        graph, calibration = weight_files(weights)
        self.encoder, self.calibration = Encoder(graph), Calibration.load(calibration)

    @property
    def model(self) -> str:
        return f"keys-{self.encoder.digest}"

    def enrol(self, recordings: Sequence[Keys]) -> Template:
        return self.encoder.template(list(map(_typing_or_all, recordings)))

    def enrol_typing(self, recordings: Sequence[Keys]) -> Template:
        typing = [typing_only(keys) for keys in recordings]
        _require(sum(map(len, typing)), FEWEST_ENROLMENT_KEYS)
        return self.encoder.template(typing)

    def fit(self, samples: Array) -> Template:
        keys = round(key_count(samples).sum()) if len(samples) else 0
        _require(keys, FEWEST_SETUP_KEYS)
        template = template_of(samples)
        if keys >= PARTS * _FEWEST_STORED_KEYS:
            return template
        return in_memory_only(template, pooled(template) if keys >= _FEWEST_STORED_KEYS else None)

    def adapt(self, template: Template, samples: Array) -> Template:
        """Only typing that the enrolment itself accepts is learnt, so that small steps cannot lead away from it."""
        if not len(samples) or key_count(samples).sum() < _FEWEST_STORED_KEYS:
            return template
        summary = samples.sum(0, keepdims=True)
        log_odds = self.calibration.log_odds(summary, self.calibration.gallery([as_enrolled(template)])).item()
        if log_odds < _TEACHING_LOG_ODDS:
            return template
        if IN_MEMORY_ONLY in template:
            return self.fit(np.vstack([template["summary"], samples]))
        return adapted(template, summary[0])

    def score(self, templates: Sequence[Template], probes: Sequence[Keys]) -> Array:
        summaries = self.encoder.summaries(list(map(_typing_or_all, probes)))
        return self.calibration.log_odds(summaries, self.calibration.gallery(templates))


def _typing_or_all(keys: Keys) -> Keys:
    """A recording that is hardly typing at all must still get a score."""
    typing = typing_only(keys)
    return typing if len(typing) >= _FEWEST_TYPED_SHARE * len(keys) else keys


def _require(count: int, fewest: int) -> None:
    if count < fewest:
        raise TypeGuardError(
            f"Only {count} keys count as typing, and {fewest} are needed",
            "Type more ordinary text",
            code="too_little_typing",
        )
