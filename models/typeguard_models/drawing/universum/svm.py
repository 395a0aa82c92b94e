"""The Universum SVM (equation 2), solved in its dual."""

from dataclasses import dataclass
from typing import Self

import clarabel
import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels

from typeguard_daemon.arrays import Array


@dataclass
class UniversumSvm:
    """Labelled examples pay `cost` inside the margin, and Universum examples pay `universum_cost` outside a tube."""

    cost: float = 10.0
    universum_cost: float = 1.0
    tube: float = 0.05
    kernel: str = "rbf"
    gamma: float | None = None
    """One over the number of features, if None."""

    def fit(self, examples: Array, labels: Array, universum: Array | None = None, centres: Array | float = 0) -> Self:
        """`labels` are +1 or -1. `centres` move each Universum example's tube off the boundary, for close misses."""
        universum = examples[:0] if universum is None else universum
        ones = np.ones(len(universum))
        # The tube's loss is two hinges, so each Universum example enters twice, once with each label.
        self._points = np.vstack([examples, universum, universum])
        signs = np.r_[labels, ones, -ones]
        margins = np.r_[np.ones(len(examples)), centres - self.tube * ones, -centres - self.tube * ones]
        limits = np.r_[np.full(len(examples), self.cost), np.full(2 * len(universum), self.universum_cost)]
        alphas, self._bias = _solve_dual(np.outer(signs, signs) * self._kernel(self._points), signs, margins, limits)
        self._coefficients = alphas * signs
        return self

    def decision_function(self, examples: Array) -> Array:
        return np.asarray(self._kernel(examples) @ self._coefficients + self._bias)

    def _kernel(self, examples: Array) -> Array:
        return np.asarray(pairwise_kernels(examples, self._points, self.kernel, filter_params=True, gamma=self.gamma))


def _solve_dual(gram: Array, signs: Array, margins: Array, limits: Array) -> tuple[Array, float]:
    """Minimises a·gram·a / 2 - margins·a, for 0 <= a <= limits and signs·a = 0, whose multiplier is the bias."""
    count = len(signs)
    constraints = sparse.vstack([signs[None], -sparse.identity(count), sparse.identity(count)], format="csc")
    cones = [clarabel.ZeroConeT(1), clarabel.NonnegativeConeT(2 * count)]
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.max_threads = 1
    bounds = np.r_[0, np.zeros(count), limits]
    solution = clarabel.DefaultSolver(
        sparse.csc_matrix(np.triu(gram)), -margins, constraints, bounds, cones, settings
    ).solve()
    if solution.status not in (clarabel.SolverStatus.Solved, clarabel.SolverStatus.AlmostSolved):
        raise ArithmeticError(f"The Universum SVM did not converge: {solution.status}")
    return np.array(solution.x), solution.z[0]
