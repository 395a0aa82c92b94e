"""Prints the figures of docs/stylenet-paper.md. Run it again to resume from the checkpoints in CACHE."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import cast

import joblib
import typer

from typeguard_models.networks.stylenet import PAPER_SIZE, Design
from typeguard_models.paper import corpora
from typeguard_models.paper.experiments import Experiment, changed_light, unseen_sentences


class Name(StrEnum):
    ONE_SITTING = "one-sitting"
    OTHER_DAYS = "other-days"
    OTHER_VIEWS = "other-days-and-views"
    SHREC = "shrec"
    FILMED = "filmed"


def _row(experiment: Experiment, steps: int, batch_size: int, cache: Path) -> str:
    shares = experiment.run(steps, batch_size, cache / f"{experiment.name}.pt")
    return f"{experiment.name}: " + ", ".join(f"{name} {share:.1%}" for name, share in shares.items())


def main(
    corpus: Name,
    data: Path,
    cache: Path,
    steps: int = 2000,
    batch_size: int = 32,
    background: int = 0,
    paper_size: bool = False,
    every_row: bool = False,
    validation: bool = False,
    jobs: int = 1,
) -> None:
    """DATA holds hands-shrec. --background adds that many other simulated typists to every classifier's training.

    --every-row adds the ablations, 3D input and seen sentences. --steps 0 trains no network. Tune only with
    --validation.
    """
    design = PAPER_SIZE if paper_size else Design()
    cache /= f"{corpus}-{background}-{design.width}-{steps}x{batch_size}-{'validation' if validation else 'test'}"
    experiments: Iterable[Experiment]
    if corpus is Name.FILMED:
        experiments = [changed_light(corpora.filmed(), design)]
    elif corpus is Name.SHREC:
        experiments = unseen_sentences(corpora.shrec(data / "hands-shrec", validation), design, every_row)
    else:
        change = cast(corpora.Change, corpus.replace("-", " "))
        experiments = unseen_sentences(corpora.simulated(change, background, validation), design, every_row)
    experiments = (one for one in experiments if steps or not isinstance(one.method, Design))
    for row in joblib.Parallel(jobs, return_as="generator_unordered")(
        joblib.delayed(_row)(experiment, steps, batch_size, cache) for experiment in experiments
    ):
        print(row, flush=True)


if __name__ == "__main__":
    typer.run(main)
