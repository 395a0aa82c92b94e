"""Hand photographs as a kind of recording."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from typeguard_daemon.recognition import Kind, Recogniser

if TYPE_CHECKING:
    from typeguard_daemon.channels.hands.photographs.traits import Photograph


def _read(path: Path) -> Photograph:
    from typeguard_daemon.channels.hands.photographs.traits import read_hand_photograph

    return read_hand_photograph(path)


class _HandPhotographKind(Kind):
    name = "hand-photo"

    def readers(self) -> Mapping[str, Callable[[Path], Photograph]]:
        return dict.fromkeys((".hand.jpg", ".hand.jpeg", ".hand.png"), _read)

    def recogniser(self, weights: Path) -> Recogniser[Photograph]:
        from typeguard_daemon.channels.hands.photographs.recogniser import PhotographRecogniser

        return PhotographRecogniser()

    def shows_maker(self, recording: Photograph) -> bool:
        return bool(recording.hands)


HAND_PHOTO = _HandPhotographKind()
