"""Compares hands with how the owner's lie in this sitting: each bone's length and direction in the picture.

Hands are (2, 21) complex points, each the mean of a joint over one window, and NaN for a hand that was not typing.
Linear discriminant analysis finds the axes along which people differ much and this owner varies little.
"""

from dataclasses import dataclass

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import PARENT
from typeguard_daemon.channels.hands.sitting import unseen
from typeguard_daemon.channels.hands.sitting.view import ViewChange

FEWEST_WINDOWS = 6
_BONES = len(PARENT) - 1
_FINGER, _IN_FINGER = np.arange(_BONES) // 4, np.arange(_BONES) % 4 > 0
_FINGERS = np.outer(_IN_FINGER, _IN_FINGER)
_ONE_FINGER = _FINGERS & (_FINGER[:, None] == _FINGER)
# How two people differ, as covariances of each bone's log length and angle: whole hand, fingers, one finger, one bone.
_STRETCH = 0.06**2 + 0.05**2 * _FINGERS + 0.04**2 * _ONE_FINGER + 0.03**2 * np.eye(_BONES)
_TURN = 0.08**2 + 0.05**2 * _ONE_FINGER
_OWN_TURN = 0.04  # Radians by which an owner's hand turns when it is put down again.
_OWN_GROWTH = 0.015  # The owner's hand looks this much larger or smaller when it is held at another height.
_SIZE_WEIGHT = 0.62  # Converts standard deviations of size to oddness.
_AT_THE_KEYS = 0.2  # Hand lengths from the usual place.
_OWN_DRIFT = 0.002  # The owner's posture also drifts, by this share of the variance between people.
_PRIOR_WINDOWS = 10  # With few windows, the owner's covariance is shrunk towards its diagonal.
_PRIOR_NOISE, _LEAST_NOISE = 0.003, 0.001  # Hand lengths.


@dataclass(frozen=True)
class PostureMismatch:
    """Each hand's oddness is about 1 for the owner, and NaN if there is nothing to compare."""

    as_seen: Array
    in_same_view: Array
    """With the change of view undone."""
    view: ViewChange


class Posture:
    def __init__(self, windows: Array) -> None:
        """`windows` is (N, 2, 21), of the owner."""
        self._mean = unseen.mean(windows)
        seen = np.asarray(np.isfinite(windows).any(2))
        self._hands = [
            _Hand(windows[seen[:, side], side]) if seen[:, side].sum() >= FEWEST_WINDOWS else None for side in (0, 1)
        ]

    def compare(self, hands: Array, resting: Array) -> PostureMismatch:
        view = view_change(self._mean, hands, resting)
        return PostureMismatch(self._oddness(hands), self._oddness(hands / view.factor), view)

    def _oddness(self, hands: Array) -> Array:
        oddness, growth = np.array(
            [
                (known.oddness(hand), known.growth(hand)) if known and np.isfinite(hand).any() else (np.nan, 0)
                for known, hand in zip(self._hands, hands, strict=True)
            ]
        ).T
        # Size is the commonest difference between people, so it counts by itself when both hands show it.
        return np.asarray(np.maximum(oddness, _SIZE_WEIGHT * max(growth.min(), -growth.max())))


def view_change(known: Array, hands: Array, resting: Array) -> ViewChange:
    """A resting hand counts only if it is still at the keys, and not on the mouse."""
    length = hand_length(known)
    is_at_keys = np.abs(unseen.mean(resting - known, 1)) < _AT_THE_KEYS * length
    return ViewChange.between(known, np.where(is_at_keys[:, None], resting, hands), length)


def _bones(hands: Array) -> Array:
    return np.asarray((hands - hands[..., PARENT])[..., 1:])


def hand_length(hands: Array) -> float:
    """Five mean bone lengths, which is about the distance from the wrist to the middle fingertip."""
    return 5 * float(unseen.mean(np.abs(_bones(hands)).ravel())) or 1.0


class _Hand:
    """One of the owner's hands: its mean bones, and how they vary from window to window."""

    def __init__(self, windows: Array) -> None:
        mean = unseen.mean(windows)
        self._bones, self._length = _bones(mean), hand_length(mean)
        changes, lengths = self._changes(windows), np.nan_to_num(np.abs(self._bones) / self._length)
        self._usual = unseen.mean(np.abs(_bones(windows)))
        self._size_spread = np.hypot(self._log_size(windows).std(), _OWN_GROWTH)
        by_length = np.outer(lengths, lengths)
        between = np.kron(np.diag([1, 0]), _STRETCH * by_length) + np.kron(np.diag([0, 1]), _TURN * by_length)
        own, prior_share = changes.T @ changes / len(changes), _PRIOR_WINDOWS / (_PRIOR_WINDOWS + len(changes))
        within = (1 - prior_share) * own + np.diag(prior_share * (np.diag(own) + _PRIOR_NOISE**2) + _LEAST_NOISE**2)
        within += _OWN_DRIFT * between + np.kron(np.diag([0, 1]), _OWN_TURN**2 * by_length)
        whiten = np.linalg.inv(np.linalg.cholesky(within))
        ratios, axes = np.linalg.eigh(whiten @ between @ whiten.T)
        self._axes = whiten.T @ axes
        self._discriminance = ratios.clip(1e-9) / (1 + ratios)
        """For each axis, near 1 if people differ along it far more than the owner varies."""

    def oddness(self, hand: Array) -> float:
        """The distance from the owner's mean along the discriminant axes, divided by that along the other axes.

        An unusual reach by the owner lengthens both distances, so their ratio stays near 1.
        """
        squares = np.square(self._changes(hand) @ self._axes)
        along, rest = (np.average(squares, weights=share) for share in (self._discriminance, 1 - self._discriminance))
        return float(np.sqrt(1.5 * along / (0.5 + rest)))

    def growth(self, hand: Array) -> float:
        """How much larger it is than the owner's, in standard deviations of the owner's size."""
        return float(self._log_size(hand) / self._size_spread)

    def _log_size(self, hands: Array) -> Array:
        """The log ratio of its mean bone length to the owner's, over the bones that are seen in both."""
        lengths = np.abs(_bones(hands))
        now, usual = (
            unseen.mean(one + 0 * other, -1) for one, other in ((lengths, self._usual), (self._usual, lengths))
        )
        return np.asarray(np.nan_to_num(np.log((now + 1e-9) / (usual + 1e-9))))

    def _changes(self, hands: Array) -> Array:
        """(..., 40) how far each bone's end has moved along the bone, and across it, in hand lengths."""
        moves = np.nan_to_num((_bones(hands) - self._bones) * np.exp(-1j * np.angle(self._bones)) / self._length)
        return np.concatenate([moves.real, moves.imag], -1)
