"""What a channel offers. Its live parts are in `scoring` and `sensing`."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, Self

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.checkup import Checkup, Situation
from typeguard_daemon.channels.scoring import Item, Scorer
from typeguard_daemon.channels.sensing import Activity, Deliver, Device, Sensor
from typeguard_daemon.recognition import Kind, Recogniser, Template


class LiveRecogniser[R](Recogniser[R], Protocol):
    """A recogniser that also judges live input, and can learn from it."""

    def enrol_typing(self, recordings: Sequence[R]) -> Template:
        """Fits the owner from the input that counts as evidence. Raises TypeGuardError if there is too little."""

    def fit(self, samples: Array) -> Template:
        """Fits a new set-up from (N, D) `Evidence.sample` rows in time order. Raises TypeGuardError if too few."""

    def adapt(self, template: Template, samples: Array) -> Template:
        """Moves a template a bounded step towards (N, D) `Evidence.sample` rows of the owner."""


class Timed(Protocol):
    """A channel's recording."""

    @property
    def span_s(self) -> tuple[float, float]:
        """The times of its first and last item."""

    def shifted(self, by_s: float) -> Self: ...


class Channel(Kind):
    title: str
    """Its name in windows."""
    covers = "typing"
    """The use of the machine that it judges: typing or clicking."""
    recording_type: type[Timed]
    """A dataclass of arrays, which is how the profile stores it, with the methods of `Timed`."""
    companions: tuple[type[Timed], ...] = ()
    """Other channels' recordings that `enrol_typing` is also given, in their order among its own."""
    enough: float
    """The size of a complete enrolment: in the unit of `counter`, or in pieces of evidence if it is auxiliary."""
    auxiliary = False
    """It enrols by itself from everyday use, and its evidence is weak. So it never stands in for the other channels."""

    @abstractmethod
    def recogniser(self, weights: Path) -> LiveRecogniser[Any]: ...

    @abstractmethod
    def items(self, recording: Any) -> Iterable[Item]:
        """A recording as the sensor would have delivered it."""

    @abstractmethod
    def recording(self, items: Sequence[Any]) -> Any:
        """The reverse of `items`, or None if they hold nothing of use."""

    @abstractmethod
    def write(self, stem: Path, recording: Any) -> Path:
        """Saves a recording, with the channel's suffix added to `stem`."""

    @abstractmethod
    def scorer(self, load: Callable[[], Any], peers: Mapping[str, Scorer]) -> Scorer:
        """`load` gives the recogniser. `peers` holds every channel's scorer by the time that input comes."""

    @abstractmethod
    def sensor(self, deliver: Deliver, activity: Activity) -> Sensor:
        """Opens no device yet."""

    def checkup(self, situation: Situation) -> Checkup:
        """Its checks in `typeguard doctor`."""
        return Checkup(situation)

    def completeness(self, template: Template) -> float:
        """The share of `enough` that a template holds. It is under 1 only while an auxiliary channel's still grows."""
        return 1.0

    def counter(self) -> Callable[[Any], float]:
        """For one take: what each item adds to the enrolment. Input that the recogniser will ignore adds nothing."""
        return lambda _item: 1.0

    def progress(self, amount: float, recent: Sequence[Any]) -> dict[str, Any]:
        """The channel's fields in an enrolment's progress. `recent` holds the items of the open take."""
        return {self.name: round(amount)}

    def check_take(self, items: Sequence[Any], characters: int) -> None:
        """Raises TypeGuardError if the items cannot be a person typing that many characters."""

    def device_in(self, files: Sequence[Path], camera: str) -> Device | None:
        """What recorded files, and the camera that was named with them, say of the device."""
        return None
