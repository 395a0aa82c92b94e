"""Joins the channels into one running decision, and learns. The daemon, the wizard, `replay` and `demo` all use it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from typeguard_daemon.channels.registry import CHANNELS
from typeguard_daemon.channels.scoring import Context, Device, Evidence, Scorer
from typeguard_daemon.engine import events
from typeguard_daemon.engine.events import Event, Judgement, Outcome
from typeguard_daemon.engine.learning import Learner
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.self_enrolment import shares_learnt
from typeguard_daemon.engine.setups import Setup, prices
from typeguard_daemon.engine.trust import Trust


class Engine:
    """It depends on its events alone, and never on a clock. It keeps asking for a lock until trust is restored."""

    def __init__(self, recognisers: Recognisers, setups: Sequence[Setup], limit: float) -> None:
        self._trust, self._context = Trust(limit), Context()
        self._learner = Learner(recognisers, tuple(setups), self._context)
        self._scorers: dict[str, Scorer] = {}
        for channel in CHANNELS:
            self._scorers[channel.name] = channel.scorer(partial(recognisers.__getitem__, channel.name), self._scorers)
        self._in_use: tuple[Setup, ...] = ()
        self._holders: dict[str, list[int]] = {}
        """For each channel, the indices of the set-ups that have it."""
        self._apply_learning()

    @property
    def confidence(self) -> float:
        return self._trust.confidence

    @property
    def setups(self) -> tuple[Setup, ...]:
        """The set-ups with all that has been learnt. The same tuple is returned until more is learnt."""
        return self._learner.setups

    def is_eased(self, channel: str) -> bool:
        """Whether the channel's sensor may save power. Sparse input then gives the same decisions as all of it."""
        return self._scorers[channel].eased

    def handle(self, event: Event) -> list[Outcome]:
        outcomes: list[Outcome] = []
        match event:
            case events.Input() | events.InputEnded():
                outcomes = self._weigh_all(self._score(event))
            case events.Sensing(sensors):
                self._context.sensors = sensors
            case events.Tuning(limit):
                self._trust.limit = limit
            case events.Unlocked(t):
                self._context.unlocked_t = self._context.input_t = self._context.resumed_t = t
                self._restore_trust()
            case events.Flagged():
                self._context.flagged = True
            case events.DoubtDropped():
                self._restore_trust()
            case events.Answered(t, was_owner=True):
                self._context.flagged, self._context.unlocked_t, self._context.answered_t = False, t, t
                self._restore_trust()
            case events.Paused():
                self._context.flagged, self._context.unlocked_t = False, float("-inf")
        outcomes += self._learner.handle(event)
        self._apply_learning()
        return outcomes

    def _score(self, event: events.Input | events.InputEnded) -> list[Evidence]:
        self._context.confidence = self.confidence
        if isinstance(event, events.Input):
            return list(self._scorers[event.channel].feed(event.item, self._context))
        return [piece for scorer in self._scorers.values() for piece in scorer.finish(self._context)]

    def _weigh_all(self, evidence: Iterable[Evidence]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for piece in evidence:
            judgement = self._weigh(piece)
            if not piece.weak or piece.setup is not None or piece.asks_glance:  # Otherwise it was not compared.
                outcomes.append(judgement)
            outcomes += self._learner.observe(judgement)
            if judgement.lock:
                break
        return outcomes

    def _weigh(self, evidence: Evidence) -> Judgement:
        t, channel, trust = evidence.t, evidence.channel, self._trust
        if not self._learner.is_answered_for(evidence):
            trust.add(evidence)
        owner_since = evidence.owner_since if evidence.clears_others else None
        if owner_since is not None and owner_since >= self._context.resumed_t:
            self._context.owner_t = t
        if not evidence.weak:
            self._context.latest[channel] = evidence
        self._context.flagged = trust.lost or (self._context.flagged and evidence.owner_since is None)
        self._context.lost_t = t if trust.lost else self._context.lost_t
        self._context.judged_t = self._context.judged_t if evidence.weak else t
        if evidence.setup is not None:
            evidence = replace(evidence, setup=self._holders[channel][evidence.setup])
        mostly_weak = trust.weak_suspicion > trust.suspicion / 2
        return Judgement(t, channel, trust.confidence, trust.lost, evidence, trust.gap_open, mostly_weak)

    def _restore_trust(self) -> None:
        self._trust.restore()
        self._context.latest.clear()
        self._context.judged_t = float("-inf")
        for scorer in self._scorers.values():
            scorer.reset()

    def _apply_learning(self) -> None:
        if (setups := self.setups) is self._in_use:
            return
        self._in_use = setups
        for name, scorer in self._scorers.items():
            self._holders[name] = [index for index, setup in enumerate(setups) if name in setup.enrolled]
            scorer.use([setups[index].templates[name] for index in self._holders[name]])
        self._context.prices = {name: np.array(prices(setups))[holders] for name, holders in self._holders.items()}
        self._context.devices = {
            name: [setups[index].devices.get(name, Device()).name for index in holders]
            for name, holders in self._holders.items()
        }
        self._context.owners_devices = {name: set(shares_learnt(setups, name)) for name in self._holders}
        self._context.enrolled = frozenset(name for name, holders in self._holders.items() if holders)
