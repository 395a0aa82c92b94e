import numpy as np
import pytest

from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.usage.advice import advise, false_lock_rate


def person(days, relaxed=0, balanced=0, strict=0, someone_else=0):
    would_lock = {"relaxed": relaxed, "balanced": balanced, "strict": strict}
    return Counts(keys=round(days * 10_000), would_lock=would_lock, someone_else=someone_else)


@pytest.mark.parametrize(
    ("people", "recommended", "words"),
    [
        ([], None, "No typing"),
        ([person(0.1)] * 20, None, "either side"),
        ([person(50)] * 9 + [person(0)] * 5, None, "this has 9"),
        ([person(5)] * 20, "strict", "strictest"),
        ([person(5, 1, 1, 9)] * 20, "balanced", "strictest"),
        ([person(5, 1, 5, 9)] * 20, None, "either side"),
        ([person(5, 1, 15, 20)] * 20, "relaxed", "Only"),
        ([person(5, 15, 20, 25)] * 20, "relaxed", "are over"),
        ([person(5, 9, 9, 9, someone_else=9)] * 20, "strict", "strictest"),
        ([person(5)] * 19 + [person(5, 30, 40, 50)], None, "either side"),
    ],
)
def test_it_leaves_the_default_only_on_evidence(people, recommended, words):
    advice = advise(people, budget=1, for_others=True)
    assert (advice.recommended, words in advice.reason) == (recommended, True)


def test_a_few_locks_in_the_first_minutes_do_not_loosen_it():
    assert advise([person(0.03, 2, 2, 2)], budget=1).recommended is None
    assert advise([person(1, 20, 20, 20)], budget=1).recommended == "relaxed"


def test_hands_alone_are_measured_by_the_hour():
    assert false_lock_rate([Counts(hours=4, would_lock={"strict": 2})], "strict", False).estimate == 0.5


@pytest.mark.parametrize("days_each", [1, 10])
def test_the_interval_holds_the_true_rate_when_a_few_people_make_most_locks(days_each):
    rng, held = np.random.default_rng(0), []
    for _ in range(500):
        days = rng.gamma(3, days_each / 3, 20)
        locks = rng.poisson(days * rng.gamma(0.3, 0.8 / 0.3, 20))
        people = [person(own, strict=count) for own, count in zip(days, locks, strict=True)]
        rate = false_lock_rate(people, "strict", for_others=True)
        held.append(rate.low <= 0.8 <= rate.high)
    assert np.mean(held) > 0.92
