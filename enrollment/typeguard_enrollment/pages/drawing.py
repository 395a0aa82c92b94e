"""Enrolling a doodle or signature for the drawing check."""

from functools import partial

from PySide6.QtWidgets import QProgressBar

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.gui import startup, wording
from typeguard_daemon.gui.icons import Tone
from typeguard_daemon.gui.pad import Pad
from typeguard_daemon.gui.widgets import STRETCH, Notice, button, column, row, text
from typeguard_daemon.service.messages.drawing import AddExample, ClearExamples, CommitDrawing, Examples
from typeguard_daemon.service.messages.profile import ShowProfile
from typeguard_daemon.service.messages.request import Request
from typeguard_enrollment.page import PROOF_FIRST, Page
from typeguard_enrollment.session import Session

_HOW = (
    "TypeGuard can ask for a drawing where it would have locked. Make up a doodle of a few strokes, or sign your "
    "name, with the mouse, touchpad, finger or pen that you will have at hand. It is stored encrypted."
)
_AGAIN = "Draw it the same way again: in the same place, and at the same size and pace."
_WEAKER = "A drawing is easier to copy than a password, and it never unlocks the screen."


class DrawingPage(Page):
    step = "Drawing"
    title = "Choose a doodle or signature"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pad, self.advice, self._proof = Pad(), Notice(), text(PROOF_FIRST)
        self.keep_button = button("&Keep this one", self._keep)
        self.clear_button = button("C&lear", self.pad.clear)
        self.restart_button = button("Start a&gain", self._restart)
        self._count = QProgressBar(format="%v of %m")
        self._count.setAccessibleName("Examples")
        self._drawn: Examples | None = None
        """The daemon's latest reply about the examples. None until it has a profile to keep them in."""
        self._obstacle: TypeGuardError | None = None
        self._seen: object = None
        self.pad.changed.connect(self.refresh)
        side = column(self._count, self.keep_button, self.clear_button, STRETCH, self.restart_button, spacing=8)
        drawing = row(self.pad, side, spacing=12)
        self.setLayout(column(text(_HOW), self.notice, drawing, self.advice, STRETCH, text(_WEAKER), self._proof))

    @property
    def examples(self) -> int:
        return self._drawn["examples"] if self._drawn else 0

    @property
    def complete(self) -> bool:
        return self._drawn is not None and self.examples >= self._drawn["wanted"]

    def follow(self) -> None:
        self._look_for_profile()
        examples, warnings = self.examples, self._drawn["warnings"] if self._drawn else []
        ready = bool(self._drawn) and not self.busy
        self.pad.setEnabled(ready)
        self.keep_button.setEnabled(ready and not self.pad.empty)
        self.clear_button.setEnabled(ready and not self.pad.empty)
        self.restart_button.setEnabled(ready and examples > 0)
        self._count.setMaximum(max(examples, self._drawn["wanted"] if self._drawn else 1))
        self._count.setValue(examples)
        self._count.setTextVisible(bool(self._drawn))
        self._proof.setVisible(self.complete and self.connection.needs_proof)
        self.proceed_label = "&Save anyway" if warnings else "&Save"
        if self.connection.problem:
            self.advice.say(Tone.BAD, wording.summary(None), ("S&tart TypeGuard", self._start))
        elif self._obstacle:
            set_up = ("Set &up TypeGuard…", self._set_up) if wording.needs_setting_up(self._obstacle.code) else None
            self.advice.say(Tone.BAD, wording.explained(self._obstacle), set_up)
        elif warnings:
            self.advice.say(Tone.WARNING, " ".join(warnings))
        elif self.complete:
            self.advice.say(Tone.GOOD, "That drawing will do well.")
        else:
            self.advice.say(Tone.INFO, _AGAIN if examples else "Draw it, then keep it.")

    def proceed(self) -> None:
        self.set_busy(True)
        self.connection.ask(CommitDrawing(), lambda _: self.finished.emit(), self.fail)

    def _look_for_profile(self) -> None:
        status = self.connection.status
        enrolled = any(channel["enrolled"] for channel in self.connection.channels.values())
        if (seen := (status and status["pid"], enrolled)) != self._seen:  # Examples do not outlive the daemon.
            self._seen, self._drawn, self._obstacle = seen, None, None
            if status:
                self.connection.ask(ShowProfile(), lambda _: self._restart(), self._hindered)

    def _hindered(self, error: TypeGuardError) -> None:
        self._obstacle = error
        self.refresh()

    def _start(self) -> None:
        self.connection.chores.run(startup.start_daemon, failed=self.fail)

    def _set_up(self) -> None:
        self.connection.chores.run(partial(startup.launch, "enroll"), failed=self.fail)

    def _keep(self) -> None:
        self._ask(AddExample(self.pad.strokes()))

    def _restart(self) -> None:
        self._ask(ClearExamples())

    def _ask(self, request: Request[Examples]) -> None:
        self.notice.clear()
        self.set_busy(True)
        self.connection.ask(request, self._counted, self.fail)

    def _counted(self, drawn: Examples) -> None:
        self._drawn = drawn
        self.pad.clear()
        self.set_busy(False)
