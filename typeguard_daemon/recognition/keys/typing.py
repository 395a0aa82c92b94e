"""Which key presses count as typing. The rest are evidence neither for the owner nor against."""

import math
from collections import deque

import numpy as np

from typeguard_daemon.recordings.keys import KeyPress, Keys

_SHORTCUT_MODIFIERS = frozenset({"ctrl", "alt", "meta"})
_NAVIGATION = frozenset({"left", "right", "up", "down", "home", "end", "page_up", "page_down", "tab", "escape"})
_LONGEST_SHORTCUT_S = 10.0  # A modifier whose release was lost must not hide the typing that follows it.
_HELD_S = 0.6  # By now a key has begun to repeat.
_LONGEST_RUN = 3  # Of one key, as in "www" or a corrected typo. More is scrolling or deleting.
_SHORTEST_HUMAN_HOLD_S = 0.012
_MACHINE_GAP_S = 0.045  # 270 words a minute. Two rolled keys can be closer, but a run of them cannot.
_MACHINE_HOLD_S = 0.03
_BURST_KEYS = 4


class TypingGate:
    """Judges presses one at a time, in order of going down. Slowness never excludes a press."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._recent_down_s: deque[float] = deque(maxlen=_BURST_KEYS)
        self._modifier_up_s = -math.inf
        self._previous_key = ""
        self._run = 0

    def admit(self, press: KeyPress) -> bool:
        if self._recent_down_s and press.down_s < self._recent_down_s[-1] - _LONGEST_SHORTCUT_S:
            self.reset()  # Another clock. A modifier from the old one would seem held until this one caught up.
        self._run = self._run + 1 if press.key == self._previous_key else 1
        self._previous_key = press.key
        is_machine = self._is_machine(press)
        self._recent_down_s.append(press.down_s)
        if press.key in _SHORTCUT_MODIFIERS:
            self._modifier_up_s = max(self._modifier_up_s, min(press.up_s, press.down_s + _LONGEST_SHORTCUT_S))
            return False
        is_shortcut = press.down_s < self._modifier_up_s
        is_held = press.up_s - press.down_s > _HELD_S and press.key != "shift"
        return not (is_machine or is_shortcut or is_held or press.key in _NAVIGATION or self._run > _LONGEST_RUN)

    def _is_machine(self, press: KeyPress) -> bool:
        hold_s, recent = press.up_s - press.down_s, self._recent_down_s
        if hold_s < _SHORTEST_HUMAN_HOLD_S:
            return True
        if hold_s < _MACHINE_HOLD_S and recent and abs(press.down_s - recent[-1]) < _MACHINE_GAP_S:
            return True
        return len(recent) == _BURST_KEYS and abs(press.down_s - recent[0]) < _BURST_KEYS * _MACHINE_GAP_S


def typing_only(keys: Keys) -> Keys:
    return keys[np.fromiter(map(TypingGate().admit, keys.presses()), bool, len(keys))]
