"""The wizard's pages, against a real daemon."""

import grp
import os
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests import needs
from tests.gui.desk import until
from tests.gui.looks import click, examine, question, says, unlock_and_answer, words
from tests.gui.wizards import (
    consent,
    copy_sentences,
    open_wizard,
    proceed,
    reach,
    recording,
    skip_to,
    submit,
    to_sentences,
    write_until,
)
from typeguard_daemon.channels.keys.recording import read_keys
from typeguard_daemon.desktop import autostart, launchers
from typeguard_daemon.service.messages.enrol import ChooseCamera, KeepTake, RecordTake, StartEnrolment
from typeguard_enrollment.pages import tryout
from typeguard_enrollment.plan import Purpose


def test_a_first_enrolment_with_keys_alone_ends_in_a_trial(desk, monkeypatch):
    monkeypatch.setattr(tryout, "OWNER_KEYS", 30)
    wizard = open_wizard(desk)
    assert not wizard.proceed_button.isEnabled() and not desk.launched()
    examine(wizard, "wizard-01-welcome")
    consent(wizard)
    until(wizard.proceed_button.isEnabled, "the daemon that the wizard starts")
    examine(wizard, "wizard-02-permissions")
    proceed(wizard, "Camera")
    says(wizard, "No camera was found")
    assert "weaker check" in words(wizard)
    examine(wizard, "wizard-03-no-camera")

    page = proceed(wizard, "Sentences")
    examine(wizard, "wizard-04-sentences")
    with_typos = page.prompt.text().replace("a", "s", 2)
    submit(desk, wizard, with_typos)
    page = reach(wizard, "Free typing")
    assert not wizard.proceed_button.isEnabled()
    until(lambda: recording(wizard))
    desk.write(page.field, "my own words ")
    examine(wizard, "wizard-05-free")
    write_until(desk, page.field, lambda: page.complete)
    until(lambda: not recording(wizard), "it to stop by itself")
    examine(wizard, "wizard-06-enough")

    page = proceed(wizard, "Try it")
    says(wizard, "Keep typing")
    assert not wizard.proceed_button.isEnabled()
    write_until(desk, page.field, lambda: page.complete)
    assert page.plot.confidence == wizard.session.progress["try"]["confidence"]
    examine(wizard, "wizard-07-owner")
    click(wizard, "Let a guest try")
    says(wizard, "Your guest has typed 0 keys")
    keys_before = wizard.session.progress["keys"]
    desk.write(page.field, "a guest ")
    says(wizard, "8 keys")
    assert not page.plot.locks_at
    wizard.session._poll.stop()  # Whether 90 keys of enrolment can tell a guest apart is not the point here.
    wizard.session.see(wizard.session.progress | {"try": {"confidence": 1.0, "judged": 9, "locks": 1}})
    says(wizard, "would have locked your guest out after 8 keys")
    assert (len(page.plot.locks_at), page.plot.confidence) == (1, 0)
    examine(wizard, "wizard-08-guest")
    wizard.session._poll.start()
    assert not recording(wizard) and wizard.session.progress["keys"] == keys_before

    page = proceed(wizard, "Test lock")
    assert not wizard.proceed_button.isEnabled()
    examine(wizard, "wizard-09-lock")
    click(wizard, "Lock the screen now")
    desk.unlock()
    click(wizard, "No, it opened without")
    says(wizard, "anyone can unlock")
    examine(wizard, "wizard-10-no-password")
    page = proceed(wizard, "Finish")
    assert desk.ask("settings.list")["settings"]["unlock_needs_password"]["value"] is False
    page.trial.click()
    examine(wizard, "wizard-11-finish")

    desk.stop_keyring()
    wizard.proceed_button.click()
    says(wizard, "The keyring cannot be used")
    examine(wizard, "wizard-12-not-saved")
    assert not desk.paths.profile.exists()
    desk.start_keyring()
    proceed(wizard, "Done")
    says(wizard, "On trial")
    examine(wizard, "wizard-13-done")
    assert [(one["name"], one["channels"]) for one in desk.ask("profile.show")["setups"]] == [
        ("Usual keyboard", ["keys"])
    ]
    assert autostart.manager().status()["installed"]
    until(lambda: ["tray", "--background"] in desk.launched().values(), "the tray")
    click(wizard, "Close")
    assert wizard.result() == wizard.DialogCode.Accepted


def test_in_a_pilot_the_default_choice_leaves_the_mode_to_the_policy(desk):
    desk.set_policy('mode = "watch"')
    desk.start_daemon(state="off")
    wizard = open_wizard(desk)
    consent(wizard)
    to_sentences(wizard)
    copy_sentences(desk, wizard)
    skip_to(wizard, "Finish")
    says(wizard, "Your admin has set")
    examine(wizard, "wizard-11-pilot")
    proceed(wizard, "Done")
    assert desk.ask("status")["state"] == "watching"
    assert desk.ask("settings.list")["settings"]["mode"]["source"] == "policy"


def test_only_a_typed_copy_of_the_sentence_is_kept(desk):
    desk.start_daemon(state="off")
    wizard = open_wizard(desk)
    consent(wizard)
    page = to_sentences(wizard)
    sentence = page.prompt.text()

    QApplication.clipboard().setText(sentence)
    QTest.keyClick(page.field, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    says(wizard, "Please type it.")
    assert page.field.toPlainText() == ""
    examine(wizard, "wizard-14-pasted")

    submit(desk, wizard, "hunter2")
    says(wizard, "not the whole sentence")

    page.field.insertPlainText("съешь же ещё этих булок")
    QTest.keyClick(page.field, Qt.Key.Key_Return)
    says(wizard, "Latin layout")

    QTest.keyClicks(page.field, "x" * 50)
    page.field.clear()
    QTest.keyClicks(page.field, sentence)
    QTest.keyClick(page.field, Qt.Key.Key_Return)
    says(wizard, "Much was deleted")

    QTest.keyClicks(page.field, sentence)  # As a text expander would, with no key pressed.
    QTest.keyClick(page.field, Qt.Key.Key_Return)
    says(wizard, "Too few keys were heard")

    until(lambda: recording(wizard))
    desk.write(page.field, "The b")
    wizard.back_button.setFocus()
    assert not recording(wizard) and page.field.toPlainText() == ""
    desk.press("secret")
    page.field.setFocus()
    assert recording(wizard)
    assert (wizard.session.progress["takes"], wizard.session.progress["keys"]) == (0, 0)


def test_it_explains_a_missing_daemon_or_keyring_and_recovers(desk, monkeypatch):
    broken = desk.script("broken", "echo 'typeguard: The disk is full. Free some space.' >&2; exit 1")
    monkeypatch.setattr(launchers, "own_command", lambda: [str(broken)])
    desk.stop_keyring()
    wizard = open_wizard(desk)
    consent(wizard)
    says(wizard, "could not start. The disk is full. Free some space.")
    says(wizard, "cannot be encrypted")
    assert not wizard.proceed_button.isEnabled()
    examine(wizard, "wizard-15-nothing-works")
    desk.start_daemon(state="off")
    says(wizard, "It is running")
    assert not wizard.proceed_button.isEnabled()
    desk.start_keyring()
    to_sentences(wizard)

    desk.kill_daemon()
    reach(wizard, "Permissions")
    says(wizard, "recording begins again")
    examine(wizard, "wizard-16-interrupted")
    desk.start_daemon(state="off")
    to_sentences(wizard)
    until(lambda: recording(wizard))

    skip_to(wizard, "Try it")  # With nothing to learn from.
    click(wizard, "Record again")
    reach(wizard, "Permissions")
    to_sentences(wizard)


def test_the_camera_page_coaches_and_follows_what_is_plugged_in(desk, video):
    dim = cv2.VideoWriter(str(desk.folder / "dim.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (320, 240))
    for seed in range(20):
        dim.write(np.random.default_rng(seed).integers(20, 50, (240, 320, 3), np.uint8))
    dim.release()
    desk.plug(0, "Integrated IR Camera", None)
    desk.start_daemon(state="off")
    wizard = open_wizard(desk)
    consent(wizard)
    page = proceed(wizard, "Camera")
    says(wizard, "No camera was found")

    desk.plug(2, "Integrated Camera", desk.folder / "dim.avi")
    for advice in ("Video calls", "too dark", "No hands", "pictures a second. More light", "small mirror"):
        says(wizard, advice)
    assert "mirror" in page.placement.accessibleName()
    assert not wizard.proceed_button.isEnabled()
    examine(wizard, "wizard-17-coaching")

    desk.plug(4, "<b>Desk</b> camera", video)
    until(lambda: page.choice.count() == 3)
    assert page.choice.currentText() == "Integrated Camera"
    QTest.keyClick(page.choice, Qt.Key.Key_Down)
    says(wizard, "Both hands are in view")
    until(wizard.proceed_button.isEnabled)
    assert "mirror" not in page.placement.accessibleName()
    assert "Video calls" not in words(wizard) and "The light is good" in words(wizard)
    examine(wizard, "wizard-18-camera")

    (desk.folder / "sys/video4/index").unlink()
    says(wizard, "is not connected")
    until(lambda: len(page._cameras) == 1, "the list to follow")
    assert page.choice.currentText() == "<b>Desk</b> camera"
    examine(wizard, "wizard-19-unplugged")
    assert not wizard.proceed_button.isEnabled()
    (desk.folder / "sys/video4/index").write_text("0")
    until(lambda: page.preview.picture and "not connected" not in words(wizard))
    proceed(wizard, "Sentences")
    (desk.folder / "sys/video4/index").unlink()
    says(wizard, "is not connected")
    click(wizard, "Back")
    click(wizard, "Use keys only")
    says(wizard, "weaker check")
    proceed(wizard, "Sentences")
    assert not desk.wait_for(condition=lambda status: not status["channels"]["hands"]["open"])["live_channels"]


def test_on_wayland_it_asks_for_the_input_group_and_resumes_after_the_login(desk, monkeypatch):
    desk.env["XDG_SESSION_TYPE"] = "wayland"
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    group = SimpleNamespace(gr_gid=max(os.getgroups(), default=0) + 1, gr_mem=[])
    monkeypatch.setattr(grp, "getgrnam", lambda _: group)
    desk.script("pkexec", "exit 126")
    desk.script("swaylock", "exit 1")
    desk.start_daemon(state="off")
    wizard = open_wizard(desk)
    consent(wizard)
    click(wizard, "Allow access…")
    says(wizard, "Access to the keyboard was not given")
    examine(wizard, "wizard-20-wayland")
    assert desk.ask("settings.list")["settings"]["evdev"]["value"] is False

    proceed(wizard, "Camera")
    says(wizard, "No camera was found, and keys cannot be heard")
    assert "your face" not in words(wizard)
    assert not wizard.proceed_button.isEnabled()
    face = cv2.VideoWriter(str(desk.folder / "face.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (320, 240))
    for seed in range(20):
        face.write(np.random.default_rng(seed).integers(100, 140, (240, 320, 3), np.uint8))
    face.release()
    desk.plug(0, "Integrated Camera", desk.folder / "face.avi")
    says(wizard, "No hands")
    assert "One that faces you needs a mirror" in words(wizard) and not wizard.proceed_button.isEnabled()
    examine(wizard, "wizard-20-face-camera")
    click(wizard, "Allow keyboard access…")
    reach(wizard, "Permissions")
    skip_to(wizard, "Test lock")
    click(wizard, "Lock the screen now")
    says(wizard, "can only warn")
    assert "without a lock" in wizard.proceed_button.text()
    examine(wizard, "wizard-21-no-lock")

    desk.script("pkexec", f'echo "$@" > "{desk.folder}/asked"')
    skip_to(wizard, "Permissions")
    click(wizard, "Allow access…")
    says(wizard, "restart the computer: logging out")
    examine(wizard, "wizard-22-log-in-again")
    assert "usermod --append --groups input" in (desk.folder / "asked").read_text()
    assert desk.ask("settings.list")["settings"]["evdev"]["value"] is True
    entry = desk.folder / "user/.config/autostart/typeguard-resume.desktop"
    until(lambda: entry.exists() and '"enroll" "--resume"' in entry.read_text())
    monkeypatch.setattr(os, "getgroups", lambda: [group.gr_gid])  # The wizard is in the group, and the daemon not.
    wizard.reject()
    wizard = open_wizard(desk, resumed=True)
    click(wizard, "Allow access…")
    says(wizard, "restart the computer and set TypeGuard up again")
    wizard.reject()

    desk.spawn(*desk.command, "enroll", "--resume", env={"QT_QPA_PLATFORM": "offscreen"})
    desk.wait_for_page(step="Permissions")
    assert not entry.exists()


def test_where_keys_cannot_be_heard_the_camera_enrols_alone(desk, video, monkeypatch):
    monkeypatch.setattr(tryout, "OWNER_KEYS", 1)
    desk.start_daemon(state="off", env={"XDG_SESSION_TYPE": "wayland"})
    wizard = open_wizard(desk, camera=str(video))
    consent(wizard)
    page = to_sentences(wizard)
    until(lambda: wizard.session.progress["prompted"] >= 1, "enough of the hands")
    QTest.keyClicks(page.field, f"{page.prompt.text()}\r")
    page = reach(wizard, "Free typing")
    until(lambda: page.complete, "more of the hands")
    page = proceed(wizard, "Try it")
    until(lambda: page.plot.confidence is not None, "a judgement")
    QTest.keyClicks(page.field, "new words")
    proceed(wizard, "Test lock")
    skip_to(wizard, "Finish")
    proceed(wizard, "Done")
    assert [setup["channels"] for setup in desk.ask("profile.show")["setups"]] == [["hands"]]


def test_the_try_out_says_which_channel_was_left_out(desk, video):
    desk.start_daemon(state="off")
    wizard = open_wizard(desk)
    consent(wizard)
    session = wizard.session
    until(lambda: session.progress)
    session.connection.ask(ChooseCamera(str(video)))
    session.connection.ask(RecordTake(prompted=True))
    until(lambda: session.progress["hands_s"] >= 12, "enough of the hands")
    session.connection.ask(KeepTake())
    skip_to(wizard, "Try it")
    says(wizard, "This set-up goes without your keys")


def test_cancelling_leaves_the_profile_whole_and_adding_keeps_its_set_up(desk):
    desk.enrol()
    desk.start_daemon()
    before = desk.paths.profile.read_bytes()
    wizard = open_wizard(desk)
    says(wizard, "locks the screen first")
    examine(wizard, "wizard-23-again")
    consent(wizard)
    unlock_and_answer(desk, "start an enrolment", "Do it now")
    to_sentences(wizard)
    copy_sentences(desk, wizard)
    QTest.keyClick(wizard, Qt.Key.Key_Escape)
    click(until(question), "Carry on")
    assert wizard.isVisible()
    click(wizard, "Cancel")
    click(until(question), "Stop")
    desk.wait_for("protecting")
    assert desk.paths.profile.read_bytes() == before

    desk.prove()
    wizard = open_wizard(desk, name="<i>Sofa</i>")
    click(wizard, "Add another desk, camera or keyboard to my profile")
    consent(wizard)
    to_sentences(wizard)
    copy_sentences(desk, wizard)
    skip_to(wizard, "Finish")
    examine(wizard, "wizard-24-add")
    desk.prove()
    proceed(wizard, "Done")
    says(wizard, "Protecting")
    assert [setup["name"] for setup in desk.ask("profile.show")["setups"]] == ["desk", "<i>Sofa</i>"]


def test_record_saves_each_sentence_as_it_is_typed_on_any_layout(desk):
    desk.stop_keyring()
    desk.xdotool("key", "shift")  # X resets the layout at a keyboard's first key.
    desk.run(needs.program("setxkbmap"), "fr")
    desk.start_daemon(state="off")
    (desk.folder / "a file").touch()
    wizard = open_wizard(desk, Purpose.RECORD, dataset=desk.folder / "a file", sentences=2)
    page = wizard.page
    page.consent.setChecked(True)
    assert not wizard.proceed_button.isEnabled()
    for person, complaint in (("../p1", "no slash"), ("p1", "Nothing can be saved")):
        page.person.setText(person)
        click(wizard, "Continue")
        says(wizard, complaint)
    examine(wizard, "record-1-welcome")
    page.dataset.setText(str(desk.folder / "data set"))
    consent(wizard)
    page = to_sentences(wizard)
    first = page.prompt.text()
    submit(desk, wizard, first)
    until(lambda: page.progress_bar.value() == 50)
    keys = read_keys(desk.folder / "data set/p1/sentence-001.keys.csv")
    assert "".join(press.key for press in keys.presses() if len(press.key) == 1).startswith("thebqkergqve")
    submit(desk, wizard, page.prompt.text()[:45])
    says(wizard, "2 sentences saved")
    examine(wizard, "record-2-done")
    assert len(list((desk.folder / "data set/p1").iterdir())) == 2 and not desk.paths.profile.exists()


@pytest.mark.parametrize("command", ["enroll", "record", "tray"])
def test_with_no_desktop_the_error_is_one_line(desk, command):
    done = desk.typeguard(command, check=False, env={"DISPLAY": ""})
    assert done.returncode == 1
    assert done.stderr.startswith("typeguard: There is no graphical session") and done.stderr.count("\n") == 1


def test_a_request_that_finds_no_daemon_clears_the_status_before_the_next_poll(desk):
    desk.start_daemon(state="off")
    connection, failures = open_wizard(desk).session.connection, []
    until(lambda: connection.status)
    connection._poll.stop()
    desk.kill_daemon()
    connection.ask(StartEnrolment(), print, failures.append)
    until(lambda: failures)
    assert connection.status is None
