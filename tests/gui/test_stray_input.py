"""A key or click too many neither closes the wizard nor opens a second one."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.desk import until
from tests.gui.wizards import consent, open_wizard
from typeguard_daemon.gui import startup
from typeguard_daemon.gui.window import Window


def test_a_space_on_a_page_that_is_still_checking_does_not_cancel(desk, monkeypatch):
    monkeypatch.setattr(startup, "start_daemon", lambda: None)
    wizard = open_wizard(desk)
    consent(wizard)
    assert not wizard.proceed_button.isEnabled()
    QTest.keyClick(wizard.focusWidget(), Qt.Key.Key_Space)
    assert wizard.isVisible() and wizard.page.step == "Permissions"


def test_a_double_click_opens_one_wizard(desk, monkeypatch):
    launched, finished = [], []
    monkeypatch.setattr(startup, "launch", launched.append)
    window = Window()
    desk.show(window, window.controls.connection)
    until(window.controls.set_up.isVisible)
    for _ in range(2):
        window.controls.set_up.trigger()
    window.controls.connection.chores.run(lambda: None, finished.append)
    until(lambda: finished)
    assert launched == ["enroll"]
