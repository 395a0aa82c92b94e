"""The paper's classifiers and its rejection rule, over (doodles, strokes, features) arrays with NaN for no stroke."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

from typeguard_daemon.arrays import Array
from typeguard_models.drawing.distinctive_touch.rubine import EXTRACTORS, extract


class StrokeGaussians:
    """One Gaussian for each stroke of each class. Five examples cannot fix a covariance, so it is diagonal."""

    def fit(self, features: Array, labels: Array) -> Self:
        self.classes = np.unique(labels)
        groups = [np.ma.masked_invalid(features[labels == label]) for label in self.classes]
        variances = np.ma.stack([group.var(0) for group in groups])
        self._means = np.array([group.mean(0).filled(np.nan) for group in groups])
        shrunk = (variances + variances.mean((0, 1))) / 2
        self._spreads = np.sqrt(shrunk.filled(1) + 1e-9)
        self._stroke_counts = [set(_stroke_counts(group.data)) for group in groups]
        return self

    def log_likelihood(self, features: Array) -> Array:
        """(doodles, classes), minus infinity where a class was never drawn with that many strokes."""
        by_stroke = norm.logpdf(features[:, None], self._means, self._spreads)
        possible = [[count in counts for counts in self._stroke_counts] for count in _stroke_counts(features)]
        return np.where(possible, np.nansum(by_stroke, axis=(2, 3)), -np.inf)

    def predict(self, features: Array) -> Array:
        """The likeliest class, or -1 if none is possible."""
        likelihood = self.log_likelihood(features)
        likeliest, is_possible = self.classes[likelihood.argmax(1)], np.isfinite(likelihood.max(1))
        return np.asarray(np.where(is_possible, likeliest, -1))


def _stroke_counts(features: Array) -> Array:
    return np.asarray(np.isfinite(features[..., 0]).sum(1))


def on_flat_vectors(*steps: Any) -> Any:
    """A pipeline that lays the strokes end to end, with zeros for those not drawn, and standardises them."""
    flatten = FunctionTransformer(lambda features: np.nan_to_num(features).reshape(len(features), -1))
    return make_pipeline(flatten, StandardScaler(), *steps)


CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "Nearest neighbour": lambda: on_flat_vectors(KNeighborsClassifier(1)),
    "Fisher": lambda: on_flat_vectors(LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.1)),
    "Stroke Gaussians": StrokeGaussians,
    "Linear SVM": lambda: on_flat_vectors(SVC(kernel="linear")),
    "Quadratic SVM": lambda: on_flat_vectors(SVC(kernel="poly", degree=2, coef0=1, C=10)),
}


def leave_one_out_accuracy(make: Callable[[], Any], features: Array, labels: Array) -> float:
    """Leaves out one try of every class at a time, which needs five fits in place of 225."""
    tries = np.array([np.sum(labels[:index] == label) for index, label in enumerate(labels)])
    folds = (tries == one for one in np.unique(tries))
    right = [make().fit(features[~out], labels[~out]).predict(features[out]) == labels[out] for out in folds]
    return float(np.concatenate(right).mean())


def select_extractors(make: Callable[[], Any], features: Array, labels: Array) -> Sequence[str]:
    """Adds the best extractor for as long as leave-one-out accuracy rises."""
    chosen: list[str] = []
    best = -1.0
    while rest := [name for name in EXTRACTORS if name not in chosen]:
        accuracies = [leave_one_out_accuracy(make, extract(features, [*chosen, name]), labels) for name in rest]
        if max(accuracies) <= best:
            break
        best = max(accuracies)
        chosen.append(rest[int(np.argmax(accuracies))])
    return chosen


def rejection_distances(gallery: Array, labels: Array, probes: Array) -> tuple[Array, Array]:
    """(probes, classes) mean distances to each class's examples, plain and in units of that class's own spread."""
    flat = on_flat_vectors().fit(gallery)
    classes = [flat.transform(gallery[labels == label]) for label in np.unique(labels)]
    plain = np.column_stack([cdist(flat.transform(probes), examples).mean(1) for examples in classes])
    spreads = np.array([cdist(group, group).sum() / (len(group) * (len(group) - 1)) for group in classes])
    return plain, plain / spreads
