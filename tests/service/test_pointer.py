"""The pointer through the whole daemon. Its listener is a stand-in, and the people are simulated."""

import io
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tests.pointer.pointing import BRISK, CAREFUL, clicking, enrolment
from tests.service.rig import enrolled, profile_with, recognisers, store_profile, strangers_keys
from tests.service.test_check import Window, drawn
from tests.service.test_glance import laptop  # noqa: F401
from typeguard_daemon.channels.pointer.summary import stroke_count
from typeguard_daemon.channels.scoring import Device
from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.linux import pointer as listeners
from typeguard_daemon.desktop.pointing import Report
from typeguard_daemon.engine.setups import Setup
from typeguard_daemon.profile.codec import encode_learnt
from typeguard_daemon.profile.file import ProfileFile
from typeguard_daemon.runtime.policy.events import GlanceAsked

FAR_ORIGIN = 7_319_550_000
"""So that any position which is kept stands out."""


@pytest.fixture
def point(rig, monkeypatch):
    waiting = []

    def read():
        taken, waiting[:] = waiting[:], []
        return taken

    listener = SimpleNamespace(read=read, alive=lambda: True, close=waiting.clear)
    monkeypatch.setattr(listeners, "open_listener", lambda evdev: listener)
    rig.stop_clock()

    def point(hand, clicks, seed=1, device="Desk Mouse"):
        pointer = clicking(hand, clicks, seed, rate_hz=60)
        moved = replace(pointer, xy=pointer.xy + FAR_ORIGIN).shifted(system.now())
        waiting.extend(Report(*event[:4], device) for event in moved.events())
        rig.skip(pointer.span_s[1])
        rig.wait()

    point.listener = listener
    return point


def enrol_with_mouse(rig, model=None):
    recogniser = recognisers()["pointer"]
    templates, devices = {"pointer": enrolment(recogniser, BRISK)}, {"pointer": Device("Desk Mouse")}
    mouse = Setup("Desk Mouse", templates, devices=devices, own_model=model or recogniser.model)
    profile = profile_with((enrolled("keys"),))
    ProfileFile(rig.desktop.paths.profile).save(replace(profile, setups=(*profile.setups, mouse)))
    return rig


def pointer(rig):
    return rig.status["channels"]["pointer"]


def test_it_says_that_it_is_learning_keeps_that_over_a_restart_and_forgets_it_at_a_reset(rig, point):
    rig.enrol("keys").start().prove()
    point(BRISK, 100)
    status = pointer(rig)
    assert (status["enrolled"], status["live"], status["problem"]["code"]) == (False, False, "still_learning")
    assert "(3%)" in status["problem"]["cause"]
    assert rig.ask("profile.show")["setups"][1]["origin"] == "learning"
    rig.wait(lambda: len(rig.stored().setups) == 2)

    rig.start().prove()
    assert pointer(rig)["learnt"] == 0.033
    point(BRISK, 100, seed=2)
    rig.wait(lambda: pointer(rig)["learnt"] == 0.067)
    assert rig.status["live_channels"] == ["keys"]
    shown = rig.ask("profile.show")["setups"][1]
    assert [shown[key] for key in ("name", "channels", "origin", "camera")] == [
        "Desk Mouse",
        ["pointer"],
        "learning",
        None,
    ]

    for strokes in (600, 800):
        rig.prove()
        point(BRISK, 100, seed=strokes)
        rig.skip(3600)
        rig.wait(lambda wanted=strokes: stroke_count(rig.stored().setups[1].templates["pointer"]["enrolled"]) == wanted)
        rig.start()

    rig.prove()
    rig.ask("profile.reset")
    rig.wait(lambda: pointer(rig)["learnt"] == 0)
    assert [setup.name for setup in rig.stored().setups] == ["desk"]


def test_no_position_is_in_the_profile_a_log_or_a_reply(rig, point):
    rig.enrol("keys").start().prove()
    point(BRISK, 40)
    rig.wait(lambda: len(rig.stored().setups) == 2)
    with np.load(io.BytesIO(encode_learnt(rig.stored()))) as archive:
        (samples,), outline = [archive[name] for name in archive if name != "outline"], archive["outline"].tobytes()
    assert len(samples) == 80 / 8 and abs(samples).max() < 1e4
    replies = repr([rig.ask(request) for request in ("status", "events", "profile.show")]).encode()
    files = [path.read_bytes() for path in rig.desktop.home.iterdir() if path.is_file()]
    assert not any(b"73195" in content for content in (outline, replies, *files))


def test_drawing_with_it_is_not_taken_for_typing_on(rig, point, monkeypatch):
    rig.enrol("keys", drawing=[drawn(1, attempt) for attempt in range(5)]).start().skip(100)
    Window(rig, monkeypatch).summon()
    point(BRISK, 10)
    assert (rig.status["checking"], rig.saver.calls, pointer(rig)["device"]) == (True, 0, "Desk Mouse")


def test_a_listener_that_breaks_does_not_stop_the_keys(rig, point):
    rig.enrol("keys").start().skip(100)
    point.listener.read = lambda: 1 / 0
    rig.type(strangers_keys())
    assert (rig.desktop.events("lock")[0]["channel"], pointer(rig)["problem"]["code"]) == ("keys", "pointer_failed")


def test_a_stranger_who_only_points_causes_a_glance_and_later_a_lock(rig, point, monkeypatch):
    enrol_with_mouse(rig).start().skip(100)
    told, feed = [], rig.parts.policy.feed
    monkeypatch.setattr(rig.parts.policy, "feed", lambda event: told.append(event) or feed(event))
    point(BRISK, 100)
    assert (rig.status["confidence"], rig.saver.calls) == (1, 0)
    assert GlanceAsked() not in told
    rig.skip(100)
    point(CAREFUL, 80)
    assert GlanceAsked() in told and rig.status["confidence"] > 0.5
    point(CAREFUL, 320, seed=2)
    rig.wait(lambda: rig.desktop.events("lock"))
    assert rig.desktop.events("lock")[0]["channel"] == "pointer"


def test_an_unknown_device_shows_no_confidence(rig, point):
    enrol_with_mouse(rig).start().skip(100)
    point(CAREFUL, 10, device="Another Mouse")
    assert (rig.status["confidence"], pointer(rig)["problem"]["code"]) == (None, "still_learning")


def test_it_alone_is_not_protection_and_does_not_excuse_the_loss_of_keys(rig, point):
    rig.keys_work = False
    status = enrol_with_mouse(rig).start("impaired").status
    assert (status["live_channels"], status["typical_keys_to_lock"]) == (["pointer"], None)
    assert rig.ask("profile.show")["setups"][1]["origin"] == "learnt"
    assert not rig.parts.policy.known.facts.excused


def test_a_set_up_of_another_model_is_learnt_again(rig, point):
    enrol_with_mouse(rig, model="pointer-old").start()
    assert (pointer(rig)["problem"]["code"], rig.status["problems"]) == ("still_learning", [])


def test_policy_turns_it_off(rig, point):
    enrol_with_mouse(rig).start()
    assert pointer(rig)["open"]
    rig.desktop.set_policy("pointer = false")
    rig.wait(lambda: not pointer(rig)["open"])
    assert (rig.state, pointer(rig)["problem"]["code"]) == ("protecting", "pointer_off")


def test_an_enrolment_neither_records_it_nor_waits_for_it(rig, point):
    rig.enrol("keys").start().prove()
    rig.ask("enrol.start")
    progress = rig.ask("enrol.record", prompted=True)
    assert not pointer(rig)["open"]
    assert rig.parts.sensors.recordable() == ["keys"] and "pointer" not in progress["hindrances"]


def test_the_daemon_follows_a_real_x_servers_pointer_only_while_the_screen_is_open(desktop, monkeypatch):
    desktop.enter(monkeypatch)
    store_profile(desktop, "keys")
    desktop.start_daemon()

    def has_heard(status):
        desktop.run("xdotool", "mousemove_relative", "3", "1")
        return status["channels"]["pointer"]["device"] == "Virtual core XTEST pointer"

    desktop.wait_for(condition=has_heard)
    desktop.typeguard("lock")
    desktop.wait_for("locked", lambda status: not status["channels"]["pointer"]["open"])


@pytest.mark.parametrize(("answer", "learns"), [("someone-else", False), ("me", True)])
def test_after_a_lock_for_the_face_it_learns_only_if_that_was_the_owner(laptop, point, answer, learns):  # noqa: F811
    rig = laptop.start()
    laptop.spend(1, scene="stranger")
    laptop.in_use = False
    rig.unlock()
    rig.ask("answer", choice=answer)
    point(CAREFUL, 8)
    assert (pointer(rig)["learnt"] > 0) is learns
