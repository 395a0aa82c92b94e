"""A summary of typing: how far each trait of the rhythm lies from the usual, and how well the keys showed it.

A row holds the weighted sum of each trait, the sum of each trait's weights, and the number of keys. Rows add up, so
the summary of a long recording is the sum over its windows. This module takes arrays or tensors, because training
optimises the very similarity that the daemon computes.
"""

from dataclasses import dataclass
from typing import Any, Self

type Rows = Any
"""(N, 2 * traits + 1), as a NumPy array or a PyTorch tensor."""


def key_count(summaries: Rows) -> Rows:
    return summaries[..., -1]


def weight_per_key(summaries: Rows) -> Rows:
    """How much of the rhythm an average key showed. The encoder gives little weight to keys that form no words."""
    return summaries[..., summaries.shape[-1] // 2 : -1].sum(-1) / key_count(summaries)


@dataclass(frozen=True)
class Traits:
    """Summaries made ready for comparison. Each field is (N, traits)."""

    reliability: Rows
    """From 0 to 1, by how often the keys showed the trait."""
    value: Rows
    """The trait's weighted mean, times the reliability."""
    energy: Rows
    """Its square, times the reliability."""

    @classmethod
    def of(cls, summaries: Rows) -> Self:
        traits = summaries.shape[-1] // 2
        weight = summaries[..., traits:-1] + 1e-3
        mean, reliability = summaries[..., :traits] / weight, weight / (1 + weight)
        return cls(reliability, mean * reliability, mean**2 * reliability)

    def similarity(self, others: Self) -> Rows:
        """(self, others) cosines in which a trait counts as far as both sides have shown it."""
        energies = _products(self.energy, others.reliability) * _products(self.reliability, others.energy)
        return _products(self.value, others.value) / (energies + 1e-3) ** 0.5

    def overlap(self, others: Self) -> Rows:
        """(self, others) shares of the traits that both sides have shown: how much their similarity rests on."""
        return _products(self.reliability, others.reliability) / self.reliability.shape[-1]


def _products(rows: Rows, others: Rows) -> Rows:
    return rows @ others.swapaxes(-1, -2)
