"""The tray icon and its menu. Quitting it, or its crash, changes nothing in the daemon."""

from functools import partial

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from typeguard_daemon.gui import application, icons, tray_file, wording
from typeguard_daemon.gui.window import Window
from typeguard_daemon.storage.paths import Paths

_LOOK_FOR_TRAY_MS = 3000


class Tray(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._controls = window, window.controls
        self.icon: QSystemTrayIcon | None = None
        self.menu = menu = QMenu(window)
        controls = self._controls
        self._state, self._covers, self._cause, self._warning = headings = [menu.addAction("") for _ in range(4)]
        for heading in headings:
            heading.setEnabled(False)
        menu.addActions(
            [*controls.answers.values(), controls.start, controls.set_up, controls.unlock_keyring, controls.arm]
        )
        menu.addSeparator()
        menu.addAction("&Open TypeGuard", partial(window.open, window.overview))
        menu.addMenu(controls.pauses)
        menu.addActions([controls.resume, controls.lock, controls.release, controls.reclaim])
        menu.addSeparator()
        self._sensitivity, self._levels = menu.addMenu("S&ensitivity"), QActionGroup(self)
        for sensitivity, label in wording.SENSITIVITIES.items():
            level = self._sensitivity.addAction(f"&{label}", partial(controls.change, "sensitivity", sensitivity))
            level.setCheckable(True)
            level.setData(sensitivity.value)
            self._levels.addAction(level)
        menu.addAction("Set-ups…", partial(window.open, window.setups))
        menu.addAction(controls.add_face)
        self._at_login = QAction("Start at log&in", self, checkable=True)
        self._at_login.triggered.connect(controls.start_at_login)
        menu.addAction(self._at_login)
        menu.addSeparator()
        menu.addAction("&Quit this icon (protection goes on)", QApplication.quit)
        menu.aboutToShow.connect(controls.reload)
        controls.changed.connect(self._follow)
        # At login the panel may come later than this program.
        self._looking = QTimer(self, interval=_LOOK_FOR_TRAY_MS)
        self._looking.timeout.connect(self._dock)
        self._looking.start()
        self._follow()
        self._dock()

    def _dock(self) -> None:
        if QSystemTrayIcon.isSystemTrayAvailable():
            self._looking.stop()
            self.icon = QSystemTrayIcon(self)
            self.icon.setContextMenu(self.menu)
            self.icon.activated.connect(self._activated)
            self._follow()
            self.icon.show()
            QApplication.setQuitOnLastWindowClosed(False)

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is QSystemTrayIcon.ActivationReason.Trigger:
            self._window.open()

    def _follow(self) -> None:
        status, state = self._controls.connection.status, self._controls.connection.state
        title = f"TypeGuard: {wording.TITLES[state].lower()}"
        if state == "paused" and status and status["paused_until"]:
            title += f" until {wording.moment(status['paused_until'])}"
        self._state.setText(title)
        self._covers.setText(covers := wording.covers(status))
        self._covers.setVisible(bool(covers))
        offer = self._controls.question
        self._cause.setText(f"Locked: {offer['cause']}".replace("&", "&&") if offer else "")
        self._cause.setVisible(bool(offer))
        self._warning.setText((offer and offer["warning"]) or "")
        self._warning.setVisible(bool(self._warning.text()))
        self._sensitivity.setEnabled(bool(status))
        for level in self._levels.actions():
            level.setChecked(bool(status and level.data() == status["sensitivity"]))
        self._at_login.setChecked(self._controls.at_login)
        self._at_login.setEnabled(self._controls.may_change_login)
        if self.icon and self.icon.toolTip() != title:
            self.icon.setIcon(icons.of_state(state))
            self.icon.setToolTip(title)


def main(background: bool) -> int:
    qt = application.start()
    lock_file = Paths.find().tray_lock
    if not tray_file.hold(lock_file, else_open_the_other=not background):
        return 0
    qt.setQuitOnLastWindowClosed(not background)
    window = Window()
    Tray(window)
    QFileSystemWatcher([str(lock_file)], window).fileChanged.connect(
        lambda _: qt.exit() if tray_file.says_to_quit(lock_file) else window.open()
    )
    if not background:
        window.open()
    try:
        return qt.exec()
    finally:
        window.controls.connection.close()
