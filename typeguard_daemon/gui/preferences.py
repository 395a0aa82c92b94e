"""The window's settings. Each takes effect when it is changed, and springs back if the daemon refuses it."""

import shlex
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from typeguard_daemon.choices import Act
from typeguard_daemon.gui import wording
from typeguard_daemon.gui.controls import Controls
from typeguard_daemon.gui.widgets import STRETCH, button, caption, column, row, text
from typeguard_daemon.service.messages.profile import RemoveDrawing, RemoveFace

_SWITCHES = {
    "adapt": "&Follow slow changes in how I type",
    "unlock_needs_password": "My lock screen asks for a &password",
    "lock_on_leaving": "Lock when I lea&ve",
}


class Preferences(QWidget):
    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self._controls = controls
        self._shown: object = None
        self._sensitivity, self._command = QComboBox(), QLineEdit(placeholderText="The desktop's own screen lock")
        for sensitivity, label in wording.SENSITIVITIES.items():
            self._sensitivity.addItem(label, sensitivity.value)
        self._sensitivity.activated.connect(lambda: controls.change("sensitivity", self._sensitivity.currentData()))
        self._command.editingFinished.connect(self._change_command)
        self._at_login = QCheckBox("Start at &login")
        self._at_login.clicked.connect(controls.start_at_login)
        self._switches = {name: QCheckBox(label) for name, label in _SWITCHES.items()}
        for name, switch in self._switches.items():
            switch.clicked.connect(lambda on, name=name: controls.change(name, on))
        self._drawing, self._policy = text(), text("Your admin's policy limits some of these settings.")
        self._draw = button("", partial(controls.open_wizard, "--drawing"))
        self._forget = button(
            "&Remove it",
            partial(controls.erase, RemoveDrawing(), "Remove the drawing", "Forget your drawing?", "Remove"),
        )
        self._face, self._leaving = text(), self._switches["lock_on_leaving"]
        self._enrol_face = button("", partial(controls.open_wizard, "--face"))
        self._forget_face = button(
            "Re&move my face", partial(controls.erase, RemoveFace(), "Remove the face", "Forget your face?", "Remove")
        )
        buttons = row(self._enrol_face, self._forget_face, self._leaving, STRETCH)
        face = column(text("Glance at the face", bold=True), self._face, buttons)
        face.setContentsMargins(0, 12, 0, 0)
        form = QFormLayout()
        form.setVerticalSpacing(12)
        form.addRow(caption("S&ensitivity", self._sensitivity), self._sensitivity)
        form.addRow(caption("Lock &command", self._command), self._command)
        drawing = column(text("Drawing check", bold=True), self._drawing, row(self._draw, self._forget, STRETCH))
        drawing.setContentsMargins(0, 12, 0, 0)
        general = (switch for switch in self._switches.values() if switch is not self._leaving)
        layout = column(self._at_login, *general, face, drawing, STRETCH, self._policy)
        layout.insertLayout(0, form)
        self.setLayout(layout)
        controls.changed.connect(self._follow)

    @property
    def _may_add(self) -> bool:
        return bool(self._controls.profile) and not self._controls.connection.forbids(Act.ADD_TO_PROFILE)

    def _change_command(self) -> None:
        if self._command.isModified():
            self._command.setModified(False)
            self._controls.change("lock_command", self._command.text().strip() or None)

    def _follow_face(self) -> None:
        profile, status = self._controls.profile, self._controls.connection.status
        enrolled, problem = bool(profile and profile["face"]), status["face"]["problem"] if status else None
        forbidden = problem if problem and problem["code"] == "face_off" else None
        usual = (
            "Your face is enrolled." if enrolled else "With your face, TypeGuard also catches someone who only clicks."
        )
        usual += " No camera was found." * (not self._controls.cameras)
        self._face.setText(wording.explain(forbidden) if forbidden else usual)
        self._enrol_face.setText("Enrol my face a&gain…" if enrolled else "&Add my face…")
        self._enrol_face.setEnabled(self._may_add and bool(self._controls.cameras) and not forbidden)
        for part in (self._forget_face, self._leaving):
            part.setVisible(enrolled)

    def _follow(self) -> None:
        self._follow_face()
        settings, profile = self._controls.settings, self._controls.profile
        self._at_login.setChecked(self._controls.at_login)
        drawn, allowed = bool(profile and profile["drawing"]), bool(settings and settings["drawing_check"]["value"])
        now = "You have a drawing." if drawn else "You have no drawing."
        use = "With one, TypeGuard asks you to draw it before it locks." if allowed else "The check is turned off."
        self._drawing.setText(f"{now} {use}" if profile else "This needs TypeGuard to be set up and running.")
        self._draw.setText("Change the &drawing…" if drawn else "Choose a &drawing…")
        self._draw.setEnabled(self._may_add and allowed)
        self._forget.setVisible(drawn)
        connection = self._controls.connection
        self._at_login.setEnabled(self._controls.may_change_login)
        for eraser in (self._forget, self._forget_face):
            eraser.setEnabled(not connection.forbids(Act.ERASE))
        if settings is self._shown:
            return
        self._shown = settings
        for field in (self._sensitivity, self._command, *self._switches.values()):
            field.setEnabled(bool(settings))
        self._policy.setVisible(any(setting["source"] == "policy" for setting in settings.values()))
        if settings:
            self._sensitivity.setCurrentIndex(self._sensitivity.findData(settings["sensitivity"]["value"]))
            if not self._command.isModified():
                self._command.setText(shlex.join(settings["lock_command"]["value"]))
            for name, switch in self._switches.items():
                switch.setChecked(settings[name]["value"])
