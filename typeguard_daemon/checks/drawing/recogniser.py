"""Recognisers for doodles and signatures. A score is the log odds of the owner against an imitator, less a margin."""

from collections.abc import Callable, Sequence

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.checks.drawing.calibration import Calibration
from typeguard_daemon.checks.drawing.matcher import Matcher, best_reading
from typeguard_daemon.checks.drawing.motion import Motion
from typeguard_daemon.checks.drawing.motion_trace import MOTION_CHANNELS, motion_readings
from typeguard_daemon.checks.drawing.path import PenPath
from typeguard_daemon.checks.drawing.strays import without_strays
from typeguard_daemon.checks.drawing.stroke_trace import STROKE_CHANNELS, stroke_readings
from typeguard_daemon.checks.drawing.strokes import Strokes
from typeguard_daemon.checks.drawing.trace import Channel, Reading
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition import Template
from typeguard_weights import WEIGHTS

STROKE_WEIGHTS = WEIGHTS / "drawing-strokes.npz"
MOTION_WEIGHTS = WEIGHTS / "drawing-motion.npz"
MOST_EXAMPLES = 20
TOO_SIMPLE = "This drawing is too simple, so others could copy it. Add strokes or turns."
TOO_UNSTEADY = "These examples are too unsteady. Draw it the same way each time, in the same stroke order."
_MARGIN = 1.0
"""A refused owner suffers an ordinary lock, but an accepted imitator keeps the machine, so even odds do not pass."""
_SCORE_LIMIT = 30.0
_LEAST_INK_IN_RADII = 7.5


class DrawingRecogniser[R]:
    model = "drawing-1"

    def __init__(self, read: Callable[[R], list[Reading]], channels: Sequence[Channel], calibration: Calibration):
        self._read = read
        self._matcher = Matcher(channels, calibration.usual_spread)
        self._calibration = calibration

    def enrol(self, recordings: Sequence[R]) -> Template:
        if not recordings:
            raise TypeGuardError(
                "There are no examples to enrol", "Give at least one, and five if you can", code="too_few_examples"
            )
        kept = np.linspace(0, len(recordings) - 1, min(len(recordings), MOST_EXAMPLES)).round().astype(int)
        return self._matcher.enrol([self._read(recordings[index]) for index in kept])

    def score(self, templates: Sequence[Template], probes: Sequence[R]) -> Array:
        scores = [[self._score(template, readings) for template in templates] for readings in map(self._read, probes)]
        return np.reshape(scores, (len(probes), len(templates)))

    def _score(self, template: Template, readings: Sequence[Reading]) -> float:
        reading, distance = best_reading(readings, template["outlines"], template["strokes"])
        if distance > self._calibration.reach:
            # It is another drawing. Stopping here also spares most pairs in a large gallery the costly comparison.
            return -_SCORE_LIMIT - distance
        differences = self._matcher.differences(template, reading.trace)
        log_odds = self._calibration.log_odds(differences, float(template["intricacy"]))
        return float(_SCORE_LIMIT * np.tanh((log_odds - _MARGIN) / _SCORE_LIMIT))


class StrokeRecogniser(DrawingRecogniser[Strokes]):
    def __init__(self) -> None:
        super().__init__(stroke_readings, STROKE_CHANNELS, Calibration.load(STROKE_WEIGHTS))


class MotionRecogniser(DrawingRecogniser[Motion]):
    def __init__(self) -> None:
        super().__init__(motion_readings, MOTION_CHANNELS, Calibration.load(MOTION_WEIGHTS))


def assess(examples: Sequence[Strokes]) -> list[str]:
    """Warnings for someone who is enrolling these examples. There are none if the drawing will serve."""
    warnings = []
    if examples and np.median([PenPath.of(without_strays(one)[0]).ink for one in examples]) < _LEAST_INK_IN_RADII:
        warnings.append(TOO_SIMPLE)
    if len(examples) > 1 and np.mean(_held_out_scores(list(examples)) < -_MARGIN) > 1 / 3:
        warnings.append(TOO_UNSTEADY)
    return warnings


def _held_out_scores(examples: list[Strokes]) -> Array:
    recogniser = StrokeRecogniser()
    others = (examples[:index] + examples[index + 1 :] for index in range(len(examples)))
    return np.array(
        [recogniser.score([recogniser.enrol(rest)], [one]) for rest, one in zip(others, examples, strict=True)]
    )
