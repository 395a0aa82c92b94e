"""Error rates from scores."""

import numpy as np
from sklearn.metrics import roc_curve

from typeguard_daemon.arrays import Array


def error_curve(genuine: Array, impostor: Array) -> tuple[Array, Array, Array]:
    """False accept rate, false reject rate and threshold, from the strictest threshold to the loosest."""
    is_genuine = np.r_[np.ones(len(genuine)), np.zeros(len(impostor))]
    false_accept, true_accept, threshold = roc_curve(is_genuine, np.r_[genuine, impostor])
    return false_accept, 1 - true_accept, threshold


def equal_error_rate(genuine: Array, impostor: Array) -> float:
    false_accept, false_reject, _ = error_curve(genuine, impostor)
    return float(np.interp(0, false_accept - false_reject, false_accept))
