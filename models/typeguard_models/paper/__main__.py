"""Prints the table of docs/stylenet-paper.md. Run it again to resume from the checkpoints in CACHE."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from typeguard_models.networks.stylenet import Design
from typeguard_models.paper import corpora
from typeguard_models.paper.classifier import Clips, accuracy, train_classifier
from typeguard_models.paper.corpora import Corpus, choose
from typeguard_models.simulator.corpus import with_zeroed_joints

_ABLATIONS = {  # Which of (spatial non-local, temporal non-local, downsampling) are on, and the paper's figure.
    "Plain two-stream AGCN": ((False, False, False), 97.97),
    "+ downsampling": ((False, False, True), 98.72),
    "+ downsampling, temporal non-local": ((False, True, True), 99.13),
    "+ downsampling, spatial non-local": ((True, False, True), 99.28),
    "StyleNet": ((True, True, True), 99.50),
}
_ZEROED_IN_PAPER = {"Plain two-stream AGCN": 68.83, "StyleNet": 85.24}


def experiments(
    corpus: Corpus, trained: set[int], design: Design, steps: int, cache: Path
) -> Iterator[tuple[str, float, float]]:
    """(experiment, the paper's percentage, our share). `trained` are the sentences that training may see."""

    def unseen(dimensions: int = 2) -> tuple[Clips, Clips]:
        return (
            choose(corpus, lambda sentence, _: sentence in trained, dimensions),
            choose(corpus, lambda sentence, repeat: sentence not in trained and repeat % 10 == 0, dimensions),
        )

    (train, test), rng = unseen(), np.random.default_rng(0)
    zeroed = [(person, with_zeroed_joints(hands, rng)) for person, hands in test]
    for number, (name, ((spatial, temporal, downsampling), paper)) in enumerate(_ABLATIONS.items()):
        variant = replace(design, spatial_non_local=spatial, temporal_non_local=temporal, downsampling=downsampling)
        net = train_classifier(variant, train, steps, cache / f"ablation-{number}.pt")
        yield f"Unseen sentences: {name}", paper, accuracy(net, test)
        if name in _ZEROED_IN_PAPER:
            yield f"Zeroed joints: {name}", _ZEROED_IN_PAPER[name], accuracy(net, zeroed)
    train, test = unseen(3)
    yield (
        "Unseen sentences: StyleNet on 3D",
        99.46,
        accuracy(train_classifier(design, train, steps, cache / "3d.pt"), test),
    )
    train = choose(corpus, lambda sentence, repeat: sentence in trained and repeat % 10 > 0)
    test = choose(corpus, lambda sentence, repeat: sentence in trained and repeat % 10 == 0)
    yield "Seen sentences: StyleNet", 99.98, accuracy(train_classifier(design, train, steps, cache / "seen.pt"), test)


def main(data: Path, cache: Path, width: int = 8, steps: int = 250) -> None:
    """DATA holds hands-shrec. The paper's own size is --width 64."""
    cache, shrec = cache / f"width-{width}-steps-{steps}", corpora.shrec(data / "hands-shrec")
    design, people = Design(width), 1 + max(person for person, *_ in shrec)
    simulated = experiments(corpora.simulated(), {0, 1}, design, steps, cache / "simulated")
    real = experiments(shrec, set(range(0, 14, 2)), replace(design, classes=people), steps, cache / "shrec")
    print(f"| Identified | Paper, real typists | {design.classes} simulated typists | SHREC, {people} real people |")
    print("|---|--:|--:|--:|")
    for (name, paper, on_simulated), (*_, on_real) in zip(simulated, real, strict=True):
        print(f"| {name} | {paper:.1f}% | {on_simulated:.1%} | {on_real:.1%} |", flush=True)
    net = train_classifier(design, corpora.filmed(range(3), spoiled=False), steps, cache / "filmed.pt")
    for name, paper, spoiled in (("same light", 99.5, False), ("changed light and noise", 99.17, True)):
        share = accuracy(net, corpora.filmed(range(3, 4), spoiled))
        print(f"| Through the tracker, {name} | {paper:.1f}% | {share:.1%} | no video |", flush=True)


if __name__ == "__main__":
    typer.run(main)
