"""The pointer in the engine: how little it weighs, and what it enrols from. The people are simulated."""

from dataclasses import replace

import pytest

from tests.pointer.pointing import BRISK, CAREFUL, clicking, enrolment
from tests.service.rig import OWNER, enrolled, recognisers, strangers_keys
from tests.typists import typing_keys
from typeguard_daemon.channels.pointer.recording import Pointer
from typeguard_daemon.channels.pointer.template import COMPLETE_STROKES
from typeguard_daemon.channels.scoring import Evidence
from typeguard_daemon.engine import events
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import Input
from typeguard_daemon.engine.replay import Rehearsal
from typeguard_daemon.engine.self_enrolment import MOST_DEVICES, shares_learnt
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_daemon.engine.trust import Trust


class Desk:
    """Begins at a password."""

    def __init__(self, setups=None, adapts=True):
        self.engine = Engine(recognisers(), setups or [enrolled("keys")], LIMITS["balanced"])
        self.rehearsal, self.t = Rehearsal(self.engine), 0.0
        self.engine.handle(events.Tuning(LIMITS["balanced"], adapts))
        self.engine.handle(events.Unlocked(0.0))

    def point(self, hand=BRISK, clicks=20, after_s=1.0, device="mouse", seed=0):
        moves = self._next(clicking(hand, clicks, seed, rate_hz=60), after_s).events()
        return [j for event in moves for j in self.rehearsal.feed(Input("pointer", event._replace(device=device)))]

    def type(self, keys=None, after_s=1.0):
        presses = self._next(keys or typing_keys(OWNER, 100, 1), after_s).presses()
        return [j for press in presses for j in self.rehearsal.feed(Input("keys", press))]

    def _next(self, recording, after_s):
        recording = recording.shifted(self.t + after_s - recording.span_s[0])
        self.t = recording.span_s[1]
        return recording

    @property
    def learnt(self):
        return shares_learnt(self.engine.setups, "pointer")


@pytest.fixture(scope="module")
def begun():
    """The mouse has just got its first template."""
    desk = Desk()
    assert desk.point(clicks=200) == []
    assert desk.learnt == {"mouse": 400 / COMPLETE_STROKES}
    return desk.engine.setups


def grown(begun, strokes):
    keys, mouse = begun
    return keys, replace(mouse, enrolled={"pointer": enrolment(recognisers()["pointer"], BRISK, strokes)})


@pytest.fixture(scope="module")
def setups(begun):
    return grown(begun, COMPLETE_STROKES)


def weak(t, support):
    return Evidence(t, "pointer", support, weak=True)


@pytest.mark.parametrize(("sensitivity", "needed"), [("strict", 10), ("balanced", 10), ("relaxed", 15)])
def test_alone_it_never_locks_below_a_suspicion_of_ten_even_after_breaks(sensitivity, needed):
    trust = Trust(LIMITS[sensitivity])
    for count in range(1, 8 * needed + 1):
        assert not trust.lost
        trust.add(weak(count * 1000.0, -0.125))
    assert trust.lost


def test_it_neither_clears_the_keys_nor_ends_their_break_but_the_owners_keys_clear_it():
    with_pointer, without = Trust(10), Trust(10)
    for t in (0.0, 600.0):
        with_pointer.add(weak(t - 1, 0.3))
        for trust in (with_pointer, without):
            trust.add(Evidence(t, "keys", -1.0))
    assert with_pointer.suspicion == without.suspicion > 2
    with_pointer.add(weak(601.0, -1.0))
    with_pointer.add(Evidence(602.0, "keys", 9.0, clears_others=True))
    assert with_pointer.suspicion == 0


def test_a_strangers_keys_lock_just_as_soon_when_the_gap_is_filled_with_the_owners_pointing(setups):
    idle, busy = Desk(setups), Desk(setups)
    for desk in (idle, busy):
        desk.type()
    assert {judgement.channel for judgement in busy.point(clicks=150, seed=1)} == {"pointer"}
    idle.t = busy.t
    quiet, filled = ([(j.confidence, j.lock) for j in desk.type(strangers_keys(200))] for desk in (idle, busy))
    assert filled == quiet and any(lock for _, lock in filled)


def test_a_stranger_is_glanced_at_early_and_locked_late_and_the_owner_neither(setups):
    desk = Desk(setups)
    assert not any(j.lock or j.evidence.asks_glance for j in desk.point(clicks=200, seed=1))
    judged = desk.point(CAREFUL, 400, after_s=100)
    glance, lock = (flags.index(True) for flags in ([j.evidence.asks_glance for j in judged], [j.lock for j in judged]))
    assert glance < 15 and lock > 60


def test_until_its_enrolment_is_complete_it_asks_for_glances_and_raises_no_suspicion(begun):
    desk = Desk(grown(begun, COMPLETE_STROKES - 200))
    judged = desk.point(CAREFUL, 100, after_s=100)
    assert any(j.evidence.asks_glance for j in judged) and {j.confidence for j in judged} == {1}
    assert desk.learnt["mouse"] < 1
    desk.engine.handle(events.Unlocked(desk.t))
    desk.point(clicks=110, seed=1)
    assert desk.learnt == {"mouse": 1}
    assert desk.point(CAREFUL, 100, after_s=100)[-1].confidence < 0.8


def test_use_after_a_password_is_gathered_up_to_the_first_gap():
    desk = Desk()
    desk.point()
    gathered = desk.learnt
    desk.point(after_s=6)
    assert desk.learnt == gathered == {"mouse": 40 / COMPLETE_STROKES}


@pytest.mark.parametrize(
    ("before_s", "after_s", "first", "last", "is_gathered"),
    [
        (1, 1, "owner", "owner", True),
        (6, 1, "owner", "owner", False),
        (1, 6, "owner", "owner", False),
        (1, 1, "owner", "stranger", False),
        (1, 1, "stranger", "owner", False),
        (1, 1, "owner", None, False),
    ],
)
def test_other_use_is_gathered_only_between_keys_that_matched_with_no_gap(before_s, after_s, first, last, is_gathered):
    desk, keys = Desk(), {"owner": None, "stranger": strangers_keys(100)}
    desk.type(keys[first], after_s=30)
    desk.point(after_s=before_s)
    if last:
        desk.type(keys[last], after_s)
    assert bool(desk.learnt) is is_gathered


def test_a_jiggler_does_not_bridge_the_gap_after_a_password():
    desk = Desk()
    jiggles = Pointer.from_events(clicking(BRISK, 1).events())[:1]
    for second in range(30):
        event = next(jiggles.events())._replace(t_s=float(second), x=second % 2, device="mouse")
        desk.engine.handle(Input("pointer", event))
    desk.t = 29.0
    desk.point(CAREFUL)
    assert desk.learnt == {}


def test_someone_who_was_locked_out_and_knows_the_password_teaches_nothing():
    desk = Desk()
    assert any(judgement.lock for judgement in desk.type(strangers_keys(200), after_s=30))
    desk.engine.handle(events.Unlocked(desk.t))
    desk.point(CAREFUL)
    assert desk.learnt == {}


def test_nothing_is_gathered_with_learning_off():
    desk = Desk(adapts=False)
    desk.point()
    assert desk.learnt == {}


def test_each_device_has_its_own_set_up_and_there_are_only_so_many(setups):
    desk = Desk(setups)
    for number in range(MOST_DEVICES + 2):
        assert desk.point(CAREFUL, device=f"pad {number}") == []
    assert len(desk.learnt) == MOST_DEVICES
    assert (desk.learnt["mouse"], desk.learnt[f"pad {MOST_DEVICES + 1}"]) == (1, 40 / COMPLETE_STROKES)


@pytest.mark.parametrize(("device", "after_s", "glances"), [("new", 10, 1), ("new", 1, 0), ("mouse", 10, 0)])
def test_an_unknown_device_after_a_gap_asks_for_one_glance(setups, device, after_s, glances):
    desk = Desk(setups)
    desk.point()
    judged = desk.point(after_s=after_s, device=device) + desk.point(after_s=after_s, device=device)
    assert sum(judgement.evidence.asks_glance for judgement in judged) == glances


def test_a_finished_set_up_follows_the_owner_but_nobody_after_a_gap(setups):
    desk = Desk(setups)
    desk.point(clicks=120, after_s=10)
    assert desk.engine.setups == setups
    desk.engine.handle(events.Unlocked(desk.t))
    desk.point(clicks=120, seed=1)
    assert "pointer" in desk.engine.setups[-1].adapted


def test_the_head_start_after_a_break_is_not_added_to_its_suspicion():
    trust = Trust(10)
    trust.add(Evidence(0.0, "keys", 0.1))
    trust.add(weak(599.0, -8.1))
    trust.add(Evidence(600.0, "keys", 0.0))
    assert trust.suspicion == pytest.approx(8.1)


@pytest.mark.parametrize(("answers_me", "locks"), [(True, 1), (False, 2)])
def test_an_owner_who_changes_hand_is_locked_once_if_they_say_that_it_was_them(setups, answers_me, locks):
    desk = Desk(setups)
    desk.rehearsal = Rehearsal(desk.engine, answers_me)
    assert sum(judgement.lock for judgement in desk.point(CAREFUL, 640, after_s=100)) == locks
    is_afresh = desk.engine.setups[-1].enrolled["pointer"] is not setups[-1].enrolled["pointer"]
    assert is_afresh == (desk.learnt["mouse"] < 1) == answers_me


def test_that_was_me_for_the_keys_leaves_the_pointers_set_up(setups):
    desk = Desk(setups)
    desk.rehearsal = Rehearsal(desk.engine, answers_me=True)
    desk.point(CAREFUL, after_s=100)
    assert any(judgement.lock for judgement in desk.type(strangers_keys(200), after_s=30))
    assert desk.learnt == {"mouse": 1}


@pytest.mark.parametrize("is_flagged", [True, False])
def test_a_trial_does_not_learn_from_typing_that_the_face_flagged(is_flagged):
    desk = Desk()
    before = desk.engine.setups
    desk.engine.handle(events.Trial(float("inf")))
    if is_flagged:
        desk.engine.handle(events.Flagged(desk.t))
    for take in range(1, 7):
        desk.type(typing_keys(OWNER, 300, take))
    assert (desk.engine.setups is before) is is_flagged
