"""Chooses what to keep from the views of an enrolment, or of a glance that the owner says was of them."""

from collections.abc import Sequence

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.checks.face.template import CLEARLY_ELSE, SAME_PERSON, template_of, with_look
from typeguard_daemon.checks.face.view import View
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition import Template

ENROLMENT_S = 10
_LEAST_TO_ENROL, _LEAST_TO_ADD = 8, 3
_MOST_CHOSEN = 6
_MOST_OF_OTHERS = 0.2


def enrol_views(views: Sequence[View], least: int = _LEAST_TO_ENROL) -> Template:
    """From ENROLMENT_S of views, a few each second. Raises TypeGuardError if they do not show one person clearly."""
    return template_of(choose_embeddings(views, least))


def add_look(template: Template, views: Sequence[View]) -> Template:
    """Raises as `enrol_views` does. A new look may be far from the old ones, so the caller must have proof."""
    return with_look(template, choose_embeddings(views, _LEAST_TO_ADD))


def choose_embeddings(views: Sequence[View], least: int) -> list[Array]:
    """Chooses by farthest-point sampling from the most typical clear face, so that no pose outweighs the others."""
    alone = [view.in_front[0] for view in views if len(view.in_front) == 1]
    embeddings = np.array([face.embedding for face in alone if face.clear])
    if len(embeddings) < least:
        raise _too_few(views)
    apart = np.linalg.norm(embeddings[:, None] - embeddings, axis=2)
    chosen = [int(np.median(apart, 1).argmin())]
    if np.mean(apart[chosen[0]] > CLEARLY_ELSE) > _MOST_OF_OTHERS:
        raise _several_people()
    same = np.flatnonzero(apart[chosen[0]] <= SAME_PERSON)
    if len(same) < least:
        raise _too_few(views)
    while len(chosen) < min(_MOST_CHOSEN, len(same)):
        chosen.append(int(same[apart[same][:, chosen].min(1).argmax()]))
    return list(embeddings[chosen])


def _several_people() -> TypeGuardError:
    return TypeGuardError("More than one person was in front of the camera", "Try again alone", code="several_faces")


def _too_few(views: Sequence[View]) -> TypeGuardError:
    """Names what was wrong with most of the views."""
    half = len(views) / 2
    if sum(view.blind for view in views) > half:
        return TypeGuardError("The camera is dark or covered", "Uncover it, or turn on a light", code="camera_dark")
    if sum(not view.near for view in views) > half:
        return TypeGuardError(
            "No face was near the camera", "Sit as you do to type, with your face in the picture", code="no_face"
        )
    if sum(len(view.in_front) > 1 for view in views) > half:
        return _several_people()
    return TypeGuardError(
        "Your face was not seen clearly",
        "Face the screen with light on your face, and move slowly",
        code="face_unclear",
    )
