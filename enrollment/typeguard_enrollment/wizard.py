"""The wizard's window: the list of steps, the present page, and the buttons."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QDialog, QLabel, QPushButton, QWidget

from typeguard_daemon.desktop import autostart, launchers
from typeguard_daemon.gui import application, icons
from typeguard_daemon.gui.confirmation import confirm
from typeguard_daemon.gui.icons import Tone
from typeguard_daemon.gui.widgets import STRETCH, button, column, fit_to_screen, restyle, row, scrolling, text
from typeguard_daemon.storage.paths import Paths
from typeguard_enrollment.page import Page
from typeguard_enrollment.pages.camera import CameraPage
from typeguard_enrollment.pages.done import DonePage
from typeguard_enrollment.pages.drawing import DrawingPage
from typeguard_enrollment.pages.face import FacePage
from typeguard_enrollment.pages.finish import FinishPage
from typeguard_enrollment.pages.lock import LockPage
from typeguard_enrollment.pages.protection import ProtectionPage
from typeguard_enrollment.pages.readiness import ReadinessPage
from typeguard_enrollment.pages.takes import FreePage, SentencesPage
from typeguard_enrollment.pages.tryout import TryoutPage
from typeguard_enrollment.pages.welcome import RecordWelcomePage, WelcomePage
from typeguard_enrollment.plan import Plan, Purpose
from typeguard_enrollment.session import Session

_TYPING = (CameraPage, SentencesPage, FreePage, TryoutPage)
_ENROLLING = (WelcomePage, ReadinessPage, ProtectionPage, FacePage, *_TYPING, LockPage, FinishPage, DonePage)
_PAGES: dict[Purpose, tuple[type[Page], ...]] = {
    Purpose.ENROL: _ENROLLING,
    Purpose.ADD: _ENROLLING,
    Purpose.RECORD: (RecordWelcomePage, ReadinessPage, CameraPage, SentencesPage, DonePage),
    Purpose.FACE: (FacePage, DonePage),
    Purpose.DRAWING: (DrawingPage, DonePage),
}
_STEPS_NEED_LINES = 44


class Step(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._mark, self._name = QLabel(), text(name, wrap=False)
        self.setLayout(row(self._mark, self._name, STRETCH))

    def show_place(self, ahead_by: int) -> None:
        icon = icons.of_step() if ahead_by == 0 else icons.of_tone(Tone.GOOD if ahead_by < 0 else Tone.QUIET)
        self._mark.setPixmap(icon.pixmap(QSize(16, 16), self.devicePixelRatioF()))
        restyle(self._name, bold=ahead_by == 0)


class Wizard(QDialog):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.session = Session(plan, self)
        self.pages = [kind(self.session) for kind in _PAGES[plan.purpose]]
        self.page = self.pages[0]
        self._steps = {page: Step(page.step) for page in self.pages}
        self._sidebar = QWidget(autoFillBackground=True)
        self._sidebar.setBackgroundRole(QPalette.ColorRole.Base)
        self._sidebar.setLayout(column(*self._steps.values(), STRETCH, spacing=14))
        self._sidebar.setContentsMargins(20, 26, 8, 20)
        self._sidebar.setFixedWidth(self.fontMetrics().averageCharWidth() * 17 + 56)
        self._title = text(bold=True, scale=1.5)
        content = QWidget()
        content.setLayout(column(*self.pages))
        content.setContentsMargins(0, 0, 10, 0)  # Room for a scroll bar beside it.
        self._scroll = scrolling(content)
        self.cancel_button = button("Cancel", self.reject)
        self.back_button = button("&Back", lambda: self._move(-1))
        self.proceed_button = button("", lambda: self.page.proceed())
        buttons = row(self.cancel_button, STRETCH, self.back_button, self.proceed_button)
        buttons.setContentsMargins(0, 0, 10, 0)
        body = column(self._title, self._scroll, buttons)
        body.setContentsMargins(24, 18, 14, 16)
        self.setLayout(row(self._sidebar, body, spacing=0))
        for other in self.findChildren(QPushButton):
            other.setAutoDefault(False)
        self.proceed_button.setDefault(True)
        for page in self.pages:
            page.hide()
            page.changed.connect(self._follow)
            page.finished.connect(lambda: self._move(1))
        self.session.lost.connect(self._begin_again)
        self.session.keyboard_wanted.connect(lambda: self.open_page(self.pages[1]))
        fit_to_screen(self, 40 if plan.purpose is Purpose.DRAWING else 52, 33)
        self.open_page(self.pages[1] if plan.resumed else self.page)

    def open_page(self, page: Page) -> None:
        if self.page.active:
            self.page.active = self.page.busy = False
            self.page.leave()
            self.page.hide()
        self.page, page.active = page, True
        page.notice.clear()
        page.show()
        self._scroll.verticalScrollBar().setValue(0)
        here = self.pages.index(page)
        for place, step in enumerate(self._steps.values()):
            step.show_place(place - here)
        self.proceed_button.setEnabled(True)
        self.proceed_button.setFocus()  # Unless the page takes it.
        page.enter()
        page.refresh()

    def reject(self) -> None:
        def answered(agreed: bool) -> None:
            if agreed:
                self.done(QDialog.DialogCode.Rejected)

        if self.page is self.pages[-1]:
            self.accept()
        elif self.session.has_unsaved_typing:
            question = "Stop now? The typing so far will be forgotten, and TypeGuard stays as it was."
            confirm(self, self.windowTitle(), question, "Stop", "Carry on", answered)
        else:
            answered(True)

    def done(self, result: int) -> None:
        self.page.active = False
        self.session.connection.close()
        super().done(result)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= _STEPS_NEED_LINES * self.fontMetrics().height()
        self._sidebar.setVisible(wide and len(self.pages) > 2)

    def _move(self, by: int) -> None:
        pages = [page for page in self.pages if page.applies or page is self.page]
        if (place := pages.index(self.page) + by) == len(pages):
            self.accept()
        else:
            self.open_page(pages[place])

    def _begin_again(self, why: str) -> None:
        self.open_page(self.pages[0 if self.session.purpose is Purpose.FACE else 1])
        self.page.notice.say(Tone.WARNING, why)

    def _follow(self) -> None:
        page, last = self.page, self.page is self.pages[-1]
        self.setWindowTitle(self.session.purpose.value)
        for other, step in self._steps.items():
            step.setVisible(other.applies)
        self._title.setText(page.title)
        self.proceed_button.setText(page.proceed_label)
        self._enable(self.proceed_button, page.complete and not page.busy)
        self.back_button.setVisible(not last and page is not self.pages[0])
        self._enable(self.back_button, not page.busy)
        self.cancel_button.setVisible(not last)

    def _enable(self, control: QPushButton, enabled: bool) -> None:
        # Qt would pass the focus on to Cancel, which the next Space, or on GNOME the next Enter, would press.
        if not enabled and self.focusWidget() is control:
            self._title.setFocus()
        control.setEnabled(enabled)


def main(plan: Plan) -> int:
    """0 if it was finished, and 1 if it was cancelled."""
    application.start("Run it from the desktop" + ", or give recordings with --from" * (plan.purpose is Purpose.ENROL))
    if plan.purpose is Purpose.FACE and not Paths.find().profile.exists():
        plan = replace(plan, purpose=Purpose.ENROL, camera=None)  # The keyring and the lock need their steps too.
    autostart.remove_login_item(launchers.RESUME)
    return 0 if Wizard(plan).exec() else 1
