"""Requests on the stored profile."""

import re
from typing import Annotated, Literal, TypedDict

from annotated_types import Predicate

from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.messages.status import Status

NO_USABLE_PROFILE = ("no_profile", "profile_missing", "profile_damaged", "profile_outdated", "key_lost")
"""The codes of the problems that only a new enrolment puts right."""
NOT_STORED = "not saved until you have typed about 150 keys with it, so a restart would forget it"


def is_one_short_line(name: str) -> bool:
    return re.fullmatch(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,60}", name) is not None


SetupName = Annotated[str, Predicate(is_one_short_line)]


class SetupSummary(TypedDict):
    name: str
    channels: list[str]
    camera: str | None
    provisional: bool
    stored: bool
    origin: Literal["enrolled", "vouched", "learning", "learnt"]
    adapted: bool
    created: int


class FaceSummary(TypedDict):
    camera: str | None
    added_looks: int


class ProfileSummary(TypedDict):
    model: str
    models: dict[str, str]
    setups: list[SetupSummary]
    drawing: bool
    face: FaceSummary | None


class ShowProfile(Request[ProfileSummary], called="profile.show", polled=True):
    pass


class UnlockProfile(Request[Status], called="profile.unlock"):
    pass


class ResetProfile(Request[Status], called="profile.reset"):
    pass


class RemoveSetup(Request[Status], called="profile.remove"):
    name: SetupName


class DeleteProfile(Request[Status], called="profile.delete"):
    pass


class AdoptProfile(Request[Status], called="profile.adopt"):
    enrolment: str
    add: bool = False
    consent: bool = False
    """The user has been told what is kept, and what an admin can see."""


class RemoveDrawing(Request[Status], called="drawing.remove"):
    pass


class RemoveFace(Request[Status], called="face.remove"):
    pass
