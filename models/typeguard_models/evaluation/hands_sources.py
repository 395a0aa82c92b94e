"""Enrolments and probes from each kind of hand data, for calibration and for evaluation."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recogniser import describe_recording
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.channels.hands.windows import HOP_S, SPAN_S
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.inference import Network
from typeguard_models.evaluation.hands_data import (
    FIRST_SEED,
    Split,
    filmed_scenes,
    read_typing,
    scenes,
    typing_enrolment,
    typing_paths,
)
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.days import sitting, turned, with_body_of
from typeguard_models.simulator.retarget import Body
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist
from typeguard_models.training.hands_calibration import Person, Source

ENROLMENT_CLIPS, PROBE_CLIPS = 10, 30

type Change = Literal["nothing", "nothing, same body", "view", "day and view"]
"""What differs between the enrolment and the probes. With the same body, a desk's typists differ only in style."""


def public_sources(data: Path, cache: Path, split: Split, stylenet: Network) -> dict[str, Source]:
    """All that the shipped weights of the clues may be fitted to."""
    return simulated_sources(split, stylenet) | {
        "Simulated, rendered and tracked": filmed_source(filmed_scenes(cache, split), stylenet),
        "Real typing against its motion on other bodies": typing_source(data, split, stylenet),
        "Real typing, with keys": keyed_typing_source(data, split, stylenet),
        "SHREC": clip_source(scenes(data / "hands-shrec", split), stylenet, rounds=2),
    }


def simulated_sources(split: Split, stylenet: Network, desks: int = 12) -> dict[str, Source]:
    """Another day with no keys is left out. Fitted to it, the verifier trusts motion over shape, and no real recording
    shows that motion alone keeps real strangers out.
    """
    return {
        "Simulated, one sitting": simulated_source(split, "nothing", stylenet, desks=desks),
        "Simulated, one sitting, same body": simulated_source(split, "nothing, same body", stylenet, desks=desks),
        "Simulated, another day and view, with keys": simulated_source(split, "day and view", stylenet, True, desks),
    }


def clip_source(sites: Sequence[Sequence[Sequence[Hands]]], stylenet: Network, rounds: int = 1) -> Source:
    """Enrols each person's first clips and probes with the next. Each further round starts that many clips later."""
    groups = []
    for first in range(0, rounds * (ENROLMENT_CLIPS + PROBE_CLIPS), ENROLMENT_CLIPS + PROBE_CLIPS):
        for scene in sites:
            sizes = [(clips[first:], min(ENROLMENT_CLIPS, len(clips) // 2)) for clips in scene]
            cuts = [(clips[:cut], clips[cut : cut + PROBE_CLIPS]) for clips, cut in sizes if 0 < cut < len(clips)]
            if len(cuts) > 1:
                groups.append([Person.described(*cut, stylenet) for cut in cuts])
    return groups


def filmed_source(sites: Sequence[Sequence[Sequence[Hands]]], stylenet: Network) -> Source:
    """Enrols all takes but the last, and probes with single windows of that one."""

    def described(takes: Sequence[Hands]) -> Person:
        rows = [describe_recording(hands, stylenet, HOP_S) for hands in takes]
        return Person(np.concatenate(rows[:-1]), rows[-1])

    return [[described(takes) for takes in site] for site in sites]


def simulated_source(
    split: Split, change: Change, stylenet: Network, keyed: bool = False, desks: int = 12, people: int = 5
) -> Source:
    """Typists who share a desk. Probes are single windows."""
    rng, groups = np.random.default_rng(FIRST_SEED[split]), []

    def described(seed: int, camera: Camera, seconds: float, hop_s: float) -> Array:
        person = with_body_of(typist(first), typist(seed)) if change.endswith("same body") else typist(seed)
        if change == "day and view":
            hands, keys = sitting(person, seconds, camera, rng)
        else:
            take = Take.lasting(person, seconds, camera, rng)
            hands, keys = take.skeletons(rng), take.keys
        return describe_recording(hands, stylenet, hop_s, keys if keyed else None)

    for desk in range(desks):
        camera, first = Camera.random(rng, fps=30), FIRST_SEED[split] + desk * people
        later = camera if change.startswith("nothing") else camera.moved(rng)
        enrolment = (45, HOP_S) if keyed else (10 + 10 * (desk % 3), 2 * HOP_S)
        groups.append(
            [
                Person(described(seed, camera, *enrolment), described(seed, later, 24, SPAN_S))
                for seed in range(first, first + people)
            ]
        )
    return groups


def typing_source(data: Path, split: Split, stylenet: Network, desks: int = 8, people: int = 5) -> Source:
    """One real typist's motion on several bodies, with no keys. At every other desk the probes' view is turned."""
    rng, groups = np.random.default_rng(FIRST_SEED[split]), []
    early, later = typing_enrolment(data), [read_typing(path) for path in typing_paths(data, split)]

    def excerpts(recordings: Sequence[tuple[Hands, Keys]], body: Body, count: int, seconds: float) -> list[Hands]:
        chosen = [recordings[index][0] for index in rng.integers(len(recordings), size=count).tolist()]
        starts = [rng.uniform(hands.t[0], hands.t[-1] - seconds) for hands in chosen]
        return [body.wear(hands.between(start, start + seconds)) for hands, start in zip(chosen, starts, strict=True)]

    def person(desk: int, degrees: float) -> Person:
        body = Body.random(rng, 0.5**0.5)  # Two of these differ as much as a whole one does from the real typist.
        probes = [turned(hands, degrees, aspect=4 / 3) for hands in excerpts(later, body, 15, SPAN_S)]
        return Person.described(excerpts(early, body, 2 + 2 * (desk // 2), 8), probes, stylenet)

    for desk in range(desks):
        degrees = desk % 2 * rng.choice([-1, 1]) * rng.uniform(10, 30)
        groups.append([person(desk, degrees) for _ in range(people)])
    return groups


def keyed_typing_source(data: Path, split: Split, stylenet: Network) -> Source:
    """The real typist with their keys. Nobody else's are to be had, so there are no impostors."""

    def described(recordings: Sequence[tuple[Hands, Keys]], hop_s: float) -> Array:
        return np.concatenate([describe_recording(hands, stylenet, hop_s, keys) for hands, keys in recordings])

    later = [read_typing(path) for path in typing_paths(data, split)]
    return [[Person(described(typing_enrolment(data), HOP_S), described(later, 2 * SPAN_S))]]
