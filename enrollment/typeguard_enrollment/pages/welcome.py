"""What is sensed and kept, and the consent to it."""

import os
import re
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog, QGridLayout, QLineEdit, QRadioButton, QWidget

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.gui.icons import Tone
from typeguard_daemon.gui.widgets import STRETCH, button, caption, column, row, text
from typeguard_daemon.service import consent
from typeguard_daemon.storage.admin_policy import AdminPolicy
from typeguard_daemon.storage.paths import Paths
from typeguard_enrollment.page import PROOF_FIRST, Page
from typeguard_enrollment.plan import Purpose
from typeguard_enrollment.session import Session

_RECORDING = {
    "What is saved": "For each sentence that you copy: which keys you press and when, and the places of your "
    "hands' joints. No picture is saved.",
    "Who can read it": "Whoever is given the folder. The files are not encrypted, and they are biometric data that "
    "can identify you. To withdraw, delete your subfolder.",
}
_FOLDER_NAME = r"[^\x00-\x1f/\\.][^\x00-\x1f/\\]{0,59}"


def _facts_of_enrolling(policy: AdminPolicy) -> dict[str, str]:
    kept = (
        "A profile of your typing and pointing, the sentences that you are about to copy, and with a camera an "
        "outline of the desk or numbers that describe your face."
    )
    return {
        "What it senses": "When you press each key and how you move the pointer, in every program. If you choose, "
        "also your hands under a camera, and your face for a moment after a break.",
        "What it keeps": consent.stored(kept, policy),
        "What it never keeps": "Anything else that you type, or any photo or video. TypeGuard sends nothing anywhere.",
        "What an admin can see": consent.ADMIN_SEES,
    } | ({"Your admin's rules": rules} if (rules := consent.admins_rules(policy)) else {})


class _Consent(Page):
    step = "Welcome"

    def __init__(self, session: Session, opening: str, facts: dict[str, str], agreement: str, choices: QWidget) -> None:
        super().__init__(session)
        self.consent = QCheckBox(agreement)
        self.consent.toggled.connect(self.refresh)
        self._proof = text(PROOF_FIRST)
        told = (column(text(heading, bold=True), text(words), spacing=2) for heading, words in facts.items())
        self.setLayout(
            column(text(opening), *told, choices, self.notice, self._proof, self.consent, STRETCH, spacing=12)
        )

    @property
    def complete(self) -> bool:
        return self.consent.isChecked()

    def enter(self) -> None:
        self.session.end()  # Going back to this page stops the sensors until consent is given again.
        self.consent.setFocus()

    def follow(self) -> None:
        self._proof.setVisible(self.connection.needs_proof)


class WelcomePage(_Consent):
    title = "Welcome to TypeGuard"

    def __init__(self, session: Session) -> None:
        choices = QWidget()
        opening = "TypeGuard learns how you type, and locks the screen when someone else does. Setting it up takes "
        policy = session.configuration.settings
        super().__init__(
            session, f"{opening}about five minutes.", _facts_of_enrolling(policy), "I &agree to this", choices
        )
        self.add = QRadioButton("A&dd another desk, camera or keyboard to my profile")
        self.replace = QRadioButton("&Start again, and replace my whole profile at the last step")
        choices.setLayout(column(text("You already have a profile", bold=True), self.add, self.replace, spacing=4))
        choices.setVisible(Paths.find().profile.exists())
        (self.add if session.purpose is Purpose.ADD else self.replace).setChecked(True)
        self.add.toggled.connect(self._choose)

    def _choose(self, adding: bool) -> None:
        self.session.purpose = Purpose.ADD if adding else Purpose.ENROL
        self.refresh()


class RecordWelcomePage(_Consent):
    title = "Record your typing"

    def __init__(self, session: Session) -> None:
        choices = QWidget()
        opening = "These recordings are for measuring and training recognisers. No profile is changed."
        super().__init__(session, opening, _RECORDING, "I &agree to be recorded", choices)
        self.person, self.dataset = QLineEdit(session.plan.name), QLineEdit(str(session.plan.dataset))
        self.person.setPlaceholderText("A nickname or a number will do")
        grid = QGridLayout(choices)
        grid.setContentsMargins(0, 8, 0, 0)
        grid.addWidget(caption("&Person", self.person), 0, 0)
        grid.addWidget(self.person, 0, 1)
        grid.addWidget(caption("&Folder", self.dataset), 1, 0)
        grid.addLayout(row(self.dataset, button("C&hoose…", self._browse)), 1, 1)
        for field in (self.person, self.dataset):
            field.textChanged.connect(self.refresh)

    @property
    def complete(self) -> bool:
        return super().complete and bool(self.person.text().strip() and self.dataset.text().strip())

    def proceed(self) -> None:
        name = self.person.text().strip()
        if not re.fullmatch(_FOLDER_NAME, name):
            self.notice.say(Tone.WARNING, "Give a name of at most 60 characters, with no slash and no dot in front.")
            return
        folder = Path(self.dataset.text().strip(), name)
        self.set_busy(True)
        self.connection.chores.run(lambda: _writable(folder.expanduser().absolute()), self._accept, self.fail)

    def _accept(self, folder: Path) -> None:
        if folder != self.session.folder:
            self.session.folder, self.session.saved = folder, 0
        self.finished.emit()

    def _browse(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, "The data set's folder", self.dataset.text()):
            self.dataset.setText(chosen)


def _writable(folder: Path) -> Path:
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise TypeGuardError(f"Nothing can be saved in {nearest}", "Choose another folder", code="cannot_write")
    return folder
