"""Every channel's recogniser for one set of weights."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from typeguard_daemon.channels.interface import LiveRecogniser
from typeguard_daemon.channels.registry import CHANNELS, named
from typeguard_daemon.engine.setups import Setup
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition import Template, load_recogniser
from typeguard_weights import WEIGHTS


class Recognisers:
    """Each loads on first use, so a channel that is not enrolled loads no network."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._weights = weights
        self._loaded: dict[str, LiveRecogniser[Any]] = {}

    def __getitem__(self, channel: str) -> LiveRecogniser[Any]:
        if channel not in self._loaded:
            self._loaded[channel] = load_recogniser(named(channel), self._weights)
        return self._loaded[channel]

    def models(self, channels: Iterable[str]) -> dict[str, str]:
        return {channel: self[channel].model for channel in sorted(channels)}

    def set_up(self, recordings: Sequence[object]) -> Setup:
        """A set-up for a replay or a try-out. It will not be stored, and so keeps no recordings."""
        return Setup("owner", self.enrol(recordings))

    def enrol(self, recordings: Sequence[object]) -> dict[str, Template]:
        """The templates of one set-up."""
        return self.enrol_each(recordings)[0]

    def enrol_each(self, recordings: Sequence[object]) -> tuple[dict[str, Template], dict[str, TypeGuardError]]:
        """The templates, and why each other channel got none. It raises only if no channel could be enrolled."""
        templates, problems = {}, {}
        for channel in CHANNELS:
            if any(isinstance(recording, channel.recording_type) for recording in recordings):
                own = [part for part in recordings if isinstance(part, (channel.recording_type, *channel.companions))]
                try:
                    templates[channel.name] = self[channel.name].enrol_typing(own)
                except TypeGuardError as problem:
                    problems[channel.name] = problem
        if not templates:
            raise next(
                iter(problems.values()),
                TypeGuardError(
                    "There is no typing to enrol from", "Give keys, hands or video", code="too_little_typing"
                ),
            )
        return templates, problems
