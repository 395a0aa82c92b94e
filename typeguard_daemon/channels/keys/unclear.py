"""Counts the keys that show too little of the rhythm to judge, so that gibberish is no way to type unjudged."""

from collections.abc import Iterable

from typeguard_daemon.channels.keys.ignored import MOST_IGNORED
from typeguard_daemon.channels.keys.recording import KeyPress

CLEAR_SHARE, _UNCLEAR_SHARE = 0.55, 0.25
"""The encoder's weight for each key, as a share of that in the template. Prose gets about as much as the template,
code and shell commands about two thirds, and bare numbers or gibberish far less."""
_KEYS_OF_TEXT = 8
"""Text and numbers use at least so many different keys in a window. Paging through a list or steering uses fewer."""


class UnclearKeys:
    def __init__(self) -> None:
        self._count = 0

    def add(self, keys: int, share: float, window: Iterable[KeyPress]) -> bool:
        """Whether there have been too many since the last clear window. `share` is that of the latest window."""
        if share >= CLEAR_SHARE:
            self._count = 0
        elif share < _UNCLEAR_SHARE and len({press.key for press in window}) >= _KEYS_OF_TEXT:
            self._count += keys
        return self._count >= MOST_IGNORED
