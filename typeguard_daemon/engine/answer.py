"""Gathers the input that a new set-up is made of, from the answer "that was me" until the set-up has grown."""

from collections.abc import Sequence

from typeguard_daemon.channels.scoring import Evidence
from typeguard_daemon.engine.events import Judgement
from typeguard_daemon.engine.lessons import AFTER_UNLOCK_S, SHAKEN, is_firm
from typeguard_daemon.engine.setups import GROWN

ANSWERED_FOR_S = 120.0
_SILENCE_S = 6.0
_GROWTH = 1.2
"""The set-up is fitted again whenever its input has grown by this factor."""


class Answer:
    """The answer covers the input that caused the lock, and what follows it up to the next gap.

    After a gap it may be somebody else. Their input is judged as usual, and is learnt only if it matches the set-up.
    """

    def __init__(self, t: float, locked_for: Sequence[Evidence]) -> None:
        self.evidence = list(locked_for)
        self.setup: int | None = None
        """The index of the set-up, once there is one."""
        self._answered_t = self._last_t = t
        self._is_unbroken = True
        self._unconfirmed: list[Evidence] = []
        self._fitted = 0

    def covers(self, evidence: Evidence) -> bool:
        in_time = evidence.t < min(self._answered_t + ANSWERED_FOR_S, self._last_t + _SILENCE_S)
        return self._is_unbroken and in_time and evidence.since_gap is None

    def is_over(self, t: float) -> bool:
        is_stranded = self.setup is None and not self._is_unbroken
        return is_stranded or t >= self._answered_t + AFTER_UNLOCK_S or self._fitted >= GROWN

    def add(self, judgement: Judgement) -> None:
        evidence = judgement.evidence
        self._is_unbroken, self._last_t = self.covers(evidence), evidence.t
        if self._is_unbroken:
            self.evidence.append(evidence)
        elif judgement.confidence < SHAKEN:
            self._unconfirmed.clear()
        elif evidence.setup == self.setup:
            self._unconfirmed.append(evidence)
            if is_firm(judgement):
                self.evidence += self._unconfirmed
                self._unconfirmed.clear()
        elif is_firm(judgement):  # The owner is back at another set-up.
            self._unconfirmed.clear()

    def is_due_to_be_fitted(self) -> bool:
        """True after each new piece of evidence that the answer covers, and later once for each growth by _GROWTH."""
        step = 1 if self._is_unbroken else self._fitted * (_GROWTH - 1)
        if is_due := len(self.evidence) >= self._fitted + step:
            self._fitted = len(self.evidence)
        return is_due
