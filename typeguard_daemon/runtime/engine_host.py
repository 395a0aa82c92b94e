"""Runs the engine for the current profile and settings, and hands what it learns back to the profile."""

import logging
import traceback

from typeguard_daemon.desktop import process
from typeguard_daemon.engine import events
from typeguard_daemon.engine.counting import CountingEngine
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import Event, Judgement, NothingLearnt, SetupAdded, SetupExpired
from typeguard_daemon.engine.lessons import SHAKEN
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.storage.event_codes import Code

_STANDING = (events.Tuning, events.Trial, events.Sensing, events.Unlocked)
"""The latest of each of these is repeated to a new engine."""


class EngineHost:
    def __init__(self, profiles: ProfileHolder, reporter: Reporter) -> None:
        self._profiles, self._reporter = profiles, reporter
        self._engine: Engine | None = None
        self._edition = -1
        self._standing: dict[type, Event] = {}
        self.failures: dict[str, TypeGuardError] = {}
        """Channels whose last input could not be judged."""

    @property
    def confidence(self) -> float | None:
        return engine.confidence if (engine := self._current()) else None

    @property
    def doubted(self) -> bool:
        return (confidence := self.confidence) is not None and confidence < SHAKEN

    def is_eased(self, channel: str) -> bool:
        return self._engine is not None and self._engine.is_eased(channel)

    def send(self, event: Event) -> list[Judgement]:
        if isinstance(event, _STANDING):
            self._standing[type(event)] = event
        if isinstance(event, events.Unlocked | events.DoubtDropped):
            self._reporter.note_confidence(None)
        if (engine := self._current()) is None:
            return []
        setups = engine.setups
        try:
            outcomes = engine.handle(event)
        except Exception as error:  # Record it, or the status would say "protecting" while nothing is judged.
            if not isinstance(event, events.Input):
                raise
            self._note_failure(event.channel, error)
            return []
        if engine.setups is not setups:
            self._profiles.learn(engine.setups)
        judgements = []
        for outcome in outcomes:
            match outcome:
                case Judgement():
                    self.failures.pop(outcome.channel, None)
                    self._reporter.note_confidence(outcome.confidence)
                    judgements.append(outcome)
                case SetupAdded():
                    self._reporter.record(Code.PROFILE_ADDED, "The owner's answer added a provisional set-up")
                case SetupExpired(name):
                    self._reporter.record(Code.PROFILE_EXPIRED, f"The provisional set-up {name!r} has expired")
                case NothingLearnt(problem):
                    self._reporter.warn(problem.cause, problem.remedy)
        return judgements

    def _current(self) -> Engine | None:
        """A new engine starts with full trust, which is safe because every change to the profile needs proof."""
        opened, tuning = self._profiles.opened, self._standing.get(events.Tuning)
        if self._edition != self._profiles.edition and isinstance(tuning, events.Tuning):
            self._edition, self.failures = self._profiles.edition, {}
            process.release_memory()  # Opening a profile makes copies of it and of the weights, and frees them.
            self._engine, usage = None, self._reporter.usage
            if opened:
                self._engine = CountingEngine(
                    opened.recognisers, opened.profile.setups, tuning.limit, lambda: usage.unsaved
                )
                for event in self._standing.values():
                    self._engine.handle(event)
        return self._engine

    def _note_failure(self, channel: str, error: Exception) -> None:
        cause = f"Judging {channel} failed ({type(error).__name__})"
        if channel not in self.failures:  # Leave out the error's message, which could quote the input.
            logging.getLogger("typeguard").error("%s\n%s", cause, "".join(traceback.format_tb(error.__traceback__)))
        self.failures[channel] = TypeGuardError(
            cause, "Run `typeguard profile reset`, or enrol again", code="judging_failed"
        )
