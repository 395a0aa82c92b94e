"""Universum boosting (equation 3), by adding one decision stump at a time and refitting all weights."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from sklearn.tree import DecisionTreeClassifier

from typeguard_daemon.arrays import Array


@dataclass
class UniversumBoost:
    universum_cost: float = 0.1
    sparsity: float = 1e-4
    most_stumps: int = 40

    def fit(self, examples: Array, labels: Array, universum: Array | None = None) -> Self:
        """`labels` are +1 or -1."""
        points = examples if universum is None else np.vstack([examples, universum])
        self._stumps: list[DecisionTreeClassifier] = []
        self._weights = np.zeros(0)
        votes = np.zeros((len(points), 0))
        for _ in range(self.most_stumps):
            _, slopes = self._loss(votes @ self._weights, labels)
            stump = DecisionTreeClassifier(max_depth=1, random_state=0)
            vote = stump.fit(points, np.where(slopes < 0, 1, -1), sample_weight=np.abs(slopes)).predict(points)
            if -slopes @ vote <= self.sparsity:  # It would lower the loss by less than its L1 penalty.
                break
            self._stumps.append(stump)
            votes = np.column_stack([votes, vote])
            start, bounds = np.r_[self._weights, 0], [(0, None)] * len(self._stumps)
            self._weights = minimize(self._objective, start, (votes, labels), jac=True, bounds=bounds).x
        return self

    def decision_function(self, examples: Array) -> Array:
        votes = np.reshape([stump.predict(examples) for stump in self._stumps], (-1, len(examples)))
        return np.asarray(self._weights @ votes)

    def _loss(self, outputs: Array, labels: Array) -> tuple[float, Array]:
        """The loss, and its slope at each output: those of the labelled examples, then those of the Universum."""
        labelled, neutral = np.split(outputs, [len(labels)])
        misses = np.exp(-labels * labelled) / len(labels)
        pull = self.universum_cost / max(len(neutral), 1) * neutral
        return misses.sum() + pull @ neutral / 2, np.r_[-labels * misses, pull]

    def _objective(self, weights: Array, votes: Array, labels: Array) -> tuple[float, Array]:
        loss, slopes = self._loss(votes @ weights, labels)
        return loss + self.sparsity * weights.sum(), slopes @ votes + self.sparsity
