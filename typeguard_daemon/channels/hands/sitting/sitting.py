"""Keeps the reference of one sitting, and accuses the hands that come after a gap if they are unlike it.

Hands that stay in the picture are the same person's, so the reference follows them through any change of view or
light. After they have left, nothing joins the reference until there is positive evidence for the owner.
"""

import math
from collections import deque
from dataclasses import dataclass

from typeguard_daemon.channels.hands.sitting.accusation import FULL_WINDOWS, suspicion
from typeguard_daemon.channels.hands.sitting.posture import FEWEST_WINDOWS
from typeguard_daemon.channels.hands.sitting.reference import Glimpse, Mismatch, Reference
from typeguard_daemon.channels.hands.windows import SPAN_S
from typeguard_daemon.channels.scoring import Evidence

_OWNER_AFTER_PASSWORD_S = 60.0
"""The first hands that type within this time of a password are taken to be the owner's."""
_MOST_WAITING, _MOST_GAPS = 60, 6
_RECOGNISING_WINDOWS = 8
_HARMLESS = 3.0
"""The owner often raises this much suspicion, so it does not show that the reference is of other hands."""


@dataclass(frozen=True)
class _Waiting:
    """A window since a gap. It joins the reference only if the owner is then recognised."""

    glimpse: Glimpse
    mismatch: Mismatch | None
    support: float


class Sitting:
    def __init__(self, unlocked_t: float) -> None:
        """`unlocked_t` is when the owner last gave the password, or minus infinity if that is not known."""
        self.unlocked_t = unlocked_t
        self._owner_until_t = unlocked_t + _OWNER_AFTER_PASSWORD_S
        self._reference = Reference()
        self._last_t = self._present_since_t = -math.inf
        self._gaps_t: deque[float] = deque(maxlen=_MOST_GAPS)
        """For each gap since the owner was last known to be there, when the last window before it ended."""
        self._waiting: deque[_Waiting] = deque(maxlen=_MOST_WAITING)
        self._windows_since_unjudged_gap: float = math.inf
        """Counted from a gap that came just after the password, before there was a reference to judge it by."""
        self._suspicion = 0.0

    def drop_doubt(self) -> None:
        """Called when trust is restored with no password, as by a second check.

        A reference that accused these hands is dropped, or it would accuse them again at once. They do not replace it
        until they are recognised as the owner's.
        """
        if self._suspicion > _HARMLESS or self.unlocked_t == -math.inf:
            self._reference = Reference()
            self._owner_until_t = self._last_t = self._present_since_t = -math.inf
            self._gaps_t.clear()
            self._waiting.clear()
        self._suspicion = 0.0

    def judge(
        self, glimpse: Glimpse, present_since_t: float, support: float, keys_judge: bool, keys: Evidence | None
    ) -> float | None:
        """The suspicion since a gap, or None while these are known to be the owner's hands.

        `support` is what the enrolment says of the same window, and `keys` is their latest evidence.
        """
        is_after_password = glimpse.t < self._owner_until_t and not self._reference.is_ready
        # Hands are the same person's only if one of them was there for the whole of the last window.
        if present_since_t > max(self._present_since_t, self._last_t - SPAN_S):
            if is_after_password:
                self._windows_since_unjudged_gap = 0
            else:
                self._gaps_t.append(self._last_t)
                self._windows_since_unjudged_gap = math.inf
        self._last_t, self._present_since_t = glimpse.t, present_since_t
        if not self._gaps_t:
            self._follow(glimpse)
            return None
        mismatch = self._reference.compare(glimpse) if self._reference.is_ready else None
        self._waiting.append(_Waiting(glimpse, mismatch, support))
        if keys and keys.t < present_since_t:
            keys = None
        leaning = (keys.leaning if keys else 0.0) if keys_judge else None
        self._suspicion = max(self._suspicion_since(gap_t, leaning) for gap_t in self._gaps_t)
        owner_since_t = self._shown_by_keys(keys) if keys_judge else self._shown_by_hands()
        if owner_since_t is None:
            return self._suspicion
        for waiting in self._since(owner_since_t):
            self._reference.add(waiting.glimpse)
        self._gaps_t.clear()
        self._waiting.clear()
        self._suspicion = 0.0
        return None

    def _follow(self, glimpse: Glimpse) -> None:
        """Windows from before an unjudged gap are dropped once they can be spared.

        They may be of a helper who typed a few keys, and even two such windows would make the reference much blunter.
        """
        self._reference.add(glimpse)
        self._windows_since_unjudged_gap += 1
        if self._windows_since_unjudged_gap == FEWEST_WINDOWS:
            self._reference.keep_latest()

    def _since(self, t: float) -> list[_Waiting]:
        return [waiting for waiting in self._waiting if waiting.glimpse.t > t]

    def _suspicion_since(self, gap_t: float, keys_leaning: float | None) -> float:
        mismatches = [waiting.mismatch for waiting in self._since(gap_t) if waiting.mismatch]
        return suspicion(mismatches, keys_leaning) if mismatches else 0.0

    def _shown_by_keys(self, keys: Evidence | None) -> float | None:
        """The time since which the keys show the owner, or None. Keys from before the hands left do not count."""
        if keys is None or keys.owner_since is None or keys.owner_since < self._gaps_t[0] - SPAN_S / 4:
            return None
        # A few keys sometimes pass for the owner's by mistake, so the latest hands are first compared in full.
        return keys.owner_since if len(self._since(self._gaps_t[-1])) > FULL_WINDOWS else None

    def _shown_by_hands(self) -> float | None:
        """The time since which the hands match the enrolment, or None.

        That is weaker evidence than keys, so it overrules only the suspicion that a moved camera explains.
        """
        supports = [waiting.support for waiting in self._since(self._gaps_t[-1])][-_RECOGNISING_WINDOWS:]
        if len(supports) < _RECOGNISING_WINDOWS or sum(supports) <= 0:
            return None
        # A leaning of zero gives the leniency towards a changed view that undecided keys would.
        unexplained = min(self._suspicion, max(self._suspicion_since(gap_t, 0.0) for gap_t in self._gaps_t))
        return self._gaps_t[-1] if unexplained < _HARMLESS else None
