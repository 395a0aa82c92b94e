"""Enrols a person's use of a pointing device, and scores other use against it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.pointer.calibration import Calibration, allowing_for_unusual_use
from typeguard_daemon.channels.pointer.encoder import Encoder
from typeguard_daemon.channels.pointer.recording import Pointer
from typeguard_daemon.channels.pointer.strokes import strokes_of
from typeguard_daemon.channels.pointer.summary import stroke_count
from typeguard_daemon.channels.pointer.template import FEWEST_SETUP_STROKES, adapted, template_of
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition import Template
from typeguard_weights import WEIGHTS

FEWEST_ENROLMENT_STROKES = 100
"""The fewest strokes that are enrolled from recordings which the user chose."""


def weight_files(folder: Path) -> tuple[Path, Path]:
    """The encoder's graph and the calibration."""
    return folder / "pointer.onnx", folder / "pointer.npz"


class PointerRecogniser:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        graph, calibration = weight_files(weights)
        self.encoder, self.calibration = Encoder(graph), Calibration.load(calibration)

    @property
    def model(self) -> str:
        return f"pointer-{self.encoder.digest}"

    def enrol(self, recordings: Sequence[Pointer]) -> Template:
        return template_of(np.concatenate([*map(self._rows, recordings)]), self.calibration.usual_drift)

    def enrol_typing(self, recordings: Sequence[Pointer]) -> Template:
        template = self.enrol(recordings)
        _require(stroke_count(template["enrolled"]), FEWEST_ENROLMENT_STROKES)
        return template

    def fit(self, samples: Array) -> Template:
        _require(stroke_count(samples).sum() if len(samples) else 0, FEWEST_SETUP_STROKES)
        return template_of(samples, self.calibration.usual_drift)

    def adapt(self, template: Template, samples: Array) -> Template:
        return adapted(template, samples, self.calibration.usual_drift) if len(samples) else template

    def score(self, templates: Sequence[Template], probes: Sequence[Pointer]) -> Array:
        summaries = np.array([self._rows(probe).sum(0) for probe in probes])
        return allowing_for_unusual_use(self.calibration.log_odds(summaries, templates))

    def _rows(self, pointer: Pointer) -> Array:
        return self.encoder.rows(strokes_of(pointer))


def _require(count: float, fewest: int) -> None:
    if count < fewest:
        cause = f"Only {count:.0f} pointer strokes were found, and {fewest} are needed"
        raise TypeGuardError(cause, "Use the pointer for longer", code="too_little_pointing")
