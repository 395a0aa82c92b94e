"""The shipped weights on real typists."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import poisson

from typeguard_daemon.channels.keys.rhythm import HOP_KEYS
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.thresholds import FIGURES, KEYS_PER_WORKING_DAY, LIMITS, figures_for
from typeguard_models.evaluation.keys import long_trial, score_trials
from typeguard_models.evaluation.keys_days import after_a_day, after_odd_spells
from typeguard_models.evaluation.keys_locks import (
    NO_PAUSE_S,
    SETS,
    OwnerLocks,
    as_stand_in,
    desks_of,
    held_out,
    lock_figures,
    measure_sets,
    takeover_figures,
    takeovers,
)
from typeguard_models.evaluation.report import rates

RECOGNISERS = Recognisers()


@pytest.fixture(scope="module", autouse=True)
def encode_each_hop_once():
    """The same typing is replayed against many owners, at several sensitivities and at shifted times."""
    encoder, seen = RECOGNISERS["keys"].encoder, {}
    encode = encoder.rows

    def rows(keys, first=0):
        if len(keys) - first != HOP_KEYS:
            return encode(keys, first)
        microseconds = np.rint(1e6 * (np.concatenate([keys.down_s, keys.up_s]) - keys.down_s[0]))
        if (hop := keys.code.tobytes() + microseconds.tobytes()) not in seen:
            seen[hop] = encode(keys, first)
        return seen[hop]

    encoder.rows = rows
    yield
    del encoder.rows


@pytest.fixture(scope="module")
def people(dataset):
    """The test people of the model card, with only a few of KLiCKe's."""
    return {name: held_out(dataset(name), most=14) for name in SETS}


@pytest.fixture(scope="module")
def desks(people):
    return {name: desks_of(RECOGNISERS, own) for name, own in people.items()}


def test_people_are_recognised_on_later_days(people):
    scores = score_trials(RECOGNISERS["keys"], list(map(long_trial, people["keys-villani"])))
    assert rates(scores, scores.strangers).eer < 0.05


def test_the_stated_figures_are_those_that_the_engine_gives(desks):
    """On a sample of the card's takeovers, so the figures agree only to within its noise."""
    sample = {name: [replace(desk, strangers=desk.strangers[::2]) for desk in own] for name, own in desks.items()}
    for sensitivity, sets in measure_sets(RECOGNISERS, sample).items():
        stated, (per_day, keys_to_lock, locked_percent) = FIGURES[sensitivity], lock_figures(sets)
        days = sum(owner.own_keys for own in sets.values() for owner in own) / KEYS_PER_WORKING_DAY
        fewest, most = poisson.interval(0.99, stated.false_locks_per_day * days)
        assert fewest <= round(per_day * days) <= most
        assert keys_to_lock == pytest.approx(stated.keys_to_lock, rel=0.15)
        assert locked_percent == pytest.approx(stated.locked_percent, abs=2.5)


def test_rule_6_neither_answers_nor_a_days_learning_let_the_strangers_in(dataset):
    """Every test person of the hardest set takes over from every other."""
    owners = desks_of(RECOGNISERS, held_out(dataset("keys-bbmas")))

    def after(day):
        return takeover_figures([keys for desk in owners for keys in day(desk)])

    keys_at_first, locked_at_first = after(lambda desk: after_odd_spells(RECOGNISERS, 0, desk))
    for keys, locked in (
        after(lambda desk: after_odd_spells(RECOGNISERS, 11, desk)),
        after(lambda desk: after_a_day(RECOGNISERS, desk, [desk.own])),
    ):
        assert keys <= 1.25 * keys_at_first
        assert locked >= locked_at_first - 3


def test_neither_a_password_nor_the_lack_of_a_pause_buys_a_stranger_many_keys(dataset):
    """Every stranger takes over from the first four owners of a set that was typed on one model of laptop."""
    owners = desks_of(RECOGNISERS, held_out(dataset("keys-neuroqwerty"), validation=True))[:4]
    pairs = [(Engine(RECOGNISERS, [desk.setup], LIMITS["balanced"]), desk) for desk in owners]
    first, second = np.median([as_stand_in(engine, keys) for engine, desk in pairs for keys in desk.strangers], axis=0)
    assert first <= 30
    assert 45 <= second <= 60
    assert np.median([keys for engine, desk in pairs for keys in takeovers(engine, desk, pause_s=NO_PAUSE_S)]) <= 90


def test_the_figures_follow_the_set_ups():
    alone, answered, enrolled = (figures_for(Sensitivity.BALANCED, *counts) for counts in ((1, 0), (1, 3), (4, 0)))
    assert alone == FIGURES[Sensitivity.BALANCED]
    assert alone.keys_to_lock < min(answered.keys_to_lock, enrolled.keys_to_lock)


def test_a_stranger_who_is_never_locked_counts_against_the_median_and_each_set_weighs_the_same():
    small, large = OwnerLocks(10_000, 1, [40, math.inf]), OwnerLocks(10_000, 0, [10] * 3 + [math.inf] * 3)
    assert lock_figures({"small": [small], "large": [large]}).tolist() == pytest.approx([0.5, 40, 50])


def test_a_stricter_sensitivity_is_stated_as_quicker_and_costlier():
    relaxed, balanced, strict = (FIGURES[level] for level in sorted(LIMITS, key=LIMITS.get, reverse=True))
    assert relaxed.keys_to_lock > balanced.keys_to_lock > strict.keys_to_lock
    assert relaxed.false_locks_per_day <= balanced.false_locks_per_day < strict.false_locks_per_day
