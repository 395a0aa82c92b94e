"""Recognisers for drawings: elastic distance to the owner's examples, scaled by the owner's own spread."""

from collections.abc import Sequence
from typing import Generic, TypeVar

import numpy as np
from dtaidistance import dtw_ndim

from typeguard_daemon.arrays import Array
from typeguard_daemon.recognition.interface import Template
from typeguard_daemon.recordings.motion import SENSOR_COLUMNS, Motion
from typeguard_daemon.recordings.strokes import Strokes

R = TypeVar("R")
SAMPLES = 64
USUAL_SPREAD = 0.45
ACCEPTED_RATIO = 1.35


def _resampled(values: Array) -> Array:
    rows = np.linspace(0, len(values) - 1, SAMPLES)
    even = np.column_stack([np.interp(rows, np.arange(len(values)), column) for column in values.T])
    even -= even.mean(0)
    return np.asarray(even / (np.sqrt(np.square(even).sum(1).mean()) + 1e-9))


def _distance(first: Array, second: Array) -> float:
    return float(dtw_ndim.distance_fast(first, second) / np.sqrt(SAMPLES))


class _ElasticRecogniser(Generic[R]):
    model = "drawing-0"

    def describe(self, recording: R) -> Array:
        raise NotImplementedError

    def enrol(self, recordings: Sequence[R]) -> Template:
        examples = [self.describe(recording) for recording in recordings]
        within = [_distance(a, b) for index, a in enumerate(examples) for b in examples[:index]]
        return {
            "examples": np.array(examples),
            "spread": np.array((np.mean(within or [USUAL_SPREAD]) + USUAL_SPREAD) / 2),
        }

    def score(self, templates: Sequence[Template], probes: Sequence[R]) -> Array:
        ratios = [
            [np.mean([_distance(probe, example) for example in t["examples"]]) / t["spread"] for t in templates]
            for probe in map(self.describe, probes)
        ]
        return ACCEPTED_RATIO - np.reshape(ratios, (len(probes), len(templates)))


class StrokeRecogniser(_ElasticRecogniser[Strokes]):
    def describe(self, recording: Strokes) -> Array:
        xy = _resampled(recording.xy)
        step = np.gradient(xy, axis=0)
        return np.column_stack([xy, step / (np.linalg.norm(step, axis=1, keepdims=True) + 1e-9)])


class MotionRecogniser(_ElasticRecogniser[Motion]):
    def describe(self, recording: Motion) -> Array:
        return np.column_stack([_resampled(recording.sensors.get(name, np.zeros((1, 3)))) for name in SENSOR_COLUMNS])


def assess(examples: Sequence[Strokes]) -> list[str]:
    """Warnings for someone enrolling these examples; none if the drawing will serve."""
    recogniser = StrokeRecogniser()
    template = recogniser.enrol(examples)
    headings = np.unwrap(np.arctan2(template["examples"][..., 3], template["examples"][..., 2]))
    warnings = []
    if np.median(np.abs(np.diff(headings)).sum(1)) < 2 * np.pi:
        warnings.append("This drawing is too simple, so others could copy it. Add strokes or turns.")
    if template["spread"] > 1.3 * USUAL_SPREAD:
        warnings.append("These examples are too unsteady. Draw it the same way each time, in the same stroke order.")
    return warnings
