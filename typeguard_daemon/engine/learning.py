"""Changes the set-ups: adapts them to trusted input, adds one for an answer, and drops one that goes unused."""

import math
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.scoring import Context, Evidence, SensorState
from typeguard_daemon.engine import events
from typeguard_daemon.engine.answer import Answer
from typeguard_daemon.engine.events import Event, Judgement, NothingLearnt, Outcome, SetupAdded, SetupExpired
from typeguard_daemon.engine.lessons import Lessons, is_firm
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.self_enrolment import OwnersUse, SelfEnrolment
from typeguard_daemon.engine.setups import MAX_SETUPS, Setup, adding, name_for_answer
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition import IN_MEMORY_ONLY

EXPIRY_S = 7 * 24 * 3600.0
"""How long a provisional set-up may go unused. Time with the engine stopped does not count."""
_AGEING_STEP_S = 3600.0
_MOST_DOUBTED = 200


class Learner:
    def __init__(self, recognisers: Recognisers, setups: tuple[Setup, ...], context: Context) -> None:
        self.setups = setups
        self._owners_use, self._self_enrolment = OwnersUse(context), SelfEnrolment(recognisers)
        self._recognisers = recognisers
        self._adapts = False
        self._sensors: Mapping[str, SensorState] = {}
        self._lessons = Lessons()
        self._doubted: deque[Evidence] = deque(maxlen=_MOST_DOUBTED)
        """The evidence since the owner was last recognised."""
        self._locked_for: list[Evidence] = []
        self._answer: Answer | None = None
        self._aged_t: float | None = None
        self._used: set[str] = set()
        """The names of the set-ups that have recognised the owner since `_aged_t`."""

    def is_answered_for(self, evidence: Evidence) -> bool:
        return self._answer is not None and self._answer.covers(evidence)

    def handle(self, event: Event) -> list[Outcome]:
        self._owners_use.handle(event)
        self.setups = self._self_enrolment.handle(self.setups, event)
        match event:
            case events.Tuning(adapts=adapts):
                self._adapts = adapts
            case events.Sensing(sensors):
                self._sensors = sensors
            case events.Trial(until):
                self._lessons.trial_until = until
            case events.Flagged(t):
                self._lessons.flagged_t, self._locked_for, self._answer = t, [], None
                self._lessons.drop()
            case events.Locked():
                self._locked_for = list(self._doubted)
                self._start_afresh()
            case events.Unlocked(t):
                self._lessons.unlocked_t = t
                self._start_afresh()
                return self._age(t)
            case events.DoubtDropped():
                self._start_afresh()
            case events.Paused():
                self._lessons.unlocked_t = -math.inf
                self._start_afresh()
            case events.Answered(t, was_owner):
                locked_for, self._locked_for = self._locked_for, []
                if was_owner:
                    self._lessons.flagged_t = -math.inf
                if was_owner and locked_for:
                    self._answer = Answer(t, locked_for)
                    return self._fit(self._answer)
        return []

    def observe(self, judgement: Judgement) -> list[Outcome]:
        evidence = judgement.evidence
        if judgement.lock:
            self._lessons.flagged_t = evidence.t
        self._self_enrolment.observe(judgement)
        for owners in self._owners_use.add(judgement):
            if self._adapts:
                self.setups = self._self_enrolment.taught(self.setups, owners)
        if evidence.sample is None or evidence.weak:
            return []
        if is_firm(judgement) and evidence.setup is not None:
            self._used.add(self.setups[evidence.setup].name)
        if is_firm(judgement) or self.is_answered_for(evidence):
            self._doubted.clear()
        else:
            self._doubted.append(evidence)
        if self._answer:
            return self._follow(self._answer, judgement)
        if (lesson := self._lessons.add(judgement)) and self._adapts:
            self._adapt(lesson)
        return self._age(evidence.t)

    def _start_afresh(self) -> None:
        """Restoring trust does not show that the earlier input was the owner's, so none of it may be learnt."""
        self._lessons.drop()
        self._doubted.clear()
        self._answer = None

    def _adapt(self, lesson: Sequence[Evidence]) -> None:
        groups: dict[tuple[int, str], list[Evidence]] = defaultdict(list)
        for evidence in lesson:
            if evidence.setup is not None:
                groups[evidence.setup, evidence.channel].append(evidence)
        for (index, channel), group in groups.items():
            setup = self.setups[index]
            template = self._recognisers[channel].adapt(setup.templates[channel], _samples(group))
            if template is not setup.templates[channel]:
                pieces = None if setup.pieces is None else setup.pieces + len(group)
                if IN_MEMORY_ONLY in setup.templates[channel]:  # It is still gathering its first input.
                    setup = replace(setup, enrolled={**setup.enrolled, channel: template})
                else:
                    setup = replace(setup, adapted={**setup.adapted, channel: template})
                self._change(index, replace(setup, pieces=pieces))

    def _follow(self, answer: Answer, judgement: Judgement) -> list[Outcome]:
        answer.add(judgement)
        outcomes = self._fit(answer)
        if self._answer and answer.is_over(judgement.evidence.t):
            self._answer = None
            if answer.setup is None:
                cause = "There was too little typing to learn this set-up"
                return [
                    NothingLearnt(TypeGuardError(cause, "Add it with `typeguard enroll --add`", code="nothing_learnt"))
                ]
        return outcomes

    def _fit(self, answer: Answer) -> list[Outcome]:
        """Makes or refits the answer's set-up. A channel with too little input is left out until it has enough."""
        if not answer.is_due_to_be_fitted():
            return []
        templates = {}
        for channel in sorted({evidence.channel for evidence in answer.evidence}):
            with suppress(TypeGuardError):
                own = [evidence for evidence in answer.evidence if evidence.channel == channel]
                templates[channel] = self._recognisers[channel].fit(_samples(own))
        if not templates:
            return []
        devices = {name: state.device for name, state in self._sensors.items() if state.device and name in templates}
        new = Setup(name_for_answer(), templates, devices=devices, pieces=len(answer.evidence))
        if answer.setup is not None:
            before = self.setups[answer.setup]
            self._change(answer.setup, replace(new, name=before.name, created=before.created))
            return []
        oldest = [setup for setup in self.setups if setup.is_provisional][: len(self.setups) >= MAX_SETUPS]
        outcomes = self._drop(oldest)
        try:
            self.setups = adding(self.setups, new)
        except TypeGuardError as problem:
            self._answer = None
            return [NothingLearnt(problem)]
        answer.setup = len(self.setups) - 1
        return [*outcomes, SetupAdded(self.setups[-1].name)]

    def _age(self, t: float) -> list[Outcome]:
        if self._aged_t is None:
            self._aged_t = t
        if (passed_s := t - self._aged_t) < _AGEING_STEP_S:
            return []
        self._aged_t, used, self._used = t, self._used, set()
        for index, setup in enumerate(self.setups):
            if setup.is_provisional:
                # A set-up that was used starts again from zero, but a long absence since that use still counts.
                unused_s = passed_s - _AGEING_STEP_S if setup.name in used else setup.unused_s + passed_s
                self._change(index, replace(setup, unused_s=unused_s))
        return self._drop([setup for setup in self.setups if setup.unused_s >= EXPIRY_S])

    def _drop(self, setups: Sequence[Setup]) -> list[Outcome]:
        if names := [setup.name for setup in setups]:
            self.setups = tuple(setup for setup in self.setups if setup.name not in names)
            self._lessons.drop()  # Its evidence names set-ups by their index.
        return [*map(SetupExpired, names)]

    def _change(self, index: int, setup: Setup) -> None:
        self.setups = (*self.setups[:index], setup, *self.setups[index + 1 :])


def _samples(evidence: Sequence[Evidence]) -> Array:
    return np.array([piece.sample for piece in evidence])
