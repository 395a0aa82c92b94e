"""The tray's window. It can do all that the menu does, because some desktops have no tray."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.gui.controls import Controls
from typeguard_daemon.gui.lists import Locks, Setups
from typeguard_daemon.gui.overview import Overview
from typeguard_daemon.gui.preferences import Preferences
from typeguard_daemon.gui.widgets import Notice, column, fit_to_screen, scrolling


class Window(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("TypeGuard")
        self.controls = controls = Controls(self)
        self.overview, self.locks, self.setups = Overview(controls), Locks(controls), Setups(controls)
        self.tabs, self.notice = QTabWidget(), Notice()
        self.tabs.tabBar().setAccessibleName("Sections")
        self.tabs.setAccessibleName("Sections")
        self._asked = False
        pages = {"Status": self.overview, "Locks": self.locks, "Set-ups": self.setups}
        for label, page in (pages | {"Settings": Preferences(controls)}).items():
            page.setContentsMargins(16, 16, 16, 16)
            self.tabs.addTab(scrolling(page), label)
        self.setLayout(column(self.notice, self.tabs))
        self.setContentsMargins(10, 10, 10, 10)
        fit_to_screen(self, 36, 39)
        QShortcut(QKeySequence.StandardKey.Close, self).activated.connect(self.close)
        self.tabs.currentChanged.connect(controls.reload)
        controls.failed.connect(self._report)
        controls.succeeded.connect(self.notice.clear)
        controls.connection.changed.connect(self._show_new_offer)
        controls.connection.attend(closely=False)

    def open(self, page: QWidget | None = None) -> None:
        if page:
            self.tabs.setCurrentIndex([self.overview, self.locks, self.setups].index(page))
        self.showNormal()
        self.raise_()
        self.activateWindow()

    def showEvent(self, event: QShowEvent) -> None:
        self.controls.connection.attend(closely=True)
        self.controls.reload()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow():
            self.controls.reload()  # The wizard or a command may have changed something meanwhile.

    def hideEvent(self, event: QHideEvent) -> None:
        self.controls.connection.attend(closely=False)
        self.notice.clear()

    def _report(self, error: TypeGuardError) -> None:
        self.notice.report(error)
        self.open()

    def _show_new_offer(self) -> None:
        """Not every desktop's notifications have buttons."""
        status = self.controls.connection.status
        asks = bool(status and status["offer"] and status["offer"]["needs_window"] and status["state"] != "locked")
        if asks and not (self._asked or self.controls.connection.confirming):
            # The owner may be typing already, and a space bar must not answer for them.
            self.tabs.setCurrentIndex(0)
            self.tabs.setFocus()
            self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            self.showNormal()
            self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, False)
        self._asked = asks
