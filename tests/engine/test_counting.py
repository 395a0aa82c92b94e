"""The counts of each sensitivity are those of an engine that really has it."""

import pytest

from tests.service.rig import OWNER, enrolled, recognisers, stranger, strangers_keys
from tests.typists import typing_hands, typing_keys
from typeguard_daemon.channels.keys.scorer import KeyScorer
from typeguard_daemon.engine.counting import CountingEngine
from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.replay import Day, replay, replay_day
from typeguard_daemon.engine.thresholds import LIMITS


def counting(level, channel="keys"):
    counts = Counts()
    return CountingEngine(recognisers(), [enrolled(channel)], LIMITS[level], lambda: counts), counts


def day_of(engine, level, day):
    recordings = [[typing_keys(OWNER, 90, 1)], [strangers_keys(700)], [typing_keys(OWNER, 90, 2)]]
    return [moment.judgement for moment in replay_day(engine, LIMITS[level], recordings, day)]


@pytest.fixture(scope="module")
def days():
    return {
        level: day_of(Engine(recognisers(), [enrolled("keys")], limit), level, Day()) for level, limit in LIMITS.items()
    }


@pytest.mark.parametrize(("level", "trial_s"), [("strict", 0), ("relaxed", 0), ("balanced", 10**6)])
def test_the_counts_depend_neither_on_the_sensitivity_in_force_nor_on_a_trial(days, level, trial_s):
    engine, counts = counting(level)
    judged = day_of(engine, level, Day(trial_s=trial_s))
    assert counts.would_lock == {level: sum(j.lock for j in own) for level, own in days.items()}
    assert counts.would_lock["strict"] > counts.would_lock["relaxed"] > 0
    if not trial_s:
        assert [j.confidence for j in judged] == [j.confidence for j in days[level]]


def test_keys_are_scored_once_while_nothing_locks_and_again_after_trust_is_restored(monkeypatch):
    (engine, counts), own, fed, feed = counting("balanced"), typing_keys(OWNER, 300, 1), [], KeyScorer.feed
    assert sum(j.lock for j in replay(engine, strangers_keys(300))) > 0
    before = Counts.total([counts])
    monkeypatch.setattr(KeyScorer, "feed", lambda *given: fed.append(1) or feed(*given))
    list(replay(engine, own))
    assert len(fed) == len(own)
    assert counts.keys - before.keys == pytest.approx(len(own), rel=0.05)
    assert (counts.hours - before.hours) * 3600 == pytest.approx(own.down_s[-1] - own.down_s[0], rel=0.15)


def test_a_stranger_at_the_hands_counts_once_for_each_lock():
    engine, counts = counting("balanced", "hands")
    recordings = [[typing_hands(OWNER, 10, 1)], [typing_hands(stranger(), 10)]]
    locks = sum(moment.judgement.lock for moment in replay_day(engine, LIMITS["balanced"], recordings, Day()))
    assert (counts.would_lock["balanced"], counts.keys) == (locks, 0)
    assert 0 < locks <= counts.would_lock["strict"] <= locks + 1
