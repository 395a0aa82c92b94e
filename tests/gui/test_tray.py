"""The tray's menu and its window, against a real daemon."""

import time
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit

from tests.gui.desk import until
from tests.gui.looks import click, examine, question, says, shown, unlock_and_answer, words
from tests.service.rig import WEBCAM, enrolled, stranger
from tests.typists import typing_keys
from typeguard_daemon.desktop import autostart
from typeguard_daemon.gui import icons, wording
from typeguard_daemon.gui.tray import Tray
from typeguard_daemon.gui.window import Window
from typeguard_daemon.service.protocol import ProofNeeded, State


def open_tray(desk):
    window = Window()
    return Tray(window), desk.show(window, window.controls.connection)


def offered(menu):
    found = {}
    for action in menu.actions():
        if action.isVisible() and action.isEnabled():
            found |= offered(action.menu()) if action.menu() else {action.text().replace("&", ""): action}
    return found


def choose(tray, label):
    until(lambda: offered(tray.menu).get(label), f"the menu's {label!r}").trigger()


def open_tab(window, label):
    window.tabs.setCurrentIndex([window.tabs.tabText(tab) for tab in range(window.tabs.count())].index(label))


def pixels(state):
    image = icons.of_state(state).pixmap(22, 22).toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)


def luminance(colour):
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]]
    return np.dot(linear, [0.2126, 0.7152, 0.0722])


def test_each_state_has_an_outline_of_its_own(qapp):
    for one, other in combinations([*State, None], 2):
        first, second = (pixels(state)[..., 3] > 127 for state in (one, other))
        assert (first & second).sum() / (first | second).sum() < 0.85, (one, other)


@pytest.mark.parametrize("panel", ["#ffffff", "#202020"])
def test_each_icon_shows_on_light_and_dark_panels(qapp, panel):
    for state in [*State, None]:
        opaque = pixels(state)[pixels(state)[..., 3] == 255]
        colours, counts = np.unique(opaque, axis=0, return_counts=True)
        darker, lighter = sorted([luminance(QColor(*colours[counts.argmax()].tolist())), luminance(panel)])
        assert (lighter + 0.05) / (darker + 0.05) >= 3, state


def test_it_explains_a_missing_daemon_profile_keyring_or_camera_and_recovers(desk, video):
    tray, window = open_tray(desk)
    says(window, "has not learnt how you type")
    assert not {"Lock now", "Start TypeGuard"} & set(offered(tray.menu))
    examine(window, "tray-01-first-use")
    click(window, "Set up TypeGuard…")
    until(lambda: ["enroll"] in desk.launched().values(), "the wizard")

    desk.enrol(enrolled("keys", "hands"))
    says(window, "nothing is protected")
    examine(window, "tray-02-not-running")
    choose(tray, "Start TypeGuard")
    says(window, "Protecting")
    desk.ask("lock")
    desk.unlock()
    until(lambda: not desk.ask("status")["proof"]["needed"])
    desk.ask("stop")
    says(window, "Not running")

    desk.stop_keyring()
    desk.start_daemon(state="impaired")
    says(window, "The keyring cannot be used")
    examine(window, "tray-03-no-keyring")
    desk.start_keyring()
    says(window, "Protecting")
    says(window, "is not connected")
    examine(window, "tray-04-no-camera")
    desk.plug(0, WEBCAM, video)
    says(window, "2 hands in view")
    examine(window, "tray-05-protecting")

    choose(tray, "Give up the camera for an hour")
    unlock_and_answer(desk, "camera", "Do it now")
    desk.wait_for(condition=lambda status: not status["channels"]["hands"]["open"])
    says(window, "Take it back when the call is over")
    examine(window, "tray-06-camera-given-up")
    choose(tray, "Take the camera back")
    until(lambda: "Give up the camera for an hour" in offered(tray.menu))
    assert not desk.ask("status")["channels"]["hands"]["released"]


def test_a_locked_keyring_can_be_asked_for_again(desk):
    desk.enrol()
    desk.stop_keyring()
    desk.start_keyring(unlocked=False)
    desk.start_daemon(state="impaired")
    tray, window = open_tray(desk)
    says(window, "Choose “Unlock the keyring”")
    examine(window, "tray-03-locked-keyring")
    choose(tray, "Unlock the keyring…")
    says(window, "its password was not given")  # This desktop has no program to show the prompt.


@pytest.mark.parametrize("password_given", [True, False])
def test_a_password_prompt_is_waited_for_and_only_its_proof_brings_the_question(desk, password_given):
    desk.enrol()
    desk.start_daemon()
    tray, window = open_tray(desk)
    connection, proof, polls = window.controls.connection, {"prompting": True, "needed": True}, []
    real_call = connection.call

    def call(request):
        if request.called == "pause":
            raise ProofNeeded("pause for 60 minutes")
        reply = real_call(request)
        if request.called == "status":
            polls.append(reply["proof"].update(proof))
        return reply

    until(lambda: connection.status)
    connection._poll.stop()
    connection.call = call
    choose(tray, "For an hour")
    says(window, "asking for your password")
    until(lambda: len(polls) > 2)
    assert not question()
    proof.update(prompting=False, needed=not password_given)
    if password_given:
        assert "pause for 60 minutes" in words(until(question))
        click(question(), "Do not")
    else:
        says(window, "no password was given")
        assert not question()


def test_a_pause_locks_first_and_happens_only_if_the_owner_then_agrees(desk):
    desk.enrol()
    desk.start_daemon()
    tray, window = open_tray(desk)
    choose(tray, "For an hour")
    says(window, "Locked")
    examine(window, "tray-07-locked")
    desk.unlock()
    box = until(question)
    examine(box, "tray-08-question")
    assert box.minimumSize() != box.maximumSize()  # GNOME would shrink a window of fixed size.
    QTest.keyClicks(box.focusWidget(), "do ")  # The owner may be typing already.
    assert question() is None and desk.ask("status")["state"] == "protecting"

    desk.ask("lock")
    choose(tray, "For an hour")
    unlock_and_answer(desk, "pause for 60 minutes", "Do it now")
    says(window, "closed until")
    assert desk.ask("status")["paused_until"] == pytest.approx(time.time() + 3600, abs=600)
    examine(window, "tray-09-paused")
    choose(tray, "Resume")
    says(window, "Protecting")
    choose(tray, "Lock now")
    until(desk.locker_pid, "a lock")


def test_a_confirmation_goes_when_agreeing_would_only_lock_again(desk):
    desk.enrol()
    desk.start_daemon(env={"TEST_PROOF_S": "4"})
    tray, window = open_tray(desk)
    choose(tray, "For an hour")
    desk.unlock()
    until(question, "the question")
    assert "That was me" not in offered(tray.menu) and "locked the screen" not in words(window)
    until(lambda: not question(), "it to go")
    assert (desk.ask("status")["state"], len(desk.lockers_started())) == ("protecting", 1)


def test_after_a_lock_the_window_opens_with_the_reason_and_the_choices(desk):
    desk.enrol()
    desk.start_daemon(env={"TEST_LIMIT": "0.5"})
    tray, window = open_tray(desk)
    window.close()
    typist = desk.start_typing(typing_keys(stranger(), 500))
    until(desk.locker_pid, "a lock")
    desk.stop_typing(typist)
    desk.unlock()
    until(window.isVisible, "the window")
    says(window, "did not match")
    connection = window.controls.connection
    connection._see(connection.status | {"state": "locked"})
    assert "That was me" not in offered(tray.menu)
    until(lambda: connection.state != "locked")
    assert {"That was me", "Someone else", "Pause for an hour", "Pause for today"} <= set(offered(tray.menu))
    examine(window, "tray-10-offer")
    QTest.keyClicks(window.focusWidget(), "  ")
    click(window, "Someone else")
    until(lambda: "did not match" not in words(window))
    assert [event["cause"] for event in desk.events("answer")] == ["someone-else"]
    open_tab(window, "Locks")
    ((_, what, why),) = until(lambda: window.locks.table.rows)
    assert what == "Locked" and "did not match" in why
    examine(window, "tray-11-locks")


def test_settings_and_set_ups_change_in_the_daemon_or_spring_back(desk):
    desk.enrol(enrolled("keys"), replace(enrolled("keys"), name="<b>Sofa</b> & co"))
    desk.set_policy('sensitivity = "balanced"\n')
    desk.paths.settings.write_text('mode = "watch"\n')
    desk.start_daemon(state="watching")
    desk.ask("trial")
    tray, window = open_tray(desk)
    says(window, "48 more hours")
    says(window, "Listening to the rhythm")
    examine(window, "tray-12-trial")

    def setting(name):
        return desk.ask("settings.list")["settings"][name]["value"]

    open_tab(window, "Settings")
    (sensitivity,), (command,) = shown(window, QComboBox), shown(window, QLineEdit)
    until(sensitivity.isEnabled)
    QTest.keyClick(sensitivity, Qt.Key.Key_Up)
    says(window, "policy holds sensitivity")
    until(lambda: sensitivity.currentData() == "balanced")
    examine(window, "tray-13-settings")
    choose(tray, wording.SENSITIVITIES["strict"])
    until(lambda: sensitivity.currentData() == "strict" == setting("sensitivity"))
    click(window, "Follow slow changes in how I type")
    QTest.keyClicks(command, "i3lock --color 'a b'\r")
    until(lambda: setting("lock_command") == ["i3lock", "--color", "a b"] and setting("adapt") is False)
    desk.ask("settings.set", changes={"lock_command": None})

    choose(tray, "Set-ups…")
    table = window.setups.table
    until(lambda: len(table.rows) == 2)
    table.setCurrentItem(table.topLevelItem(1))
    examine(window, "tray-14-set-ups")
    click(window, "Remove…")
    assert "<b>Sofa</b> & co" in words(until(question))
    click(question(), "Remove")
    until(lambda: [row[0] for row in table.rows] == ["desk"])

    choose(tray, "Start at login")
    until(lambda: autostart.manager().status()["installed"] and window.controls.at_login)
    choose(tray, "Protect now")
    until(lambda: window.controls.connection.state == "protecting")
    choose(tray, "Start at login")
    unlock_and_answer(desk, "at login", "Do not")
    until(lambda: offered(tray.menu)["Start at login"].isChecked())
    choose(tray, "Start at login")
    until(lambda: not autostart.manager().status()["installed"])


def test_the_owner_can_erase_the_profile(desk):
    desk.enrol()
    desk.start_daemon()
    tray, window = open_tray(desk)
    choose(tray, "Set-ups…")
    click(window, "Erase my profile…")
    until(desk.locker_pid, "a lock")
    assert desk.paths.profile.exists()
    unlock_and_answer(desk, "delete the profile and end protection", "Do it now")
    until(lambda: "Set up TypeGuard…" in offered(tray.menu) and not window.setups.table.rows)
    assert not desk.paths.profile.exists()
