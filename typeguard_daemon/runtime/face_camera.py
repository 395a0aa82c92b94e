"""Chooses the camera that faces the user, carries out each glance, and reports what is wrong with that camera."""

import asyncio
import logging
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from typeguard_daemon.channels.hands.channel import HANDS
from typeguard_daemon.checks.face.template import MODEL, OwnerFace
from typeguard_daemon.checks.face.verdict import Verdict, judge
from typeguard_daemon.desktop import camera_names, cameras, process
from typeguard_daemon.desktop.interface import IdleMonitor
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.storage.background import off_loop
from typeguard_daemon.storage.configuration import Configuration

if TYPE_CHECKING:
    from typeguard_daemon.checks.face.view import View

LONGEST_GLANCE_S = 3.0
_OPENS_WITHIN_S = 2.0
_FIND_EVERY_S = 10.0
_UNSEEN_GLANCES = 3
_ENROL = "Run `typeguard enroll --face`"
_NO_FACE = TypeGuardError("The profile has no face", _ENROL, code="not_enrolled")
_OUTDATED = TypeGuardError("The face was enrolled with another model", _ENROL, code="not_enrolled")
_NO_CAMERA = TypeGuardError("No camera faces the user", "Plug one in", code="camera_not_connected")
_BUSY = TypeGuardError("The camera that faces you is busy", "Close the program that uses it", code="camera_busy")
_COVERED = TypeGuardError("The camera that faces you is dark", "Uncover it, or add light", code="camera_dark")
_UNSEEN = TypeGuardError("The camera does not see who gives input", "Point it at your face", code="face_unseen")
_FAILED = TypeGuardError("A glance at the face failed", "See the daemon's log", code="camera_failed")


class FaceCamera:
    def __init__(self, profiles: ProfileHolder, idle: IdleMonitor, given_camera: str | None) -> None:
        self._profiles, self._idle, self._given_camera = profiles, idle, given_camera
        self._forbidden: TypeGuardError | None = None
        self._chosen = ""
        self._find_at = 0.0
        self._absent: TypeGuardError | None = None
        self._last_problem: TypeGuardError | None = None
        self._unseen = 0
        self._views: Sequence[View] = ()
        self._locked_for: Sequence[View] = ()
        self.name: str | None = None
        self.verdict: Verdict | None = None
        """The verdict of the latest glance."""

    @property
    def off(self) -> TypeGuardError | None:
        """Why no glance is taken."""
        if (face := self._face) is None:
            return self._forbidden or _NO_FACE
        return self._forbidden or (None if face.model == MODEL else _OUTDATED)

    @property
    def problem(self) -> TypeGuardError | None:
        return self.off or self._absent or self._last_problem

    @property
    def excused(self) -> bool:
        """Whether its problem is no fault, even if the face is the only protection."""
        return self.problem in (self.off, _BUSY) and self.problem is not None

    def tend(self, configuration: Configuration, now: float) -> None:
        self._forbidden, profile = configuration.face_forbidden, self._profiles.profile
        if self.off or not (profile and profile.face):
            return
        # `run --camera` names the hand camera if hands are enrolled, and the face camera otherwise.
        given = HANDS.name not in profile.channels and configuration.source("face_camera") != "policy"
        chosen = (given and self._given_camera) or configuration.settings.face_camera or profile.face.camera
        if chosen != self._chosen:
            self._chosen, self._find_at, self._last_problem, self._unseen = chosen, now, None, 0
        if now >= self._find_at:
            self._find_at = now + _FIND_EVERY_S
            self._find()

    async def glance(self, at_rest: bool) -> Verdict | None:
        """None if there is no picture to judge. At rest, none is taken while a program keeps the screen awake."""
        face, source = self._face, self._find()
        if face is None or source is None or (at_rest and await self._idle.inhibited()):
            return None
        try:
            self._views = await self._look(face, source)
        except TimeoutError:
            self._views = ()
        except Exception as error:  # Whatever a driver or a network throws, a lock that was held back must come.
            logging.getLogger("typeguard").exception(_FAILED.cause)
            self._last_problem = error.with_traceback(None) if isinstance(error, TypeGuardError) else _FAILED
            return None
        face = self._face or face  # The owner may have added a look meanwhile.
        verdict = self.verdict = judge(face.template, self._views) if self._views else None
        if verdict in {Verdict.OWNER, Verdict.STRANGER, Verdict.UNSURE}:
            self._unseen = 0
        elif verdict is Verdict.NOBODY and not (at_rest or await self._idle.inhibited()):  # Video players fake input.
            self._unseen += 1
        unseen = _UNSEEN if self._unseen >= _UNSEEN_GLANCES else None
        self._last_problem = {None: _BUSY, Verdict.BLIND: _COVERED}.get(verdict, unseen)
        return verdict

    def note_lock(self) -> None:
        """The latest glance has locked the screen. Its embeddings wait in memory for the owner's answer."""
        self._locked_for = self._views

    def take_answer(self, was_owner: bool) -> None:
        """The caller must have proof for `was_owner`. Raises TypeGuardError if that look cannot be added."""
        views, self._locked_for = self._locked_for, ()
        if was_owner and (face := self._face):
            from typeguard_daemon.checks.face.enrolment import add_look

            self._profiles.learn_face(replace(face, template=add_look(face.template, views)))

    @property
    def _face(self) -> OwnerFace | None:
        return self._profiles.profile.face if self._profiles.profile else None

    def _find(self) -> int | Path | None:
        self.name, self._absent = self._chosen or self._first_free(), None
        try:
            if self.name:
                return camera_names.locate(self.name)
            self._absent = _NO_CAMERA
        except TypeGuardError as error:
            self._absent = error.with_traceback(None)
        return None

    def _first_free(self) -> str | None:
        """A face that was enrolled from photographs names no camera."""
        profile = self._profiles.profile
        for_hands = {device.name for device in profile.devices(HANDS.name)} if profile else set()
        return next((c.name for c in cameras.list_cameras() if not c.infrared and c.name not in for_hands), None)

    async def _look(self, face: OwnerFace, source: int | Path) -> list[View]:
        stop = threading.Event()

        def look() -> list[View]:
            from typeguard_daemon.checks.face.camera import glance_through

            views = glance_through(source, face.template, stop, LONGEST_GLANCE_S)
            process.release_memory()  # The memory of the frames would otherwise stay with the daemon.
            return views

        try:
            return await asyncio.wait_for(off_loop(look), LONGEST_GLANCE_S + _OPENS_WITHIN_S)
        finally:
            stop.set()
