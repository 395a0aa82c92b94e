"""Enrols and scores hand recordings."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands import gestures
from typeguard_daemon.channels.hands.adaptation import adapted, as_enrolled
from typeguard_daemon.channels.hands.description import COLUMNS, PAIR, VERSION, WEIGHT, average, describe
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.channels.hands.typing import LEAST_SCORE, is_typing
from typeguard_daemon.channels.hands.verifier import Calibration, Gallery, summarise
from typeguard_daemon.channels.hands.windows import HOP_S, SPAN_S, masked_mean, resample, window_starts
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.inference import Network
from typeguard_daemon.recognition import Template
from typeguard_weights import WEIGHTS

GRAPH, CALIBRATION, GESTURE_MODEL = "hands.onnx", "hands.npz", "gestures.npz"
LEAST_TYPING_S = 7
_LEAST_WINDOWS = 7  # Seven seconds hold eleven windows, and `is_typing` may refuse a few.
_MOST_ENROLMENT_WINDOWS = 900  # Bounds the time that enrolment takes.
_WINDOWS_AT_ONCE = 32


def windows_of(hands: Hands, hop_s: float, least_score: float = 0) -> Iterator[tuple[Array, Array]]:
    """Resampled windows and their starts, a few at a time, so that a long recording needs little memory."""
    starts_s = window_starts(hands, hop_s)
    for some in np.split(starts_s, range(_WINDOWS_AT_ONCE, len(starts_s), _WINDOWS_AT_ONCE)):
        yield resample(hands, some, least_score), some


def describe_recording(hands: Hands, stylenet: Network, hop_s: float = SPAN_S / 2, keys: Keys | None = None) -> Array:
    """(windows, 2, COLUMNS)"""
    return np.concatenate([describe(joints, stylenet, at_s, keys) for joints, at_s in windows_of(hands, hop_s)])


def with_their_keys(recordings: Sequence[object]) -> Iterator[tuple[Hands, Keys | None]]:
    """Each hand recording, with the keys that are listed next to it if they cover the same time."""
    waiting = list(recordings)
    while waiting:
        first = waiting.pop(0)
        match first, *waiting[:1]:
            case (Hands() as hands, Keys() as keys) | (Keys() as keys, Hands() as hands) if _coincide(hands, keys):
                del waiting[0]
                yield hands, keys
            case Hands() as hands, *_:
                yield hands, None


def _coincide(hands: Hands, keys: Keys) -> bool:
    if not len(keys):
        return False
    filmed = keys.down_s[(hands.t[0] <= keys.down_s) & (keys.down_s <= hands.t[-1])]
    return bool(len(filmed) > 0.8 * len(keys) and np.ptp(filmed) > 0.4 * np.ptp(hands.t))


class HandRecogniser:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        # On the CPU: Core ML cuts this graph into dozens of parts, and a CUDA session would keep the GPU awake all day.
        self.stylenet = Network(weights / GRAPH)
        self.calibration = Calibration.load(weights / CALIBRATION)

    @property
    def model(self) -> str:
        return f"hands{VERSION}-{self.stylenet.digest}"

    def enrol(self, recordings: Sequence[Hands]) -> Template:
        measures = np.stack([gestures.measure(hands) for hands in recordings])
        known = np.isfinite(measures)
        template = summarise(np.concatenate([describe_recording(hands, self.stylenet) for hands in recordings]))
        return template | {"gestures": np.where(known.any(0), masked_mean(measures, known, 0)[0], np.nan)}

    def score(self, templates: Sequence[Template], probes: Sequence[Hands]) -> Array:
        owners = np.stack([template.get("gestures", np.full(gestures.FEATURES, np.nan)) for template in templates])
        in_depth = gestures.GestureModel.load(WEIGHTS / GESTURE_MODEL).log_odds(
            owners, np.stack([gestures.measure(hands) for hands in probes])
        )
        rows = np.stack([average(describe_recording(hands, self.stylenet)) for hands in probes])
        scores = np.stack([Gallery(template, self.calibration).scores(rows) for template in templates], 1)
        return np.where(np.isnan(in_depth), scores, in_depth)

    def enrol_typing(self, recordings: Sequence[Hands | Keys]) -> Template:
        """Keys that were recorded with the hands also teach which finger takes which key."""
        paired = list(with_their_keys(recordings))
        total_s = sum(np.diff(hands.t).clip(0, SPAN_S).sum() for hands, _ in paired)
        hop_s = max(HOP_S, total_s / _MOST_ENROLMENT_WINDOWS)
        rows = [np.empty((0, 2, COLUMNS))]
        for hands, keys in paired:
            rows += [self._describe_typing(*windows, keys) for windows in windows_of(hands, hop_s, LEAST_SCORE)]
        return self.fit(np.concatenate(rows))

    def fit(self, samples: Array) -> Template:
        if len(samples) < _LEAST_WINDOWS:
            raise TypeGuardError(
                "There is too little typing with the hands in view",
                f"Record at least {LEAST_TYPING_S} seconds, and a minute if you can",
                code="too_little_typing",
            )
        return summarise(samples.reshape(-1, 2, COLUMNS))

    def adapt(self, template: Template, samples: Array) -> Template:
        """Only hands that the enrolment itself accepts are learnt, so that small steps cannot lead away from it."""
        rows = samples.reshape(-1, 2, COLUMNS)
        log_odds = Gallery(as_enrolled(template), self.calibration, typing=True).log_odds(rows)[:, 0]
        return adapted(template, summarise(rows)) if np.median(log_odds) >= 0 else template

    def _describe_typing(self, joints: Array, starts_s: Array, keys: Keys | None) -> Array:
        typing = is_typing(joints)
        kept = typing.any(1)
        rows = describe(joints[kept], self.stylenet, starts_s[kept], keys)
        rows[..., WEIGHT] *= np.where(typing[kept], 1, 0.02)  # An idle hand counts only if it never types.
        rows[~typing[kept].all(1), :, PAIR] = np.nan
        return rows
