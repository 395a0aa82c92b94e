"""The last choices, and the commit: the only step that changes the profile."""

from datetime import date
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QRadioButton, QWidget

from typeguard_daemon.choices import Act
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.gui import startup
from typeguard_daemon.gui.widgets import STRETCH, caption, column, row, text
from typeguard_daemon.service.messages.enrol import CommitEnrolment
from typeguard_daemon.service.messages.settings import ListSettings, SettingsReport
from typeguard_enrollment.page import PROOF_FIRST, Page, explained
from typeguard_enrollment.plan import Purpose
from typeguard_enrollment.session import Session

_NOW = "The screen locks for someone else. If it ever locks on you, unlock it and {}."
_WHY_NAME = "Your other set-ups stay as they are. TypeGuard tells by itself which one you are at."
_TRIAL = (
    "Nothing locks yet. TypeGuard learns from your real work, counts how often it would have locked, and then offers "
    "to protect. Only you should type here meanwhile."
)
_PILOT = "Your admin has set TypeGuard to count how often it would have locked, and never to lock."


class FinishPage(Page):
    step = "Finish"
    proceed_label = "&Finish"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.protect, self.trial = QRadioButton("&Protect now"), QRadioButton("Begin with a two-day &trial")
        self.watch = QRadioButton("Only &watch")
        self._trial_words, self._watch_words = explained(self.trial, _TRIAL), explained(self.watch, _PILOT)
        self.at_login = QCheckBox("Start TypeGuard when I &log in")
        self.at_login.setChecked(True)
        self._policy_known = False
        self.name = QLineEdit(session.plan.name, maxLength=60)
        self._choices, self._why_name, self._proof = QWidget(), text(_WHY_NAME), text(PROOF_FIRST)
        forbids = session.configuration.settings.forbids
        way_out = "carry on, or pause" if Act.THAT_WAS_ME in forbids else "choose “That was me”"
        self.at_login.setEnabled(Act.STOP not in forbids)
        modes = (
            self.protect,
            explained(self.protect, _NOW.format(way_out)),
            self.trial,
            self._trial_words,
            self.watch,
            self._watch_words,
        )
        self._choices.setLayout(column(*modes, self.at_login, spacing=4))
        self._naming = naming = QWidget()
        naming.setLayout(row(caption("&Name this set-up", self.name), self.name))
        self.setLayout(column(self._choices, self._why_name, naming, self.notice, STRETCH, self._proof, spacing=16))

    @property
    def complete(self) -> bool:
        return self._policy_known

    @property
    def _adding(self) -> bool:
        return self.session.purpose is Purpose.ADD

    def enter(self) -> None:
        self.title = "Add this set-up" if self._adding else "Choose how to begin"
        self.name.setPlaceholderText(self._suggested_name())
        self._choices.setVisible(not self._adding)
        self._why_name.setVisible(self._adding)
        self._naming.setVisible(self.session.wants_typing)
        self._advise(in_pilot=False)
        self._policy_known = False
        self.connection.ask(ListSettings(), self._follow_policy, self.fail)

    def _suggested_name(self) -> str:
        """The camera tells set-ups apart best. Without one, the date does."""
        labels = {camera["name"]: camera["label"] for camera in self.session.cameras}
        if label := labels.get(self.session.camera or ""):
            return " ".join(f"Desk with {label}".split())[:60]
        return f"Keyboard added on {date.today().day} {date.today():%B}" if self._adding else "Usual keyboard"

    def _follow_policy(self, settings: SettingsReport) -> None:
        if settings["in_pilot"]:
            self._advise(in_pilot=True)
        self._policy_known = True
        self.refresh()

    def _advise(self, in_pilot: bool) -> None:
        may_try = self.session.configuration.allows_trial and not in_pilot
        for part in (self.trial, self._trial_words):
            part.setVisible(may_try)
        for part in (self.watch, self._watch_words):
            part.setVisible(in_pilot)
        advised = self.watch if in_pilot else self.trial if may_try and self.session.owner_was_doubted else self.protect
        advised.setChecked(True)
        (self.name if self._adding else advised).setFocus()

    def follow(self) -> None:
        self._proof.setVisible(self.connection.needs_proof and not self.busy)

    def proceed(self) -> None:
        name = " ".join(self.name.text().split()) or self.name.placeholderText()
        trial = None if self._adding or self.watch.isChecked() else self.trial.isChecked()
        self.notice.clear()
        self.set_busy(True)
        self.session.commit(CommitEnrolment(name, self._adding, trial), self._committed, self.fail)

    def _committed(self) -> None:
        if self._adding:
            self.finished.emit()
        else:
            self.connection.chores.run(partial(_settle_in, self.at_login.isChecked()), self._settled, self._settled)

    def _settled(self, error: TypeGuardError | None) -> None:
        self.session.last_warning = error
        self.finished.emit()


def _settle_in(at_login: bool) -> None:
    startup.launch("tray", "--background")
    startup.start_at_login(at_login)
