"""Gives real recorded motion other bones and posture, to simulate a stranger at the owner's camera and keyboard."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import JOINTS, PARENT, Hands


@dataclass(frozen=True)
class Body:
    stretch: Array
    """(21) how much longer each joint's bone is."""
    turn: Array
    """(2, 21) radians that each bone is turned in the picture."""
    shift: Array
    """(2, 2) how far each hand moves, in palm lengths."""

    @classmethod
    def random(cls, rng: np.random.Generator, amount: float = 1.0) -> Self:
        """Differences of the size found between the simulator's typists. `amount` scales them."""

        def by_finger(spread: float, *hands: int) -> Array:
            return np.insert(rng.normal(0, spread, (*hands, 5)).repeat(4, -1), 0, 0, axis=-1)

        in_finger = np.arange(JOINTS) % 4 != 1
        stretch = (
            rng.normal(0, 0.06) + in_finger * (rng.normal(0, 0.05) + by_finger(0.04)) + rng.normal(0, 0.03, JOINTS)
        )
        fan = np.insert(np.linspace(-1, 1, 5).repeat(4), 0, 0) * rng.normal(0, 0.03)
        turn = rng.normal(0, 0.07) + rng.normal(0, 0.04, (2, 1)) + in_finger * by_finger(0.05, 2)
        return cls(np.exp(amount * stretch), amount * (turn + fan) * [[-1], [1]], rng.normal(0, 0.06 * amount, (2, 2)))

    def wear(self, hands: Hands) -> Hands:
        bones = (hands.joints - hands.joints[:, :, PARENT]) * self.stretch[:, None]
        flat = (bones[..., 0] + 1j * bones[..., 1]) * np.exp(1j * self.turn)
        bones[..., 0], bones[..., 1] = flat.real, flat.imag
        palms = np.linalg.norm(bones[:, :, 9], axis=-1)
        palms = palms[np.isfinite(palms)]
        joints = hands.joints.copy()
        joints[:, :, 0, :2] += self.shift * (np.median(palms) if len(palms) else 0)
        for joint in range(1, JOINTS):
            joints[:, :, joint] = joints[:, :, PARENT[joint]] + bones[:, :, joint]
        return replace(hands, joints=joints)
