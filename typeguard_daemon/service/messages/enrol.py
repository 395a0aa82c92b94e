"""The requests of an enrolment."""

from typing import Annotated, Literal, NotRequired, TypedDict

from annotated_types import Interval

from typeguard_daemon.errors import Problem
from typeguard_daemon.service.messages.profile import SetupName
from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.messages.status import Status

Consent = Literal["enrol", "add", "face", "record"]


class Started(TypedDict):
    seconds: int


class TryOut(TypedDict):
    confidence: float
    judged: int
    locks: int


_WithTry = TypedDict("_WithTry", {"try": TryOut | None})  # A keyword cannot name a field in a class.


class Progress(_WithTry):
    """Each channel adds fields of its own."""

    recording: bool
    takes: int
    prompted: float
    total: float
    channels: list[str] | None
    left_out: dict[str, Problem]
    hindrances: dict[str, Problem]
    listener_problem: Problem | None
    both_hands: NotRequired[float | None]


class Frame(TypedDict):
    t: float
    jpeg: str
    hands: list[list[list[float]]]


class Preview(TypedDict):
    """It also has the hand channel's other fields of the status."""

    frame: Frame | None
    fps: float
    light: float
    camera_problem: Problem | None


class FaceProgress(TypedDict):
    share: float
    sees_face: bool
    frame: Frame | None
    done: bool
    problem: Problem | None


class Exported(TypedDict):
    files: list[str]


class StartEnrolment(Request[Started], called="enrol.start"):
    consent: Consent | None = None
    """What the user has just agreed to."""


class ChooseCamera(Request[Status], called="enrol.camera"):
    name: str | None


class GetPreview(Request[Preview], called="enrol.preview", polled=True):
    after: float | None = None


class RecordFace(Request[Status], called="enrol.face"):
    camera: str | None
    """None drops the face."""


class GetFaceProgress(Request[FaceProgress], called="enrol.face_progress", polled=True):
    pass


class RecordTake(Request[Progress], called="enrol.record"):
    prompted: bool


class KeepTake(Request[Progress], called="enrol.keep"):
    characters: Annotated[int, Interval(ge=0, le=10**6)] = 0


class DropTake(Request[Progress], called="enrol.drop"):
    pass


class GetProgress(Request[Progress], called="enrol.progress", polled=True):
    pass


class BeginTryOut(Request[Progress], called="enrol.try"):
    pass


class ExportTakes(Request[Exported], called="enrol.export"):
    folder: str


class CommitEnrolment(Request[Status], called="enrol.commit"):
    name: SetupName = "desk"
    add: bool = False
    trial: bool | None = None


class CancelEnrolment(Request[Status], called="enrol.cancel"):
    pass
