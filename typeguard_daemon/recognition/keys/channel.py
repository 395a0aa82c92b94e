"""Turns live key presses into evidence."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from typeguard_daemon.choices import Channel
from typeguard_daemon.recognition.interface import Evidence, Template
from typeguard_daemon.recognition.keys.recogniser import KeyRecogniser
from typeguard_daemon.recognition.keys.typing import TypingGate
from typeguard_daemon.recordings.keys import KeyPress, Keys

LIVE_WINDOW_KEYS = 40
HOP_KEYS = 5
_LOG_ODDS_RANGE = (-10.0, 4.0)
_SUPPORT_PER_KEY = 0.04


class KeyChannel:
    def __init__(self, recogniser: KeyRecogniser, templates: Sequence[Template]) -> None:
        self._recogniser = recogniser
        self._gallery = recogniser.calibration.gallery(templates)
        self._gate = TypingGate()
        self._window: deque[KeyPress] = deque(maxlen=LIVE_WINDOW_KEYS)
        self._fresh_keys = 0

    def feed(self, press: KeyPress) -> Evidence | None:
        if not self._gate.admit(press):
            return None
        self._window.append(press)
        self._fresh_keys += 1
        if self._fresh_keys < HOP_KEYS:
            return None
        self._fresh_keys = 0
        summary = self._recogniser.encoder.summaries([Keys.from_presses(self._window)])
        log_odds = self._recogniser.calibration.log_odds(summary, self._gallery)[0]
        support = float(np.clip(log_odds.max(), *_LOG_ODDS_RANGE)) * _SUPPORT_PER_KEY * HOP_KEYS
        sample = summary[0] * HOP_KEYS / len(self._window)
        return Evidence(press.down_s, Channel.KEYS, support, int(log_odds.argmax()), sample)

    def reset(self) -> None:
        self._window.clear()
        self._fresh_keys = 0
