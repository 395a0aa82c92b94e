"""The paper's tables on 45 classes of `strokes-mmg`, beside its own figures."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from typeguard_daemon.arrays import Array
from typeguard_daemon.progress import progress
from typeguard_models.drawing.distinctive_touch.classifiers import (
    CLASSIFIERS,
    on_flat_vectors,
    rejection_distances,
    select_extractors,
)
from typeguard_models.drawing.distinctive_touch.rubine import EXTRACTORS, describe, extract
from typeguard_models.drawing.people import Doodles
from typeguard_models.drawing.protocols import EXAMPLES, class_draws
from typeguard_models.drawing.report import Report
from typeguard_models.evaluation.rates import equal_error_rate

DRAWS = 3
_PAPERS_TEN = [name for name in EXTRACTORS if name != "order"]
_ALL, _SELECTED = "the paper's ten", "selected"
_ACCURACY = "Passdoodles identified, % of 45 classes (the paper's test figure in brackets; its SVM figures are per SVM)"
_MACHINES = "One linear SVM per class, %"
_REJECTION = "Rejecting others who draw the same shape, %"
_PUBLISHED_BY_EXTRACTOR = {
    "Fisher": [83.1, 87.1, 75.6, 88.0, 90.2, 76.4, 57.8, 55.6, 70.7, 84.0],
    "Stroke Gaussians": [34.7, 67.6, 42.7, 44.0, 75.1, 58.2, 42.2, 33.3, 12.9, 41.8],
    "Linear SVM": [97.9, 97.9, 97.8, 97.8, 98.3, 97.8, 97.8, 97.8, 97.7, 97.8],
    "Quadratic SVM": [97.9, 97.9, 97.8, 97.8, 98.3, 97.8, 97.8, 97.8, 97.8, 97.8],
}
PUBLISHED = {
    **{
        (name, column): figure
        for column, figures in _PUBLISHED_BY_EXTRACTOR.items()
        for name, figure in zip(_PAPERS_TEN, figures, strict=True)
    },
    (_ALL, "Nearest neighbour"): 48.0,
    (_ALL, "Stroke Gaussians"): 88.0,
    (_ALL, "Linear SVM"): 99.2,
    (_ALL, "Quadratic SVM"): 99.2,
    (_SELECTED, "Nearest neighbour"): 88.4,
    (_SELECTED, "Fisher"): 97.3,
    (_SELECTED, "Stroke Gaussians"): 96.4,
    (_ALL, "Right per SVM"): 99.2,
    (_ALL, "All 45 right"): 69.8,
    ("f9fv", "Right per SVM"): 97.8,
}


def doodle_tables(doodles: Doodles) -> list[Report]:
    features = {key: describe(tries) for key, tries in doodles.items()}
    cells: dict[str, dict[tuple[str, str], list[float]]] = defaultdict(lambda: defaultdict(list))
    for classes in progress(class_draws(doodles, DRAWS), "Passdoodle tables"):
        shapes = np.array([shape for _, shape in classes])
        for title, row, column, share in _cells([features[key] for key in classes], shapes):
            cells[title][row, column].append(share)
    return [
        Report(title, {cell: float(np.mean(shares)) for cell, shares in table.items()}, PUBLISHED)
        for title, table in cells.items()
    ]


def _cells(classes: list[Array], shapes: Array) -> Iterator[tuple[str, str, str, float]]:
    gallery, labels = _stacked([tries[:EXAMPLES] for tries in classes])
    probes, truth = _stacked([tries[EXAMPLES:] for tries in classes])
    rows = {**{name: [name] for name in EXTRACTORS}, _ALL: _PAPERS_TEN, "all eleven": list(EXTRACTORS)}
    for column, make in CLASSIFIERS.items():
        for row, names in {**rows, _SELECTED: select_extractors(make, gallery, labels)}.items():
            predicted = make().fit(extract(gallery, names), labels).predict(extract(probes, names))
            yield _ACCURACY, row, column, np.mean(predicted == truth)
    is_own = truth[:, None] == np.arange(len(classes))
    verdicts = {"reject everything": np.zeros_like(is_own)}
    for row in "f9fv", _ALL:
        machines = on_flat_vectors(OneVsRestClassifier(SVC(kernel="linear"))).fit(extract(gallery, rows[row]), labels)
        verdicts[row] = machines.decision_function(extract(probes, rows[row])) >= 0
    for row, accepted in verdicts.items():
        yield _MACHINES, row, "Right per SVM", np.mean(accepted == is_own)
        yield _MACHINES, row, "All 45 right", (accepted == is_own).all(1).mean()
        yield _MACHINES, row, "Owner refused", 1 - accepted[is_own].mean()
    imitates = (shapes[truth, None] == shapes) & ~is_own
    rules = "plain distance", "over the person's spread"
    for row, distances in zip(rules, rejection_distances(gallery, labels, probes), strict=True):
        yield _REJECTION, row, "EER", equal_error_rate(-distances[is_own], -distances[imitates])


def _stacked(classes: list[Array]) -> tuple[Array, Array]:
    return np.concatenate(classes), np.repeat(np.arange(len(classes)), [len(tries) for tries in classes])
