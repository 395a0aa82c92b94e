"""The daemon's status, which is also the reply to most other requests."""

from typing import Literal, TypedDict

from typeguard_daemon.choices import Act, Sensitivity
from typeguard_daemon.errors import Problem
from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.protocol import Answer, State


class ChannelStatus(TypedDict):
    """What every channel reports. Each adds fields of its own."""

    title: str
    summary: str | None
    enrolled: bool
    live: bool
    problem: Problem | None


class FaceStatus(ChannelStatus):
    camera: str | None
    verdict: str | None


class Cover(TypedDict):
    covered: bool
    summary: str


class Proof(TypedDict):
    needed: bool
    seconds_left: int
    prompting: bool
    off_because: str | None


class Trial(TypedDict):
    until: float | None
    would_have_locked: int


class Offer(TypedDict):
    kind: str
    cause: str
    answers: dict[Answer, str]
    warning: str | None
    """What answering now would cost, once the proof of the unlock has ended."""
    notifying: bool
    needs_window: bool


class Rules(TypedDict):
    requires_enrolment: bool
    forbids: list[Act]
    allows_trial: bool
    max_pause_minutes: int


class Status(TypedDict):
    running: Literal[True]
    state: State
    protection: str
    reason: str
    reason_code: str
    remedy: str | None
    confidence: float | None
    live_channels: list[str]
    typical_keys_to_lock: int | None
    channels: dict[str, ChannelStatus]
    face: FaceStatus
    covers: dict[str, Cover]
    """For typing, clicking and leaving."""
    sensitivity: Sensitivity
    threshold: float
    model: str | None
    lockers: list[str]
    confirmed_locker: str | None
    proof: Proof
    checking: bool
    paused_until: int | None
    trial: Trial | None
    offer: Offer | None
    policy: Rules
    problems: list[Problem]
    pid: int


class Stopped(TypedDict):
    """Stands for the status when a request was carried out with no daemon."""

    running: Literal[False]


class GetStatus(Request[Status], called="status", polled=True):
    pass


def reason_of(status: Status) -> Problem:
    """The reason for the state, as a problem. Its remedy is empty where nothing needs doing."""
    return {"cause": status["reason"], "remedy": status["remedy"] or "", "code": status["reason_code"]}


def reasons_of(status: Status) -> list[Problem]:
    """As `reason_of`, with one for each channel where several have failed."""
    if status["reason_code"] != "no_channel_works":
        return [reason_of(status)]
    return [
        problem for channel in status["channels"].values() if channel["enrolled"] and (problem := channel["problem"])
    ]


def awaits_password(status: Status) -> bool:
    """On the lock screen, or at the system's prompt that stands in for a lock that failed."""
    return status["state"] == State.LOCKED or status["proof"]["prompting"]


def has_problem(status: Status, code: str) -> bool:
    return any(problem["code"] == code for problem in status["problems"])
