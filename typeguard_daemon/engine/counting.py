"""Counts what is judged, and the locks that each sensitivity would have made.

Each sensitivity has a shadow engine, which carries on after its own locks as `replay` does, and uses the real engine's
profile. Scoring is the costly part, so the shadows weigh the real engine's evidence. But a lock resets the key scorer,
and the evidence that follows is then different. So after a lock that the others did not share, an engine scores keys
for itself until the next password. Hands and the pointer are never scored twice.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from typeguard_daemon.channels.keys.channel import KEYS
from typeguard_daemon.channels.keys.summary import key_count
from typeguard_daemon.channels.registry import CHANNELS
from typeguard_daemon.channels.scoring import Evidence
from typeguard_daemon.engine import events
from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import Event, Judgement, Outcome
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import responses_to_lock
from typeguard_daemon.engine.setups import Setup
from typeguard_daemon.engine.thresholds import LIMITS

_LONGEST_PAUSE_S = 5.0
"""A longer pause counts as this much typing."""


class Meter:
    """Adds up the hours and keys behind a stream of evidence."""

    def __init__(self) -> None:
        self._last_t: float | None = None

    def add(self, evidence: Evidence, counts: Counts) -> None:
        if evidence.weak:
            return
        if self._last_t is not None:
            counts.hours += min(max(evidence.t - self._last_t, 0.0), _LONGEST_PAUSE_S) / 3600
        self._last_t = evidence.t
        if evidence.channel == KEYS.name and evidence.sample is not None:
            counts.keys += round(float(key_count(evidence.sample)))


class _Shadow(Engine):
    def __init__(self, recognisers: Recognisers, setups: Sequence[Setup], limit: float) -> None:
        super().__init__(recognisers, setups, limit)
        self._settled: set[str] = set()
        """Channels that may still be testing a gap for which this engine has already locked."""

    def use(self, setups: tuple[Setup, ...]) -> None:
        self._learner.setups = setups
        self._apply_learning()

    def lock_time(self, evidence: Sequence[Evidence]) -> float | None:
        judgements = self._weigh_all([self._borrowed(piece) for piece in evidence])
        return next((one.t for one in judgements if isinstance(one, Judgement) and one.lock), None)

    def carry_on(self, locked_t: float) -> None:
        for response in responses_to_lock(locked_t):
            self.handle(response)
        self._settled = {channel.name for channel in CHANNELS} - {KEYS.name}

    def _borrowed(self, evidence: Evidence) -> Evidence:
        """Removes the sample, so that the shadow learns nothing, and any gap that it has already locked for."""
        if evidence.since_gap is None:
            self._settled.discard(evidence.channel)
        since_gap = None if evidence.channel in self._settled else evidence.since_gap
        return replace(evidence, sample=None, since_gap=since_gap)


class CountingEngine(Engine):
    """Decides and learns as a plain Engine does. It also adds to the totals that `counts` returns."""

    def __init__(
        self, recognisers: Recognisers, setups: Sequence[Setup], limit: float, counts: Callable[[], Counts]
    ) -> None:
        super().__init__(recognisers, setups, limit)
        self._counts, self._meter = counts, Meter()
        self._shadows = {level: _Shadow(recognisers, self.setups, own) for level, own in LIMITS.items()}
        self._in_step: list[Engine] = [self, *self._shadows.values()]
        """The engines whose key scorers would give the same evidence. Only the first one's is fed."""
        self._answered_t = -math.inf
        """The time of the latest input that the owner has answered for."""

    def handle(self, event: Event) -> list[Outcome]:
        match event:
            case events.Unlocked() | events.DoubtDropped() if self._trust.lost:
                self._part_from_the_rest(self)  # The event answers this engine's own lock, so the shadows ignore it.
            case events.Unlocked() | events.DoubtDropped() | events.Answered(was_owner=True):
                return self._restore_all(event)
            case events.Sensing() | events.Flagged() | events.Paused():
                for shadow in self._shadows.values():
                    shadow.handle(event)
        return super().handle(event)

    def _score(self, event: events.Input | events.InputEnded) -> list[Evidence]:
        evidence, counts = super()._score(event), self._counts()
        for piece in evidence:
            self._meter.add(piece, counts)
            self._answered_t = piece.t if self._learner.is_answered_for(piece) else self._answered_t
        has_keys = isinstance(event, events.InputEnded) or event.channel == KEYS.name
        if not (evidence or has_keys):
            return evidence
        for shadow in self._shadows.values():
            shadow.use(self.setups)
        scored: dict[Engine, list[Evidence]] = {self: evidence}
        sources = {level: self._scoring_for(shadow) for level, shadow in self._shadows.items()}
        others = [piece for piece in evidence if piece.channel != KEYS.name]
        for source in set(sources.values()) - {self}:
            scored[source] = [*(source._score(event) if has_keys else ()), *others]
        for level, shadow in self._shadows.items():
            if (t := shadow.lock_time(scored[sources[level]])) is not None:
                counts.would_lock[level] += t > self._answered_t
                self._part_from_the_rest(shadow)
                shadow.carry_on(t)
        return evidence

    def _scoring_for(self, shadow: Engine) -> Engine:
        return self._in_step[0] if shadow in self._in_step else shadow

    def _part_from_the_rest(self, engine: Engine) -> None:
        """Makes the engine score keys for itself. Call it before its scorers are reset.

        If the others rely on its key scorer, that scorer is handed to the next of them.
        """
        if engine not in self._in_step:
            return
        if engine is self._in_step[0] and len(self._in_step) > 1:
            own, heirs = engine._scorers, self._in_step[1]._scorers
            own[KEYS.name], heirs[KEYS.name] = heirs[KEYS.name], own[KEYS.name]
        self._in_step.remove(engine)

    def _restore_all(self, event: Event) -> list[Outcome]:
        outcomes, own = super().handle(event), self._context
        self._in_step = [self]
        for shadow in self._shadows.values():
            shadow.handle(event)
            if (shadow._context.flagged, shadow._context.unlocked_t) == (own.flagged, own.unlocked_t):
                self._in_step.append(shadow)
        return outcomes
