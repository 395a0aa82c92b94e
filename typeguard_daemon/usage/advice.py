"""False locks per working day at each sensitivity, and the strictest one that keeps within a budget of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import gammaincinv

from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.engine.thresholds import KEYS_PER_WORKING_DAY

FEWEST_PEOPLE = 10
"""A few people make most false locks, and a smaller pilot is likely to have none of them."""
_LEAST_DISPERSION = 2.0
"""One odd spell of typing often locks more than once, so even one person's locks vary more than a Poisson count."""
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
    """An hour of typing also makes one, since hands may be judged with no keys."""
    return max(counts.keys / KEYS_PER_WORKING_DAY, counts.hours)


def false_locks(counts: Counts, level: Sensitivity) -> int:
    """Every lock is taken for a false one, unless the owner has said that someone else was there."""
    return max(0, counts.would_lock[level] - counts.someone_else)


def false_lock_rate(people: Sequence[Counts], level: Sensitivity) -> Rate:
    """A gamma interval, with the variance that is found between people.

    Its upper end allows for one more person as unlucky as the worst, since a pilot easily misses such people.
    """
    locks, days = [false_locks(own, level) for own in people], [working_days(own) for own in people]
    total, estimate = sum(locks), sum(locks) / sum(days)
    excess = [count - estimate * own for count, own in zip(locks, days, strict=True)]
    between_people = sum(own**2 for own in excess) * len(people) / max(1, len(people) - 1)
    variance, worst = max(between_people, _LEAST_DISPERSION * total), max(_LEAST_DISPERSION, *excess)
    low = _gamma_quantile(total, variance, _TAIL) if total else 0.0
    high = _gamma_quantile(total + worst, variance + worst**2, 1 - _TAIL)
    return Rate(estimate, low / sum(days), high / sum(days))


def _gamma_quantile(mean: float, variance: float, share: float) -> float:
    return float(gammaincinv(mean**2 / variance, share)) * variance / mean


def advise(people: Sequence[Counts], budget: float, for_others: bool = False) -> Advice:
    """`for_others` asks what suits people like these, and not only these people themselves."""
    people = [own for own in people if working_days(own)]
    if not people:
        return Advice({}, None, "No typing has been judged")
    rates = {level: false_lock_rate(people, level) for level in Sensitivity}
    if for_others and len(people) < FEWEST_PEOPLE:
        return Advice(rates, None, f"It takes {FEWEST_PEOPLE} people to speak for others, and this has {len(people)}")
    return Advice(rates, *_choice(rates, budget))


def _choice(rates: dict[Sensitivity, Rate], budget: float) -> tuple[Sensitivity | None, str]:
    """It leaves the default only when the whole of an interval says so."""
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
