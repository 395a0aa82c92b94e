"""Requests on the state, the log and the camera."""

from typing import Annotated, TypedDict

from annotated_types import Gt, Le

from typeguard_daemon.choices import Act
from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.messages.status import Status
from typeguard_daemon.service.protocol import Answer

TRIAL_DAYS = 2
Seconds = Annotated[float, Gt(0)]


class Event(TypedDict):
    id: str
    time: str
    host: str
    user: str | None
    event: str
    code: str
    severity: str
    cause: str
    channel: str | None
    confidence: float | None
    threshold: float | None
    model: str | None


class Events(TypedDict):
    events: list[Event]


class Camera(TypedDict):
    name: str
    label: str
    index: int
    infrared: bool


class Cameras(TypedDict):
    cameras: list[Camera]
    given: str | None


class ListEvents(Request[Events], called="events", polled=True):
    limit: Annotated[int, Gt(0)] = 100


class Lock(Request[Status], called="lock"):
    pass


class Pause(Request[Status], called="pause"):
    seconds: Seconds


class Resume(Request[Status], called="resume"):
    pass


class GiveAnswer(Request[Status], called="answer"):
    choice: Answer


class BeginTrial(Request[Status], called="trial"):
    days: Annotated[float, Gt(0), Le(365)] = TRIAL_DAYS


class Arm(Request[Status], called="arm"):
    pass


class Stop(Request[Status], called="stop"):
    pass


class Uninstall(Request[Status], called="uninstall"):
    purge: bool = False

    @property
    def change(self) -> str:
        return "uninstall TypeGuard" + " and erase the profile, its key, the settings and the log" * self.purge

    @property
    def acts(self) -> tuple[Act, ...]:
        return (Act.STOP, Act.ERASE) if self.purge else (Act.STOP,)


class ListCameras(Request[Cameras], called="cameras", polled=True):
    pass


class ReleaseCamera(Request[Status], called="camera.release"):
    seconds: Seconds = 3600


class ReclaimCamera(Request[Status], called="camera.reclaim"):
    pass


class WaiveAutostart(Request[Status], called="autostart.waive"):
    @property
    def change(self) -> str:
        return "stop starting TypeGuard at login"
