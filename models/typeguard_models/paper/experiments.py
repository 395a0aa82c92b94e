"""The paper's experiments: what each trains on, and what it is tested on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_models.networks.stylenet import Design
from typeguard_models.paper.classifier import Training, accuracy, train_stylenet
from typeguard_models.paper.clips import Clips
from typeguard_models.paper.corpora import Corpus
from typeguard_models.paper.linear import Features, train_linear
from typeguard_models.simulator.corpus import with_zeroed_joints

_UNITS = {  # Which of the spatial non-local, temporal non-local and downsampling units are on.
    "Plain two-stream AGCN": (False, False, False),
    "StyleNet": (True, True, True),
    "AGCN + downsampling": (False, False, True),
    "AGCN + downsampling, temporal non-local": (False, True, True),
    "AGCN + downsampling, spatial non-local": (True, False, True),
}
_FLAT = np.array([1, 1, 0], np.float32)


@dataclass(frozen=True)
class Experiment:
    name: str
    method: Design | list[Features]
    """A network to train, or the features for a linear classifier."""
    training: Training
    tests: dict[str, Clips]

    def run(self, steps: int, batch_size: int, checkpoint: Path) -> dict[str, float]:
        """The share identified in each test."""
        if isinstance(self.method, Design):
            classify = train_stylenet(self.method, self.training, steps, batch_size, checkpoint)
        else:
            classify = train_linear(self.method, self.training)
        return {name: accuracy(classify, clips) for name, clips in self.tests.items()}


def _chosen(corpus: Corpus, wanted: Callable[[int, int], bool], depth: bool = False) -> list[tuple[int, Array]]:
    return [
        (person, clip if depth else clip * _FLAT) for (person, *which), clip in corpus.clips.items() if wanted(*which)
    ]


def _training(corpus: Corpus, wanted: Callable[[int, int], bool], depth: bool = False) -> Training:
    own = _chosen(corpus, wanted, depth)
    background = [(person, clip if depth else clip * _FLAT) for person, clip in corpus.background]
    return Training(Clips.of(own + background), 1 + max(person for person, _ in own), corpus.view_changes, corpus.drift)


def unseen_sentences(corpus: Corpus, design: Design, every_row: bool) -> Iterator[Experiment]:
    """Linear classifiers, plain AGCN and StyleNet. `every_row` adds the ablations, 3D input and seen sentences."""

    def unseen(depth: bool) -> tuple[Training, dict[str, Clips]]:
        rng = np.random.default_rng(0)
        test = _chosen(
            corpus, lambda sentence, repeat: sentence not in corpus.trained and repeat in corpus.tested, depth
        )
        zeroed = [(person, with_zeroed_joints(clip, rng)) for person, clip in test]
        training = _training(corpus, lambda sentence, _: sentence in corpus.trained, depth)
        return training, {"unseen sentences": Clips.of(test), "zeroed joints": Clips.of(zeroed)}

    flat = unseen(depth=False)
    yield Experiment("Geometry", ["geometry"], *flat)
    yield Experiment("Shipped StyleNet", ["style"], *flat)
    yield Experiment("Shipped StyleNet and geometry", ["style", "geometry"], *flat)
    for name, (spatial, temporal, downsampling) in list(_UNITS.items())[: None if every_row else 2]:
        variant = replace(design, spatial_non_local=spatial, temporal_non_local=temporal, downsampling=downsampling)
        yield Experiment(name, variant, *flat)
    if every_row:
        yield Experiment("StyleNet on 3D", design, *unseen(depth=True))
        training = _training(
            corpus, lambda sentence, repeat: sentence in corpus.trained and repeat not in corpus.tested
        )
        test = _chosen(corpus, lambda sentence, repeat: sentence in corpus.trained and repeat in corpus.tested)
        yield Experiment("StyleNet on other repeats", design, training, {"seen sentences": Clips.of(test)})


def changed_light(filmed: Corpus, design: Design) -> Experiment:
    tests = {
        "same light": _chosen(filmed, lambda sentence, repeat: sentence not in filmed.trained and repeat == 0),
        "changed light and noise": _chosen(filmed, lambda _, repeat: repeat == 1),
    }
    training = _training(filmed, lambda sentence, _: sentence in filmed.trained)
    return Experiment("StyleNet", design, training, {name: Clips.of(clips) for name, clips in tests.items()})
