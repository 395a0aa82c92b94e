"""From skeletons at any frame rate to 32-sample windows of one hand. Training and the daemon share this."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import PALM, PARENT, Hands

SAMPLES = 32
SPAN_S = 2.0
HOP_S = 0.5
_LONGEST_BRIDGED_GAP_S = 0.25


def window_starts(hands: Hands, hop_s: float) -> Array:
    """Evenly spread starts, at most `hop_s` apart, of the windows that hold a frame. A short recording gets one."""
    slack_s = max(0.0, hands.t[-1] - hands.t[0] - SPAN_S)
    hops = int(np.ceil(slack_s / hop_s))
    step_s = slack_s / hops if hops else hop_s
    # Starts are derived from the frames' times, so that a jump in the clock makes no empty windows.
    return np.asarray(
        hands.t[0] + step_s * np.unique(((hands.t - hands.t[0]) / step_s + 1e-6).astype(int).clip(0, hops))
    )


def resample(hands: Hands, starts_s: Array, least_score: float = 0) -> Array:
    """(windows, 2, 32, 21, 3) joints on a fixed time base, NaN where unseen. The first hand is mirrored."""
    times = np.asarray(starts_s)[:, None] + np.arange(SAMPLES) * (SPAN_S / SAMPLES)
    after = np.searchsorted(hands.t, times).clip(0, len(hands.t) - 1)
    before = (after - 1).clip(0)

    def neighbour(index: Array) -> tuple[Array, Array]:
        joints, distance_s = hands.joints[index], np.abs(hands.t[index] - times)
        # Trackers mark a lost joint with NaN, a zero score or the origin.
        seen = (np.abs(joints[..., 0]) + np.abs(joints[..., 1]) > 0) & (hands.score[index] > least_score)
        near = (distance_s < _LONGEST_BRIDGED_GAP_S / 2) / (distance_s + 1e-6)
        weight = (seen * near[..., None, None]).astype(np.float32)[..., None]
        return np.where(seen[..., None], joints, 0) * weight, weight

    (early, early_weight), (late, late_weight) = neighbour(before), neighbour(after)
    weight = early_weight + late_weight
    joints = np.zeros((*early.shape[:-1], 3), np.float32)
    joints[..., : early.shape[-1]] = early + late
    joints /= np.where(weight > 0, weight, np.nan)
    joints[:, :, 0, :, 0] *= -1
    return joints.swapaxes(1, 2)


def masked_mean(values: Array, seen: Array, axis: int | tuple[int, ...]) -> Array:
    """The mean where `seen`, with its axes kept. Zero where nothing is."""
    total = np.where(seen, values, 0).sum(axis, keepdims=True)
    return np.asarray(total / np.maximum(seen.sum(axis, keepdims=True, dtype=np.float32), 1))


@dataclass(frozen=True)
class Windows:
    """N windows of one hand each, split into what the hand does and where it is."""

    pose: Array
    """(N, 32, 21, 3) joints about the palm's centre, in units of `size`; zero where unseen."""
    seen: Array
    """(N, 32, 21, 1)"""
    centre: Array
    """(N, 32, 1, 3) the palm's centre, in the recording's unit."""
    size: Array
    """(N, 1, 1, 1) five mean bone lengths, about the hand's length, in the recording's unit."""

    @classmethod
    def of(cls, joints: Array) -> Self:
        """`joints` is (N, 32, 21, 3), as `resample` gives for one hand."""
        seen = np.isfinite(joints[..., :1])
        typical = masked_mean(joints, seen, 1)
        # Built from displacements, so that a palm joint dropping out does not move the centre.
        centre = masked_mean((joints - typical)[:, :, PALM], seen[:, :, PALM], 2)
        centre += masked_mean(typical[:, :, PALM], np.asarray(seen[:, :, PALM].any(1, keepdims=True)), 2)
        bones = np.linalg.norm(joints - joints[:, :, PARENT], axis=-1, keepdims=True)[:, :, 1:]
        size = 5 * masked_mean(bones, np.isfinite(bones), (1, 2))
        size[size == 0] = 1
        return cls(np.where(seen, (joints - centre) / size, 0).clip(-5, 5), seen, centre, size)

    @property
    def visible(self) -> Array:
        """(N, 32, 1, 1) whether any of the hand is seen."""
        return np.asarray(self.seen.any(2, keepdims=True))

    @property
    def moved(self) -> Array:
        """(N, 32, 21, 1) whether a joint is seen in both this sample and the one before."""
        return np.asarray(self.seen & _delayed(self.seen))

    def finger_steps(self) -> Array:
        return np.asarray((self.pose - _delayed(self.pose)) * self.moved)

    def palm_steps(self) -> Array:
        moved = self.moved[:, :, PALM].any(2, keepdims=True)
        return np.asarray((self.centre - _delayed(self.centre)) / self.size * moved)


def _delayed(samples: Array) -> Array:
    return np.concatenate([samples[:, :1], samples[:, :-1]], 1)
