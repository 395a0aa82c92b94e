"""The pointer channel, as the rest of the product sees it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from typeguard_daemon.channels.interface import Channel, LiveRecogniser
from typeguard_daemon.channels.pointer.recording import Pointer, PointerEvent, read_pointer, write_pointer
from typeguard_daemon.channels.pointer.template import COMPLETE_STROKES, completeness
from typeguard_daemon.channels.scoring import Scorer
from typeguard_daemon.channels.sensing import Activity, Deliver, Sensor
from typeguard_daemon.recognition import Template
from typeguard_weights import WEIGHTS

HOP_STROKES = 8
"""The number of strokes that each piece of evidence adds."""
_SUFFIX = ".pointer.csv"


class PointerChannel(Channel):
    name, title, recording_type, enough = "pointer", "Pointer", Pointer, COMPLETE_STROKES / HOP_STROKES
    covers, auxiliary = "clicking", True

    def readers(self) -> Mapping[str, Callable[[Path], Pointer]]:
        return {_SUFFIX: read_pointer}

    def recogniser(self, weights: Path) -> LiveRecogniser[Pointer]:
        from typeguard_daemon.channels.pointer.recogniser import PointerRecogniser, weight_files

        # `typeguard train` writes no pointer weights, so the shipped ones serve if the folder has none.
        return PointerRecogniser(weights if weight_files(weights)[0].exists() else WEIGHTS)

    def shows_maker(self, recording: Pointer) -> bool:
        from typeguard_daemon.channels.pointer.strokes import has_strokes

        return has_strokes(recording)

    def items(self, recording: Pointer) -> Iterable[PointerEvent]:
        return recording.events()

    def recording(self, items: Sequence[PointerEvent]) -> Pointer | None:
        return Pointer.from_events(items) if items else None

    def write(self, stem: Path, recording: Pointer) -> Path:
        write_pointer(path := stem.with_name(stem.name + _SUFFIX), recording)
        return path

    def scorer(self, load: Callable[[], Any], peers: Mapping[str, Scorer]) -> Scorer:
        from typeguard_daemon.channels.pointer.scorer import PointerScorer

        return PointerScorer(self.name, load)

    def sensor(self, deliver: Deliver, activity: Activity) -> Sensor:
        from typeguard_daemon.channels.pointer.sensor import PointerSensor

        return PointerSensor(deliver)

    def completeness(self, template: Template) -> float:
        return completeness(template)

    def progress(self, amount: float, recent: Sequence[Any]) -> dict[str, Any]:
        return {}


POINTER = PointerChannel()
