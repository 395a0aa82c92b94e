"""The `typeguard` command from enrolment to lock, with no stand-in: Xvfb, D-Bus, gnome-keyring, xdotool and i3lock."""

import json
import signal
from itertools import islice

import cv2
import pytest

from tests import needs
from tests.desktop_session import wait_until
from tests.service.rig import recognisers, store_profile
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.replay import replay
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_daemon.recognition.keys.typing import typing_only
from typeguard_daemon.recordings.keys import KEY_CODE, read_keys, write_keys
from typeguard_daemon.sensing.video import Video
from typeguard_daemon.service.lifecycle import RESTART_ME

OWNERS_KEYS = 100


def plainly_different_people(folder):
    """An enrolment, more of that person and a stranger. How often the model errs is measured elsewhere."""
    people = [typing_only(read_keys(path)) for path in sorted(folder.glob("*/01.keys.csv"))[:12]]
    people = [keys[keys.code != KEY_CODE["other"]] for keys in people]

    def lasts(owner, keys):
        engine = Engine(recognisers(), [recognisers().enrol([owner[:1000]])], LIMITS["balanced"])
        return next((j.t - keys.down_s[0] for j in replay(engine, None, keys) if j.lock), 1e9)

    def least_confidence(owner):
        engine = Engine(recognisers(), [recognisers().enrol([owner[:1000]])], LIMITS["balanced"])
        return min(j.confidence for j in replay(engine, None, owner[1000 : 1000 + OWNERS_KEYS]))

    steadiest = sorted(people, key=least_confidence)[-4:]
    owner = min(steadiest, key=lambda keys: keys.down_s[1000 + OWNERS_KEYS] - keys.down_s[1000])  # The quickest.
    stranger = min((keys[1000:1400] for keys in people if keys is not owner), key=lambda keys: lasts(owner, keys))
    return owner[:1000], owner[1000 : 1000 + OWNERS_KEYS], stranger


def test_the_owners_keys_do_not_lock_a_strangers_do_and_the_owner_carries_on(desktop, dataset):
    enrolment, owner, stranger = plainly_different_people(dataset("keys-bbmas"))
    write_keys(desktop.folder / "owner.keys.csv", enrolment)
    desktop.typeguard("enroll", "--from", desktop.folder / "owner.keys.csv")
    assert desktop.start_daemon(env={"TEST_PROOF_S": "0.1"})["live_channels"] == ["keys"]
    desktop.type(owner)
    assert (desktop.ask("status")["state"], desktop.lockers_started()) == ("protecting", [])

    typist = desktop.start_typing(stranger)
    lock = desktop.wait_for_lock()
    desktop.stop_typing(typist)
    assert (lock["channel"], lock["threshold"]) == ("keys", LIMITS["balanced"])
    assert desktop.wait_for("locked")["confirmed_locker"] == "i3lock"

    desktop.unlock()
    assert desktop.wait_for("protecting")["offer"]["kind"] == "typist"
    desktop.type(owner[: OWNERS_KEYS // 4])
    assert (desktop.ask("status")["state"], len(desktop.lockers_started())) == ("protecting", 1)


def halves(video, folder):
    frames = iter(video)
    for name in ("first.avi", "second.avi"):
        writer = None
        for frame in islice(frames, video.frames // 2):
            size = frame.image.shape[1::-1]
            writer = writer or cv2.VideoWriter(folder / name, cv2.VideoWriter.fourcc(*"MJPG"), video.fps, size)
            writer.write(frame.image)
        writer.release()
        yield folder / name


def test_a_strangers_video_locks_and_the_owners_does_not(desktop):
    first, second = halves(Video(needs.data("video/side-above.mp4")), desktop.folder)
    assert desktop.json("enroll", "--from", first)["channels"] == ["hands"]
    desktop.start_daemon("--camera", second, state=None)
    desktop.wait_for("protecting", lambda status: status["channels"]["hands"]["hands_seen"] == 2)
    assert desktop.wait_for("impaired")["reason"] == "The video has ended"
    assert desktop.lockers_started() == []
    desktop.stop_daemon()
    desktop.paths.memory.unlink()  # Or the minute after that proof would spare the stranger.

    desktop.start_daemon("--camera", needs.data("video/front.mp4"), state=None)
    assert desktop.wait_for_lock(2)["channel"] == "hands"


@pytest.fixture
def owned(desktop, monkeypatch):
    desktop.enter(monkeypatch)
    store_profile(desktop, "keys")
    return desktop


@pytest.fixture
def armed(owned):
    owned.start_daemon()
    return owned


def test_a_kill_locks_at_the_next_start_and_no_command_meanwhile_hides_it(armed):
    armed.daemon.kill()
    armed.daemon.wait()
    armed.typeguard("profile", "delete")
    armed.start_daemon(state="locked")
    assert armed.wait_for_lock()["cause"].startswith("TypeGuard was killed")
    armed.unlock()
    assert armed.wait_for("impaired")["reason"] == "The profile has vanished"
    assert armed.json("profile", "delete")["state"] == "off"


def test_an_unapproved_stop_locks_once_an_hour_and_the_lock_outlives_the_daemon(armed):
    armed.daemon.send_signal(signal.SIGTERM)
    assert (armed.daemon.wait(), bool(armed.locker_pid())) == (RESTART_ME, True)
    armed.start_daemon(state="locked", env={"TEST_PROOF_S": "0.5"})
    armed.unlock()
    wait_until(lambda: armed.events("unlock"))
    armed.wait_for("protecting", lambda status: status["proof"]["needed"])
    armed.daemon.send_signal(signal.SIGTERM)
    assert (armed.daemon.wait(), len(armed.lockers_started())) == (RESTART_ME, 1)
    assert "without the owner's proof" in armed.events("warning")[-1]["cause"]


def test_a_logout_is_no_fault(desktop, owned):
    desktop.start_logind()
    desktop.start_daemon()
    desktop.set_session("State", "<'closing'>")
    desktop.daemon.send_signal(signal.SIGTERM)
    assert desktop.daemon.wait() == 0
    desktop.set_session("State", "<'active'>")
    desktop.start_daemon()
    assert (desktop.lockers_started(), desktop.events("warning")) == ([], [])


def test_a_command_that_weakens_locks_and_works_after_the_unlock(armed):
    refused = armed.typeguard("pause", "1h", check=False)
    assert (refused.returncode, "pause for 60 minutes" in refused.stderr) == (4, True)
    armed.wait_for_lock()
    armed.unlock()
    armed.wait_for("protecting")
    assert armed.json("pause", "1h")["state"] == "paused"
    assert armed.typeguard("status", "--check", check=False).returncode == 6
    findings = {f["check"]: f for f in json.loads(armed.typeguard("doctor", "--json", check=False).stdout)["checks"]}
    assert {check for check in findings if findings[check]["result"] != "ok"} == {"camera", "autostart"}, findings
    assert "service install" in findings["autostart"]["remedy"]
    armed.prove()
    armed.typeguard("service", "uninstall", "--purge")
    assert (armed.daemon.wait(), list(armed.home.iterdir())) == (0, [])
