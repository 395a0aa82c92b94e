"""Typing that says little of the typist, and typing straight after a password. The typist is simulated."""

import numpy as np
import pytest

from tests.typists import typing_keys
from typeguard_daemon.channels.keys.recording import KEY_CODE, Keys
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import DoubtDropped, Input, Unlocked
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import Day, replay
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_models.evaluation.keys_days import locks_in_day, stretched
from typeguard_models.evaluation.keys_locks import NO_PAUSE_S, as_stand_in, locks
from typeguard_models.training.keys_people import joined

RECOGNISERS = Recognisers()
OWN = typing_keys(1, 60, take=2)
DIGITS = [*"0123456789", "enter"]
UNCLEAR = {
    "numbers": (DIGITS, 0.28, 260),
    "the numeric keypad": ([f"numpad_{digit}" for digit in range(10)], 0.28, 260),
    "drumming": ([*"asdfghjkl", "space"], 0.1, 260),
    "random letters": ([*"abcdefghijklmnopqrstuvwxyz"], 0.2, 500),
}
"""The keys, the usual gap in seconds, and how many of them must lock. Random letters form a syllable now and then."""


@pytest.fixture(scope="module")
def setup():
    return RECOGNISERS.set_up([typing_keys(1, 1000)])


@pytest.fixture
def engine(setup):
    return Engine(RECOGNISERS, [setup], LIMITS["balanced"])


def at_random(names, gap_s, count):
    """With the owner's own holds, which is the hardest case to lock."""
    random = np.random.default_rng(0)
    down_s = random.lognormal(np.log(gap_s), 0.5, count).cumsum()
    code = random.choice([KEY_CODE[name] for name in names], count)
    return Keys(code, down_s, down_s + random.choice(OWN.up_s - OWN.down_s, count))


def test_the_owner_is_not_locked_straight_after_the_password(engine):
    assert as_stand_in(engine, typing_keys(1, 200, take=3)) == (np.inf, np.inf)


def keys_between_doubts(engine, restoring, pause_s=0.0):
    """`restoring` gives the event that restores trust after the first doubt. Typing resumes after the pause."""
    engine.handle(Unlocked(-1000.0))
    keys, counts = stretched(typing_keys(1, 200, take=3), holds=3, gaps=1), []
    for count in range(len(keys)):
        (press,) = keys[count : count + 1].shifted(pause_s * len(counts)).presses()
        if any(judgement.lock for judgement in engine.handle(Input("keys", press))):
            if counts:
                return count - counts[0]
            counts.append(count)
            engine.handle(restoring(press.down_s))
    raise AssertionError("It doubted less than twice")


def test_a_second_check_is_no_gap_so_one_odd_sentence_does_not_use_up_the_next(setup):
    after_password, after_check, after_check_and_break = (
        keys_between_doubts(Engine(RECOGNISERS, [setup], LIMITS["balanced"]), *how)
        for how in [(Unlocked,), (lambda _: DoubtDropped(),), (lambda _: DoubtDropped(), 100.0)]
    )
    assert after_check == after_password >= 45 > after_check_and_break


@pytest.mark.parametrize("kind", UNCLEAR)
def test_typing_that_says_little_is_no_free_pass_and_never_shows_the_owner(engine, kind):
    keys = at_random(*UNCLEAR[kind])
    assert any(locks(engine, joined([OWN, keys], NO_PAUSE_S)))
    assert all(step.evidence.owner_since is None for step in replay(engine, keys[:100]))


def test_the_owner_may_type_some_numbers_between_sentences(engine):
    assert not any(locks(engine, joined([OWN, at_random(DIGITS, 0.28, 100)] * 3, NO_PAUSE_S)))


def test_one_answer_lets_the_owner_go_on_entering_numbers(engine):
    assert sum(locks_in_day(engine, [OWN, at_random(DIGITS, 0.28, 900)], Day(answers_me=True))) == 1


def test_paging_with_a_few_keys_is_not_taken_for_gibberish(engine):
    assert not any(locks(engine, joined([OWN, at_random("jk", 0.3, 400)], NO_PAUSE_S)))
