"""The eight rules of docs/threat-model.md, through the whole daemon. Rule 7 has a file of its own."""

from dataclasses import replace
from unittest.mock import AsyncMock

import numpy as np
import pytest

from tests import needs
from tests.service.rig import OWNER, enrolled, profile_with, strangers_keys
from tests.typists import typing_keys
from typeguard_daemon.channels.keys.recording import KeyPress, Keys
from typeguard_daemon.channels.keys.scorer import KeyScorer
from typeguard_daemon.desktop import screen
from typeguard_daemon.desktop.linux import password
from typeguard_daemon.desktop.linux.idle import IdleMonitor
from typeguard_daemon.engine.events import InputEnded
from typeguard_daemon.engine.thresholds import FIGURES
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.codec import encode
from typeguard_daemon.profile.file import ProfileFile
from typeguard_daemon.runtime.reminders import REMIND_OF_TRIAL_EVERY_S, Reminders
from typeguard_daemon.service.protocol import ANSWER_LABELS, ProofNeeded


def test_rule_1_only_typing_is_evidence(rig):
    rig.enrol("keys").start()
    keys = strangers_keys(300)
    for start in range(0, len(keys), 5):  # Until trust has room to move both ways.
        rig.type(keys[start : start + 5])
        rig.parts.engine.send(InputEnded())
        if (doubt := rig.parts.engine.confidence) < 1:
            break
    assert 0 < doubt < 1
    shortcuts = [
        p for n, key in enumerate("cv" * 50) for p in (KeyPress("ctrl", n, n + 0.4), KeyPress(key, n + 0.1, n + 0.2))
    ]
    rig.type(Keys.from_presses(shortcuts))
    rig.type(Keys.from_presses(KeyPress("down", n / 5, n / 5 + 0.1) for n in range(100)))
    rig.type(replace(keys[:150], down_s=np.arange(150) / 100, up_s=np.arange(150) / 100 + 0.004))
    assert rig.parts.engine.confidence == doubt
    rig.type(keys)
    assert rig.saver.active


def test_rule_1_keys_that_arrive_late_are_judged_by_their_own_times(rig):
    rig.enrol("keys").start()
    rig.type(typing_keys(OWNER, 150, take=1), late_s=106)
    assert not rig.saver.active
    rig.type(strangers_keys(), late_s=106)
    assert rig.desktop.events("lock")[0]["channel"] == "keys"


def test_rule_2_with_the_camera_covered_keys_decide(rig):
    rig.webcam.filter = lambda image: image // 40
    rig.enrol("keys", "hands").start()
    rig.type(typing_keys(OWNER, 5))
    rig.wait(lambda: rig.status["live_channels"] == ["keys"])
    assert (rig.status["state"], rig.status["channels"]["hands"]["problem"]["cause"]) == (
        "protecting",
        "The camera's picture is dark",
    )
    rig.type(strangers_keys())
    assert rig.desktop.events("lock")[0]["channel"] == "keys"


def test_rule_2_losing_the_last_channel_during_use_locks(rig):
    rig.enrol("hands").start()
    rig.webcam.unplug()
    rig.skip(600)
    assert (rig.status["state"], rig.status["remedy"], rig.saver.calls) == ("impaired", "Plug it in", 0)
    rig.type(typing_keys(OWNER, 200))
    assert "not connected" in rig.desktop.events("lock")[0]["cause"]


def test_rule_2_with_no_keys_papering_over_the_lens_locks(rig, monkeypatch):
    async def in_use(_):
        return True

    monkeypatch.setattr(IdleMonitor, "active", in_use)
    setup = enrolled("hands", with_view=True)
    ProfileFile(rig.desktop.paths.profile).save(profile_with((setup,)))
    rig.keys_work, rig.webcam.filter = (
        False,
        lambda image: np.random.default_rng().integers(200, 210, image.shape, "u1"),
    )
    rig.start().wait(lambda: "shows no hands" in rig.status["reason"])
    for _ in range(6):
        rig.skip(2)
    assert "shows no hands" in rig.desktop.events("lock")[0]["cause"]


def test_rule_2_an_engine_that_fails_is_a_lost_channel_and_logs_no_key(rig, monkeypatch, caplog):
    rig.enrol("keys").start()
    with monkeypatch.context() as broken:
        broken.setattr(KeyScorer, "feed", lambda _, press, context: float(repr(press)))
        rig.type(typing_keys(OWNER, 200))
    assert rig.desktop.events("lock")[0]["cause"].startswith("Judging keys failed (ValueError)")
    assert ("Judging keys failed" in caplog.text, "down_s=" in caplog.text) == (True, False)
    rig.unlock()
    rig.type(typing_keys(OWNER, 60))
    assert rig.state == "protecting"


def test_rule_2_a_keyring_still_locked_at_login_is_no_fault(rig):
    rig.enrol("keys").desktop.stop_keyring()
    rig.start("impaired")
    rig.type(typing_keys(OWNER, 200))
    assert "keyring" in rig.status["reason"]
    rig.desktop.start_keyring()
    rig.skip(60)
    rig.wait(lambda: rig.state == "protecting")
    assert rig.saver.calls == 0


WEAKENINGS = {
    "pause": {"seconds": 60},
    "stop": {},
    "trial": {},
    "settings.set": {"changes": {"sensitivity": "relaxed"}},
    "profile.reset": {},
    "profile.delete": {},
    "enrol.start": {},
}


def test_rule_3_each_weakening_locks_and_the_unlock_applies_none(rig):
    rig.enrol("keys").start()
    before = rig.desktop.paths.profile.read_bytes()
    for request, arguments in WEAKENINGS.items():
        with pytest.raises(ProofNeeded):
            rig.ask(request, **arguments)
        rig.unlock()
        assert (rig.status["state"], rig.status["sensitivity"]) == ("protecting", "balanced")
        rig.skip(61)
    assert rig.saver.calls == len(WEAKENINGS)
    assert rig.desktop.paths.profile.read_bytes() == before


def test_rule_3_tightening_root_and_the_policy_need_no_proof(rig):
    rig.enrol("keys").start()
    rig.ask("settings.set", changes={"sensitivity": "strict"})
    rig.caller.root = True
    assert rig.ask("pause", seconds=60)["state"] == "paused"
    rig.ask("resume")
    rig.desktop.set_policy("enabled = false")
    rig.wait(lambda: rig.state == "off")
    assert not rig.status["channels"]["keys"]["open"]
    rig.type(strangers_keys(300))
    assert rig.saver.calls == 0
    rig.desktop.policy.unlink()
    rig.wait(lambda: rig.state == "protecting")


@pytest.mark.parametrize("while_locked", [False, True])
def test_rule_3_a_looser_file_is_taken_back_and_accepted_only_with_proof(rig, while_locked):
    rig.enrol("keys").start()
    file = rig.desktop.paths.settings
    if while_locked:
        rig.ask("lock")
        rig.saver.unlock()  # The daemon learns of the edit and the unlock at once.
    file.write_text('# Mine\nadapt = false\nmode = "watch"\n')
    rig.wait() if while_locked else rig.unlock()
    rig.wait()
    assert (rig.status["state"], file.read_text()) == ("protecting", "# Mine\nadapt = false\n")
    file.write_text('adapt = false\nmode = "watch"\n')
    rig.wait(lambda: rig.state == "watching")


def test_rule_3_a_deleted_profile_file_locks_and_is_put_back_but_a_touched_one_is_left(rig):
    rig.enrol("keys").start()
    rig.desktop.paths.profile.touch()
    rig.wait()
    assert rig.saver.calls == 0
    rig.desktop.paths.profile.unlink()
    rig.unlock()
    rig.wait(rig.desktop.paths.profile.exists)
    assert (rig.status["state"], rig.stored().setups[0].name) == ("protecting", "desk")


def test_rule_4_the_owner_is_never_trapped(rig):
    rig.desktop.set_policy("max_pause_minutes = 10")
    rig.enrol("keys").start()
    rig.type(strangers_keys())
    rig.unlock()
    assert rig.status["confidence"] == 1
    assert list(rig.status["offer"]["answers"]) == ["me", "someone-else", "pause-hour"]
    assert rig.status["offer"]["answers"]["pause-hour"] == "Pause for 10 minutes"
    keys = strangers_keys()
    rig.type(keys[keys.down_s < keys.down_s[0] + 40])
    assert rig.saver.calls == 1
    assert rig.ask("answer", choice="pause-hour")["state"] == "paused"
    rig.start("paused").skip(500)
    assert rig.state == "paused"
    rig.skip(101)
    assert rig.state == "protecting"


def test_rule_4_a_notification_gives_the_reason_and_takes_the_answer(rig):
    desktop = rig.desktop
    chooser = desktop.script("chooser", f'tee "{desktop.folder}/menu" | grep "an hour"')
    (desktop.folder / "dunstrc").write_text(f"[global]\ndmenu = {chooser}\n")
    desktop.start_display()
    desktop.spawn(needs.program("dunst"), "-config", desktop.folder / "dunstrc")
    desktop.wait_for_name("org.freedesktop.Notifications")
    rig.enrol("keys").start().type(strangers_keys())
    rig.unlock()
    rig.wait(lambda: desktop.run("dunstctl", "count", "displayed").stdout.strip() == "1")
    desktop.run("dunstctl", "context")
    rig.wait(lambda: rig.state == "paused")
    assert all(label in (desktop.folder / "menu").read_text() for label in [*ANSWER_LABELS.values()][:3])
    rig.wait(lambda: "did not match the owner's" in desktop.run("dunstctl", "history").stdout)


def test_rule_4_a_fault_that_cannot_be_recorded_only_warns(rig):
    rig.enrol("hands").start()
    rig.desktop.paths.state.unlink()
    rig.desktop.paths.state.mkdir()
    rig.webcam.unplug()
    rig.type(typing_keys(OWNER, 200))
    assert rig.saver.calls == 0
    assert "not connected" in rig.desktop.events("warning")[0]["cause"]


def test_rule_5_a_failed_lock_warns_and_only_the_systems_prompt_then_gives_proof(rig, monkeypatch):
    answers = [True, False]

    async def prompt(_reason):
        return answers.pop()

    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", 0.2)
    monkeypatch.setattr(password, "ask_password", prompt)
    rig.saver.works = False
    rig.enrol("keys").start()
    with pytest.raises(TypeGuardError, match="No lock of the screen was confirmed"):
        rig.ask("lock")
    assert (rig.status["state"], rig.desktop.events("lock"), len(rig.desktop.events("warning"))) == ("impaired", [], 1)
    for _ in range(2):
        rig.skip(75)
        with pytest.raises(ProofNeeded):
            rig.ask("profile.delete")
        rig.wait(lambda: not rig.status["proof"]["prompting"])
    assert (answers, rig.ask("profile.delete")["state"]) == ([], "off")


def test_rule_5_a_lock_that_fails_comes_as_soon_as_it_can_with_no_more_typing(rig, monkeypatch):
    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", 0.2)
    rig.saver.works = False
    rig.enrol("keys").start().type(strangers_keys(200), tick_s=30)
    assert (rig.status["state"], rig.status["confidence"] < 0.5) == ("impaired", True)
    rig.saver.works = True
    rig.skip(11)
    assert (rig.status["state"], rig.desktop.events("lock")[0]["channel"]) == ("locked", "keys")


def test_rule_5_with_no_password_it_still_locks_and_asks_no_proof(rig):
    rig.enrol("keys").desktop.paths.settings.write_text("unlock_needs_password = false")
    rig.start()
    assert "no password" in rig.status["proof"]["off_because"]
    rig.ask("settings.set", changes={"sensitivity": "relaxed"})
    rig.type(strangers_keys())
    assert rig.saver.active


def test_rule_6_a_strangers_hour_teaches_nothing_even_when_no_lock_stops_them(rig, monkeypatch):
    monkeypatch.setattr("typeguard_daemon.engine.counting.LIMITS", {})  # Each would score the hour again, for `report`.
    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", 0)
    rig.saver.works = False
    rig.enrol("keys").start()
    before, keys = rig.desktop.paths.profile.read_bytes(), strangers_keys(1500)
    for _ in range(int(3600 / (keys.up_s[-1] - keys.down_s[0])) + 1):
        rig.type(keys, tick_s=30)
    rig.skip(600)
    assert rig.saver.calls > 10
    assert (rig.desktop.paths.profile.read_bytes(), rig.parts.profiles.profile.setups[0].adapted) == (before, {})


def test_rule_6_typing_after_an_unlock_teaches_unless_a_lock_follows_and_a_reset_undoes_it(rig):
    rig.enrol("keys").start()
    own = enrolled("keys").sentences[0]
    rig.type(own[own.down_s < own.down_s[0] + 240])
    rig.type(strangers_keys())
    rig.unlock()
    rig.skip(1000)
    assert not rig.stored().setups[0].adapted
    rig.prove()
    rig.type(own)
    rig.skip(400)
    rig.type(own[:100])
    rig.wait(lambda: rig.stored().setups[0].adapted)
    rig.prove()
    rig.ask("profile.reset")
    assert encode(replace(rig.stored(), enrolment="")) == encode(profile_with((enrolled("keys"),), enrolment=""))


def test_rule_6_a_trial_counts_but_never_locks_and_learns_from_the_owner_alone(rig):
    rig.start("off").ask("trial")
    rig.enrol("keys").wait(lambda: rig.parts.profiles.profile)
    rig.type(strangers_keys(1500))
    assert not rig.parts.profiles.profile.setups[0].adapted
    rig.skip(1000)
    rig.type(typing_keys(OWNER, 1500, take=1))
    assert rig.parts.profiles.profile.setups[0].adapted
    assert rig.status["trial"]["would_have_locked"] == len(rig.desktop.events("would_lock")) > 0
    assert (rig.saver.calls, rig.ask("arm")["state"]) == (0, "protecting")


def test_rule_6_an_overdue_trial_learns_nothing_and_its_reminder_returns(rig, monkeypatch):
    offer = AsyncMock()
    monkeypatch.setattr(Reminders, "_offer_to_arm", offer)
    rig.enrol("keys").start().prove()
    rig.ask("trial", days=1e-9)

    def offers():
        rig.wait(lambda: rig.parts.reminders.tend() is None)
        return offer.call_count

    assert offers() == 1
    rig.type(typing_keys(OWNER, 2000, take=1))
    assert (rig.parts.profiles.profile.setups[0].adapted, offers()) == ({}, 1)
    rig.skip(REMIND_OF_TRIAL_EVERY_S)
    assert offers() == 2


@pytest.mark.parametrize("choice", ["someone-else", None])
def test_rule_6_no_answer_means_no(rig, choice):
    rig.enrol("keys").start()
    rig.type(strangers_keys())
    rig.unlock()
    if choice:
        rig.ask("answer", choice=choice)
    rig.type(strangers_keys())
    assert (rig.saver.calls, len(rig.stored().setups)) == (2, 1)


def test_rule_6_a_requests_lock_offers_no_way_to_accept_earlier_typing(rig, monkeypatch):
    rig.enrol("keys").start()
    with monkeypatch.context() as impatient:
        impatient.setattr(screen, "CONFIRM_WITHIN_S", 0)
        rig.saver.works = False
        rig.type(strangers_keys(300))
    rig.saver.works = True
    rig.prove()
    rig.ask("answer", choice="someone-else")
    rig.skip(61)
    with pytest.raises(ProofNeeded):
        rig.ask("pause", seconds=60)
    rig.unlock()
    with pytest.raises(TypeGuardError, match="No lock is waiting"):
        rig.ask("answer", choice="me")
    rig.skip(61)
    rig.type(strangers_keys())
    assert (rig.saver.active, len(rig.stored().setups)) == (True, 1)


def test_rule_8_that_was_me_adds_a_set_up_and_overwrites_none(rig):
    rig.enrol("keys").start()
    rig.type(strangers_keys())  # The owner, at a keyboard that changes everything.
    rig.unlock()
    rig.skip(61)
    with pytest.raises(ProofNeeded):
        rig.ask("answer", choice="me")
    rig.unlock()
    rig.ask("answer", choice="me")
    rig.type(strangers_keys(1000, take=1))
    rig.skip(200)
    rig.wait(lambda: len(rig.stored().setups) == 2)
    rig.type(strangers_keys(150, take=2))
    rig.type(typing_keys(OWNER, 150))
    first, added = rig.stored().setups
    assert rig.saver.calls == 2
    assert np.array_equal(first.enrolled["keys"]["summary"], enrolled("keys").enrolled["keys"]["summary"])
    assert added.sentences == ()
    assert rig.status["typical_keys_to_lock"] > FIGURES["balanced"].keys_to_lock


@pytest.mark.parametrize("channels", [("keys", "hands"), ("hands",)])
def test_rule_8_the_engine_is_told_when_the_camera_has_moved(rig, channels):
    setup = enrolled(*channels, with_view=True)
    ProfileFile(rig.desktop.paths.profile).save(profile_with((setup,)))
    rig.start().type(typing_keys(OWNER, 3))
    rig.wait(lambda: rig.press_arrow() or rig.parts.sensors["hands"].state.device.view is not None)
    rig.wait()
    assert not rig.status["channels"]["hands"]["moved"]
    rig.webcam.filter = lambda image: np.roll(image, (70, 90), (0, 1))
    rig.wait(lambda: rig.press_arrow() or rig.status["channels"]["hands"]["moved"])
    rig.type(typing_keys(OWNER, 3))
    assert rig.parts.engine._engine._context.sensors["hands"].moved
