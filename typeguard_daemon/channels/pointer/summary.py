"""A summary of pointer use, and how far two summaries speak for one person.

Each stroke gives a reading of every trait and a precision for it, which is zero where it does not show the trait. A row
holds the sum of reading times precision for each trait, the sum of each trait's precisions, and the number of strokes.
So rows add up. A trait is scaled to vary by about 1 between people. This module takes arrays or tensors, because
training optimises the very ratio that the daemon computes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

type Rows = Any
"""(..., 2 * traits + 1), as a NumPy array or a PyTorch tensor."""

_SHARED_VARIANCE = 5.0
"""The variance of a trait that is due to the task and the device, which a stranger at the owner's desk shares."""


def stroke_count(summaries: Rows) -> Rows:
    return summaries[..., -1]


def traits(summaries: Rows) -> tuple[Rows, Rows]:
    """The mean reading of each trait, and the variance of that mean."""
    count = summaries.shape[-1] // 2
    precision = summaries[..., count : 2 * count] + 1e-4
    return summaries[..., :count] / precision, 1 / precision


def log_ratios(
    probes: Rows, owners: Rows, drift: Rows, shared: float = _SHARED_VARIANCE, log: Callable[[Rows], Rows] = np.log
) -> Rows:
    """(probes, owners, traits) log likelihood ratios of the owner against a stranger, under a normal model.

    `drift` is the variance of each trait between one person's stretches of use: (traits) or (owners, traits).
    """
    (seen, seen_noise), (known, known_noise) = traits(probes[:, None]), traits(owners)
    total = 1 + shared

    def surprise(in_common: float) -> Rows:
        share = in_common / (total + known_noise + drift)
        variance = total - share * in_common + drift + seen_noise
        return (seen - share * known) ** 2 / variance + log(variance)

    return (surprise(shared) - surprise(total)) / 2
