"""Hands are not judged while the owner is known to be there, and that must cost no time to lock."""

import numpy as np
import pytest

from benchmarks.pacing import PacedRun, looking_at
from benchmarks.takeover import FPS, Desk, Typing
from typeguard_daemon.channels.hands.pace import Pace
from typeguard_daemon.engine.replay import replay_streams, streams_of

OWNER = 1


@pytest.fixture(scope="module")
def desk():
    return Desk(OWNER)


def test_it_eases_off_for_the_owner_and_returns_to_the_full_rate_when_the_hands_have_left(desk):
    run = desk.after_owner(saves=True)
    before = len(run.paces)
    assert set(run.paces[-100:]) <= {Pace.TRUSTING, Pace.WATCHING}
    assert desk.lock_s(run, Typing.of(OWNER, 15, 2), pause_s=8) == np.inf
    just_before_first_key, just_after = before + 7 * FPS, before + 9 * FPS
    assert (run.paces[just_before_first_key], run.paces[just_after]) == (Pace.READY, Pace.FULL)
    assert run.engine.is_eased("hands")


@pytest.mark.parametrize(("pause_s", "leaves"), [(4, True), (25, True), (6, False)])
def test_takeovers_are_locked_as_soon_as_if_every_frame_were_judged(desk, pause_s, leaves):
    # The two runs judge windows half a second apart, but at other moments. The pauses vary so that this evens out.
    cases = [(Typing.of(2 + number, 10), pause_s + number / 12) for number in range(6)]
    eased_s, full_s = (
        np.array([desk.lock_s(desk.after_owner(saves), typing, gap_s, leaves) for typing, gap_s in cases])
        for saves in (True, False)
    )
    is_locked = np.isfinite(full_s)
    assert is_locked.sum() > len(cases) / 2
    assert (eased_s[is_locked] - full_s[is_locked]).mean() <= 0.4


def test_a_replay_of_every_frame_judges_the_same_windows_as_the_daemons_few_frames(desk):
    keys, hands = desk.owners.keys, desk.owners.hands
    paced = PacedRun(desk.engine(), hands.t[0]).feed(keys, hands.t, looking_at(hands))
    replayed = replay_streams(desk.engine(), streams_of([keys, hands]), hands.t[0])
    live, every = ([one for one in run if one.channel == "hands"] for run in (paced, replayed))
    assert len(live) == pytest.approx(len(every), abs=1)
    assert live[-1].t == pytest.approx(every[-1].t, abs=0.6)
    assert every[-1].t < hands.t[-1] - 5


def test_hands_alone_are_always_judged(desk):
    hands = desk.owners.hands
    *_, last = replay_streams(desk.engine(), streams_of([hands]), hands.t[0])
    assert last.t > hands.t[-1] - 1
