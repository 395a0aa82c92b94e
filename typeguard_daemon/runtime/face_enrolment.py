"""The face's part of an enrolment: one take, recorded on a background thread, and its result."""

from typeguard_daemon.camera.preview import as_jpeg
from typeguard_daemon.checks.face.take import FaceTake
from typeguard_daemon.checks.face.template import OwnerFace
from typeguard_daemon.desktop import camera_names
from typeguard_daemon.errors import TypeGuardError, as_fields
from typeguard_daemon.service.messages.enrol import FaceProgress
from typeguard_daemon.storage.background import in_background

_FAILED = TypeGuardError("The camera failed", "Plug it in again", code="camera_failed")


class FaceEnrolment:
    def __init__(self, camera: str) -> None:
        source, take = camera_names.locate(camera), FaceTake()
        self._take, self._outcome = take, in_background(lambda: OwnerFace(take.record(source), camera))

    def stop(self) -> None:
        self._take.stop.set()

    def require(self) -> OwnerFace:
        if not self._outcome.done():
            raise TypeGuardError("The face is still being recorded", "Wait until it is done", code="no_take")
        if problem := self._problem:
            raise problem
        return self._outcome.result()

    def progress(self) -> FaceProgress:
        done, latest, views = self._outcome.done(), self._take.latest, self._take.views
        return {
            "share": 1.0 if done else round(self._take.share, 3),
            "sees_face": bool(views) and [face.clear for face in views[-1].in_front] == [True],
            "frame": {"t": latest.t, "jpeg": as_jpeg(latest.image), "hands": []} if latest else None,
            "done": done,
            "problem": as_fields(self._problem) if done else None,
        }

    @property
    def _problem(self) -> TypeGuardError | None:
        error = self._outcome.exception()
        return error if error is None or isinstance(error, TypeGuardError) else _FAILED
