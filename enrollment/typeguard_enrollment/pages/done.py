"""The last page: the result, and the daemon's state."""

from functools import partial

from typeguard_daemon.choices import Act
from typeguard_daemon.gui import startup, wording
from typeguard_daemon.gui.icons import Tone
from typeguard_daemon.gui.overview import Headline
from typeguard_daemon.gui.widgets import STRETCH, Finding, column
from typeguard_daemon.service.protocol import State
from typeguard_enrollment.page import Page
from typeguard_enrollment.plan import Purpose
from typeguard_enrollment.session import Session

_TITLES = {
    Purpose.ENROL: "TypeGuard is set up",
    Purpose.ADD: "The set-up has been added",
    Purpose.DRAWING: "Your drawing is saved",
    Purpose.FACE: "Your face is saved",
    Purpose.RECORD: "Thank you",
}
_WINDOW = (
    "Its window shows the confidence, past locks and settings, and can pause it. Open it from the applications menu, "
    "or from its icon if your desktop has a tray."
)
_DRAWING = "If you like, TypeGuard can ask for a doodle or signature of yours before it locks."
_GLANCES = "The camera's light will come on for a moment after a break, and when your typing is in doubt."
_DRAWN = "Where TypeGuard would have locked, it now asks for your drawing first. Anything else locks the screen."


class DonePage(Page):
    step = "Done"
    proceed_label = "&Close"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline, self.outcome, self._drawing = Headline(), Finding(), Finding()
        self.setLayout(column(self.headline, self.notice, self.outcome, self._drawing, STRETCH, spacing=20))

    def enter(self) -> None:
        session = self.session
        session.end()
        self.headline.setVisible(not session.recording)
        if session.recording:
            self.outcome.say(Tone.GOOD, f"{wording.counted(session.saved, 'sentence')} saved in {session.folder}")
        elif session.purpose is Purpose.FACE:
            self.outcome.say(Tone.INFO, _GLANCES)
        elif session.purpose is Purpose.DRAWING:
            self.outcome.say(Tone.INFO, _DRAWN)
        else:
            self.outcome.say(Tone.INFO, _WINDOW, ("&Open TypeGuard", partial(self._open, "tray")))
        self._drawing.say(Tone.INFO, _DRAWING, ("Choose a &drawing…", partial(self._open, "enroll", "--drawing")))
        may_add = not self.connection.forbids(Act.ADD_TO_PROFILE)
        self._drawing.setVisible(session.purpose is Purpose.ENROL and session.wants_typing and may_add)
        if session.last_warning:
            self.notice.say(Tone.WARNING, f"It may not start at login. {wording.explained(session.last_warning)}")

    def follow(self) -> None:
        blind = self.connection.state is State.IMPAIRED and not self.session.recording
        self.title = "Saved, but not protecting yet" if blind else _TITLES[self.session.purpose]
        self.headline.show_status(self.connection.status)

    def _open(self, *command: str) -> None:
        self.connection.chores.run(partial(startup.launch, *command), lambda _: self.proceed(), self.fail)
