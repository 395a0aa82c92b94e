"""Which everyday input the profile may learn from. It is held in memory only."""

import math
from collections import defaultdict, deque

from typeguard_daemon.channels.scoring import Evidence
from typeguard_daemon.engine.events import Judgement

FIRM, SHAKEN = 0.8, 0.5
"""Input is learnt only at a confidence of FIRM or more. Below SHAKEN, all that waits to be learnt is dropped."""
LESSON = 80
"""The pieces of evidence in one step of adaptation. As many more must follow them before they are learnt."""
QUARANTINE_S = 300.0
AFTER_UNLOCK_S = 600.0
"""Input may be learnt for this long after a password. After a lock with no answer, none is learnt for as long."""
_AGREEMENT_S = 5.0
_HELD = 2000


def is_firm(judgement: Judgement) -> bool:
    """Whether the owner has been recognised since the last gap, and is being recognised now."""
    return judgement.confidence >= FIRM and judgement.evidence.support > 0 and not judgement.gap_open


class Lessons:
    """Input is learnt in the minutes after an unlock, during a trial, or while two channels recognise the owner."""

    def __init__(self) -> None:
        self.unlocked_t = self.trial_until = self.flagged_t = -math.inf
        self._waiting: defaultdict[str, deque[tuple[int, Evidence]]] = defaultdict(lambda: deque(maxlen=_HELD))
        """By channel, each piece of evidence with the value that `_seen` had when it came."""
        self._seen = 0
        self._latest: dict[str, Evidence] = {}

    def drop(self) -> None:
        self._waiting.clear()
        self._latest.clear()

    def add(self, judgement: Judgement) -> list[Evidence]:
        """The evidence that is now ready to learn from. Usually there is none."""
        evidence, t = judgement.evidence, judgement.evidence.t
        self._seen += 1
        self._latest[evidence.channel] = evidence
        if judgement.confidence < SHAKEN:
            self.drop()
            return []
        waiting = self._waiting[evidence.channel]
        if t >= self.flagged_t + AFTER_UNLOCK_S and self._is_owner_known(t):
            waiting.append((self._seen, evidence))
        if len(waiting) < LESSON or not is_firm(judgement):
            return []
        seen, last = waiting[LESSON - 1]
        if self._seen - seen < LESSON or t - last.t < QUARANTINE_S:
            return []
        return [waiting.popleft()[1] for _ in range(LESSON)]

    def _is_owner_known(self, t: float) -> bool:
        supports = [latest.support for latest in self._latest.values() if t - latest.t <= _AGREEMENT_S]
        return t < max(self.unlocked_t + AFTER_UNLOCK_S, self.trial_until) or (len(supports) > 1 and min(supports) > 0)
