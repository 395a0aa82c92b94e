"""Which finger presses which key. It needs both the keys and the picture, and does not depend on the camera."""

import string

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.network_input import press_weights, presses_between
from typeguard_daemon.channels.keys.recording import KEY_CODE, Keys

_KEYS = [KEY_CODE[name] for name in (*string.ascii_lowercase, "space", "backspace", "enter", "period", "comma")]
_TAKERS = 6  # This hand's five fingers, and the other hand.
COLUMNS = len(_KEYS) * _TAKERS

_COUNTED_FROM_S = 1.0  # Presses are counted in the middle of a window, where their whole stroke is in view.
_LEAST_PRESSES = 2.5  # A key pressed once or twice is not kept: a short enrolment would show what was typed.
_FLOOR = 0.02  # Anyone uses another finger now and then.
_PRIOR_PRESSES = 1.5


def tally(logits: Array, visible: Array, keys: Keys, start_s: float, hop_s: float) -> Array:
    """(2, 32, 5) of StyleNet's logits to (2, COLUMNS): for each hand and key, the presses that each finger made.

    `hop_s` is the time to the next window, so that no press is counted twice.
    """
    counted = presses_between(keys, start_s + _COUNTED_FROM_S, start_s + _COUNTED_FROM_S + hop_s)
    at_presses = press_weights(counted.down_s, start_s) @ logits
    # StyleNet is trained so that zero stands for a hand that is out of view.
    at_presses[~visible] = -np.log(5)
    # A softmax over all ten fingers. SciPy has one, but importing it costs the daemon 30 MB.
    shares = np.exp(at_presses - at_presses.max((0, 2), keepdims=True))
    shares /= shares.sum((0, 2), keepdims=True)
    takers = np.concatenate([shares, 1 - shares.sum(2, keepdims=True)], 2)
    return np.asarray(((counted.code == np.c_[_KEYS]) @ takers).reshape(2, COLUMNS))


def habits(tallies: Array) -> Array:
    """(N, 2, COLUMNS) to (2, keys, 6) each finger's share of each key; zero for a key that was seldom pressed."""
    totals = np.nansum(tallies, 0).reshape(2, -1, _TAKERS)
    presses = totals.sum(2, keepdims=True)
    return np.asarray(totals * (presses > _LEAST_PRESSES) / np.maximum(presses, 1))


def blend(old: Array, new: Array, share: float) -> Array:
    """`old` habits moved towards `new`. A key that only one of them knows is taken from that one."""
    knew, knows = old.any(2, keepdims=True), new.any(2, keepdims=True)
    return np.asarray(old + np.where(knew, np.float32(share), 1) * knows * (new - old))


def agreement(tallies: Array, owners: Array) -> Array:
    """(N, COLUMNS) against one hand's habits: a press's log likelihood, less the mean for the owner's presses."""
    log_shares = np.log(owners + _FLOOR)
    gains = (log_shares - (owners * log_shares).sum(1, keepdims=True)) * owners.any(1, keepdims=True)
    tallies = np.nan_to_num(tallies)
    return np.asarray(tallies @ gains.ravel() / (tallies.sum(1) + _PRIOR_PRESSES))
