"""The window's first tab: the state, the last lock's question, confidence, and what each channel sees."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from typeguard_daemon.gui import icons, wording
from typeguard_daemon.gui.controls import Controls
from typeguard_daemon.gui.icons import Tone
from typeguard_daemon.gui.plot import ConfidencePlot
from typeguard_daemon.gui.widgets import STRETCH, ActionButton, Finding, Notice, column, row, text
from typeguard_daemon.service.messages.status import ChannelStatus, Status, reason_of
from typeguard_daemon.service.protocol import JUDGING, State

_PROOF = "Pausing or loosening TypeGuard locks the screen first, so that only you can do it."
_PROMPTING = "The screen could not be locked, so the system is asking for your password instead."
_NO_FAULT = {"still_learning", "not_learning", "pointer_off"}


def _channel(status: Status, channel: ChannelStatus) -> tuple[Tone, str] | None:
    """None for a channel that the user has not set up, such as hands with no camera."""
    if (problem := channel["problem"]) and problem["code"] in _NO_FAULT:
        return Tone.QUIET, f"{problem['cause']}." if status["state"] in JUDGING else "Closed."
    if not channel["enrolled"]:
        return None
    if summary := channel["summary"]:
        return Tone.WARNING if channel.get("moved") else Tone.GOOD, summary
    judging = status["live_channels"] or status["state"] in JUDGING
    if not (judging and problem):
        return Tone.QUIET, "Closed."
    return Tone.QUIET if problem["code"] == "camera_released" else Tone.WARNING, wording.explain(problem)


class Headline(QWidget):
    """The state's icon, its name and what it means."""

    def __init__(self) -> None:
        super().__init__()
        self._icon, self.title, self.summary = QLabel(), text(bold=True, scale=1.4), text()
        words = column(self.title, self.summary, spacing=2)
        layout = row(self._icon, words, spacing=14)
        layout.setStretchFactor(words, 1)
        self.setLayout(layout)

    def show_status(self, status: Status | None) -> None:
        state = State(status["state"]) if status else None
        self.say(icons.of_state(state), wording.TITLES[state], wording.summary(status))

    def say(self, icon: QIcon, title: str, summary: str = "") -> None:
        self._icon.setPixmap(icon.pixmap(QSize(48, 48), self.devicePixelRatioF()))
        self.title.setText(title)
        self.summary.setText(summary)


class Overview(QWidget):
    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self._controls = controls
        self.headline, self._proof = Headline(), text()
        self._offer, self._problems, self.plot = Notice(), Notice(), ConfidencePlot()
        self._channels: dict[str, Finding] = {}
        self._findings = column()
        self._pause = QPushButton(controls.pauses.title())
        self._pause.setMenu(controls.pauses)
        next_steps = (controls.start, controls.set_up, controls.unlock_keyring, controls.arm, controls.resume)
        heading = row(self.headline, *(ActionButton(action, self) for action in next_steps), spacing=14)
        heading.setStretchFactor(self.headline, 1)
        self._answers = QWidget()
        self._answers.setLayout(row(*(ActionButton(action, self) for action in controls.answers.values()), STRETCH))
        others = (ActionButton(action, self) for action in (controls.lock, controls.release, controls.reclaim))
        buttons = row(self._pause, *others, STRETCH)
        seen = (self._problems, self.plot, self._findings)
        layout = column(heading, self._offer, self._answers, *seen, buttons, self._proof)
        layout.setStretchFactor(self.plot, 1)
        layout.addStretch(0)
        self.setLayout(layout)
        controls.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        connection = self._controls.connection
        status, state = connection.status, connection.state
        if self._controls.is_first_use:
            self.headline.say(icons.of_state(State.OFF), wording.TITLES[State.OFF], wording.NOT_LEARNT)
        elif status or self._controls.start.isVisible():
            self.headline.show_status(status)
        else:
            self.headline.say(icons.of_tone(Tone.QUIET), "Connecting…")
        self._pause.setVisible(self._controls.pauses.menuAction().isVisible())
        self.plot.add(status["confidence"] if status else None)
        self.plot.setVisible(bool(status and status["live_channels"]))
        self._show_channels(status)
        # While a notification asks the question, do not ask it here too. The tray's menu always has the answers.
        offer = self._controls.question
        self._answers.setVisible(bool(offer and not offer["notifying"]))
        if offer and not offer["notifying"]:
            sentences = filter(None, ["TypeGuard locked the screen", offer["cause"], offer["warning"]])
            self._offer.say(Tone.INFO, f"{'. '.join(sentences)}.")
        else:
            self._offer.clear()
        problems = [problem for problem in status["problems"] if problem != reason_of(status)] if status else []
        if problems:
            self._problems.say(Tone.WARNING, "\n".join(map(wording.explain, problems)))
        else:
            self._problems.clear()
        unproved = status["proof"]["off_because"] if status and state in {"protecting", "impaired"} else None
        usual = _PROMPTING if status and status["proof"]["prompting"] else _PROOF
        self._proof.setText(f"{unproved}. Anyone here can turn TypeGuard off." if unproved else usual)
        self._proof.setVisible(bool(unproved) or (connection.needs_proof and state != "locked"))

    def _show_channels(self, status: Status | None) -> None:
        if status is None:
            for finding in self._channels.values():
                finding.hide()
            return
        for name, channel in {**status["channels"], "face": status["face"]}.items():
            if name not in self._channels:
                self._channels[name] = Finding(channel["title"])
                self._findings.addWidget(self._channels[name])
            if found := _channel(status, channel):
                self._channels[name].say(*found)
            self._channels[name].setVisible(found is not None)
