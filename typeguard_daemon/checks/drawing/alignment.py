"""Dynamic time warping, over the columns that both sides have."""

import numpy as np
from dtaidistance import dtw_cc

from typeguard_daemon.arrays import Array

NOTHING_SHARED = 10.0
"""The outline distance given to recordings that have no sensor in common. It is larger than any real distance."""
_BAND = 1 / 3
_STALL_PENALTY = 1.0


def _shared(probes: Array, examples: Array) -> tuple[Array, Array]:
    """Both (count, samples, columns) stacks as the C code needs them, without the columns that any lacks."""
    kept = np.isfinite(probes[:, 0].sum(0) + examples[:, 0].sum(0))
    if not kept.all():
        probes, examples = probes[..., kept], examples[..., kept]
    return np.array(probes, np.float64, order="C"), np.array(examples, np.float64, order="C")


def outline_distances(probes: Array, examples: Array) -> Array:
    """(probes, examples) root mean square distances between warped outlines."""
    probes, examples = _shared(probes, examples)
    if not probes.size:
        return np.full((len(probes), len(examples)), NOTHING_SHARED)
    band = int(_BAND * probes.shape[1])
    distances = [[dtw_cc.distance_ndim(probe, example, window=band) for example in examples] for probe in probes]
    return np.asarray(distances / np.sqrt(probes[0].size))


def warp(probe: Array, examples: Array) -> Array:
    """(examples, samples): where in each example each of the probe's samples lies, as a fractional row."""
    (probe,), examples = _shared(probe[None], examples)
    samples, columns = probe.shape
    if not columns:
        return np.tile(np.arange(samples, dtype=float), (len(examples), 1))
    rows = []
    for example in examples:
        path = dtw_cc.warping_path_ndim(probe, example, columns, window=int(_BAND * samples), penalty=_STALL_PENALTY)
        in_probe, in_example = np.array(path).T
        rows.append(np.bincount(in_probe, in_example) / np.bincount(in_probe))
    return np.array(rows)
