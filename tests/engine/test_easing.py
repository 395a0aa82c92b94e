"""Hands are not judged while the owner is known to be there, and that must cost no time to lock."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

from benchmarks.pacing import PacedRun, looking_at
from tests.typists import sitting, typing_hands, typing_keys
from typeguard_daemon.channels.hands import easing
from typeguard_daemon.channels.hands.pace import Pace
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import replay_streams, streams_of
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist

OWNER, OWNERS_S = 1, 32
RECOGNISERS = Recognisers()


@cache
def setup():
    return RECOGNISERS.set_up([*(typing_hands(OWNER, 10, take) for take in range(3)), typing_keys(OWNER, 1000)])


def engine():
    return Engine(RECOGNISERS, [setup()], LIMITS["balanced"])


@cache
def owners():
    take = sitting(OWNER, OWNERS_S, take=7)
    return take.keys, take.skeletons(np.random.default_rng(0))


def takeover(rhythm, body, pause_s, saves=True):
    """The owner types and leaves, and then someone has the rhythm of one typist and the hands of another."""
    keys, hands = owners()
    run = PacedRun(engine(), hands.t[0], saves)
    judgements = list(run.feed(keys, hands.t, looking_at(hands)))
    assert not any(judgement.lock for judgement in judgements)
    later = typing_keys(rhythm, 50, take=8)
    later = later.shifted(keys.down_s[-1] + pause_s - later.down_s[0])
    rng = np.random.default_rng(body)
    other = Take.of_keys(typist(body), later, Camera(fps=30), rng).skeletons(rng)
    empty_t = np.arange(hands.t[-1] + 1 / 30, other.t[0], 1 / 30)
    empty = Hands(empty_t, np.full((len(empty_t), 2, 21, 2), np.nan, np.float32), np.zeros((len(empty_t), 2, 21)))
    judgements += run.feed(later[:0], empty.t, looking_at(empty))
    judgements += run.feed(later, other.t, looking_at(other))
    lock_s = min((judgement.t - later.down_s[0] for judgement in judgements if judgement.lock), default=np.inf)
    return run, judgements, lock_s


def test_it_eases_off_for_the_owner_and_returns_to_the_full_rate_when_the_hands_have_left():
    run, _, lock_s = takeover(OWNER, OWNER, 8)
    frames = len(owners()[1].t)
    assert Counter(run.paces[frames - 150 : frames])[Pace.FULL] == 0
    assert Pace.TRUSTING in run.paces[:frames]
    assert [pace for pace in dict.fromkeys(run.paces[frames:]) if pace in {Pace.READY, Pace.FULL}] == [
        Pace.READY,
        Pace.FULL,
    ]
    assert lock_s == np.inf


@pytest.mark.parametrize(("stranger", "pause_s"), [(2, 4), (3, 8), (4, 8), (5, 30)])
def test_a_takeover_is_locked_as_soon_as_if_every_frame_were_judged(monkeypatch, stranger, pause_s):
    _, _, eased_s = takeover(stranger, stranger, pause_s)
    monkeypatch.setattr(easing, "_REFERENCE_WINDOWS", np.inf)
    _, _, full_s = takeover(stranger, stranger, pause_s, saves=False)
    assert eased_s <= full_s + 0.5 < np.inf  # Windows come every half second, in a phase that differs.


def test_a_replay_of_every_frame_judges_the_same_windows_as_the_daemons_few_frames():
    keys, hands = owners()
    paced = PacedRun(engine(), hands.t[0]).feed(keys, hands.t, looking_at(hands))
    replayed = replay_streams(engine(), streams_of([keys, hands]), hands.t[0])
    live, every = ([one for one in run if one.channel == "hands"] for run in (paced, replayed))
    assert len(live) == pytest.approx(len(every), abs=1)
    assert live[-1].t == pytest.approx(every[-1].t, abs=0.6)
    assert every[-1].t < hands.t[-1] - 5


def test_hands_alone_are_always_judged():
    _, hands = owners()
    *_, last = replay_streams(engine(), streams_of([hands]), hands.t[0])
    assert last.t > hands.t[-1] - 1
