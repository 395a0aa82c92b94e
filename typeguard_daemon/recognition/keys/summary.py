"""A summary of typing: how far each trait of the rhythm lies from the usual, and how well the keys showed it.

A row holds the weighted sum of each trait, the sum of each trait's weights, and the number of keys. Rows add up, so
the summary of a long recording is the sum over its windows. These functions take arrays or tensors, because training
optimises the very similarity that the daemon computes.
"""

from typing import Any, TypeAlias

Rows: TypeAlias = Any
"""(N, 2 * traits + 1), as a NumPy array or a PyTorch tensor."""


def key_count(summaries: Rows) -> Rows:
    return summaries[..., -1]


def similarity(probes: Rows, galleries: Rows) -> Rows:
    """(probes, galleries) cosines in which a trait counts as far as both sides have shown it."""
    probe, probe_trust = _traits(probes)
    gallery, gallery_trust = _traits(galleries)
    agreement = (probe * probe_trust) @ (gallery * gallery_trust).T
    probe_energy = (probe**2 * probe_trust) @ gallery_trust.T
    gallery_energy = probe_trust @ (gallery**2 * gallery_trust).T
    return agreement / (probe_energy * gallery_energy + 1e-3) ** 0.5


def _traits(summaries: Rows) -> tuple[Rows, Rows]:
    """Each trait's weighted mean, and the trust in it from 0 to 1."""
    traits = summaries.shape[-1] // 2
    weight = summaries[..., traits:-1] + 1e-3
    return summaries[..., :traits] / weight, weight / (1 + weight)
