"""The shipped recognisers' error rates, on people whom their weights have not seen."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.checks.drawing.motion import SENSOR_COLUMNS, Motion
from typeguard_daemon.checks.drawing.motion_trace import MOTION_CHANNELS, motion_readings
from typeguard_daemon.checks.drawing.recogniser import (
    TOO_SIMPLE,
    TOO_UNSTEADY,
    DrawingRecogniser,
    MotionRecogniser,
    StrokeRecogniser,
    assess,
)
from typeguard_daemon.checks.drawing.stroke_trace import STROKE_CHANNELS, stroke_readings
from typeguard_daemon.checks.drawing.strokes import Strokes
from typeguard_daemon.checks.drawing.trace import Channel, Reading
from typeguard_daemon.progress import progress
from typeguard_daemon.recognition import Recogniser
from typeguard_models.drawing.calibrate import Practice, motion_practice, stroke_practice
from typeguard_models.drawing.derived_motion import derive_writer, only_sensor
from typeguard_models.drawing.mishaps import MISHAPS
from typeguard_models.drawing.people import TRIES, Doodles, Split, Writer, read_doodles, read_writers, without_pen
from typeguard_models.drawing.protocols import EXAMPLES, Figures, doodle_figures, rates, signature_figures
from typeguard_models.drawing.report import Report

_FOLDS = 5


def on_test_people(data: Path) -> list[Report | str]:
    doodles, writers = read_doodles(data, Split.TEST), read_writers(data, Split.TEST)
    strokes, motion = StrokeRecogniser(), MotionRecogniser()
    plain = [writer.map(without_pen) for writer in writers]
    owners = {
        "doodles": [(tries[:EXAMPLES], tries[EXAMPLES:]) for tries in doodles.values()],
        "signatures": [(writer.genuine[:EXAMPLES], writer.genuine[TRIES:]) for writer in plain],
    }
    return [
        _error_rates(doodles, writers, lambda _: strokes, lambda _: motion),
        Report.of_rows(
            "Owner refused after a simulated mishap, %", {name: _mishaps(own) for name, own in owners.items()}
        ),
        _warnings(doodles),
        _check_time(owners["signatures"]),
    ]


def cross_validated(data: Path) -> Report:
    """Each validation person is judged with weights that were fitted without them."""
    strokes = _held_out(stroke_practice(data), stroke_readings, STROKE_CHANNELS)
    motion = _held_out(motion_practice(data), motion_readings, MOTION_CHANNELS)
    return _error_rates(read_doodles(data, Split.VALIDATION), read_writers(data, Split.VALIDATION), strokes, motion)


def _held_out[R](
    practice: Practice, read: Callable[[R], list[Reading]], channels: Sequence[Channel]
) -> Callable[[str], Recogniser[R]]:
    people = np.unique(practice.rows["people"]).tolist()
    recognisers: dict[str, Recogniser[R]] = {}
    for fold in (people[start::_FOLDS] for start in range(_FOLDS)):
        recognisers |= dict.fromkeys(fold, DrawingRecogniser(read, channels, practice.without(fold).calibration()))
    return recognisers.__getitem__


def _error_rates(
    doodles: Doodles,
    writers: Sequence[Writer[Strokes]],
    strokes_for: Callable[[str], Recogniser[Strokes]],
    motion_for: Callable[[str], Recogniser[Motion]],
) -> Report:
    def signatures[R](some: Sequence[Writer[R]], recogniser_for: Callable[[str], Recogniser[R]]) -> Figures:
        return signature_figures(some, lambda name: recogniser_for(f"signatures/{name}"))

    moving = [derive_writer(writer) for writer in writers]
    rows = {
        "doodles": doodle_figures(doodles, lambda name: strokes_for(f"doodles/{name}")),
        "signatures: x, y, time": signatures([writer.map(without_pen) for writer in writers], strokes_for),
        "signatures: with pressure and angles": signatures(writers, strokes_for),
        "derived motion: both sensors": signatures(moving, motion_for),
    }
    for sensor in SENSOR_COLUMNS:
        rows[f"derived motion: {sensor}"] = signatures([only_sensor(writer, sensor) for writer in moving], motion_for)
    return Report.of_rows("Five examples each, %", rows)


def _mishaps(owners: Sequence[tuple[list[Strokes], list[Strokes]]]) -> Figures:
    recogniser, rng = StrokeRecogniser(), np.random.default_rng(0)
    enrolled = [([recogniser.enrol(gallery)], attempts) for gallery, attempts in owners]
    refused = {}
    for name, mishap in progress(MISHAPS.items(), "Mishaps"):
        scores = [recogniser.score(template, [mishap(one, rng) for one in attempts]) for template, attempts in enrolled]
        refused[name] = float(np.mean(np.concatenate(scores) < 0))
    return refused


def _warnings(doodles: Doodles) -> Report:
    recogniser = StrokeRecogniser()
    labels = {TOO_SIMPLE: "too simple", TOO_UNSTEADY: "too unsteady"}
    outcomes: dict[str, list[tuple[Array, Array]]] = {}
    for (owner, shape), tries in progress(doodles.items(), "Warnings"):
        template = [recogniser.enrol(tries[:EXAMPLES])]
        others = [one for key in doodles if key[1] == shape and key[0] != owner for one in doodles[key][EXAMPLES:]]
        scores = recogniser.score(template, tries[EXAMPLES:]).ravel(), recogniser.score(template, others).ravel()
        for label in [labels[warning] for warning in assess(tries[:EXAMPLES])] or ["no warning"]:
            outcomes.setdefault(label, []).append(scores)
    rows = {
        label: {"doodles": len(pairs) / len(doodles), **rates(*map(np.concatenate, zip(*pairs, strict=True)))}
        for label, pairs in outcomes.items()
    }
    return Report.of_rows("Doodles by the warning given at enrolment, %", rows)


def _check_time(owners: Sequence[tuple[list[Strokes], list[Strokes]]]) -> str:
    recogniser, elapsed_ms = StrokeRecogniser(), []
    for gallery, attempts in owners:
        template = [recogniser.enrol(gallery)]
        for attempt in attempts:
            started = time.process_time()
            recogniser.score(template, [attempt])
            elapsed_ms.append(1000 * (time.process_time() - started))
    return f"CPU time of one signature check: median {np.median(elapsed_ms):.1f} ms, most {max(elapsed_ms):.1f} ms."
