"""The clips that the experiments run on, by person, sentence and repeat. In SHREC a gesture stands for a sentence."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Image
from typeguard_daemon.channels.hands.recording import Hands, read_hands
from typeguard_daemon.channels.hands.tracking.tracker import HandTracker
from typeguard_daemon.progress import progress
from typeguard_models.paper.classifier import Clips
from typeguard_models.simulator.corpus import REPEATS, SENTENCES, TYPISTS, sentence_take, with_bone_drift
from typeguard_models.simulator.days import with_tracker_bias
from typeguard_models.simulator.film import film
from typeguard_models.simulator.render import render
from typeguard_models.simulator.take import Take

type Corpus = dict[tuple[int, int, int], Hands]

_TRAINING_SENTENCES = 2
_FILMED_TYPISTS = 20  # Filming is slow.


def choose(corpus: Corpus, wanted: Callable[[int, int], bool], dimensions: int = 2) -> Clips:
    """The clips whose (sentence, repeat) is `wanted`."""
    return [
        (person, replace(hands, joints=hands.joints[..., :dimensions]))
        for (person, *which), hands in corpus.items()
        if wanted(*which)
    ]


def simulated(other_days: bool) -> Corpus:
    """Each person's clips come from one sitting, as the paper's seem to, or each from a day of its own."""
    corpus, rng = {}, np.random.default_rng(0)
    for person, sentence, repeat in product(range(TYPISTS), range(SENTENCES), range(REPEATS)):
        if sentence >= _TRAINING_SENTENCES and repeat:  # No experiment uses them.
            continue
        day = sentence * REPEATS + repeat if other_days else 0
        take = sentence_take(person, sentence, repeat, day, fps=32)
        hands, (_, zoom) = take.skeletons(rng), take.camera.project(take.joints_mm)
        hands = with_tracker_bias(hands, np.random.default_rng([person, day]))
        height = take.joints_mm[..., 2:] * zoom.mean() + rng.normal(0, 2, (*zoom.shape, 1))
        hands = replace(hands, joints=np.concatenate([hands.joints, height], -1, dtype=np.float32))
        corpus[person, sentence, repeat] = hands if other_days else with_bone_drift(hands, rng)
    return corpus


def shrec(folder: Path) -> Corpus:
    """Files are named for their gesture, number of fingers and repeat, as in g01-f2-03."""
    return {
        (person, int(path.name[1:3]) - 1, int(path.name[5]) * 10 + int(path.name[7:9]) - 1): read_hands(path)
        for person, own in enumerate(sorted(folder.iterdir()))
        for path in sorted(own.glob("*.hands.npz"))
    }


def filmed(sentences: range, spoiled: bool) -> Clips:
    """Rendered and tracked. Spoiled frames have another light, tint and sensor noise in each clip."""
    tracker, rng, clips = HandTracker(), np.random.default_rng(0), []
    for person, sentence in progress(list(product(range(_FILMED_TYPISTS), sentences)), "Filming"):
        take = sentence_take(person, sentence, 0, 0, fps=16)
        clips.append((person, Hands.from_frames(film(take, tracker, images=_spoil(take, rng) if spoiled else None))))
    return clips


def _spoil(take: Take, rng: np.random.Generator) -> Iterator[Image]:
    gain = (rng.uniform(0.45, 1.3) * rng.lognormal(0, 0.1, 3)).astype(np.float32)
    noise = rng.normal(0, rng.uniform(2, 10), (take.camera.height + 64, take.camera.width, 3)).astype(np.float32)
    for image in render(take):
        yield (image * gain + noise[rng.integers(64) :][: len(image)]).clip(0, 255).astype(np.uint8)
