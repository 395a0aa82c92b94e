"""Who is at the keyboard, from the views of one glance. A pure function of them and the owner's template."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING

from typeguard_daemon.checks.face.template import CLEARLY_ELSE, SAME_PERSON, distance
from typeguard_daemon.recognition import Template

if TYPE_CHECKING:  # The policy imports this file, and must not load OpenCV or the networks.
    from typeguard_daemon.checks.face.faces import Face
    from typeguard_daemon.checks.face.view import View

_VIEWS_FOR_OWNER = 2
_VIEWS_AGAINST_OWNER = 3


class Verdict(StrEnum):
    OWNER = "owner"
    STRANGER = "stranger"
    """Someone who is clearly not the owner is at the keyboard, and the owner is nowhere in the picture."""
    NOBODY = "nobody"
    BLIND = "blind"
    """The camera is dark or covered."""
    UNSURE = "unsure"


def judge(template: Template, views: Sequence[View]) -> Verdict:
    lit = [view for view in views if not view.blind]  # A camera's first frames are often black.
    votes = Counter(_vote(template, view) for view in lit)
    if votes[Verdict.OWNER] >= _VIEWS_FOR_OWNER and not votes[Verdict.STRANGER]:
        return Verdict.OWNER
    if not any(_within(CLEARLY_ELSE, template, face) for view in lit for face in view.faces):
        if votes[Verdict.STRANGER] >= _VIEWS_AGAINST_OWNER:
            return Verdict.STRANGER
        if votes[Verdict.NOBODY] == len(lit) >= _VIEWS_AGAINST_OWNER and not views[-1].blind:
            return Verdict.NOBODY
    return Verdict.BLIND if views and views[-1].blind else Verdict.UNSURE


def _vote(template: Template, view: View) -> Verdict:
    if not view.near:
        return Verdict.NOBODY
    if any(_within(SAME_PERSON, template, face) for face in view.in_front):
        return Verdict.OWNER
    # A badly seen face is far from everyone's template, so it could be the owner's.
    if all(face.clear and not _within(CLEARLY_ELSE, template, face) for face in view.near):
        return Verdict.STRANGER
    return Verdict.UNSURE


def _within(limit: float, template: Template, face: Face) -> bool:
    return face.embedding is not None and distance(template, face.embedding) <= limit
