"""Which key presses count as typing. The rest are evidence neither for the owner nor against."""

from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from typeguard_daemon.channels.keys.pace import ProgramDetector
from typeguard_daemon.channels.keys.recording import KeyPress, Keys

_MODIFIERS = frozenset({"ctrl", "alt", "meta"})
_OFTEN_REMAPPED = frozenset({"caps_lock", "other", "escape", "tab"})
_NAVIGATION = frozenset({"left", "right", "up", "down", "home", "end", "page_up", "page_down", "tab", "escape"})
_LONGEST_SHORTCUT_S = 10.0  # A modifier whose release was lost must not hide the typing that follows it.
_HELD_S = 0.6  # By now a key has begun to repeat.
_LONGEST_RUN = 3  # Presses of one key in a row, as in "www". More than that is scrolling or deleting.
_MODIFIER_HOLD_S = (0.2, 1.5)  # For a letter or Space used as a modifier. A longer hold means a lost release.
_MODIFIER_LEAD_S = 0.04  # Keys that go down closer together were rolled.
_ROLLED_OVERLAP_S = 0.06
_LONGEST_CHORD = 5  # Different keys under one modifier. More may be text, typed under a key that does nothing.
_MOST_WAITING = 64
_PAUSE_S = 1.0


class Role(Enum):
    TYPING = auto()
    PROGRAM = auto()
    """Typed too fast or too steadily for a person."""
    COMMAND = auto()
    """A modifier, a shortcut, navigation or a repeat. It writes no text."""
    UNCLEAR = auto()
    """A held key, or a likely shortcut. It may have written a character all the same."""


@dataclass
class Sorted:
    press: KeyPress
    role: Role
    by_program: bool | None = None
    """None until enough later presses have come to decide."""
    told_s: float = 0.0
    """When `by_program` became known: at a later press, or at the last one before a pause."""


class TypingGate:
    """Sorts presses, given in order of going down. Slowness never excludes a press.

    A press may come out a few presses later, because the first keys of a program's run look like a person's.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._programs = ProgramDetector()
        self._waiting: deque[Sorted] = deque()
        self._down: list[Sorted] = []
        self._chord: set[str] = set()
        self._previous: KeyPress | None = None
        self._run = 0

    def add(self, press: KeyPress) -> list[Sorted]:
        """The presses whose role is now known, in order."""
        done = []
        if self._previous and press.down_s < self._previous.down_s - _LONGEST_SHORTCUT_S:
            done = self.finish()  # The clock jumped back, so an earlier modifier would seem to be still held.
        self._run = self._run + 1 if self._previous and press.key == self._previous.key else 1
        self._previous = press
        self._down = [held for held in self._down if press.down_s < _release_s(held.press)]
        new = Sorted(press, self._role(press))
        self._down.append(new)
        self._waiting.append(new)
        if press.key != "shift":  # A program presses Shift together with its letter, out of step with the rest.
            self._note(self._programs.add(press))
        elif len(self._waiting) > _MOST_WAITING:
            return done + self.finish()
        return done + self._told()

    def finish(self) -> list[Sorted]:
        """The presses that still wait, at the end of the input."""
        self._note(self._programs.finish())
        for waiting in self._waiting:
            waiting.by_program = bool(waiting.by_program)
        done = self._told()
        self.reset()
        return done

    def waiting_since(self, t: float) -> list[KeyPress]:
        """The presses since `t` that may yet prove to be typing."""
        return [one.press for one in self._waiting if one.role is Role.TYPING and one.press.down_s >= t]

    def _role(self, press: KeyPress) -> Role:
        shortcut = self._shortcut_role(press)
        if press.key in _MODIFIERS or press.key in _NAVIGATION or self._run > _LONGEST_RUN:
            return Role.COMMAND
        is_held = press.up_s - press.down_s > _HELD_S and press.key != "shift"
        return shortcut or (Role.UNCLEAR if is_held else Role.TYPING)

    def _shortcut_role(self, press: KeyPress) -> Role | None:
        """Also takes the key that served as the modifier out of the typing."""
        if press.shortcut is False:
            return None
        modifiers = [held for held in self._down if _modifies(held.press, press)]
        self._chord = {*self._chord, press.key} if modifiers else set()
        if not (modifiers or press.shortcut):
            return None
        for held in (*modifiers, *(held for held in self._down if held.press.key == "shift")):
            held.role = Role.COMMAND
        named = any(held.press.key in _MODIFIERS for held in modifiers)
        return Role.COMMAND if press.shortcut or (named and len(self._chord) <= _LONGEST_CHORD) else Role.UNCLEAR

    def _note(self, verdicts: list[bool]) -> None:
        """Shift shares the verdict on the key after it."""
        untold = (waiting for waiting in self._waiting if waiting.by_program is None)
        for by_program in verdicts:
            for waiting in untold:
                waiting.by_program = by_program
                if waiting.press.key != "shift":
                    break

    def _told(self) -> list[Sorted]:
        done = []
        while self._waiting and self._waiting[0].by_program is not None:
            done.append(first := self._waiting.popleft())
            first.told_s = first.press.down_s
            for later in self._waiting:
                if later.press.down_s - first.told_s < _PAUSE_S:
                    first.told_s = later.press.down_s
            if first.by_program and first.role is Role.TYPING:
                first.role = Role.PROGRAM
        return done


def _release_s(press: KeyPress) -> float:
    return min(press.up_s, press.down_s + _LONGEST_SHORTCUT_S)


def _modifies(held: KeyPress, press: KeyPress) -> bool:
    """Whether a key that is still down serves as a modifier. Any key can be remapped to one."""
    if held.key in _MODIFIERS:
        return True
    if held.key == "shift":
        return False
    outlasts, overlap_s = held.up_s >= press.up_s, held.up_s - press.down_s
    if press.shortcut or held.key in _OFTEN_REMAPPED:
        return bool(press.shortcut) or outlasts or overlap_s > _ROLLED_OVERLAP_S
    is_long = _MODIFIER_HOLD_S[0] <= held.up_s - held.down_s <= _MODIFIER_HOLD_S[1]
    return is_long and outlasts and press.down_s - held.down_s >= _MODIFIER_LEAD_S


def typing_only(keys: Keys) -> Keys:
    gate = TypingGate()
    presses = [*(done for press in keys.presses() for done in gate.add(press)), *gate.finish()]
    return keys[np.array([done.role is Role.TYPING for done in presses], bool)]
