"""The three sensitivities, and what each was measured to cost and to give. models/cards/keys.md has the method."""

import math
from dataclasses import dataclass, replace

from typeguard_daemon.choices import Sensitivity

LIMITS = {Sensitivity.RELAXED: 15.0, Sensitivity.BALANCED: 10.0, Sensitivity.STRICT: 7.0}
KEYS_PER_WORKING_DAY = 10_000


@dataclass(frozen=True)
class Figures:
    """For a takeover with keys alone, on people unseen in training."""

    false_locks_per_day: float
    keys_to_lock: int
    """The median over strangers."""
    locked_percent: int
    """Of strangers, within 500 keys."""


FIGURES = {
    Sensitivity.RELAXED: Figures(0.77, 34, 91),
    Sensitivity.BALANCED: Figures(1.1, 26, 94),
    Sensitivity.STRICT: Figures(1.6, 21, 96),
}
"""With one enrolled set-up."""
_COST_OF_ENROLLED, _COST_OF_ANSWERED = (0.17, 1.9), (0.015, 0.1)
"""For each doubling of the set-ups: the share of keys that strangers gain, and the points fewer who are locked."""


def figures_for(sensitivity: Sensitivity, enrolled: int = 1, answered: int = 0) -> Figures:
    """An estimate for a profile with so many set-ups that have keys. Each is one more way to pass for the owner."""
    measured, doublings = FIGURES[sensitivity], (math.log2(max(1, enrolled)), math.log2(1 + answered))
    more_keys, fewer_locked = (
        of_enrolled * doublings[0] + of_answered * doublings[1]
        for of_enrolled, of_answered in zip(_COST_OF_ENROLLED, _COST_OF_ANSWERED, strict=True)
    )
    keys_to_lock = math.ceil(measured.keys_to_lock * (1 + more_keys))
    return replace(measured, keys_to_lock=keys_to_lock, locked_percent=round(measured.locked_percent - fewer_locked))
