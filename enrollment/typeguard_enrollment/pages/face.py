"""Enrolling the face, in ten seconds, and the offer to lock on leaving."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QProgressBar, QWidget

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.gui import wording
from typeguard_daemon.gui.background import Poll
from typeguard_daemon.gui.icons import Tone
from typeguard_daemon.gui.widgets import STRETCH, Notice, button, caption, column, row, text
from typeguard_daemon.service import consent
from typeguard_daemon.service.messages import enrol
from typeguard_daemon.service.messages.settings import ListSettings, SettingsReport
from typeguard_enrollment.page import PROOF_FIRST, Page, explained
from typeguard_enrollment.pages.readiness import open_settings
from typeguard_enrollment.plan import Purpose
from typeguard_enrollment.preview import Picture, Preview
from typeguard_enrollment.session import Session

_PICTURE_MS = 80
_KEPT = "TypeGuard keeps 128 numbers that describe your face, and no picture."
_HOW = "Sit as you do to work, alone. Look at the screen, and turn your head a little, slowly."
_LEAVING = "After about a minute with no input and nobody in view. Not during a call, a film or a presentation."


class FacePage(Page):
    step = "Face"
    title = "Show the camera your face"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.choice, self.preview, self.advice, self._proof = QComboBox(), Preview(), Notice(), text(PROOF_FIRST)
        self.start_button = button("&Start the ten seconds", self._start)
        self.leaving = QCheckBox("&Lock when I leave")
        self.leaving.setChecked(True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Recorded")
        self._alone = session.purpose is Purpose.FACE
        """There is no other step, so this page begins and commits the enrolment."""
        self._seen: enrol.FaceProgress | None = None
        self._names: list[str] = []
        self._watching = Poll(
            self.connection.worker, lambda: self.connection.call(enrol.GetFaceProgress()), _PICTURE_MS, self._see
        )
        self.proceed_label = "Sa&ve" if self._alone else Page.proceed_label
        chooser = row(caption("Ca&mera", self.choice), self.choice)
        chooser.setStretchFactor(self.choice, 1)
        side = QWidget()
        side.setLayout(column(self.start_button, self._bar, STRETCH, self.leaving, explained(self.leaving, _LEAVING)))
        side.setFixedWidth(self.fontMetrics().averageCharWidth() * 36)
        picture = row(self.preview, side, spacing=16)
        told = [consent.stored(_KEPT, session.configuration.settings), *[consent.ADMIN_SEES] * self._alone]
        self.setLayout(column(text(" ".join(told)), chooser, self.notice, self.advice, picture, self._proof))

    @property
    def applies(self) -> bool:
        return self._alone or self.session.wants_face

    @property
    def complete(self) -> bool:
        return self._seen is not None and self._seen["done"] and not self._seen["problem"]

    def enter(self) -> None:
        self._seen = None
        self.preview.show_picture(None, "The camera is off")
        self.start_button.setFocus()
        self.connection.ask(ListSettings(), self._follow_settings)

    def leave(self) -> None:
        self._watching.stop()
        if not self.complete:
            self.connection.ask(enrol.RecordFace(None))

    def follow(self) -> None:
        self._list_cameras()
        seen = self._seen if self.session.progress or self.busy else None
        self._seen, recording = seen, bool(seen and not seen["done"])
        self.choice.setEnabled(not recording)
        self.start_button.setEnabled(bool(self._names) and not (recording or self.busy))
        self._bar.setValue(round(100 * seen["share"]) if seen else 0)
        self._proof.setVisible(self._alone and self.connection.needs_proof and not recording)
        if self.connection.problem:
            self.advice.say(Tone.BAD, wording.summary(None))
        elif problem := self.session.face_forbidden or (seen["problem"] if seen else None):
            self.advice.say(Tone.WARNING, wording.explain(problem))
        elif self.complete:
            self.advice.say(Tone.GOOD, "Your face was seen clearly.")
        elif seen and not seen["sees_face"]:
            self.advice.say(Tone.INFO, "Your face is not seen clearly yet. Face the screen, with light on your face.")
        else:
            self.advice.say(*(Tone.INFO, _HOW) if self._names else (Tone.WARNING, "No camera was found."))

    def proceed(self) -> None:
        self.session.lock_on_leaving = self.leaving.isChecked()
        if not self._alone:
            super().proceed()
            return
        self.set_busy(True)
        self.session.commit(enrol.CommitEnrolment(add=True), self.finished.emit, self.fail)

    def _follow_settings(self, report: SettingsReport) -> None:
        setting = report["settings"]["lock_on_leaving"]
        if setting["source"] == "user" or setting["value"]:
            self.leaving.setChecked(setting["value"])
        self.leaving.setEnabled(not (setting["source"] == "policy" and setting["value"]))

    def _list_cameras(self) -> None:
        given = self.session.plan.camera if self._alone else None
        labels = {given: Path(given).name} if given else {}
        labels |= {camera["name"]: camera["label"] for camera in self.session.cameras}
        if list(labels) != self._names:
            self._names = list(labels)
            self.choice.clear()
            for name, label in labels.items():
                self.choice.addItem(label, name)

    def _start(self) -> None:
        def record() -> None:
            self.connection.ask(enrol.RecordFace(self.choice.currentData()), begun, self._refused)

        def begun(_status: object) -> None:
            self._watching.start()

        self._seen = None
        self.notice.clear()
        self.set_busy(True)
        if self.session.progress:
            record()
        else:
            self.session.begin(self.fail, record)

    def _refused(self, error: TypeGuardError) -> None:
        self.set_busy(False)
        remedy = open_settings("camera") if error.code == "camera_not_allowed" else None
        self.notice.say(Tone.WARNING, wording.explained(error), remedy)

    def _see(self, progress: enrol.FaceProgress) -> None:
        self._seen, frame = progress, progress["frame"]
        if progress["done"]:
            self._watching.stop()
        words = "The camera is off" if progress["done"] else "Opening the camera…"
        self.preview.show_picture(Picture.decode(frame) if frame else None, words)
        self.set_busy(False)
