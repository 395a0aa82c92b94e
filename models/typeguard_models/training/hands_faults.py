"""What a hand tracker gets wrong, applied to (N, 32, 21, 3) training windows."""

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import JOINTS, KNUCKLES
from typeguard_daemon.channels.hands.windows import SAMPLES, masked_mean
from typeguard_models.simulator.corpus import OCCLUSION_ODDS

_FINGERS = slice(5, JOINTS)
_MOST_LAG, _MOST_CROSSTALK = 0.5, 0.2


def lose_joints(windows: Array, rng: np.random.Generator, share: float = 0.15) -> None:
    """In place. `share` of the windows lose joints throughout, and a few others lose single joints or frames."""
    for window, fault in zip(windows, rng.random(len(windows)) - share, strict=True):
        if fault < 0:
            window[:, rng.choice(JOINTS, rng.integers(1, 3), p=OCCLUSION_ODDS)] = np.nan
        elif fault < 0.05:
            window[rng.random((SAMPLES, JOINTS)) < OCCLUSION_ODDS] = np.nan
        elif fault < 0.1:
            first = rng.integers(SAMPLES)
            window[first : first + rng.integers(2, 8)] = np.nan


def blurred(windows: Array, rng: np.random.Generator) -> Array:
    """Fingers that lag, move too little or too much, and drag their neighbours, by another amount in each window.

    A real tracker does all three, depending on the light and the frame rate, so none of them may pass for style.
    """
    lag, crosstalk = rng.uniform(-0.5, 1, (2, len(windows), 1, 1, 1)).clip(0).astype(np.float32)
    steady = masked_mean(windows, np.isfinite(windows), 1)
    steady = steady + (windows - steady)[:, :, KNUCKLES].mean(2, keepdims=True)
    moves = np.nan_to_num(windows - steady)
    change = moves * rng.normal(-0.03, 0.08, lag.shape).astype(np.float32)
    change[:, 1:] -= _MOST_LAG * lag * np.diff(moves, axis=1)
    towards_next = _MOST_CROSSTALK * crosstalk * (moves[:, :, _FINGERS][:, :, 4:] - moves[:, :, _FINGERS][:, :, :-4])
    change[:, :, _FINGERS][:, :, :-4] += towards_next
    change[:, :, _FINGERS][:, :, 4:] -= towards_next
    return np.asarray(windows + change)
