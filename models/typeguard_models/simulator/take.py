"""One stretch of simulated typing, as keys, skeletons or frames."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import KNUCKLES, WRIST, Hands
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.motion import move, slow_noise
from typeguard_models.simulator.prose import prose
from typeguard_models.simulator.realism import Realism, fitted
from typeguard_models.simulator.typist import Typist

_FASTEST_KEYS_PER_S = 14
_ERROR_BY_JOINT = np.array([1.5, *[1, 1.2, 1.5, 1.8] * 5])[:, None]  # Trackers are surest of the knuckles.


@dataclass(frozen=True)
class Take:
    keys: Keys
    camera: Camera
    t: Array
    joints_mm: Array
    """(T, 2, 21, 3), the typist's left hand first."""
    realism: Realism
    fingers: Array
    """The finger that makes each press: 0 to 4 from the left thumb, then 5 to 9 from the right."""

    @classmethod
    def of_keys(
        cls, person: Typist, keys: Keys, camera: Camera, rng: np.random.Generator, realism: Realism | None = None
    ) -> Self:
        """Hands that press `keys`, which may be anyone's. Posture varies a little, as it does within a sitting."""
        realism = realism or fitted()
        seated = replace(
            person,
            angles=person.angles + rng.normal(0, 0.025, (2, 3)),
            reach=person.reach + rng.normal(0, 0.012, (2, 1)),
            knuckle_height_mm=person.knuckle_height_mm + rng.normal(0, 1.5, 2),
        )
        t = np.arange(keys.down_s[0] - 0.2, keys.up_s.max() + 0.2, 1 / camera.fps)
        fingers = person.fingers_for(keys, rng)
        joints_mm = move(seated, keys, fingers, t, rng, realism)
        return cls(keys, camera, t, joints_mm, realism, 5 * person.hand_for_key[keys.code] + fingers)

    @classmethod
    def lasting(
        cls, person: Typist, seconds: float, camera: Camera, rng: np.random.Generator, realism: Realism | None = None
    ) -> Self:
        keys = person.type(prose(rng, int(seconds * _FASTEST_KEYS_PER_S) + 2), rng)
        keys = keys[: np.searchsorted(keys.down_s, keys.down_s[0] + seconds) + 1]
        return cls.of_keys(person, keys, camera, rng, realism)

    def tracked_pixels(self, rng: np.random.Generator) -> Array:
        """(T, 2, 21, 2) with a tracker's short-lived errors, the typist's left hand first."""
        pixels, _ = self.camera.project(self.joints_mm)
        palm = np.linalg.norm(pixels[:, :, KNUCKLES] - pixels[:, :, [WRIST]], axis=-1).mean()
        error = self.realism.jitter * rng.normal(size=pixels.shape)
        error += self.realism.sway * slow_noise(rng, self.t, 0.4, *pixels.shape[1:])
        return np.asarray(pixels + palm * error * _ERROR_BY_JOINT, np.float32)

    def skeletons(self, rng: np.random.Generator) -> Hands:
        """What a hand tracker would report, errors included."""
        pixels = self.tracked_pixels(rng)
        return Hands(self.t, pixels[:, np.argsort(pixels[..., 0].mean((0, 2)))], np.ones(pixels.shape[:3], np.float32))
