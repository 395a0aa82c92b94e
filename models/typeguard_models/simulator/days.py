"""How one person, and the tracker's view of them, change from one sitting to the next."""

from dataclasses import replace

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import JOINTS, PARENT, WRIST, Hands
from typeguard_daemon.channels.hands.windows import masked_mean
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.realism import Realism, fitted
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import Typist

_SLIPS = 0.1  # The share of presses by the wrong finger. It is assumed: no public recording names fingers.
_PACE_CHANGE = 0.08
_MIDDLE_KNUCKLE = 9


def on_another_day(person: Typist, rng: np.random.Generator, realism: Realism | None = None) -> Typist:
    """The same person, with small changes to their posture, habits of movement and pace."""
    realism = realism or fitted()

    def shift(spread: float | list[float], *shape: int) -> Array:
        """`spread` is how much people differ in the trait."""
        return np.asarray(realism.posture_change * rng.normal(0, spread, (2, *shape)))

    def factor(*shape: int) -> Array:
        return np.asarray(rng.lognormal(0, realism.habit_change, shape))

    return replace(
        person,
        angles=person.angles + shift([0.11, 0.08, 0.09], 3),
        reach=person.reach + shift(0.02, 5) + shift(0.05, 1),
        splay=person.splay + shift(0.045, 5),
        knuckle_height_mm=person.knuckle_height_mm + shift(6),
        hover_mm=person.hover_mm * np.exp(shift(0.45, 5)),
        carry=(person.carry * factor(2, 2)).clip(0.1, 1),
        approach_s=person.approach_s * float(factor()),
        return_s=person.return_s * float(factor()),
        lift_mm=person.lift_mm * factor(2, 5),
        bounce_mm=person.bounce_mm * float(factor()),
        slips=_SLIPS,
        rhythm=replace(person.rhythm, gap_s=person.rhythm.gap_s * rng.lognormal(0, _PACE_CHANGE)),
    )


def with_body_of(other: Typist, person: Typist) -> Typist:
    """`person`'s habits on `other`'s bones and resting posture."""
    body = ("roots_mm", "bones_mm", "angles", "reach", "splay", "knuckle_height_mm", "hover_mm")
    return replace(person, **{name: getattr(other, name) for name in body})


def tracker_bias(joints: Array, rng: np.random.Generator, realism: Realism | None = None) -> Array:
    """(N, 1, 21, D) errors in (N, T, 21, D) joints that last all sitting: in each bone's length and in the wrist."""
    realism = realism or fitted()
    mean = masked_mean(joints, np.isfinite(joints), 1)
    error = (mean - mean[:, :, PARENT]) * rng.normal(0, realism.bone_error, (len(mean), 1, JOINTS, 1))
    for joint in range(1, JOINTS):
        error[:, :, joint] += error[:, :, PARENT[joint]]
    palm = mean[:, :, WRIST] - mean[:, :, _MIDDLE_KNUCKLE]
    across = np.zeros_like(palm)
    across[..., 0], across[..., 1] = -palm[..., 1], palm[..., 0]
    along, sideways = rng.normal(0, realism.wrist_error, (2, len(mean), 1, 1))
    error[:, :, WRIST] = along * palm + sideways * across / 2
    return np.asarray(error, np.float32)


def with_tracker_bias(hands: Hands, rng: np.random.Generator, realism: Realism | None = None) -> Hands:
    return replace(hands, joints=hands.joints + tracker_bias(hands.joints.swapaxes(0, 1), rng, realism)[:, 0])


def sitting(
    person: Typist, seconds: float, camera: Camera, rng: np.random.Generator, realism: Realism | None = None
) -> tuple[Hands, Keys]:
    """The person typing on a new day, as a tracker and a key listener would report it."""
    take = Take.lasting(on_another_day(person, rng, realism), seconds, camera, rng, realism)
    return with_tracker_bias(take.skeletons(rng), rng, realism), take.keys


def turned(hands: Hands, degrees: float, zoom: float = 1, aspect: float = 1) -> Hands:
    """The picture turned and zoomed about the hands. `aspect` is width over height, if x and y run from 0 to 1."""
    flat = hands.joints[..., :2] @ [aspect, 1j]
    centre = np.nanmean(flat)
    flat = centre + (flat - centre) * zoom * np.exp(1j * np.radians(degrees))
    return replace(hands, joints=np.stack([flat.real / aspect, flat.imag], -1, dtype=np.float32))


def mirrored(hands: Hands) -> Hands:
    """The picture flipped, so that each hand is found on the other side."""
    return replace(hands, joints=hands.joints[:, ::-1] * np.array([-1, 1], np.float32), score=hands.score[:, ::-1])
