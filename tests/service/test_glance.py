"""The glance in the daemon, with a video for the camera and a clock that jumps."""

import pytest

from tests.desktop.stand_ins import Service
from tests.desktop_session import PATIENCE_S
from tests.face.scenes import Scenes
from tests.service.rig import strangers_keys
from typeguard_daemon.checks.face import take
from typeguard_daemon.desktop.linux.idle import IdleMonitor
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.file import ProfileFile
from typeguard_daemon.profile.making import face_from_files
from typeguard_daemon.runtime import face_camera
from typeguard_daemon.service.protocol import ProofNeeded


class Laptop:
    """Its desktop reports input while `in_use`."""

    def __init__(self, rig, scenes):
        self.rig, self.scenes, self.in_use = rig, scenes, False

    def start(self, *channels, camera=None):
        face = face_from_files(self.scenes.enrolment[:1], str(self.scenes.camera) if camera is None else camera)
        profile = self.rig.enrol(*channels).stored().adding(face) if channels else face
        ProfileFile(self.rig.desktop.paths.profile).save(profile)
        self.rig.start().stop_clock()
        return self.rig

    def spend(self, *steps_s, scene=None, in_use=True):
        self.in_use = in_use
        if scene:
            self.scenes.show(scene)
        for seconds in steps_s:
            self.rig.skip(seconds)
            self.rig.wait(lambda: not (self.rig.parts.policy.known.glance or self.rig.parts.policy.known.attempt))

    def covered(self):
        return [use for use, cover in self.rig.status["covers"].items() if cover["covered"]]


@pytest.fixture
def laptop(rig, dataset, tmp_path, monkeypatch):
    laptop = Laptop(rig, Scenes(dataset("photos-faces"), tmp_path))

    async def active(_monitor):
        return laptop.in_use

    monkeypatch.setattr(IdleMonitor, "active", active)
    monkeypatch.setattr(face_camera, "LONGEST_GLANCE_S", PATIENCE_S)
    monkeypatch.setattr(take, "SILENT_S", PATIENCE_S)
    return laptop


def test_that_was_me_adds_the_look_and_a_reset_drops_it(laptop):
    rig = laptop.start()
    assert (rig.status["confidence"], laptop.covered()) == (None, ["typing", "clicking"])
    laptop.spend(1, scene="stranger")
    rig.unlock()
    assert rig.status["offer"]["kind"] == "face"
    rig.ask("answer", choice="me")
    rig.wait(lambda: rig.stored().face.added_looks == 1)
    laptop.spend(100)
    assert (rig.state, rig.status["face"]["verdict"]) == ("protecting", "owner")
    rig.prove()
    rig.ask("profile.reset")
    assert (rig.ask("profile.show")["face"]["added_looks"], rig.stored().face.added_looks) == (0, 0)
    with pytest.raises(TypeGuardError, match="all that is enrolled"):
        rig.ask("face.remove")


def test_as_the_only_protection_a_busy_camera_is_impaired_and_a_covered_one_is_a_fault(laptop):
    rig = laptop.start()
    laptop.spend(*[2] * 8, scene="busy")
    assert (rig.state, rig.status["reason_code"], laptop.covered()) == ("impaired", "camera_busy", [])
    laptop.spend(30, *[2] * 6, scene="covered")
    assert (rig.state, rig.parts.policy.known.lock.kind) == ("locked", "fault")
    assert "dark" in rig.status["reason"]


def test_as_the_only_protection_a_camera_that_is_turned_away_is_a_fault(laptop):
    rig = laptop.start()
    laptop.spend(1, 5, 10, 10, 10, scene="nobody")
    assert (rig.state, rig.status["reason_code"]) == ("impaired", "face_unseen")
    laptop.spend(*[2] * 6)
    assert rig.state == "locked"


def test_the_face_stands_in_for_keys_that_cannot_be_heard_but_not_for_their_loss_during_use(laptop):
    rig = laptop.start("keys")
    rig.keys_work = False
    laptop.spend(*[2] * 8)
    assert (rig.state, rig.parts.policy.known.lock.kind) == ("locked", "fault")
    rig.unlock()
    laptop.spend(4)
    assert (rig.state, rig.status["reason"]) == ("protecting", "Judging the face")


def test_it_looks_through_its_own_camera_while_another_watches_the_hands(laptop):
    rig = laptop.start("keys", "hands")
    laptop.spend(100)
    rig.wait(lambda: rig.press_arrow() or rig.status["channels"]["hands"]["hands_seen"] == 2)
    laptop.spend(16, scene="owner")
    assert (rig.status["face"]["verdict"], rig.status["live_channels"]) == ("owner", ["hands", "keys"])
    opened = len(rig.webcam.opened)
    assert rig.webcam.holders == 1
    laptop.spend(16, scene="stranger")
    assert (rig.desktop.events("lock")[0]["channel"], len(rig.webcam.opened)) == ("face", opened)


def test_a_face_from_photographs_never_borrows_the_camera_over_the_keyboard(laptop):
    rig = laptop.start("keys", "hands", camera="")
    assert (rig.status["face"]["camera"], rig.status["face"]["problem"]["code"]) == (None, "camera_not_connected")


def test_leaving_locks_with_no_question_but_not_during_a_film(laptop):
    rig, film = laptop.start(), [True]
    methods = {("IsInhibited", "u"): lambda: ("b", (film[-1],))}
    Service(rig.desktop, "org.gnome.SessionManager", "/org/gnome/SessionManager", methods)
    rig.ask("settings.set", changes={"lock_on_leaving": True})
    laptop.spend(1)
    assert laptop.covered() == ["typing", "clicking", "leaving"]
    laptop.spend(60, 6, 60, scene="nobody", in_use=False)
    assert (rig.state, rig.status["face"]["verdict"]) == ("protecting", "owner")
    film.append(False)
    laptop.spend(60, 6, in_use=False)
    assert rig.status["reason"] == "Nobody was at the computer"
    rig.unlock()
    assert rig.status["offer"] is None


def test_turning_the_glance_off_needs_proof_and_policy_can_forbid_it(laptop):
    rig = laptop.start("keys")
    with pytest.raises(ProofNeeded):
        rig.ask("settings.set", changes={"face_check": False})
    rig.desktop.set_policy("face_check = false")
    rig.unlock()
    rig.wait(lambda: not rig.status["face"]["live"])
    rig.ask("enrol.start")
    with pytest.raises(TypeGuardError, match="policy forbids"):
        rig.ask("enrol.face", camera=str(laptop.scenes.camera))
    rig.ask("enrol.cancel")
    laptop.spend(100)
    rig.type(strangers_keys())
    assert (rig.state, rig.status["face"]["verdict"]) == ("locked", None)
    rig.unlock()
    rig.ask("face.remove")
    assert (rig.stored().face, rig.stored().channels) == (None, {"keys"})


def test_a_face_is_enrolled_at_the_camera_and_a_failed_take_cannot_be_saved(laptop):
    rig = laptop.rig.start("off")
    rig.ask("enrol.start")

    def record(scene):
        rig.ask("enrol.face", camera=str(laptop.scenes.video(scene)))
        rig.wait(lambda: rig.parts.daemon._enrolments.current.face.progress()["done"])
        return rig.ask("enrol.face_progress")["problem"]

    assert record("covered")["code"] == "camera_dark"
    with pytest.raises(TypeGuardError, match="dark"):
        rig.ask("enrol.commit")
    assert record("owner") is None
    assert rig.ask("enrol.commit")["state"] == "protecting"
    assert {name: value.shape for name, value in rig.stored().face.template.items()} == {"looks": (1, 128)}
