"""Key presses as a person, a program and a user of shortcuts make them."""

import numpy as np

from typeguard_daemon.channels.keys.recording import KeyPress

TEXT = [{" ": "space"}.get(key, key) for key in "pack my box with five dozen liquor jugs and bring the bookkeeper "]


def _presses(keys, gaps_s, holds_s, start_s):
    downs_s = start_s + np.cumsum(gaps_s)
    return list(map(KeyPress, keys, downs_s.tolist(), (downs_s + holds_s).tolist(), strict=False))


def by_hand(keys, gap_s=0.2, hold_s=0.08, start_s=0.0):
    rng = np.random.default_rng(0)
    return _presses(keys, gap_s * rng.uniform(0.6, 1.8, len(keys)), hold_s * rng.uniform(0.7, 1.3, len(keys)), start_s)


def by_program(keys, gap_s, hold_s, jitter_s=0.001, start_s=0.0):
    gaps_s, holds_s = np.random.default_rng(0).uniform(-jitter_s, jitter_s, (2, len(keys)))
    return _presses(keys, gap_s + gaps_s, hold_s + holds_s, start_s)


def chords(modifier, count, start_s=0.0):
    rng, presses, t = np.random.default_rng(0), [], start_s
    for _ in range(count):
        keys = by_hand(rng.choice(list("acvxzsnpkewy"), rng.integers(1, 4)).tolist(), start_s=t)
        presses += [KeyPress(modifier, t, keys[-1].up_s + rng.uniform(0.01, 0.1)), *keys]
        t = keys[-1].up_s + rng.uniform(0.3, 1)
    return presses
