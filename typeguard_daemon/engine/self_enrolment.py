"""Enrols an auxiliary channel from everyday use, with a set-up for each device, and then keeps it up to date."""

import math
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.registry import named
from typeguard_daemon.channels.scoring import Context, Device, Evidence
from typeguard_daemon.engine import events
from typeguard_daemon.engine.events import Event, Judgement
from typeguard_daemon.engine.lessons import SHAKEN
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.setups import MAX_SETUPS, Setup, adding
from typeguard_daemon.errors import TypeGuardError

MOST_DEVICES = 4
_STEP = 25
"""The number of pieces of evidence in one step of adaptation."""
_MOST_WAITING = 500
_LONGEST_NAME = 50


class OwnersUse:
    """Picks the use that follows a password, or lies between keys that matched, with no gap in the input."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._waiting: deque[Evidence] = deque(maxlen=_MOST_WAITING)
        self._forget()

    def handle(self, event: Event) -> None:
        if isinstance(event, events.Unlocked | events.Flagged | events.Locked | events.DoubtDropped | events.Paused):
            self._forget()
        if isinstance(event, events.Unlocked):
            self._owner_t, self._by_password = event.t, True

    def add(self, judgement: Judgement) -> list[Evidence]:
        """Takes every channel's judgements. Gives the weak evidence that is now known to be the owner's."""
        evidence, context = judgement.evidence, self._context
        # Someone who has been locked out and knows the password is not taken for the owner.
        if context.resumed_t > self._owner_t or context.flagged or judgement.confidence < SHAKEN:
            self._forget()
        if evidence.weak and evidence.sample is not None and -math.inf < self._owner_t <= evidence.began_t:
            self._waiting.append(evidence)
        owners_until = math.inf if self._by_password else -math.inf
        if evidence.owner_since is not None and context.owner_t == evidence.t:
            self._owner_t = evidence.t if self._owner_t == -math.inf else self._owner_t
            # Keys can be judged late, so it is when they were typed that counts.
            owners_until = max(owners_until, evidence.owner_since)
        known = []
        while self._waiting and self._waiting[0].t <= owners_until:
            known.append(self._waiting.popleft())
        return known

    def _forget(self) -> None:
        self._waiting.clear()
        self._owner_t, self._by_password = -math.inf, False


class SelfEnrolment:
    """It never removes or reorders set-ups, since evidence names them by their index."""

    def __init__(self, recognisers: Recognisers) -> None:
        self._recognisers = recognisers
        self._unlearnt: defaultdict[tuple[str, str], list[Array]] = defaultdict(list)
        """By channel and device: the samples for the next step of adaptation."""
        self._against: Evidence | None = None
        """The latest weak evidence against the person."""
        self._is_mostly_weak = False
        self._locked_for: Evidence | None = None

    def observe(self, judgement: Judgement) -> None:
        self._is_mostly_weak = judgement.mostly_weak
        if judgement.evidence.weak and judgement.evidence.support < 0:
            self._against = judgement.evidence

    def handle(self, setups: tuple[Setup, ...], event: Event) -> tuple[Setup, ...]:
        """A device that has locked its owner out, as after a change of hand, is learnt afresh."""
        match event:
            case events.Flagged():
                self._locked_for = None
            case events.Locked():
                self._locked_for = self._against if self._is_mostly_weak else None
            case events.Answered(_, was_owner):
                evidence, self._locked_for = self._locked_for, None
                if was_owner and evidence:
                    return self._forgotten(setups, evidence)
        return setups

    def _forgotten(self, setups: tuple[Setup, ...], evidence: Evidence) -> tuple[Setup, ...]:
        if (index := _index_for(setups, evidence)) is None or evidence.sample is None:
            return setups
        self._unlearnt.pop((evidence.channel, evidence.device), None)
        setup = setups[index]
        enrolled, adapted = (
            {name: own for name, own in templates.items() if name != evidence.channel}
            for templates in (setup.enrolled, setup.adapted)
        )
        gathered = np.empty((0, evidence.sample.size), np.float32) if setup.is_automatic else None
        return _with(setups, index, replace(setup, enrolled=enrolled, adapted=adapted, gathered=gathered))

    def taught(self, setups: tuple[Setup, ...], evidence: Evidence) -> tuple[Setup, ...]:
        channel, sample = evidence.channel, evidence.sample
        assert sample is not None
        index = _index_for(setups, evidence)
        if index is None:
            return self._begun(setups, evidence, sample)
        setup, recogniser = setups[index], self._recognisers[channel]
        if setup.gathered is not None:
            gathered = np.vstack([setup.gathered, sample])
            try:
                return _with(setups, index, replace(setup, enrolled={channel: recogniser.fit(gathered)}, gathered=None))
            except TypeGuardError:  # There is too little for a template so far.
                return _with(setups, index, replace(setup, gathered=gathered))
        samples = self._unlearnt[channel, evidence.device]
        samples.append(sample)
        if len(samples) < _STEP:
            return setups
        template = recogniser.adapt(setup.templates[channel], np.array(samples))
        samples.clear()
        return _with(setups, index, replace(setup, adapted={**setup.adapted, channel: template}))

    def _begun(self, setups: tuple[Setup, ...], evidence: Evidence, sample: Array) -> tuple[Setup, ...]:
        """With no room left, the new device takes the place of the unfinished one that has gathered least."""
        channel = evidence.channel
        name = "".join(filter(str.isprintable, evidence.device))[:_LONGEST_NAME].strip() or channel
        devices, model = {channel: Device(evidence.device)}, self._recognisers[channel].model
        new = Setup(name, {}, devices=devices, own_model=model, gathered=sample[None])
        if len(setups) < MAX_SETUPS and sum(setup.is_automatic for setup in setups) < MOST_DEVICES:
            return adding(setups, new)
        unfinished = {index: len(setup.gathered) for index, setup in enumerate(setups) if setup.gathered is not None}
        if not unfinished:
            return setups
        index = min(unfinished, key=unfinished.__getitem__)
        return _with(setups, index, adding(setups[:index] + setups[index + 1 :], new)[-1])


def share_learnt(setup: Setup) -> float:
    """How much of its enrolment a set-up that enrols by itself has gathered. It can lock only at 1."""
    (channel,) = map(named, setup.devices)
    if setup.gathered is not None:
        return len(setup.gathered) / channel.enough
    return channel.completeness(setup.templates[channel.name])


def shares_learnt(setups: Sequence[Setup], channel: str) -> dict[str, float]:
    """`share_learnt` for each device of the channel."""
    return {
        setup.devices[channel].name: share_learnt(setup)
        for setup in setups
        if setup.is_automatic and channel in setup.devices
    }


def _index_for(setups: Sequence[Setup], evidence: Evidence) -> int | None:
    """The set-up of its device, or else one that has the channel and names no device, as in a replay."""
    channel = evidence.channel
    found = {
        setup.devices.get(channel, Device()).name: index
        for index, setup in enumerate(setups)
        if channel in setup.enrolled or (setup.is_automatic and channel in setup.devices)
    }
    return found.get(evidence.device, found.get(""))


def _with(setups: tuple[Setup, ...], index: int, setup: Setup) -> tuple[Setup, ...]:
    return *setups[:index], setup, *setups[index + 1 :]
