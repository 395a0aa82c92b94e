"""The clips that the experiments run on, by person, sentence and repeat. In SHREC a gesture stands for a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Literal

import joblib
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.channels.hands.recording import Hands, read_hands
from typeguard_daemon.channels.hands.tracking.tracker import HandTracker
from typeguard_models.paper.clips import samples_of
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.corpus import REPEATS, SENTENCES, TYPISTS, sentence_take, with_bone_drift
from typeguard_models.simulator.days import with_tracker_bias
from typeguard_models.simulator.film import film
from typeguard_models.simulator.render import render
from typeguard_models.simulator.take import Take

type Change = Literal["one sitting", "other days", "other days and views"]
"""What differs between one typist's clips."""

_TRAINING_SENTENCES = 2
_VALIDATION_PEOPLE, _BACKGROUND_PEOPLE = 100, 1000  # The first person of each.
_FILMED_TYPISTS, _FILMED_SENTENCES = 20, 3  # Filming is slow.


@dataclass(frozen=True)
class Corpus:
    clips: dict[tuple[int, int, int], Array]
    """The `samples_of` each."""
    trained: set[int]
    """The sentences that training may see."""
    tested: set[int]
    """The repeats that testing uses."""
    background: list[tuple[int, Array]] = field(default_factory=list)
    """Clips of other people, numbered after those above. Training may see them, and nothing is tested on them."""
    view_changes: bool = False
    drift: float = 1
    """How much of the simulator's tracker error is added in training."""


def simulated(change: Change, background: int, validation: bool) -> Corpus:
    first = _VALIDATION_PEOPLE * validation
    training = list(product(range(_TRAINING_SENTENCES), range(REPEATS)))
    wanted = [*training, *((sentence, 0) for sentence in range(_TRAINING_SENTENCES, SENTENCES))]
    own = joblib.Parallel(-1)(joblib.delayed(_clips)(first + person, wanted, change) for person in range(TYPISTS))
    # Each of the others types sentences of their own, none of which is tested.
    others = joblib.Parallel(-1)(
        joblib.delayed(_clips)(person, [(person * SENTENCES + one, repeat) for one, repeat in training], change)
        for person in range(_BACKGROUND_PEOPLE, _BACKGROUND_PEOPLE + background)
    )
    return Corpus(
        {(person, *which): clip for person in range(TYPISTS) for which, clip in zip(wanted, own[person], strict=True)},
        trained=set(range(_TRAINING_SENTENCES)),
        tested={0},
        background=[(person, clip) for person, clips in enumerate(others, TYPISTS) for clip in clips],
        view_changes=change == "other days and views",
    )


def _clips(person: int, wanted: list[tuple[int, int]], change: Change) -> list[Array]:
    rng, clips = np.random.default_rng(person), []
    for sentence, repeat in wanted:
        day = 0 if change == "one sitting" else sentence * REPEATS + repeat
        camera = Camera(fps=16).moved(rng) if change == "other days and views" else Camera(fps=16)
        take = sentence_take(person, sentence, repeat, day, camera)
        hands, (_, zoom) = take.skeletons(rng), camera.project(take.joints_mm)
        hands = with_tracker_bias(hands, np.random.default_rng([person, day]))
        height = take.joints_mm[..., 2:] * zoom.mean() + rng.normal(0, 2, (*zoom.shape, 1))
        hands = replace(hands, joints=np.concatenate([hands.joints, height], -1, dtype=np.float32))
        clips.append(samples_of(with_bone_drift(hands, rng) if change == "one sitting" else hands))
    return clips


def shrec(folder: Path, validation: bool) -> Corpus:
    """Files are named for their gesture, number of fingers and repeat, as in g01-f2-03."""
    clips = {
        (person, int(path.name[1:3]) - 1, int(path.name[5]) * 10 + int(path.name[7:9]) - 1): samples_of(
            read_hands(path)
        )
        for person, own in enumerate(sorted(folder.iterdir()))
        for path in sorted(own.glob("*.hands.npz"))
    }
    return Corpus(clips, trained=set(range(0, 14, 2)), tested={10 + validation, 20 + validation}, drift=0.2)


def filmed() -> Corpus:
    """Rendered and tracked. The last sentence's second repeat has another light, tint and sensor noise in each clip."""
    wanted = [*((sentence, 0) for sentence in range(_FILMED_SENTENCES + 1)), (_FILMED_SENTENCES, 1)]
    which = [(person, *clip) for person in range(_FILMED_TYPISTS) for clip in wanted]
    clips = joblib.Parallel(-1)(joblib.delayed(_filmed_clip)(*one) for one in which)
    return Corpus(dict(zip(which, clips, strict=True)), trained=set(range(_FILMED_SENTENCES)), tested={0})


def _filmed_clip(person: int, sentence: int, spoiled: int) -> Array:
    take = sentence_take(person, sentence, 0, 0, Camera(fps=16))
    images = _spoil(take, np.random.default_rng(person)) if spoiled else None
    return samples_of(Hands.from_frames(film(take, HandTracker(), images=images)))


def _spoil(take: Take, rng: np.random.Generator) -> Iterator[Image]:
    gain = (rng.uniform(0.45, 1.3) * rng.lognormal(0, 0.1, 3)).astype(np.float32)
    noise = rng.normal(0, rng.uniform(2, 10), (take.camera.height + 64, take.camera.width, 3)).astype(np.float32)
    for image in render(take):
        yield (image * gain + noise[rng.integers(64) :][: len(image)]).clip(0, 255).astype(np.uint8)
