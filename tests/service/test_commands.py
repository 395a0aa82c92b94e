"""The commands with no daemon running, called in this process."""

import json
import os
import re
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import typer

from tests.service.rig import OWNER
from tests.typists import typing_keys, typing_video
from typeguard_daemon.channels.keys.recording import write_keys
from typeguard_daemon.cli import app
from typeguard_daemon.cli.durations import seconds_in
from typeguard_daemon.errors import TypeGuardError


@pytest.fixture
def typeguard(rig, monkeypatch, capfd):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["typeguard", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            app.main()
        return (ending.value.code, *capfd.readouterr())

    return run


def reply(typeguard, *arguments):
    code, out, err = typeguard(*arguments, "--json")
    assert code == 0, err
    return json.loads(out)


def test_bad_recordings_give_one_line_and_leave_the_profile_alone(rig, typeguard, tmp_path):
    before = rig.enrol("keys").desktop.paths.profile.read_bytes()
    short = typing_video(tmp_path / "short.avi", OWNER, 1.5)
    (tmp_path / "cut.avi").write_bytes(short.read_bytes()[: short.stat().st_size // 3])
    (tmp_path / "torn.hands.npz").write_bytes(b"PK\x03\x04")
    for name in ("empty.mp4", "blank.keys.csv"):
        (tmp_path / name).touch()
    (tmp_path / "folder").mkdir()
    write_keys(tmp_path / "few.keys.csv", typing_keys(OWNER, 40))
    writer = cv2.VideoWriter(tmp_path / "wall.avi", cv2.VideoWriter.fourcc(*"MJPG"), 30, (160, 120))
    for _ in range(30):
        writer.write(np.full((120, 160, 3), 128, np.uint8))
    writer.release()
    causes = {
        "missing.mp4": "no file",
        "empty.mp4": "empty",
        "blank.keys.csv": "empty|no rows|header",
        "folder": "no recordings",
        "cut.avi": "cut short",
        "torn.hands.npz": "torn.hands.npz",
        "wall.avi": "no hands",
        "short.avi": "needed|too",
        "few.keys.csv": "needed",
    }
    for name, cause in causes.items():
        code, out, err = typeguard("enroll", "--from", tmp_path / name)
        assert (code, out, err.count("\n")) == (1, "", 1), err
        assert re.search(cause, err), err
    assert rig.desktop.paths.profile.read_bytes() == before
    assert not rig.desktop.paths.staged_profile.exists()


def test_set_ups_are_enrolled_listed_calibrated_and_erased(rig, typeguard, tmp_path):
    write_keys(tmp_path / "owner.keys.csv", typing_keys(OWNER, 1000))
    for options in ((), ("--add", "--name", "café")):
        assert reply(typeguard, "enroll", "--from", tmp_path / "owner.keys.csv", *options)["channels"] == ["keys"]
    assert [setup["name"] for setup in reply(typeguard, "profile", "show")["setups"]] == ["desk", "café"]
    assert set(reply(typeguard, "thresholds", "calibrate")["false_locks"]) == {"relaxed", "balanced", "strict"}
    reply(typeguard, "profile", "remove", "desk")
    assert "desk" not in typeguard("profile", "show")[1]
    reply(typeguard, "profile", "delete")
    assert [entry["event"] for entry in reply(typeguard, "events")] == ["offline", "consent"] * 2 + ["offline"] * 2
    assert typeguard("profile", "show")[::2] == (1, "typeguard: There is no profile. Run `typeguard enroll`.\n")


def test_settings_say_where_they_come_from_and_keep_to_the_policy(rig, typeguard, tmp_path):
    rig.desktop.set_policy('sensitivity = "balanced"')
    assert reply(typeguard, "config", "get", "sensitivity")["source"] == "policy"
    assert "policy holds" in typeguard("thresholds", "set", "relaxed")[2]
    reply(typeguard, "thresholds", "set", "STRICT")
    assert reply(typeguard, "config", "list")["sensitivity"] == {"value": "strict", "source": "user"}
    assert "Write adapt" in typeguard("config", "set", "adpat", "no")[2]
    assert "cannot be loaded" in typeguard("config", "set", "weights", tmp_path)[2]
    reply(typeguard, "config", "reset")
    assert rig.desktop.paths.settings.read_text().strip() == ""


def test_with_no_daemon_status_says_so_lock_still_locks_and_pause_fails(rig, typeguard):
    assert reply(typeguard, "status")["state"] == "not running"
    assert [typeguard(*words)[0] for words in (("status", "--check"), ("pause", "5m"), ("pause",))] == [6, 3, 2]
    assert reply(typeguard, "events") == []
    assert (typeguard("lock")[0], rig.saver.active) == (0, True)


def test_root_leaves_no_file_in_another_users_folder(rig, typeguard, monkeypatch):
    rig.desktop.home.mkdir()
    if os.getuid() == 0:
        os.chown(rig.desktop.home, 12345, -1)
    monkeypatch.setattr(os, "getuid", lambda: 0)
    assert "another user" in typeguard("config", "set", "adapt", "false")[2]
    assert (typeguard("config", "list")[0], list(rig.desktop.home.iterdir())) == (0, [])


def test_durations():
    assert [seconds_in(text) for text in ("90s", " 1H 30 min", "0.5d")] == [90, 5400, 43200]
    for text in ("", "5", "0m", "-1h", "1h or so", "1e9h"):
        with pytest.raises(TypeGuardError, match="not a duration"):
            seconds_in(text)


def test_the_shell_completes_setting_names(typeguard, monkeypatch):
    words = {"_TYPEGUARD_COMPLETE": "complete_bash", "COMP_WORDS": "typeguard config set sens", "COMP_CWORD": "3"}
    for name, value in words.items():
        monkeypatch.setenv(name, value)
    assert typeguard()[1].split() == ["sensitivity"]


def test_the_reference_names_every_command():
    reference = (Path(__file__).parents[2] / "docs/commands.md").read_text()
    for name, command in typer.main.get_command(app.app).commands.items():
        for words in [f"{name} {inner}" for inner in getattr(command, "commands", ())] or [name]:
            assert f"`{words}" in reference
