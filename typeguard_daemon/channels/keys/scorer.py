"""Turns live key presses into evidence."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from typeguard_daemon.channels.keys.ignored import IgnoredCharacters
from typeguard_daemon.channels.keys.recording import KeyPress
from typeguard_daemon.channels.keys.rhythm import HOP_KEYS, Rhythm
from typeguard_daemon.channels.keys.typing import Role, Sorted, TypingGate
from typeguard_daemon.channels.scoring import Context, Evidence, Scorer
from typeguard_daemon.recognition import Template

if TYPE_CHECKING:
    from typeguard_daemon.channels.keys.recogniser import KeyRecogniser

_RECENT_KEYS = 256


class KeyScorer(Scorer):
    def __init__(self, channel: str, load: Callable[[], KeyRecogniser]) -> None:
        self._channel, self._load = channel, load
        self._rhythm: Rhythm | None = None
        self._gate, self._ignored = TypingGate(), IgnoredCharacters(HOP_KEYS)
        self.recent: deque[KeyPress] = deque(maxlen=_RECENT_KEYS)
        """The latest presses that were a person's typing."""

    def use(self, templates: Sequence[Template]) -> None:
        self._rhythm = (self._rhythm or Rhythm(self._channel, self._load())) if templates else None
        if self._rhythm:
            self._rhythm.use(templates)

    def feed(self, item: KeyPress, context: Context) -> Iterable[Evidence]:
        """The evidence may be of a press a little earlier, which the gate held back."""
        return self._judge(self._gate.add(item), context)

    def finish(self, context: Context) -> Iterable[Evidence]:
        return self._judge(self._gate.finish(), context)

    def reset(self) -> None:
        self._gate.reset()
        self._ignored.reset()
        self.recent.clear()
        if self._rhythm:
            self._rhythm.reset()

    def presses_since(self, t: float) -> list[KeyPress]:
        """Includes those that the gate still holds back."""
        return [press for press in self.recent if press.down_s >= t] + self._gate.waiting_since(t)

    def _judge(self, presses: list[Sorted], context: Context) -> Iterator[Evidence]:
        for done in presses:
            t = max(done.told_s, context.judged_t)  # Evidence stays in order of time.
            if self._ignored.add(done):
                yield Evidence(t, self._channel, -math.inf)
            elif done.role is Role.TYPING:
                self.recent.append(done.press)
                context.note_input(done.press.down_s, done.press.down_s)
                if self._rhythm and (evidence := self._rhythm.add(done.press, t, context)):
                    yield evidence
