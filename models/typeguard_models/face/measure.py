"""Prints the error rates of the face card, from a folder of photographs for each person."""

from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import typer

from typeguard_daemon.camera.photograph import read_photograph
from typeguard_daemon.checks.face.networks import FaceNetworks
from typeguard_daemon.checks.face.template import template_of
from typeguard_daemon.checks.face.verdict import Verdict, judge
from typeguard_daemon.checks.face.view import View, view_of
from typeguard_models.face.conditions import CONDITIONS
from typeguard_weights import WEIGHTS

ENROLLED = 3
_FIRST, _EVERY_EIGHTH = slice(1), slice(None, None, 8)
"""Slices of the list of all the ways to choose which of a person's photographs are enrolled."""
Views = dict[str, list[View]]
"""For each condition, a glance of three frames, all the same photograph. Only the third is searched thoroughly."""


def views_by_condition(networks: FaceNetworks, path: Path) -> Views:
    picture = read_photograph(path)
    found = networks.landmarks(picture, networks.detect(picture)[0])
    if found is None:
        raise ValueError(f"{path} shows no face")
    frames = {name: np.clip(alter(picture, found[0]), 0, 255).astype(np.uint8) for name, alter in CONDITIONS.items()}
    return {
        name: [view_of(networks, frame, thorough=False)] * 2 + [view_of(networks, frame)]
        for name, frame in frames.items()
    }


def count_verdicts(
    people: list[list[Views]], condition: str, choices: slice
) -> tuple[Counter[Verdict], Counter[Verdict]]:
    """The verdicts on owners, and on others. A glance's frames are all alike, so no later one can correct an error."""
    owners: Counter[Verdict] = Counter()
    others: Counter[Verdict] = Counter()
    for person in people:
        for chosen in list(combinations(person, ENROLLED))[choices]:
            embeddings = [views["As taken"][-1].faces[0].embedding for views in chosen]
            template = template_of([embedding for embedding in embeddings if embedding is not None])
            for prober in people:
                probes = [views[condition] for views in prober if not any(views is used for used in chosen)]
                (owners if prober is person else others).update(judge(template, glance) for glance in probes)
    return owners, others


def main(folder: Path, validation: bool = False) -> None:
    """FOLDER has a folder for each person. Sorted by name, they alternate between validation and test people."""
    networks = FaceNetworks(WEIGHTS)
    folders = sorted(folder.iterdir())[0 if validation else 1 :: 2]
    people = [[views_by_condition(networks, path) for path in sorted(own.glob("*.face.*"))] for own in folders]
    print(f"{len(people)} people, {sum(map(len, people))} photographs. Percent of glances: {', '.join(Verdict)}")
    rows = [("First three enrolled", "As taken", _FIRST), *((name, name, _EVERY_EIGHTH) for name in CONDITIONS)]
    for title, condition, choices in rows:
        for who, counts in zip(("owners", "others"), count_verdicts(people, condition, choices), strict=True):
            shares = "".join(f"{100 * counts[verdict] / counts.total():8.2f}" for verdict in Verdict)
            print(f"{title:26}{who}{shares}  of {counts.total()}")


if __name__ == "__main__":
    typer.run(main)
