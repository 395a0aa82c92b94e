"""What the pages share: the connection, the daemon's enrolment, and the choices made so far."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from typeguard_daemon.errors import Problem, TypeGuardError
from typeguard_daemon.gui.background import Failed, Poll
from typeguard_daemon.gui.connection import Connection
from typeguard_daemon.service.messages import enrol
from typeguard_daemon.service.messages.control import Camera, Cameras, ListCameras
from typeguard_daemon.service.messages.settings import ChangeSettings
from typeguard_daemon.service.offline import stored_configuration
from typeguard_daemon.storage.paths import Paths
from typeguard_enrollment.advice import facing_first
from typeguard_enrollment.plan import Plan, Purpose

_PROGRESS_MS, _RELIST_MS = 150, 1500
_INTERRUPTED = "TypeGuard stopped, or half an hour passed, so recording begins again. Nothing that was saved is lost."
_CONSENTS: dict[Purpose, enrol.Consent] = {
    Purpose.ENROL: "enrol",
    Purpose.ADD: "add",
    Purpose.FACE: "face",
    Purpose.RECORD: "record",
}


class Session(QObject):
    """The enrolment lives in the daemon and ends with this connection, so a crash here changes nothing."""

    changed = Signal()
    lost = Signal(str)
    """The recording must begin again, for the reason given."""
    keyboard_wanted = Signal()
    """The user wants to go back and allow access to the keyboard."""

    def __init__(self, plan: Plan, window: QWidget) -> None:
        super().__init__(window)
        self.plan = plan
        self.purpose = plan.purpose
        self.configuration = stored_configuration(Paths.find())
        """From the files, because the first page comes before the daemon is started."""
        self.connection = Connection(window)
        self.progress: enrol.Progress | None = None
        """None unless an enrolment is under way."""
        self.camera: str | None = None
        self.cameras: list[Camera] = []
        """Those that could see a face or hands. The first probably faces the user."""
        self.wants_face, self.wants_hands, self.wants_typing = False, True, True
        self.lock_on_leaving: bool | None = None
        """None leaves the setting as it is."""
        self.folder = plan.dataset
        """Where recordings are saved."""
        self.saved = 0
        self.owner_was_doubted = False
        self.last_warning: TypeGuardError | None = None
        self._poll = Poll(
            self.connection.worker,
            lambda: self.connection.call(enrol.GetProgress()),
            _PROGRESS_MS,
            self.see,
            self._lose,
        )
        self._listing = Poll(
            self.connection.worker, lambda: self.connection.call(ListCameras()), _RELIST_MS, self._list
        )
        if plan.purpose is Purpose.FACE:
            self._listing.start()
        self.connection.changed.connect(self.changed)

    @property
    def recording(self) -> bool:
        return self.purpose is Purpose.RECORD

    @property
    def hears_keys(self) -> bool:
        return self.progress is not None and self.progress["listener_problem"] is None

    @property
    def hindrances(self) -> list[Problem]:
        """Why typing makes no progress, if a sensor that it waits for has failed."""
        return list(self.progress["hindrances"].values()) if self.progress else []

    @property
    def has_unsaved_typing(self) -> bool:
        return bool(self.progress and self.progress["takes"]) and not self.recording

    @property
    def face_forbidden(self) -> Problem | None:
        problem = self.connection.status["face"]["problem"] if self.connection.status else None
        return problem if problem and problem["code"] == "face_off" else None

    def begin(self, failed: Failed, then: Callable[[], None] = lambda: None) -> None:
        def begun(_reply: object) -> None:
            self._listing.start()  # First, because the cameras decide which page comes next.
            self._poll.start()
            then()

        self.connection.ask(enrol.StartEnrolment(_CONSENTS.get(self.purpose)), begun, failed)

    def choose(self, face: bool, hands: bool) -> None:
        self.wants_face, self.wants_hands, self.wants_typing = face, hands, hands or self.hears_keys

    def drop_unwanted(self) -> None:
        if not self.wants_face:
            self.lock_on_leaving = None
            self.connection.ask(enrol.RecordFace(None))
        if not self.wants_hands:
            self.camera = None
            self.connection.ask(enrol.ChooseCamera(None))

    def see(self, progress: enrol.Progress) -> None:
        if progress != self.progress:
            self.progress = progress
            self.changed.emit()

    def end(self) -> None:
        self._poll.stop()
        self.progress, self.camera = None, None
        self.connection.ask(enrol.CancelEnrolment())

    def commit(self, request: enrol.CommitEnrolment, then: Callable[[], None], failed: Failed) -> None:
        def committed(_status: object) -> None:
            self.end()
            if self.lock_on_leaving is not None:
                self.connection.ask(ChangeSettings({"lock_on_leaving": self.lock_on_leaving}))
            then()

        def refused(error: TypeGuardError) -> None:
            self._poll.start()
            failed(error)

        self._poll.stop()  # A commit ends the enrolment, and a poll would report that as an interruption.
        self.connection.ask(request, committed, refused)

    def begin_again(self, why: str) -> None:
        self.end()
        self.lost.emit(why)

    def _list(self, reply: Cameras) -> None:
        if (cameras := facing_first(reply["cameras"])) != self.cameras:
            self.cameras = cameras
            self.changed.emit()

    def _lose(self, _error: TypeGuardError) -> None:
        self.begin_again(_INTERRUPTED)
