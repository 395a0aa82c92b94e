"""A seeded person: bones, posture, a finger for each key, a way of moving and a rhythm."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.keys.layout import PITCH_MM, PLACE_BY_CODE
from typeguard_daemon.channels.keys.recording import KEY_CODE, KEY_NAMES, Keys
from typeguard_models.simulator.prose import keys_for
from typeguard_models.simulator.realism import fitted

# Random habits are chosen only for the main keys, so that a seed gives the same person when key names are added.
_MAIN_KEYS = KEY_CODE["page_down"] + 1
_HABITS_OF = np.array([code if code < _MAIN_KEYS else KEY_CODE["other"] for code in range(len(KEY_NAMES))])

# An average adult right hand, thumb first: where each finger starts from the wrist, and its three bones.
_ROOTS_MM = np.array([[-24, 20, -8], [-25, 84, 0], [-4, 86, 3], [15, 80, 0], [32, 70, -5]], float)
_BONES_MM = np.array([[40, 32, 26], [42, 25, 21], [46, 28, 22], [43, 27, 22], [34, 20, 19]], float)
# The finger for each key column, counted outwards from the middle of the keyboard.
_FINGERINGS = np.array([[1, 1, 2, 3, 4, 4], [1, 1, 2, 3, 3, 4], [1, 1, 2, 2, 3, 3], [1, 1, 1, 2, 2, 2]])


@dataclass(frozen=True)
class Rhythm:
    gap_s: Array
    """(keys, keys) typical time from one press to the next."""
    hold_s: Array
    """(keys) typical time that a key stays down."""
    gap_spread: float
    hold_spread: float


@dataclass(frozen=True)
class Typist:
    """Arrays with a first axis of 2 are (left, right), with the left hand described as its mirror image."""

    roots_mm: Array
    bones_mm: Array
    angles: Array
    """(2, 3) yaw, pitch and roll of the palm, in radians."""
    reach: Array
    """(2, 5) how far each resting fingertip is ahead of its knuckle, as a share of the finger's length."""
    splay: Array
    """(2, 5) radians that each resting finger points outwards."""
    knuckle_height_mm: Array
    hover_mm: Array
    """(2, 5) height of each resting fingertip."""
    hand_for_key: Array
    finger_for_key: Array
    carry: Array
    """(2, 2) share of a sideways and of a forward reach that is made by moving the whole hand, not the finger."""
    swivel: float
    """Share of the hand's sideways movement that is a turn at the wrist."""
    approach_s: float
    return_s: float
    lift_mm: Array
    """(2, 5) how high a finger rises before it strikes."""
    coupling: float
    """How much a finger drags its neighbours along."""
    bounce_mm: float
    rhythm: Rhythm
    slips: float = 0
    """Share of presses that a finger beside the usual one makes."""

    def type(self, text: str, rng: np.random.Generator) -> Keys:
        code = np.array([KEY_CODE[name] for name in keys_for(text)])
        rhythm, count = self.rhythm, len(code)
        gaps = rhythm.gap_s[np.roll(code, 1), code] * rng.lognormal(0, rhythm.gap_spread, count)
        thinking = (np.roll(code, 1) == KEY_CODE["space"]) & (rng.random(count) < 0.12)
        down_s = 0.2 + np.cumsum(gaps + thinking * rng.exponential(0.3, count))
        up_s = down_s + rhythm.hold_s[code] * rng.lognormal(0, rhythm.hold_spread, count)
        shifted = np.flatnonzero(code[:-1] == KEY_CODE["shift"])
        up_s[shifted] = down_s[shifted + 1] + 0.05
        return Keys(code, down_s, up_s)

    def fingers_for(self, keys: Keys, rng: np.random.Generator) -> Array:
        """The finger that makes each press, from 0 for the thumb."""
        usual = self.finger_for_key[keys.code]
        slip = rng.binomial(1, self.slips / 2, (2, len(keys)))
        return np.asarray(np.where(usual > 0, (usual + slip[0] - slip[1]).clip(1, 4), 0))


@lru_cache(maxsize=64)
def typist(seed: int) -> Typist:
    rng = np.random.default_rng([seed, 0x7E57])

    def both_hands(mean: Array | list[float] | float, spread: Array | list[float] | float, *shape: int) -> Array:
        """A trait that the two hands mostly share."""
        trait = 0.85 * rng.normal(size=shape) + 0.5 * rng.normal(size=(2, *shape))
        return np.asarray(np.asarray(mean) + np.asarray(spread) * trait)

    size = rng.lognormal(0, fitted().size_spread)
    place = PLACE_BY_CODE[:_MAIN_KEYS, 0] / PITCH_MM - 0.15
    hand = (place + rng.normal(0, 0.3, len(place)) > rng.normal(0, 0.3)).astype(int)
    column = (np.abs(place) + rng.normal(0, 0.3, len(place))).astype(int).clip(0, 5)
    finger = _FINGERINGS[rng.choice(len(_FINGERINGS), 2, p=[0.35, 0.25, 0.2, 0.2])[hand], column]
    hand[KEY_CODE["space"]], finger[KEY_CODE["space"]] = rng.random() < 0.75, 0
    return Typist(
        roots_mm=_ROOTS_MM * size * rng.lognormal(0, [0.04, 0.025, 0.05]) * rng.lognormal(0, 0.012, (5, 1)),
        bones_mm=_BONES_MM * size * rng.lognormal(0, 0.03) * rng.lognormal(0, 0.025, (5, 3)),
        angles=both_hands([0.34, 0.22, 0.12], [0.11, 0.08, 0.09], 3),
        reach=both_hands([0.86, 0.70, 0.68, 0.69, 0.72], 0.02, 5) + both_hands(0, 0.05, 1) * [0.3, 1, 1, 1, 1],
        splay=both_hands([-0.36, -0.02, 0.06, 0.14, 0.28], 0.045, 5),
        knuckle_height_mm=both_hands(46, 6),
        hover_mm=np.exp(both_hands(np.log([7, 6, 6, 7, 10]), 0.45, 5)),
        hand_for_key=hand[_HABITS_OF],
        finger_for_key=finger[_HABITS_OF],
        carry=both_hands([0.65, 0.3], 0.14, 2).clip(0.15, 0.95),
        swivel=rng.uniform(0.5, 1.0),
        approach_s=0.16 * rng.lognormal(0, 0.25),
        return_s=0.22 * rng.lognormal(0, 0.35),
        lift_mm=np.exp(both_hands(np.log(9), 0.25, 5) + rng.normal(0, 0.4)),
        coupling=rng.uniform(0.1, 0.6),
        bounce_mm=2 * rng.lognormal(0, 0.6),
        rhythm=_rhythm(rng, hand, finger),
    )


def _rhythm(rng: np.random.Generator, hand: Array, finger: Array) -> Rhythm:
    digit, keys = hand * 5 + finger, _MAIN_KEYS
    log_gap = (
        rng.normal(np.log(0.15), 0.22)
        + rng.normal(0.10, 0.12) * (hand[:, None] == hand)
        + rng.normal(0.25, 0.10) * (digit[:, None] == digit)
        + rng.normal(0, 0.16, (10, 10))[digit[:, None], digit]
        + rng.normal(0, 0.16, (keys, keys))
    )
    log_gap[:, KEY_CODE["shift"]] += rng.normal(0.6, 0.25)
    log_hold = rng.normal(np.log(0.1), 0.2) + rng.normal(0, 0.13, 10)[digit] + rng.normal(0, 0.06, keys)
    log_gap, log_hold = log_gap[np.ix_(_HABITS_OF, _HABITS_OF)], log_hold[_HABITS_OF]
    return Rhythm(np.exp(log_gap), np.exp(log_hold), rng.uniform(0.22, 0.38), rng.uniform(0.13, 0.24))
