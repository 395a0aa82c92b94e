"""False locks per working day at each sensitivity, and the strictest one that keeps within a budget of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.optimize import brentq
from scipy.special import gammainc

from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.engine.thresholds import KEYS_PER_WORKING_DAY

FEWEST_PEOPLE = 10
"""A few people make most false locks, and a smaller pilot is likely to have none of them."""
_FEWEST_DAYS = 1.0
"""A few minutes in which a friend tried the lock would otherwise pass for proof that the owner is locked too often."""
_DISPERSION = 2.0
"""One odd spell of typing often locks more than once, so even one person's locks vary more than a Poisson count."""
_LEAST_SPREAD = 3.0
"""The variance of people's rates over their squared mean. A pilot that misses the unlucky few would find too little."""
_TAIL = 0.025


@dataclass(frozen=True)
class Rate:
    """False locks per working day, with a 95% interval."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Advice:
    rates: dict[Sensitivity, Rate]
    """Empty if nothing was judged."""
    recommended: Sensitivity | None
    """None if there is too little evidence."""
    reason: str


def working_days(counts: Counts) -> float:
    """An hour of typing also counts as a working day, because hands may be judged with no keys."""
    return max(counts.keys / KEYS_PER_WORKING_DAY, counts.hours)


def false_locks(counts: Counts, level: Sensitivity) -> int:
    """Every lock is taken for a false one, unless the owner has said that someone else was there."""
    return max(0, counts.would_lock[level] - counts.someone_else)


def false_lock_rate(people: Sequence[Counts], level: Sensitivity, for_others: bool) -> Rate:
    """The interval holds each rate under which so many locks would be no surprise.

    Their total is taken to be gamma distributed, with a variance from chance and one from how people differ.
    """
    locks, days = [false_locks(own, level) for own in people], [working_days(own) for own in people]
    total, estimate = sum(locks), sum(locks) / sum(days)
    spread = _LEAST_SPREAD * sum(own**2 for own in days) / sum(days) ** 2 if for_others else 0.0
    if total and len(people) > 1:
        squares = sum((count - estimate * own) ** 2 for count, own in zip(locks, days, strict=True))
        spread = max(spread, (squares * len(people) / (len(people) - 1) - _DISPERSION * total) / total**2)

    def rate_with(count: float, share_below: float) -> float:
        def miss(log_mean: float) -> float:
            scale = _DISPERSION + spread * math.exp(log_mean)
            return float(gammainc(math.exp(log_mean) / scale, count / scale)) - share_below

        return math.exp(brentq(miss, -50, 50)) / sum(days) if count > 0 else 0.0

    # Locks are whole numbers and a gamma variable is not, so each end is moved outwards.
    return Rate(estimate, rate_with(total - 1, 1 - _TAIL), rate_with(total + _DISPERSION, _TAIL))


def advise(people: Sequence[Counts], budget: float, for_others: bool = False) -> Advice:
    """`for_others` asks what suits people like these, and not only these people themselves."""
    people = [own for own in people if working_days(own)]
    if not people:
        return Advice({}, None, "No typing has been judged")
    too_few = for_others and len(people) < FEWEST_PEOPLE
    rates = {level: false_lock_rate(people, level, for_others and not too_few) for level in Sensitivity}
    if too_few:
        return Advice(rates, None, f"It takes {FEWEST_PEOPLE} people to speak for others, and this has {len(people)}")
    if sum(map(working_days, people)) < _FEWEST_DAYS:
        return Advice(rates, None, "It takes at least a working day of typing")
    return Advice(rates, *_choice(rates, budget))


def _choice(rates: dict[Sensitivity, Rate], budget: float) -> tuple[Sensitivity | None, str]:
    """A level other than balanced is recommended only if a whole interval lies on one side of the budget."""
    allowed = f"the budget of {budget:g} per working day"
    for level in (Sensitivity.STRICT, Sensitivity.BALANCED):
        if rates[level].high <= budget:
            return level, f"It is the strictest whose false locks are shown to be within {allowed}"
    if rates[Sensitivity.BALANCED].low <= budget:
        return None, f"The false locks of balanced could be on either side of {allowed}"
    if rates[Sensitivity.RELAXED].high <= budget:
        return Sensitivity.RELAXED, f"Only its false locks are within {allowed}"
    doubt = "are" if rates[Sensitivity.RELAXED].low > budget else "may be"
    return Sensitivity.RELAXED, (
        f"Even its false locks {doubt} over {allowed}. "
        "Whoever has most should add their set-up with `typeguard enroll --add`"
    )
