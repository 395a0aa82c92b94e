"""The two published protocols, run through a recogniser's `enrol` and `score` as `compare` runs them."""

from collections.abc import Callable, Sequence

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.checks.drawing.strokes import Strokes
from typeguard_daemon.progress import progress
from typeguard_daemon.recognition import Recogniser
from typeguard_models.drawing.people import TRIES, Doodles, Writer
from typeguard_models.evaluation.rates import equal_error_rate

type Figures = dict[str, float]
"""Shares from 0 to 1, by name."""

EXAMPLES = 5
PEOPLE, SHAPES = 5, 9
_CLASS_DRAWS = 200


def rates(genuine: Array, impostor: Array) -> Figures:
    return {
        "EER": equal_error_rate(genuine, impostor),
        "owner refused": float(np.mean(genuine < 0)),
        "imitator accepted": float(np.mean(impostor >= 0)),
    }


def class_draws(doodles: Doodles, draws: int) -> list[list[tuple[str, str]]]:
    """Fixed random choices of 45 classes: five people, each with the same nine shapes."""
    rng = np.random.default_rng(0)
    people, shapes = (sorted(set(names)) for names in zip(*doodles, strict=True))
    choices = [(rng.permutation(people)[:PEOPLE], rng.permutation(shapes)[:SHAPES]) for _ in range(draws)]
    return [[key for key in doodles if key[0] in some and key[1] in drawn] for some, drawn in choices]


def doodle_figures(doodles: Doodles, recogniser_for: Callable[[str], Recogniser[Strokes]]) -> Figures:
    """Enrols tries 1-5 and probes with 6-10. `recogniser_for(owner)` lets cross-validation vary the weights."""
    classes = list(doodles)
    probes = [one for tries in doodles.values() for one in tries[EXAMPLES:]]
    truth = np.array([index for index, tries in enumerate(doodles.values()) for _ in tries[EXAMPLES:]])
    person, shape = np.array(classes).T
    scores = np.zeros((len(probes), len(classes)))
    for owner in progress(sorted(set(person)), "Doodles"):
        recogniser = recogniser_for(owner)
        templates = [recogniser.enrol(tries[:EXAMPLES]) for key, tries in doodles.items() if key[0] == owner]
        scores[:, person == owner] = recogniser.score(templates, probes)
    identified = []
    for draw in class_draws(doodles, _CLASS_DRAWS):
        columns = np.array([classes.index(key) for key in draw])
        rows = np.isin(truth, columns)
        identified.append(np.mean(columns[scores[np.ix_(rows, columns)].argmax(1)] == truth[rows]))
    same_shape, same_person = shape[truth, None] == shape, person[truth, None] == person
    return {
        "identified": float(np.mean(identified)),
        **rates(scores[same_shape & same_person], scores[same_shape & ~same_person]),
        "other drawing accepted": float(np.mean(scores[~same_shape] >= 0)),
    }


def signature_figures[R](writers: Sequence[Writer[R]], recogniser_for: Callable[[str], Recogniser[R]]) -> Figures:
    """Enrols signatures 1-5, and probes with the later day's ten, the skilled forgeries and other writers' own."""
    genuine, forged, unrelated = [], [], []
    for writer in progress(writers, "Signatures"):
        recogniser = recogniser_for(writer.name)
        templates = [recogniser.enrol(writer.genuine[:EXAMPLES])]
        genuine.append(recogniser.score(templates, writer.genuine[TRIES:]).ravel())
        forged.append(recogniser.score(templates, writer.forged).ravel())
        unrelated.append(recogniser.score(templates, [other.genuine[-1] for other in writers if other is not writer]))
    return {
        "EER per writer": float(np.mean(list(map(equal_error_rate, genuine, forged, strict=False)))),
        **rates(np.concatenate(genuine), np.concatenate(forged)),
        "other drawing accepted": float(np.mean(np.concatenate(unrelated) >= 0)),
    }
