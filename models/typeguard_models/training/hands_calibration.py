"""Fits what the hand verifier ships with: its covariances, the weights of its clues, and the model of gestures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands import gestures
from typeguard_daemon.channels.hands.description import (
    BLOCKS,
    FEATURES,
    LASTING_BLOCKS,
    PAIR,
    SHAPE,
    VIEW_BLOCKS,
    WEIGHT,
    average,
    difference,
)
from typeguard_daemon.channels.hands.recogniser import describe_recording
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.channels.hands.verifier import CLUES, REGIMES, Calibration, Gallery, roaming, summarise
from typeguard_daemon.inference import Network

_RIDGE = 0.05
_WEIGHT_DECAY = 2e-4
# The simulated shape changes between days three times as much as the real typist's does, so this scales its variance.
_SHAPE_DRIFT_SHARE = 0.1
_GESTURE_RIDGE, _GESTURE_SHRINKAGE = 0.25, 0.5  # Sixteen people cannot show every way in which people differ.


@dataclass(frozen=True)
class Person:
    """Described windows to enrol from, (N, 2, COLUMNS), and one such row for each probe."""

    enrolment: Array
    probes: Array

    @classmethod
    def described(cls, enrolment: Sequence[Hands], probes: Sequence[Hands], stylenet: Network) -> Self:
        return cls(
            np.concatenate([describe_recording(hands, stylenet) for hands in enrolment]),
            np.stack([average(describe_recording(hands, stylenet)) for hands in probes]),
        )


type Source = Sequence[Sequence[Person]]
"""Groups of people who share a set-up. Each source weighs the same in a fit, whatever its size."""


def fit_covariances(sources: Sequence[Source], views: Sequence[Source], days: Source) -> Calibration:
    """A calibration whose fusion weights are zero. If no source shows typing, or none gestures, all stand for it.

    The probes of `views` are seen by a moved camera, and those of `days` are typed on another day.
    """
    regimes = []
    for roams in (False, True):
        own = [source for source in sources if _roams(source) == roams] or sources
        regimes.append([_pool(parts) for parts in zip(*map(_covariances, own), strict=True)])
    within, between = np.swapaxes(regimes, 0, 1)
    drift, by_day, by_view = np.zeros_like(within), _drift(days), np.mean([_drift(source) for source in views], 0)
    for block in LASTING_BLOCKS.values():
        drift[0, block, block] = by_day[block, block]
    for block in (SHAPE, PAIR):
        drift[0, block, block] = (by_view + _SHAPE_DRIFT_SHARE * by_day)[block, block]
    return Calibration(within, between, drift, np.zeros((len(REGIMES), len(CLUES))))


def fit_gestures(people: Sequence[Sequence[Hands]]) -> dict[str, Array]:
    """The fields of a `GestureModel`."""
    measures = [np.stack([gestures.measure(hands) for hands in clips]) for clips in people]
    measures = [own[np.isfinite(own).all(1)] for own in measures]
    means = np.stack([own.mean(0) for own in measures])
    within, between = np.cov(np.concatenate([own - own.mean(0) for own in measures]).T), np.cov(means.T)
    within += _GESTURE_RIDGE * np.diag(np.diag(within))
    between += _GESTURE_SHRINKAGE * (within * np.trace(np.linalg.solve(within, between)) / len(within) - between)
    return {"mean": means.mean(0), "within": within.astype(np.float32), "between": between.astype(np.float32)}


def fit_fusion(calibration: Calibration, sources: Sequence[Source], used: Sequence[str] = CLUES) -> Calibration:
    """Logistic regression with no negative weights, so a closer match never scores lower. Only `used` clues count."""
    parts = [
        (sign, clues) for source in sources for sign, clues in zip((1, -1), trials(calibration, source), strict=True)
    ]
    parts = [(sign, clues) for sign, clues in parts if len(clues)]

    def loss(weights: Array) -> tuple[float, Array]:
        value, slope = _WEIGHT_DECAY * weights @ weights, 2 * _WEIGHT_DECAY * weights
        for sign, clues in parts:
            margin = sign * clues @ weights
            value += np.logaddexp(0, -margin).mean()
            slope -= sign * expit(-margin) @ clues / len(clues)
        return float(value), slope

    lasting = set(used) - set(VIEW_BLOCKS)  # Typing is compared with an enrolment from another sitting.
    bounds = [
        (None, None) if name == "constant" else (0, None if name in own else 0)
        for own in (lasting, lasting, used)
        for name in CLUES
    ]
    fusion = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return replace(calibration, fusion=fusion.reshape(len(REGIMES), -1))


def trials(calibration: Calibration, source: Source) -> tuple[Array, Array]:
    """The clues of every genuine pair, and of every impostor pair within a set-up."""
    genuine, impostor = [], [np.empty((0, len(REGIMES) * len(CLUES)))]
    for people in source:
        for owner in people:
            gallery = Gallery(summarise(owner.enrolment), calibration)
            genuine.append(gallery.clues(owner.probes))
            impostor += [gallery.clues(other.probes) for other in people if other is not owner]
    return np.concatenate(genuine), np.concatenate(impostor)


def _drift(source: Source) -> Array:
    moves = [difference(average(one.probes), average(one.enrolment)) for people in source for one in people]
    rows = np.nan_to_num(np.concatenate(moves)).astype(float)
    return np.asarray(rows.T @ rows / len(rows))


def _roams(source: Source) -> bool:
    means = np.stack([average(person.enrolment) for people in source for person in people])
    return bool(np.average(roaming(means), weights=means[..., WEIGHT]) > 0.5)


def _pool(parts: Sequence[Array]) -> Array:
    """Each block is scaled to the steadiest source's, so that a noisy source does not outweigh the rest."""
    pooled = np.zeros((FEATURES, FEATURES))
    for block in BLOCKS.values():
        own = [part[block, block] for part in parts]
        sizes = [np.mean(np.diag(part) / (np.diag(sum(own)) + 1e-9)) + 1e-9 for part in own]
        mean = np.mean([part * min(sizes) / size for part, size in zip(own, sizes, strict=True)], 0)
        pooled[block, block] = mean + np.diag(_RIDGE * np.diag(mean) + 1e-3 * np.diag(mean).mean() + 1e-9)
    return pooled


def _covariances(source: Source) -> tuple[Array, Array]:
    def windows(person: Person) -> Array:
        return np.concatenate([person.enrolment, person.probes])

    def within() -> Iterator[Array]:
        for person in (person for people in source for person in people):
            yield difference(windows(person), average(windows(person)))[windows(person)[..., WEIGHT] > 0.3]

    def between() -> Iterator[Array]:
        for people in source:
            for one, other in permutations([average(windows(person)) for person in people], 2):
                yield difference(one, other)[np.minimum(one[:, WEIGHT], other[:, WEIGHT]) > 0.1]

    first, second = (np.nan_to_num(np.concatenate(list(rows))).astype(float) for rows in (within(), between()))
    return first.T @ first / len(first), second.T @ second / len(second)
