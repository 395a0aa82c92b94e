"""One client's enrolment: what is recorded, how far it has come, and the try-out. It lives in memory only."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from typeguard_daemon.channels.hands.channel import HANDS
from typeguard_daemon.channels.keys.channel import KEYS
from typeguard_daemon.channels.registry import CHANNELS, named
from typeguard_daemon.channels.scoring import Device, Item, SensorState
from typeguard_daemon.channels.sensing import Sensor
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import Input, Sensing
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import Rehearsal
from typeguard_daemon.engine.setups import Setup
from typeguard_daemon.errors import TypeGuardError, as_fields
from typeguard_daemon.service.messages.enrol import Progress, TryOut
from typeguard_daemon.service.server import Caller
from typeguard_daemon.storage.files import make_private_folder

if TYPE_CHECKING:
    from typeguard_daemon.runtime.face_enrolment import FaceEnrolment

LASTS_S = 30 * 60
PROMPTED_SHARE = 0.6
"""A later model rebuilds the profile from the prompted part alone, so that part must be enough by itself."""
_NOTHING_RECORDED = TypeGuardError("Nothing of use was recorded", "Record again", code="too_little_typing")


@dataclass
class Take:
    prompted: bool
    items: defaultdict[str, list[Item]] = field(default_factory=lambda: defaultdict(list))
    amounts: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    counters: dict[str, Callable[[Item], float]] = field(
        default_factory=lambda: {c.name: c.counter() for c in CHANNELS}
    )
    exported: bool = False


def _recordings(takes: Sequence[Take]) -> dict[str, Any]:
    """The takes as one recording for each channel, so that windows can span short sentences."""
    joined = {
        channel.name: channel.recording([i for take in takes for i in take.items[channel.name]]) for channel in CHANNELS
    }
    return {name: recording for name, recording in joined.items() if recording is not None}


class Enrolment:
    def __init__(self, caller: Caller, now: float) -> None:
        self.caller = caller
        self.ends_at = now + LASTS_S
        self.camera: str | None = None
        self.setup: Setup | None = None
        self.face: FaceEnrolment | None = None
        self._left_out: dict[str, TypeGuardError] = {}
        self._takes: list[Take] = []
        self._take: Take | None = None
        self._devices: dict[str, Device] = {}
        self._try_out: Rehearsal | None = None
        self._counts: Counter[str] = Counter()

    @property
    def has_begun(self) -> bool:
        return bool(self._takes or self._take or self.face)

    @property
    def is_of_face_alone(self) -> bool:
        return self.face is not None and not self._takes

    def record_face(self, camera: str | None) -> None:
        """Starts recording the face, and drops any earlier take of it. With None, it only drops that take."""
        if self.face:
            self.face.stop()
        self.face = None
        if camera is not None:
            from typeguard_daemon.runtime.face_enrolment import FaceEnrolment

            self.face = FaceEnrolment(camera)

    def choose_camera(self, name: str | None) -> None:
        if name != self.camera:  # Hands from another view would spoil the set-up.
            self.camera, self.setup, self._take = name, None, None
            self._devices.pop(HANDS.name, None)
            for take in self._takes:
                take.items[HANDS.name], take.amounts[HANDS.name] = [], 0.0

    def begin_take(self, prompted: bool) -> None:
        self._take, self._try_out = Take(prompted), None

    def drop_take(self) -> None:
        self._take = None

    def keep_take(self, characters: int, sensors: Mapping[str, SensorState]) -> None:
        take, self._take = self._take, None
        if take is None:
            raise TypeGuardError("Nothing is being recorded", "Send enrol.record first", code="no_take")
        for channel in sensors:
            named(channel).check_take(take.items[channel], characters)
        self._takes.append(take)
        for channel, state in sensors.items():
            if state.device and (state.device.view is not None or channel not in self._devices):
                self._devices[channel] = state.device
        self.setup = None

    def feed(self, channel: str, items: Sequence[Item], sensors: Mapping[str, SensorState]) -> None:
        if self._try_out:
            self._try_out.feed(Sensing(sensors))
            for item in items:
                for judgement in self._try_out.feed(Input(channel, item)):
                    self._counts.update(judged=1, locks=int(judgement.lock))
        elif take := self._take:
            take.items[channel] += items
            take.amounts[channel] += sum(map(take.counters[channel], items))

    def progress(self, sensors: Mapping[str, Sensor]) -> Progress:
        """Progress is that of the slowest channel, among those whose sensor works."""
        recorded = [name for name, sensor in sensors.items() if sensor.recordable]
        takes = [*self._takes, *filter(None, [self._take])]

        def amount(some: list[Take], channel: str) -> float:
            return sum(take.amounts[channel] for take in some)

        def share(some: list[Take]) -> float:
            return min((amount(some, channel) / named(channel).enough for channel in recorded), default=0.0)

        prompted = min(1.0, share([take for take in takes if take.prompted]) / PROMPTED_SHARE)
        counts, tried = self._counts, self._try_out
        progress: Progress = {
            "recording": self._take is not None,
            "takes": len(self._takes),
            "prompted": prompted,
            "total": min(share(takes), 1 - PROMPTED_SHARE + PROMPTED_SHARE * prompted),
            "channels": sorted(self.setup.enrolled) if self.setup else None,
            "left_out": {name: problem.fields() for name, problem in self._left_out.items() if self.setup},
            "hindrances": {name: why.fields() for name in recorded or sensors if (why := sensors[name].hindrance)},
            "listener_problem": as_fields(sensors[KEYS.name].problem),
            "try": TryOut(confidence=tried.engine.confidence, judged=counts["judged"], locks=counts["locks"])
            if tried
            else None,
        }
        own: dict[str, Any] = {}
        for channel in CHANNELS:
            recent = self._take.items[channel.name] if self._take else []
            own |= channel.progress(amount(takes, channel.name), recent)
        return cast("Progress", {**own, **progress})

    def fit(self, recognisers: Recognisers, recorded: Sequence[str]) -> Setup:
        """Takes seconds. Free typing shapes the templates, and is not kept."""
        sentences = tuple(_recordings([take for take in self._takes if take.prompted]).values())
        if not sentences:
            cause = "No prompted sentence has been recorded"
            raise TypeGuardError(cause, "Type the sentences first", code="no_sentences")
        rebuildable, too_little = recognisers.enrol_each(sentences)
        free = _recordings([take for take in self._takes if not take.prompted]).values()
        everything = recognisers.enrol([*sentences, *free]) if free else rebuildable
        templates = {channel: everything[channel] for channel in rebuildable}
        self._left_out = {name: _NOTHING_RECORDED for name in recorded if name not in templates} | too_little
        self.setup = Setup("", templates, sentences=sentences, devices=dict(self._devices))
        return self.setup

    def begin_try(self, recognisers: Recognisers, setup: Setup, limit: float) -> None:
        self._take, self._counts = None, Counter(judged=0, locks=0)
        self._try_out = Rehearsal(Engine(recognisers, [setup], limit))

    def export(self, folder: Path) -> list[str]:
        """Saves each prompted sentence that is not saved yet, under a number that is free in the folder."""
        make_private_folder(folder)
        taken = {path.name.partition(".")[0] for path in folder.iterdir()}
        stems = (stem for number in range(1, 10**6) if (stem := f"sentence-{number:03}") not in taken)
        unsaved, names = [take for take in self._takes if take.prompted and not take.exported], []
        for take, stem in zip(unsaved, stems, strict=False):
            names += [named(name).write(folder / stem, part).name for name, part in _recordings([take]).items()]
            take.exported = True
        return names


@dataclass
class EnrolmentSlot:
    """There is at most one enrolment at a time."""

    current: Enrolment | None = None

    def end_for(self, caller: Caller) -> None:
        if self.current and self.current.caller is caller:
            self.current.record_face(None)
            self.current = None
        caller.enrolling = False
