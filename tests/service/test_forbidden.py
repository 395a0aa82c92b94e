"""What the admin's policy requires or forbids holds on every route, and a capped pause always remains."""

import signal
from unittest.mock import AsyncMock, Mock

import pytest

from tests.service.rig import OWNER, WEBCAM, enrolled, profile_with, strangers_keys
from tests.service.test_commands import typeguard  # noqa: F401
from tests.service.test_lifecycle import owned  # noqa: F401
from tests.typists import typing_keys
from typeguard_daemon.channels.keys.recording import write_keys
from typeguard_daemon.desktop import autostart, watchdog
from typeguard_daemon.desktop.linux import notifications, process
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.file import ProfileFile
from typeguard_daemon.runtime.lifecycle import RESTART_ME
from typeguard_daemon.runtime.reminders import REMIND_TO_ENROL_EVERY_S
from typeguard_daemon.storage.admin_policy import AdminPolicy

STOPS = [
    ("stop", {}),
    ("uninstall", {}),
    ("autostart.waive", {}),
    ("trial", {}),
    *(
        ("settings.set", {"changes": {name: value}})
        for name, value in {
            "mode": "watch",
            "camera": "off",
            "face_check": False,
            "face_camera": "another",
            "evdev": None,
            "lock_command": "true",
            "unlock_needs_password": False,
            "weights": "/mine",
        }.items()
    ),
]
ERASURES = [
    ("profile.delete", {}),
    ("profile.reset", {}),
    ("uninstall", {"purge": True}),
    ("enrol.start", {"consent": "enrol"}),
]


def refusal(rig, request, **arguments):
    with pytest.raises(TypeGuardError) as raised:
        rig.ask(request, **arguments)
    return raised.value.code


@pytest.fixture
def recording(tmp_path):
    write_keys(tmp_path / "owner.keys.csv", typing_keys(OWNER, 1000))
    return tmp_path / "owner.keys.csv"


@pytest.mark.parametrize(
    ("rules", "forbidden"),
    [
        ({}, []),
        ({"allow_stop": False}, ["stop", "erase"]),
        ({"allow_stop": False, "allow_erase": True}, ["stop"]),
        ({"allow_that_was_me": False}, ["erase", "that_was_me", "add_to_profile"]),
        ({"allow_add_to_profile": False, "allow_erase": True}, ["add_to_profile"]),
        ({"allow_that_was_me": False, "allow_add_to_profile": True}, ["that_was_me"]),
        ({"allow_stop": False, "enabled": False}, []),
    ],
)
def test_a_rule_brings_the_one_that_would_get_round_it(rules, forbidden):
    assert AdminPolicy.model_validate(rules).forbids == forbidden


@pytest.mark.parametrize(("rule", "requests"), [("allow_stop", STOPS + ERASURES), ("allow_erase", ERASURES)])
def test_a_forbidden_request_costs_no_lock_and_no_password_helps(rig, rule, requests):
    rig.desktop.set_policy(f"{rule} = false\nmax_pause_minutes = 5")
    rig.enrol("keys").desktop.paths.settings.write_text("evdev = true\n")
    rig.start()
    for locks in (0, 1):
        codes = {refusal(rig, request, **arguments) for request, arguments in requests}
        assert (codes, rig.saver.calls) == ({"forbidden_by_policy"}, locks)
        rig.prove()
    assert rig.desktop.events("refused")[-1]["code"] == "refused.policy"
    assert rig.ask("pause", seconds=86400)["state"] == "paused"
    rig.skip(301)
    assert rig.state == "protecting"
    rig.caller.root = True
    assert rig.ask("profile.delete")["state"] == "off"


def test_edits_of_the_files_are_undone_even_with_proof_or_between_runs(rig):
    rig.desktop.set_policy("allow_stop = false")
    paths = rig.enrol("keys").desktop.paths
    rig.start().prove()
    paths.settings.write_text('mode = "watch"\nunlock_needs_password = false\n')
    paths.profile.unlink()
    rig.wait(lambda: paths.profile.exists() and "unlock" not in paths.settings.read_text())
    assert (rig.state, rig.status["proof"]["off_because"], rig.saver.calls) == ("protecting", None, 1)


def test_with_no_daemon_the_commands_refuse_too_until_the_policy_turns_it_off(rig, typeguard, recording):  # noqa: F811
    rig.desktop.set_policy("allow_stop = false")
    assert typeguard("enroll", "--from", recording)[0] == 0
    assert ["recordings" in entry["cause"] for entry in rig.desktop.events("consent")] == [True]
    autostart.manager().install()
    before = rig.desktop.paths.profile.read_bytes()
    for command in ("service uninstall", "service uninstall --purge", "profile delete", "config set camera off"):
        code, _, error = typeguard(*command.split())
        assert (code, "policy forbids" in error) == (1, True), command
    code, _, error = typeguard("enroll", "--from", recording)
    assert (code, "An admin of this computer can read" in error, "forbids erasing" in error) == (1, True, True)
    assert rig.desktop.paths.profile.read_bytes() == before and autostart.manager().status()["installed"]
    assert len(rig.desktop.events("consent")) == 1
    rig.desktop.set_policy("allow_stop = false\nenabled = false")
    assert (typeguard("service", "uninstall", "--purge")[0], rig.desktop.paths.profile.exists()) == (0, False)


def test_a_stand_in_cannot_join_the_profile_but_a_damaged_one_can_be_replaced(rig, typeguard, recording):  # noqa: F811
    rig.desktop.set_policy("allow_that_was_me = false")
    rig.enrol("keys")
    for options in ((), ("--add",)):
        assert "forbids adding" in typeguard("enroll", "--from", recording, *options)[2]
    assert "forbids erasing" in typeguard("profile", "delete")[2]  # Or the next enrolment would be a first one.
    rig.start().type(strangers_keys())
    rig.unlock()
    assert list(rig.status["offer"]["answers"]) == ["someone-else", "pause-hour", "pause-today"]
    assert refusal(rig, "answer", choice="me") == "forbidden_by_policy"
    assert {refusal(rig, "enrol.start", consent=what) for what in ("enrol", "add", "face")} == {"forbidden_by_policy"}
    assert rig.ask("answer", choice="pause-hour")["state"] == "paused"
    rig.desktop.paths.profile.write_bytes(b"torn")
    assert typeguard("enroll", "--from", recording)[0] == 0


@pytest.mark.parametrize("running", [False, True])
def test_adding_to_no_profile_is_logged_as_a_new_profile(rig, typeguard, recording, running):  # noqa: F811
    if running:
        ProfileFile(rig.desktop.paths.staged_profile).save(profile := profile_with((enrolled("keys"),)))
        rig.start("off").ask("profile.adopt", enrolment=profile.enrolment, add=True)
    else:
        typeguard("enroll", "--from", recording, "--add")
    (entry,) = rig.desktop.events("profile" if running else "offline")
    assert entry["cause"] == "A new profile was enrolled"


def test_an_enrolment_cannot_open_a_camera_that_the_policy_turns_off(rig):
    rig.desktop.set_policy('camera = "off"')
    rig.start("off").ask("enrol.start", consent="enrol")
    assert refusal(rig, "enrol.camera", name=WEBCAM) == "held_by_policy"
    rig.ask("enrol.camera", name=None)
    assert rig.webcam.opened == []


def test_a_signal_is_no_way_out_even_with_proof_or_in_a_pilot(owned):  # noqa: F811
    owned.set_policy('allow_stop = false\nmode = "watch"')
    owned.start_daemon(state="watching")
    owned.prove()
    owned.daemon.send_signal(signal.SIGTERM)
    assert (owned.daemon.wait(), len(owned.lockers_started())) == (RESTART_ME, 1)
    assert "against the admin's policy" in owned.events("stop")[-1]["cause"]
    owned.paths.settings.write_text('camera = "off"\n')
    owned.start_daemon(state="watching")
    assert owned.ask("settings.list")["settings"]["camera"]["value"] == ""


@pytest.mark.parametrize("masked", [False, True])
def test_a_service_that_was_disabled_or_masked_is_put_back(rig, monkeypatch, masked):
    rig.desktop.set_policy("allow_stop = false")
    rig.desktop.script("systemctl", "exit 1")
    monkeypatch.setattr(watchdog, "supervised", lambda: True)
    manager = autostart.manager()
    if masked:
        manager.install()
        manager.path.unlink()
        manager.path.symlink_to("/dev/null")
    rig.start("off").tick()
    rig.wait(lambda: "policy.autostart_restored" in rig.desktop.paths.events.read_text())
    assert manager.status()["installed"] and "ExecStart" in manager.path.read_text()


def test_the_user_is_reminded_to_enrol_until_it_is_done(rig, monkeypatch):
    monkeypatch.setattr(notifications.Notifier, "ask", ask := AsyncMock(return_value="enrol"))
    monkeypatch.setattr(process, "launch", launch := Mock())

    def reminders(after_s):
        rig.skip(after_s)
        rig.tick()
        return ask.call_count

    rig.start("off")
    assert reminders(0) == 0
    rig.desktop.set_policy("require_enrolment = true")
    assert [reminders(s) for s in (0, 600, REMIND_TO_ENROL_EVERY_S)] == [1, 1, 2]
    assert launch.call_args.args[0][-1] == "enroll" and rig.status["policy"]["requires_enrolment"]
    rig.ask("enrol.start", consent="enrol")
    assert "agreed in the wizard" in rig.desktop.events("consent")[0]["cause"]
    rig.enrol("keys").ask("enrol.cancel")
    assert reminders(REMIND_TO_ENROL_EVERY_S) == 2
