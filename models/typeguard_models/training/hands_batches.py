"""Training batches for the hand encoder, which shape alone cannot sort.

Each person appears in two sittings. A simulated person has other bones, another posture and another camera in each,
so only the way in which they move is left to know them by. Real recordings get another view and other bone errors.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import joblib
import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.network_input import joint_channels, key_channels, press_weights
from typeguard_daemon.channels.hands.recording import JOINTS, PALM, Hands
from typeguard_daemon.channels.hands.upright import upright
from typeguard_daemon.channels.hands.windows import SAMPLES, SPAN_S, masked_mean, resample
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.days import on_another_day, tracker_bias, with_body_of
from typeguard_models.simulator.realism import fitted
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import Typist, typist
from typeguard_models.training.hands_faults import blurred, lose_joints

type RealPerson = Sequence[tuple[Hands, Keys | None]]
type SimulatedPerson = tuple[list[Take], Array]
"""A take for each sitting, and the person's row of `Batch.habits`."""

SITTINGS, WINDOWS = 2, 2
FIRST_TRAINING_SEED = 1_000_000  # Lower seeds are kept for tests and evaluation.
HABITS = 18
_SIMULATED_PER_REAL = 4
_TAKE_S = 12
_CAMERA_LAG_S = (-0.06, 0.12)
_NO_KEYS, _WRONG_KEYS = 0.35, 0.05


class Batch(NamedTuple):
    """Windows are in the order (people, SITTINGS, WINDOWS, hands), with the simulated people first."""

    joints: Array
    keys: Array
    habits: Array
    """(simulated people, 2, HABITS) what the simulator knows of each hand, at about zero mean and unit spread."""
    strikes: Array
    """(simulated windows, 32, 10) the presses that each finger made, where the network is given the right keys."""


def simulated_people(count: int, workers: int) -> list[SimulatedPerson]:
    seeds = range(FIRST_TRAINING_SEED, FIRST_TRAINING_SEED + count)
    return list(joblib.Parallel(workers + 1)(joblib.delayed(_simulated_person)(seed) for seed in seeds))


def batch(simulated: Sequence[SimulatedPerson], real: Sequence[RealPerson], size: int, step: int) -> Batch:
    """`size` of the simulated people, and a quarter as many real ones."""
    rng = np.random.default_rng(step)
    people = [simulated[at] for at in rng.choice(len(simulated), size, replace=False).tolist()]
    joints, keys, strikes = zip(*(_seen(take, rng) for takes, _ in people for take in takes), strict=True)
    order = rng.permutation(len(real)).tolist()
    recorded = [
        part
        for place in range(size // _SIMULATED_PER_REAL)
        for part in _real_sittings(real[order[place % len(real)]], place >= len(real), rng)
    ]
    windows = np.concatenate([*joints, *(part for part, _ in recorded)]).reshape(-1, SAMPLES, JOINTS, 3)
    windows = blurred(windows + tracker_bias(windows, rng), rng)
    lose_joints(windows, rng)
    presses = np.concatenate([*keys, *(part for _, part in recorded)]).repeat(2, 0)
    return Batch(
        joint_channels(upright(windows)), presses, np.stack([own for _, own in people]), np.concatenate(strikes)
    )


def _simulated_person(seed: int) -> SimulatedPerson:
    rng, person = np.random.default_rng(seed), typist(seed)
    # The simulator's own typists are all brisk.
    person = replace(person, rhythm=replace(person.rhythm, gap_s=person.rhythm.gap_s * rng.lognormal(0.1, 0.2)))
    takes = []
    for body in rng.integers(FIRST_TRAINING_SEED, 2**31, SITTINGS).tolist():
        realism = replace(fitted(), fidget=fitted().fidget * rng.lognormal(-0.1, 0.25))
        seated = on_another_day(with_body_of(typist(body), person), rng)
        take = Take.lasting(seated, _TAKE_S, Camera(fps=SAMPLES / SPAN_S), rng, realism)
        takes.append(replace(take, joints_mm=take.joints_mm.astype(np.float32)))
    return takes, _habits(person, takes)


def _habits(person: Typist, takes: Sequence[Take]) -> Array:
    fingers = np.concatenate([take.fingers for take in takes])
    shared = [
        (person.swivel - 0.75) / 0.15,
        np.log(person.approach_s / 0.16) / 0.25,
        np.log(person.return_s / 0.22) / 0.35,
        (person.coupling - 0.35) / 0.15,
        np.log(person.bounce_mm / 2) / 0.6,
        np.log(len(fingers) / (SITTINGS * _TAKE_S * 4.8)) / 0.3,
    ]
    use = np.sqrt(np.bincount(fingers, minlength=10).reshape(2, 5) / len(fingers)) - [0.25, 0.42, 0.33, 0.22, 0.12]
    own = [(person.carry - [0.65, 0.3]) / 0.14, np.log(person.lift_mm / 9) / 0.47, use / 0.11]
    return np.hstack([[shared] * 2, *own], dtype=np.float32)


def _seen(take: Take, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """A few windows of a take through a new camera: joints, key channels and `Batch.strikes`."""
    frames = rng.integers(len(take.t) - SAMPLES, size=(WINDOWS, 1)) + np.arange(SAMPLES)
    jitter, sway = rng.lognormal(0, 0.4, 2)
    realism = replace(take.realism, jitter=0.8 * jitter * take.realism.jitter, sway=sway * take.realism.sway)
    t = take.t[: frames.size]
    part = replace(take, camera=Camera.random(rng), t=t, joints_mm=take.joints_mm[frames.ravel()], realism=realism)
    joints = np.zeros((WINDOWS, 2, SAMPLES, JOINTS, 3), np.float32)
    joints[..., :2] = part.tracked_pixels(rng).reshape(WINDOWS, SAMPLES, 2, JOINTS, 2).swapaxes(1, 2)
    joints[..., 0] *= rng.lognormal(0, 0.15)  # Recordings may give x and y as fractions of the picture.
    starts_s, chance = take.t[frames[:, 0]] - rng.uniform(*_CAMERA_LAG_S), rng.random()
    strikes = np.stack([press_weights(take.keys.down_s, at).T @ np.eye(10)[take.fingers] for at in starts_s])
    if chance < _WRONG_KEYS:
        starts_s = rng.uniform(0, _TAKE_S - SPAN_S, WINDOWS)
    keys = key_channels(None if chance > 1 - _NO_KEYS else take.keys, starts_s)
    return joints, keys, (strikes * (_WRONG_KEYS <= chance <= 1 - _NO_KEYS)).astype(np.float32)


def _real_sittings(person: RealPerson, altered: bool, rng: np.random.Generator) -> list[tuple[Array, Array]]:
    """Real people are few, so each also stands for `altered` ones, with another pace and other amounts of movement.

    With only one real person in a batch, the encoder would learn that a real tracker's noise means that person.
    """
    gain = np.r_[1, rng.lognormal(0, 0.3 * altered, 5).repeat(4)][:, None] * rng.lognormal(
        0, 0.2 * altered, (2, 1, 1, 1)
    )
    carry, pace = rng.lognormal(0, [0.4 * altered, 0.2 * altered])
    sides = rng.permutation(2) if altered else np.arange(2)
    sittings = []
    for index in rng.integers(len(person), size=SITTINGS).tolist():
        hands, keys = person[index]
        hands = replace(hands, t=hands.t * pace)
        keys = keys and Keys(keys.code, keys.down_s * pace, keys.up_s * pace)
        starts_s = hands.t[0] + rng.random(WINDOWS) * max(0, np.ptp(hands.t) - SPAN_S)
        joints = resample(hands, starts_s)[:, sides]
        mean = masked_mean(joints, np.isfinite(joints), 2)
        palm = masked_mean((joints - mean)[..., PALM, :], np.isfinite(joints[..., PALM, :]), 3)
        view = np.eye(3) + np.pad(rng.normal(0, 0.12, (2, 2)), (0, 1))
        joints = ((mean + carry * palm + gain * (joints - mean - palm)) @ view).astype(np.float32)
        sittings.append((joints, key_channels(None if rng.random() < _NO_KEYS else keys, starts_s)))
    return sittings
