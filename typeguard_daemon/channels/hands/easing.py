"""Says when hands need not be judged, so that the camera can save power.

A takeover needs a gap. While the hands that were recognised stay in the picture and the keys go on showing the owner,
more windows would say nothing new. The engine decides this, so a replay skips the same windows as the daemon.
"""

import math
from collections import deque

from typeguard_daemon.channels.scoring import Context, Evidence

_FIRM_CONFIDENCE = 0.8
_REFERENCE_WINDOWS = 40
"""In each sitting, this many windows are judged before it first eases off, to give the sitting a good reference."""
_CLEAN_WINDOWS = 4
_LONGEST_S = 120.0
"""After this long a few windows are judged again, so that the reference and the profile can follow slow changes."""


class Easing:
    """It serves one sitting. `keys` is the key channel's latest evidence, or None with no keys or in a pause."""

    def __init__(self, unlocked_t: float) -> None:
        self.unlocked_t = unlocked_t
        self.is_on = False
        self.until_t = -math.inf
        """The time of the latest frame that was not judged."""
        self._began_t = self._present_since_t = -math.inf
        self._reference_windows = 0
        self._supports: deque[float] = deque(maxlen=_CLEAN_WINDOWS)

    def note_window(self, hands: Evidence, present_since_t: float, keys: Evidence | None, context: Context) -> None:
        if present_since_t > self._present_since_t:
            self._supports.clear()
        self._present_since_t = present_since_t
        self._supports.append(hands.support)
        if hands.since_gap is not None:
            return
        self._reference_windows += 1
        hands_show_owner = len(self._supports) == _CLEAN_WINDOWS and sum(self._supports) > 0
        keys_are_fresh = keys is not None and keys.t > max(present_since_t, self.until_t)
        if hands_show_owner and keys_are_fresh and self._reference_windows >= _REFERENCE_WINDOWS:
            self.is_on, self._began_t = _is_firm(keys, context), hands.t

    def note_frame(self, t: float, present_since_t: float, keys: Evidence | None, context: Context) -> None:
        if not self.is_on:
            return
        if present_since_t <= self._began_t <= t < self._began_t + _LONGEST_S and _is_firm(keys, context):
            self.until_t = t
        else:
            self.is_on = False
            self._supports.clear()


def _is_firm(keys: Evidence | None, context: Context) -> bool:
    keys_show_owner = keys is not None and keys.owner_since is not None
    return keys_show_owner and context.confidence >= _FIRM_CONFIDENCE and not context.flagged
