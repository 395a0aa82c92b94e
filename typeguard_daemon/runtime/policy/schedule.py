"""When to take a routine glance at the face. The glance that comes before a lock is in `second_checks`."""

from dataclasses import dataclass, replace
from math import inf
from typing import Self

from typeguard_daemon.checks.face.verdict import Verdict
from typeguard_daemon.runtime.policy.events import Facts

BREAK_S = 15.0
"""The idle time that counts as a break. Idle time starts 5 s after the last input, so a break is a 20 s pause."""
RETRY_AFTER_S = (5.0, 30.0)
"""The waits before trying again, when a glance did not show who is there. After the last, it gives up."""
ASKED_EVERY_S = 60.0
ALONE_EVERY_S, BLIND_EVERY_S = 300.0, 60.0
"""Regular glances for when no channel is judged. Nothing else would notice a takeover too quick for a break."""
LEAVING_AFTER_S, SECOND_GLANCE_S = 55.0, 5.0
EMPTY_GLANCES_TO_LOCK = 2


@dataclass(frozen=True)
class Schedule:
    used_at: float = -inf
    due_at: float = inf
    """When the next glance is due, provided that the machine is in use."""
    ended_at: float = -inf
    misses: int = 0
    sees_owner: bool = False
    """The camera found the owner when there was last input, so an empty picture means that they have left."""
    empty: int = 0
    """Glances in a row since the last input that found nobody."""

    def in_use(self, now: float) -> Self:
        used = replace(self, used_at=now, empty=0)
        return replace(used, due_at=now, misses=0) if now - self.used_at >= BREAK_S else used

    def asked(self, now: float) -> Self:
        return replace(self, due_at=min(self.due_at, max(now, self.ended_at + ASKED_EVERY_S)))

    def is_due(self, facts: Facts, now: float) -> bool:
        since_s = now - self.ended_at
        if facts.in_use:
            every_s = BLIND_EVERY_S if facts.blind else ALONE_EVERY_S if facts.face_alone else inf
            return now >= self.due_at or since_s > every_s
        waited = since_s >= (SECOND_GLANCE_S if self.empty else LEAVING_AFTER_S)
        return facts.locks_on_leaving and self.sees_owner and waited and now - self.used_at >= LEAVING_AFTER_S

    def after_glance_in_use(self, verdict: Verdict | None, now: float) -> Self:
        # With no verdict, as from a busy camera, keep what was known about whether it sees the owner.
        ended = replace(self, ended_at=now, sees_owner=self.sees_owner if verdict is None else verdict is Verdict.OWNER)
        if verdict in {Verdict.OWNER, Verdict.STRANGER}:
            return replace(ended, due_at=inf, misses=0)
        wait_s = RETRY_AFTER_S[self.misses] if self.misses < len(RETRY_AFTER_S) else inf
        return replace(ended, due_at=now + wait_s, misses=self.misses + 1)

    def after_glance_at_rest(self, verdict: Verdict | None, now: float) -> Self:
        found_nobody = verdict is Verdict.NOBODY and now - self.used_at >= LEAVING_AFTER_S
        return replace(self, ended_at=now, empty=self.empty + 1 if found_nobody else 0)
