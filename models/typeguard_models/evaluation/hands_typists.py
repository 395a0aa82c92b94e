"""Identification among sixty simulated typists who share their bones and resting posture, on another day and view."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.description import average
from typeguard_daemon.channels.hands.recogniser import describe_recording
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.channels.hands.verifier import Calibration, Gallery, summarise
from typeguard_daemon.channels.hands.windows import HOP_S, SPAN_S
from typeguard_daemon.inference import Network
from typeguard_daemon.progress import progress
from typeguard_models.evaluation.hands_data import FIRST_SEED, Split
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.corpus import TYPISTS
from typeguard_models.simulator.days import sitting, with_body_of
from typeguard_models.simulator.typist import typist
from typeguard_models.training.hands_calibration import Person

ENROLMENT_S, PROBE_S, _LATER_DAYS = 60, 30, 1


def shuffled(hands: Hands) -> Hands:
    """The frames of each window's length of time in a random order."""
    order = np.lexsort((np.random.default_rng(0).random(len(hands.t)), hands.t // SPAN_S))
    return replace(hands, joints=hands.joints[order])


def lookalikes(
    split: Split, stylenet: Network, keyed: bool, spoil: Callable[[Hands], Hands] = lambda hands: hands
) -> list[Person]:
    """All enrol under one camera, which is then moved anew for each probe. Probes are (days, windows, 2, COLUMNS)."""
    rng, first, people = np.random.default_rng(FIRST_SEED[split]), FIRST_SEED[split] + 2000, []
    camera = Camera(elevation_deg=65, fps=30)

    def described(seed: int, view: Camera, seconds: float) -> Array:
        hands, keys = sitting(with_body_of(typist(first), typist(seed)), seconds, view, rng)
        hands = spoil(hands.between(0, hands.t[0] + seconds))
        return describe_recording(hands, stylenet, *((HOP_S, keys) if keyed else (2 * HOP_S, None)))

    for seed in progress(range(first, first + TYPISTS), "Typing"):
        probes = np.stack([described(seed, camera.moved(rng), PROBE_S) for _ in range(_LATER_DAYS)])
        people.append(Person(described(seed, camera, ENROLMENT_S), probes))
    return people


def identified(calibration: Calibration, people: list[Person], seconds: float = PROBE_S) -> float:
    """From the first `seconds` of each probe."""
    windows = round(people[0].probes.shape[1] * (seconds - SPAN_S) / (PROBE_S - SPAN_S))
    probes = np.stack([average(rows[:windows]) for person in people for rows in person.probes])
    scores = [Gallery(summarise(person.enrolment), calibration).scores(probes) for person in people]
    return float(np.mean(np.argmax(scores, 0) == np.arange(len(people)).repeat(_LATER_DAYS)))
