"""The wizard and the tray offer only what the admin's policy allows, and say why."""

import pytest
from PySide6.QtWidgets import QPushButton

from tests.gui.desk import until
from tests.gui.looks import examine, says, shown
from tests.gui.test_tray import offered, open_tab, open_tray
from tests.gui.wizards import consent, open_wizard, proceed, skip_to
from typeguard_daemon.desktop import autostart
from typeguard_daemon.desktop.posix import policy_file

RULES = "require_enrolment = true\nallow_stop = false\nallow_that_was_me = false\nmax_pause_minutes = 30\n"


@pytest.fixture
def managed(desk, monkeypatch):
    desk.set_policy(RULES)
    monkeypatch.setattr(policy_file, "PATH", desk.policy)
    monkeypatch.setattr(policy_file, "OWNER", desk.policy.stat().st_uid)
    return desk


def test_the_wizard_tells_the_rules_before_consent_and_offers_no_trial(managed):
    managed.start_daemon(state="off")
    wizard = open_wizard(managed)
    for told in ("can read TypeGuard's status and log", "only your admin can erase it", "up to 30 minutes"):
        says(wizard, told)
    examine(wizard, "policy-1-welcome")
    assert not managed.events("consent")
    consent(wizard)
    until(lambda: managed.events("consent"), "consent to be logged")
    wizard.session.owner_was_doubted = True
    page = skip_to(wizard, "Finish")
    until(lambda: page.complete)
    assert page.protect.isChecked() and not page.trial.isVisible()
    assert page.at_login.isChecked() and not page.at_login.isEnabled()
    examine(wizard, "policy-2-finish")


def test_the_wizard_goes_on_with_keys_where_the_policy_turns_the_camera_off(managed):
    managed.set_policy('camera = "off"')
    managed.plug(2, "Desk camera", None)
    managed.start_daemon(state="off")
    wizard = open_wizard(managed, camera="usb-2")
    consent(wizard)
    proceed(wizard, "Camera")
    says(wizard, "policy turns the camera off")
    proceed(wizard, "Sentences")


def test_the_tray_keeps_only_a_capped_pause_and_holds_with_no_daemon(managed):
    managed.enrol()
    autostart.manager().install()
    managed.start_daemon()
    tray, window = open_tray(managed)
    until(lambda: window.controls.at_login and window.controls.profile and window.controls.connection.status)
    assert [label for label in offered(tray.menu) if label.startswith("For")] == ["For 15 minutes", "For 30 minutes"]
    assert not {"Start at login", "Add my face…"} & set(offered(tray.menu))
    open_tab(window, "Set-ups")
    says(window, "policy limits changes")
    assert [button.isEnabled() for button in shown(window, QPushButton)] == [False] * 4
    examine(window, "policy-3-set-ups")
    managed.kill_daemon()
    until(lambda: offered(tray.menu).get("Start at login")).trigger()
    says(window, "policy forbids stopping")
    assert autostart.manager().status()["installed"]
