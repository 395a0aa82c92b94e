"""Ways to make Universum examples, which belong to neither class."""

import numpy as np
from sklearn.svm import SVC

from typeguard_daemon.arrays import Array

_MEMBERS = 9
_MEMBERS_SHARE_OF_DATA = 0.6
_CANDIDATES_PER_EXAMPLE = 8


def random_averages(positives: Array, negatives: Array, count: int, rng: np.random.Generator) -> Array:
    return np.asarray((rng.choice(positives, count) + rng.choice(negatives, count)) / 2)


def by_committee(positives: Array, negatives: Array, count: int, rng: np.random.Generator) -> Array:
    """The random averages that most evenly split a committee of SVMs, each fitted to a part of the data."""
    candidates = random_averages(positives, negatives, _CANDIDATES_PER_EXAMPLE * count, rng)
    votes = np.zeros(len(candidates))
    for _ in range(_MEMBERS):
        parts = [
            rng.permutation(side)[: int(np.ceil(_MEMBERS_SHARE_OF_DATA * len(side)))] for side in (positives, negatives)
        ]
        labels = np.repeat([1, -1], [len(part) for part in parts])
        votes += SVC(C=10).fit(np.vstack(parts), labels).predict(candidates)
    most_disputed: Array = np.argsort(np.abs(votes), kind="stable")[:count]
    return candidates[most_disputed]
