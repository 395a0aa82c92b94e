"""What the owner can do to the daemon. The tray's menu and the window share these actions."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from typeguard_daemon.choices import Act
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.gui import startup, wording
from typeguard_daemon.gui.confirmation import confirm
from typeguard_daemon.gui.connection import Connection, Declined
from typeguard_daemon.service.messages import control
from typeguard_daemon.service.messages.profile import ProfileSummary, ShowProfile, UnlockProfile
from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.messages.settings import ChangeSettings, ListSettings, Setting
from typeguard_daemon.service.messages.status import Offer, has_problem, reasons_of
from typeguard_daemon.service.protocol import ANSWER_LABELS, JUDGING, State, in_words, seconds_until_midnight
from typeguard_daemon.storage.paths import Paths

_WIZARD_OPENS_WITHIN_S = 3
_PAUSES: dict[str, Callable[[], float]] = {
    "For 15 &minutes": lambda: 900,
    "For an &hour": lambda: 3600,
    "For &today": seconds_until_midnight,
}


class Controls(QObject):
    changed = Signal()
    failed = Signal(object)
    succeeded = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.connection = Connection(window)
        self.settings: dict[str, Setting] = {}
        self.profile: ProfileSummary | None = None
        self.events: list[control.Event] = []
        self.cameras: list[control.Camera] = []
        self.at_login = False
        self._window = window
        self._starting = False
        self._wizard_due_at = 0.0
        self._seen: object = None
        self.start = self._action("&Start TypeGuard", self._start)
        self.set_up = self._action("Set &up TypeGuard…", partial(self.open_wizard))
        self.add_face = self._action("Add my &face…", partial(self.open_wizard, "--face"))
        self.arm = self._action("Pro&tect now", partial(self.ask, control.Arm()))
        self.unlock_keyring = self._action("Unlock the &keyring…", partial(self.ask, UnlockProfile()))
        self.resume = self._action("&Resume", partial(self.ask, control.Resume()))
        self.lock = self._action("&Lock now", partial(self.ask, control.Lock()))
        self.release = self._action("&Give up the camera for an hour", partial(self.ask, control.ReleaseCamera()))
        self.reclaim = self._action("Take the &camera back", partial(self.ask, control.ReclaimCamera()))
        self.answers = {
            choice: self._action(label, partial(self.ask, control.GiveAnswer(choice)))
            for choice, label in ANSWER_LABELS.items()
        }
        self.pauses = QMenu("&Pause", window)
        self.pauses.addActions([self._action(label, partial(self._pause, length)) for label, length in _PAUSES.items()])
        self.connection.changed.connect(self._follow)
        self._follow()

    @property
    def awaits_enrolment(self) -> bool:
        return bool((status := self.connection.status) and status["reason_code"] == "no_profile")

    @property
    def is_first_use(self) -> bool:
        """No daemon runs, and it would have no profile. The wizard is then the next step, and starts the daemon."""
        return self.connection.problem is not None and not Paths.find().profile.exists()

    @property
    def may_change_login(self) -> bool:
        return not (self.at_login and self.connection.forbids(Act.STOP))

    @property
    def question(self) -> Offer | None:
        """The last lock's question, unless a dialog is asking the owner something else.

        The state stays `locked` for a moment after an unlock, and the notification has yet to take the question.
        """
        offer = status["offer"] if (status := self.connection.status) else None
        return None if self.connection.confirming or self.connection.state is State.LOCKED else offer

    def ask(self, request: Request[object]) -> None:
        self.connection.ask(request, self._succeed, self._fail)

    def erase(self, request: Request[object], title: str, question: str, yes: str) -> None:
        """Confirms once. A request that needs proof is confirmed after the password, and so not here as well."""
        if self.connection.needs_proof:
            self.ask(request)
        else:
            confirm(self._window, title, question, yes, "Keep", lambda agreed: self.ask(request) if agreed else None)

    def change(self, name: str, value: object) -> None:
        self.ask(ChangeSettings({name: value}))

    def open_wizard(self, *options: str) -> None:
        """It takes a moment to appear, and a second click meanwhile must not open another."""
        if time.monotonic() > self._wizard_due_at:
            self._wizard_due_at = time.monotonic() + _WIZARD_OPENS_WITHIN_S
            self.connection.chores.run(partial(startup.launch, "enroll", *options), failed=self._fail)

    def start_at_login(self, wanted: bool) -> None:
        def apply(_allowed: object = None) -> None:
            self.connection.chores.run(partial(startup.start_at_login, wanted), self._succeed, self._fail)

        if wanted:
            apply()
        elif not self.connection.status:
            self.connection.chores.run(startup.waive_autostart_offline, apply, self._fail)
        else:
            self.connection.ask(control.WaiveAutostart(), apply, self._fail)

    def reload(self) -> None:
        """Fetches what the status does not carry."""

        def keep(name: str, value: object) -> None:
            setattr(self, name, value)
            self._show_actions()

        ask = self.connection.ask
        ask(ListSettings(), lambda reply: keep("settings", reply["settings"]), lambda _: keep("settings", {}))
        ask(ShowProfile(), partial(keep, "profile"), lambda _: keep("profile", None))
        ask(control.ListEvents(limit=1000), lambda reply: keep("events", reply["events"]))
        ask(control.ListCameras(), lambda reply: keep("cameras", [c for c in reply["cameras"] if not c["infrared"]]))
        self.connection.chores.run(startup.starts_at_login, partial(keep, "at_login"))

    def _action(self, label: str, on_trigger: Callable[[], object]) -> QAction:
        action = QAction(label, self)
        action.triggered.connect(lambda: on_trigger())
        return action

    def _pause(self, length_s: Callable[[], float]) -> None:
        self.ask(control.Pause(length_s()))

    def _start(self) -> None:
        self._starting = True
        self._follow()
        self.connection.chores.run(startup.start_daemon, self._started, self._started)

    def _started(self, error: TypeGuardError | None) -> None:
        self._starting = False
        self._follow()
        if error:
            self._fail(error)

    def _succeed(self, _reply: object) -> None:
        self.succeeded.emit()
        self.reload()

    def _fail(self, error: TypeGuardError) -> None:
        if not isinstance(error, Declined):
            self.failed.emit(error)
        self._follow()
        self.reload()  # Puts back a switch that the refused request had moved.

    def _follow_cap(self, cap_s: int) -> None:
        """The first pause that the admin's policy would cut short says so, and longer ones are left out."""
        reached = False
        for action, (label, length_s) in zip(self.pauses.actions(), _PAUSES.items(), strict=True):
            action.setVisible(not reached)
            action.setText(label if length_s() <= cap_s else f"For {in_words(cap_s)}")
            reached |= length_s() >= cap_s

    def _follow(self) -> None:
        status = self.connection.status
        enrolled = [part["enrolled"] for part in (*status["channels"].values(), status["face"])] if status else []
        seen = status and (status["state"], enrolled, status["sensitivity"], status["trial"], status["model"])
        if [seen] != self._seen:
            self._seen = [seen]
            self.reload()
        self._show_actions()

    def _show_actions(self) -> None:
        status, state, channels = self.connection.status, self.connection.state, self.connection.channels.values()
        self.start.setVisible(self.connection.problem is not None and not (self._starting or self.is_first_use))
        reasons = reasons_of(status) if status else []
        self.set_up.setVisible(self.is_first_use or any(wording.needs_setting_up(why["code"]) for why in reasons))
        self.unlock_keyring.setVisible(bool(status and has_problem(status, "profile_locked")))
        face = status["face"] if status else None
        may_add = bool(self.cameras and face and face["problem"] and face["problem"]["code"] == "not_enrolled")
        self.add_face.setVisible(
            may_add and self.profile is not None and not self.connection.forbids(Act.ADD_TO_PROFILE)
        )
        self.arm.setVisible(state is State.WATCHING)
        self.resume.setVisible(state is State.PAUSED and bool(status and status["paused_until"]))
        self.lock.setVisible(state not in {None, State.LOCKED})
        self.pauses.menuAction().setVisible(state in JUDGING)
        # Only a channel with a camera reports `released`.
        holds_camera = any(channel["enrolled"] and channel.get("released") is False for channel in channels)
        self.release.setVisible(state in JUDGING and holds_camera)
        self.reclaim.setVisible(state in JUDGING and any(channel.get("released") for channel in channels))
        offered = question["answers"] if (question := self.question) else {}
        for choice, answer in self.answers.items():
            answer.setText(offered.get(choice, ""))
            answer.setVisible(choice in offered)
        if status:
            self._follow_cap(status["policy"]["max_pause_minutes"] * 60)
        self.changed.emit()
