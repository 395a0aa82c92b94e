"""From a typist and their key presses to joints in desk coordinates."""

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.keys.layout import PITCH_MM, PLACE_BY_CODE
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_models.simulator.realism import Realism
from typeguard_models.simulator.typist import Typist

_MIDDLE_FINGER_HOME_MM = np.array([2.9 * PITCH_MM, 4.0, 0.0])
_KEY_TRAVEL_MM = 2.0
_NEIGHBOURS = np.array(
    [[0, 0, 0, 0, 0], [0, 0, 0.7, 0.3, 0.2], [0, 0.6, 0, 1, 0.5], [0, 0.3, 1, 0, 1], [0, 0, 0.4, 1, 0]]
)
_BEND = np.linspace(0.02, 1.9, 48)[:, None] * [0, 1, 1.6]  # Tendons tie the last joint's bend to the middle one's.
_CURLS = np.array([[0.3], [1], [1], [1], [1]])
_KNUCKLES_POINT = np.array([[-0.6, 0, 0.8], *[[0, 0, 1.0]] * 4])


def slow_noise(rng: np.random.Generator, t: Array, period_s: float, *shape: int) -> Array:
    """(T, *shape) unit-variance noise that changes over about `period_s`, whatever the frame rate."""
    position = (t - t[0]) / period_s + rng.random()
    knot = position.astype(int)
    values = rng.normal(size=(knot[-1] + 2, *shape))
    turn = (np.pi / 2 * _ease(position - knot)).reshape(-1, *[1] * len(shape))
    return np.asarray(values[knot] * np.cos(turn) + values[knot + 1] * np.sin(turn))


def move(person: Typist, keys: Keys, fingers: Array, t: Array, rng: np.random.Generator, realism: Realism) -> Array:
    """(T, 2, 21, 3) millimetres, left hand first. `fingers` says which finger makes each press."""
    sides = [person.hand_for_key[keys.code] == side for side in (0, 1)]
    return np.stack(
        [_move_hand(person, at, keys[own], fingers[own], t, rng, realism) for at, own in enumerate(sides)], 1
    )


def _ease(share: Array) -> Array:
    share = share.clip(0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _move_hand(
    person: Typist, side: int, keys: Keys, finger: Array, t: Array, rng: np.random.Generator, realism: Realism
) -> Array:
    mirror = np.array([1 if side else -1, 1, 1])
    home, wrist, roots, tips = _resting_hand(person, side)
    aim = PLACE_BY_CODE[keys.code] * mirror + rng.normal(0, [2, 2, 0], (len(keys), 3))
    aim[finger == 0, :2] = home[0, :2]  # The thumb strikes the space bar wherever it hovers.
    going, lifting, pressing, carrying = _strokes(person, keys, t, finger, aim, aim - home[finger])

    carried = carrying[:, 1:3] / (carrying[:, :1] + 0.15) * person.carry[side]
    turn = -person.swivel * carried[:, 0] / 140 + 0.4 * realism.fidget * slow_noise(rng, t, 0.5)
    shift = realism.wander_mm * slow_noise(rng, t, 3, 3) * [0.6, 1, 0.6]
    shift[:, :2] += carried * [1 - person.swivel, 1]
    curl = slow_noise(rng, t, 1.2, 1, 1) + 0.8 * slow_noise(rng, t, 0.25, 1, 1) + 0.4 * slow_noise(rng, t, 0.4, 5, 1)
    curl *= realism.fidget * _CURLS
    origin = (wrist + shift)[:, None]
    roots, tips = origin + _yawed(roots, turn), origin + _yawed(tips + curl * (tips - roots), turn)
    nod = realism.lift * person.bounce_mm * (lifting.sum(1) - pressing.sum(1))[:, None]  # The hand pivots at the wrist.
    roots[..., 2] += nod
    tips[..., 2] += 1.5 * nod.clip(0)

    weight = np.maximum(going[..., :1], 1)
    pull = (going[..., 1:] - going[..., :1] * tips) / weight * [1, 1, 0]
    pull[..., 2] = realism.lift * person.lift_mm[side] * lifting.clip(0, 1)
    tips = tips + pull + person.coupling * np.einsum("fg,tgc->tfc", _NEIGHBOURS / 1.5, pull)
    tips[..., 2] -= pressing.clip(0, 1) * (tips[..., 2] + _KEY_TRAVEL_MM)
    fingers = _bend_fingers(roots, tips, person.bones_mm)
    return np.asarray(np.concatenate([origin, fingers.reshape(len(t), 20, 3)], 1) * mirror)


def _strokes(person: Typist, keys: Keys, t: Array, finger: Array, aim: Array, offset: Array) -> tuple[Array, ...]:
    """For each frame, how the presses near it in time move the hand. Four sums over those presses:

    (T, 5, 4) each finger's reach towards its key, (T, 5) its lift, (T, 5) its press, and (T, 4) the whole hand's shift.
    A last axis of 4 holds the total weight and then the weighted vector, so that the caller can take their mean.
    """
    going, carrying = np.zeros((len(t), 5, 4)), np.zeros((len(t), 4))
    lifting, pressing = np.zeros((2, len(t), 5))
    before, after = person.approach_s, person.return_s
    spans = np.searchsorted(t, [keys.down_s - 2 * before, keys.up_s + 2.5 * after]).T
    for press, (first, last) in enumerate(spans):
        if first == last:
            continue
        frames, digit = slice(first, last), finger[press]
        until, since = keys.down_s[press] - t[frames], t[frames] - keys.up_s[press]
        reach = _ease(1 - np.maximum(until / before, since / after))
        going[frames, digit] += reach[:, None] * [1, *aim[press]]
        lift = _ease(1 - np.abs(until / before - 0.65) / 0.65)
        push = _ease(1 - np.maximum(until / 0.05, since / 0.06))
        lifting[frames, digit] += lift
        pressing[frames, digit] += push
        if digit:
            lean = _ease(1 - np.maximum(until / (2 * before), since / (2.5 * after))) ** 2
            carrying[frames] += lean[:, None] * [1, *offset[press]]
    return going, lifting, pressing, carrying


def _resting_hand(person: Typist, side: int) -> tuple[Array, Array, Array, Array]:
    """Fingertips and wrist on the desk, then finger roots and tips measured from the wrist."""
    yaw, pitch, roll = person.angles[side]
    pitched = np.array([[1, 0, 0], [0, np.cos(pitch), -np.sin(pitch)], [0, np.sin(pitch), np.cos(pitch)]])
    rolled = np.array([[np.cos(roll), 0, np.sin(roll)], [0, 1, 0], [-np.sin(roll), 0, np.cos(roll)]])
    roots = person.roots_mm @ (pitched @ rolled).T
    wrist_height = person.knuckle_height_mm[side] - roots[2, 2]
    ahead = person.reach[side] * person.bones_mm.sum(1)
    tips = roots + ahead[:, None] * np.c_[np.sin(person.splay[side]), np.cos(person.splay[side]), np.zeros(5)]
    tips[:, 2] = person.hover_mm[side] - wrist_height
    roots, tips = _yawed(roots, np.array([yaw]))[0], _yawed(tips, np.array([yaw]))[0]
    wrist = np.r_[(_MIDDLE_FINGER_HOME_MM - tips[2])[:2], wrist_height]
    return wrist + tips, wrist, roots, tips


def _yawed(points: Array, angle: Array) -> Array:
    """(T, N, 3) `points` turned about the vertical by (T) `angle`."""
    flat = (points[..., 0] + 1j * points[..., 1]) * np.exp(1j * angle)[:, None]
    return np.stack([flat.real, flat.imag, np.broadcast_to(points[..., 2], flat.shape)], -1)


def _bend_fingers(roots: Array, tips: Array, bones_mm: Array) -> Array:
    """(T, 5, 4, 3) joints of fingers that keep their bone lengths and end as near to `tips` as they can."""
    span = tips - roots
    distance = np.linalg.norm(span, axis=-1, keepdims=True)
    along = span / distance
    up = _KNUCKLES_POINT - along * (along * _KNUCKLES_POINT).sum(-1, keepdims=True)
    up /= np.linalg.norm(up, axis=-1, keepdims=True)
    reach = np.abs((bones_mm[:, None] * np.exp(-1j * _BEND)).sum(-1))
    bend = np.stack([np.interp(-distance[:, f, 0], -reach[f], _BEND[:, 1]) for f in range(5)], 1)
    chain = np.cumsum(bones_mm * np.exp(-1j * bend[..., None] * _BEND[0] / _BEND[0, 1]), -1)
    chain *= np.exp(-1j * np.angle(chain[..., -1:]))
    joints = roots[:, :, None] + chain.real[..., None] * along[:, :, None] + chain.imag[..., None] * up[:, :, None]
    return np.concatenate([roots[:, :, None], joints], 2)
