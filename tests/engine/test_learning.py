"""Gaps and learning, with simulated typists. Each rule is tried on every one of the strangers."""

from functools import cache

import pytest

from tests.typists import typing_keys
from typeguard_daemon.channels.keys.summary import key_count
from typeguard_daemon.channels.scoring import Evidence
from typeguard_daemon.engine import events
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import Judgement, SetupExpired
from typeguard_daemon.engine.learning import EXPIRY_S
from typeguard_daemon.engine.lessons import AFTER_UNLOCK_S, Lessons
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import Day, replay
from typeguard_daemon.engine.setups import MAX_SETUPS, Setup, prices
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_daemon.profile.codec import decode, encode, encode_learnt
from typeguard_daemon.profile.model import Profile
from typeguard_models.evaluation.keys_days import locks_in_day, stretched
from typeguard_models.evaluation.keys_locks import in_bursts, locks
from typeguard_models.training.keys_people import joined

OWNER, STRANGERS = 1, range(2, 10)
RECOGNISERS = Recognisers()


@cache
def enrolment():
    return RECOGNISERS.set_up([typing_keys(OWNER, 1000)])


def engine():
    return Engine(RECOGNISERS, [enrolment()], LIMITS["balanced"])


def other_keyboard(count, take=1):
    return stretched(typing_keys(OWNER, count, take), 2, 1.2)


def since_gap(*parts, pause_s=8):
    return [step.evidence.since_gap for step in replay(engine(), joined(parts, pause_s))]


def test_what_was_typed_before_a_gap_plays_no_part_in_the_test_after_it():
    later = other_keyboard(12)
    after_little, after_much = (since_gap(typing_keys(OWNER, count, 2), later)[-1] for count in (60, 300))
    assert after_little > 0
    assert after_little == pytest.approx(after_much, abs=0.01)


def test_a_longer_gap_makes_a_change_of_person_likelier():
    short, usual, long = (
        since_gap(typing_keys(OWNER, 60, 2), other_keyboard(12), pause_s=pause_s)[-1] for pause_s in (4.5, 8, 600)
    )
    assert short < usual < long


def test_the_owner_closes_a_gap():
    found = since_gap(typing_keys(OWNER, 60, 2), typing_keys(OWNER, 90, 3))
    assert (found[20], found[-1]) == (0, None)


def test_typing_in_bursts_gains_a_stranger_nothing():
    def keys_to_lock(manner):
        takeovers = (joined([typing_keys(OWNER, 60, 2), manner(typing_keys(seed, 300))], 8) for seed in STRANGERS)
        return sum(next(locks(engine(), keys), 360) - 60 for keys in takeovers)

    assert keys_to_lock(in_bursts) <= 1.25 * keys_to_lock(lambda keys: keys)


@pytest.mark.parametrize("trial_s", [0, 10_000])
@pytest.mark.parametrize("seed", STRANGERS)
def test_nobody_who_is_flagged_teaches_the_profile(seed, trial_s):
    keys, taught = typing_keys(seed, 2000), engine()
    locks_in_day(taught, [keys], Day(trial_s=trial_s))
    assert not (taught.setups[0].adapted and any(locks(engine(), keys)))


def test_the_owner_teaches_after_an_unlock():
    taught = engine()
    assert locks_in_day(taught, [typing_keys(OWNER, 2500, 1)], Day()) == [0]
    assert taught.setups[0].adapted


def test_one_answer_covers_a_new_keyboard_and_its_set_up_grows():
    taught = engine()
    assert locks_in_day(taught, [other_keyboard(60), other_keyboard(2000, 2)], Day(answers_me=True)) in ([1, 0], [0, 1])
    assert [(setup.is_answered, setup.is_provisional) for setup in taught.setups] == [(False, False), (True, False)]


@pytest.fixture
def answered():
    taught = engine()
    locks_in_day(taught, [typing_keys(OWNER, 60, 2), other_keyboard(400)], Day(answers_me=True))
    assert taught.setups[1].is_provisional
    return taught


def after_a_restart(taught):
    return decode(encode(Profile({}, taught.setups)), 2).setups


def test_no_short_stretch_of_keys_is_stored(answered):
    barely = engine()
    locks_in_day(barely, [other_keyboard(140)], Day(answers_me=True))
    assert (len(barely.setups), len(after_a_restart(barely))) == (2, 1)
    assert encode_learnt(Profile({}, barely.setups[1:])) is None

    coarse = after_a_restart(answered)[1].templates["keys"]
    whole = coarse["summary"].sum(0)
    assert coarse.keys() == {"summary", "shifted"} and 149 < key_count(whole) < 600
    for row in (*coarse["summary"], *coarse["shifted"]):
        assert row / key_count(row) == pytest.approx(whole / key_count(whole), abs=1e-4)

    locks_in_day(answered, [other_keyboard(2500, 3), typing_keys(OWNER, 100, 3)], Day())
    assert key_count(after_a_restart(answered)[1].templates["keys"]["summary"]).min() > 149


def test_a_few_lines_on_a_new_keyboard_are_remembered_after_a_restart(answered):
    restarted = Engine(RECOGNISERS, after_a_restart(answered), LIMITS["balanced"])
    assert any(locks(engine(), other_keyboard(400, 4)))
    assert not any(locks(restarted, other_keyboard(400, 4)))


def test_a_provisional_set_up_expires_unused_and_says_so(answered):
    assert answered.handle(events.Unlocked(EXPIRY_S / 2)) == []
    name = answered.setups[-1].name
    assert answered.handle(events.Unlocked(EXPIRY_S + 4000)) == [SetupExpired(name)]
    assert answered.setups == (enrolment(),)


def test_a_full_profile_gives_up_its_oldest_provisional_set_up_for_a_new_answer():
    thin = [Setup(f"old {number}", enrolment().enrolled, pieces=10) for number in range(MAX_SETUPS - 1)]
    taught = Engine(RECOGNISERS, [enrolment(), *thin], LIMITS["balanced"])
    locks_in_day(taught, [typing_keys(OWNER, 60, 2), other_keyboard(400)], Day(answers_me=True))
    assert [setup.name for setup in taught.setups[:-1]] == ["owner", *(setup.name for setup in thin[1:])]
    assert taught.setups[-1].name.startswith("That was me, ")


def test_an_answered_set_up_pays_for_being_thin_and_for_being_one_of_many():
    enrolled, thin, grown = Setup("", {}), Setup("", {}, pieces=10), Setup("", {}, pieces=1000)
    assert prices([enrolled, thin])[0] == 0 < prices([grown])[0] < prices([thin])[0] < prices([thin, grown])[0]


@pytest.mark.parametrize(
    ("channels", "state", "teaches"),
    [
        (["keys"], {}, False),
        (["keys", "hands"], {}, True),
        (["keys"], {"unlocked_t": 0}, True),
        (["keys"], {"unlocked_t": -AFTER_UNLOCK_S}, False),
        (["keys"], {"unlocked_t": 0, "flagged_t": 0}, False),
        (["keys"], {"trial_until": 1000}, True),
        (["keys"], {"trial_until": 0}, False),
    ],
)
def test_input_teaches_only_while_the_owner_is_known_to_be_there(channels, state, teaches):
    lessons = Lessons()
    vars(lessons).update(state)
    steps = [Judgement(t, name, 1, False, Evidence(t, name, 1)) for t in range(900) for name in channels]
    assert any(map(lessons.add, steps)) == teaches
