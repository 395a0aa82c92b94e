"""The policy alone, on a clock that the test steps."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from typeguard_daemon.choices import Channel
from typeguard_daemon.desktop.screen import ScreenState
from typeguard_daemon.service.policy import (
    NEVER,
    CheckEnded,
    Explain,
    Facts,
    Fault,
    Grant,
    Guard,
    Lock,
    LockAsked,
    LockEnded,
    LockNotRecorded,
    PauseUntil,
    RestoreTrust,
    ShowCheck,
    Suspected,
    Warn,
    Weakening,
    WouldLock,
    step,
)
from typeguard_daemon.service.protocol import State

HEALTHY = Facts(on=True, has_locker=True)
STRANGER, PAUSE = Suspected(Channel.KEYS), Weakening("pause")


class Desk:
    def __init__(self, **facts):
        self.guard, self.now = Guard(), 0.0
        self.send(replace(HEALTHY, **facts))

    def send(self, event, after_s=0):
        self.now += after_s
        self.guard, self.actions = step(self.guard, event, self.now)
        return [type(action) for action in self.actions]

    def see(self, after_s=0, **changes):
        return self.send(replace(self.guard.facts, **changes), after_s)

    def unlock(self):
        self.send(LockEnded(confirmed=True))
        return self.see(5, screen=ScreenState.OPEN)

    @property
    def state(self):
        return self.guard.state(self.now)


def test_losing_the_last_channel_is_a_fault_only_while_the_machine_is_in_use():
    desk = Desk(blind="The camera is covered")
    assert (desk.see(600), desk.state) == ([], State.IMPAIRED)
    assert desk.see(in_use=True) == desk.see(5) == []
    assert desk.see(6) == [Lock]
    assert desk.actions[0].cause == "The camera is covered"


def test_a_suspend_is_no_blind_use_and_short_bursts_add_up():
    desk = Desk(blind="Unplugged", in_use=True)
    assert desk.see(1) == desk.see(9000) == []
    bursts = [desk.see(30, in_use=False) + desk.see(30, in_use=True) + desk.see(2) for _ in range(2)]
    assert bursts == [[], [Lock]]


def test_secure_input_and_a_locked_keyring_are_no_fault():
    desk = Desk(blind="Secure Input", excused=True, in_use=True)
    assert (desk.see(600), desk.see(600), desk.state) == ([], [], State.IMPAIRED)


def test_weakening_locks_and_is_dropped_and_is_granted_only_in_the_proof_minute():
    desk = Desk()
    assert desk.send(PAUSE) == [Lock]
    assert desk.send(PAUSE) == []
    assert desk.unlock() == [RestoreTrust, Explain]
    assert desk.send(PAUSE, after_s=59) == [Grant]
    assert desk.send(PAUSE, after_s=1) == [Lock]


def test_a_lock_that_typeguard_did_not_make_gives_no_proof():
    desk = Desk(screen=ScreenState.LOCKED)
    assert desk.see(screen=ScreenState.OPEN) == [RestoreTrust]
    assert desk.send(PAUSE) == [Lock]


def test_leaving_the_session_and_coming_back_restores_no_trust():
    desk = Desk(screen=ScreenState.INACTIVE)
    assert desk.state is State.LOCKED
    assert desk.see(screen=ScreenState.OPEN) == []


def test_a_pause_cannot_be_made_to_last_without_proof():
    desk = Desk()
    desk.send(PauseUntil(100))
    assert desk.send(STRANGER) == [RestoreTrust]
    assert desk.send(Weakening("delete the profile")) == [Lock]


@pytest.mark.parametrize("facts", [{"trial": True}, {"on": False}, {"has_locker": False}, {"password_proves": False}])
def test_no_proof_is_asked_when_unarmed_or_where_there_can_be_none(facts):
    assert Desk(**facts).send(PAUSE) == [Grant]


def test_root_needs_no_proof():
    assert Desk().send(Weakening("pause", proven=True)) == [Grant]


def test_nothing_locks_by_itself_in_the_proof_minute():
    desk = Desk()
    desk.send(STRANGER)
    desk.unlock()
    assert desk.send(STRANGER, after_s=59) == [RestoreTrust]
    assert desk.send(Fault("killed")) == [Warn]
    assert desk.send(STRANGER, after_s=1) == [Lock]


def test_all_faults_share_one_lock_an_hour():
    desk = Desk()
    assert desk.send(Fault("killed")) == [Lock]
    desk.unlock()
    desk.see(100, blind="Deaf", in_use=True)
    assert (desk.see(5), desk.see(5), desk.see(5)) == ([], [Warn], [])
    assert desk.see(3600) == [Lock]


def test_an_unconfirmed_lock_warns_turns_proof_off_and_is_tried_again():
    desk = Desk()
    desk.send(STRANGER)
    assert Warn in desk.send(LockEnded(confirmed=False))
    assert (desk.state, desk.send(PAUSE)) == (State.IMPAIRED, [Grant])
    assert desk.send(STRANGER, after_s=60) == [Lock]
    desk.unlock()
    assert desk.state is State.PROTECTING


@pytest.mark.parametrize(("has_worked", "later"), [(True, [Lock]), (False, [Grant])])
def test_a_locker_that_has_worked_and_then_fails_waives_proof_for_only_a_minute(has_worked, later):
    desk = Desk()
    if has_worked:
        desk.send(LockAsked())
        desk.unlock()
    desk.send(PAUSE, after_s=100)
    desk.send(LockEnded(confirmed=False))
    assert (desk.send(PAUSE, after_s=59), desk.send(PAUSE, after_s=1)) == ([Grant], later)


def test_a_crashed_locker_proves_nothing_and_locks_again_once():
    desk = Desk()
    desk.send(PAUSE)
    for expected in (Lock, Warn):
        desk.send(LockEnded(confirmed=True))
        assert desk.see(screen=ScreenState.BROKEN) == [RestoreTrust, expected]
    assert desk.send(PAUSE) == [Lock]


def test_a_trial_counts_locks_and_makes_none():
    desk = Desk(trial=True)
    assert desk.send(STRANGER) == [WouldLock, RestoreTrust]
    assert desk.send(Fault("killed")) == []


@pytest.mark.parametrize("facts", [{}, {"on": False}, {"trial": True}, {"blind": "Deaf"}, {"enrolling": True}])
def test_lock_works_in_every_state(facts):
    assert Desk(**facts).send(LockAsked()) == [Lock]


def test_a_passed_check_restores_trust_but_proves_nothing():
    desk = Desk(has_drawing=True)
    assert (desk.send(STRANGER), desk.send(STRANGER)) == ([ShowCheck], [])
    assert desk.send(CheckEnded(None)) == [RestoreTrust]
    assert desk.send(PAUSE) == [Lock]


def test_after_three_checks_in_an_hour_doubt_locks():
    desk = Desk(has_drawing=True)
    for _ in range(3):
        assert desk.send(STRANGER, after_s=100) == [ShowCheck]
        desk.send(CheckEnded(None))
    assert desk.send(STRANGER) == [Lock]
    desk.unlock()
    assert desk.send(STRANGER, after_s=3600) == [ShowCheck]


@pytest.mark.parametrize("event", [PAUSE, Fault("killed"), LockAsked()])
def test_a_check_stands_in_for_no_other_lock_and_undoes_none(event):
    assert Desk(has_drawing=True).send(event) == [Lock]
    desk = Desk(has_drawing=True)
    desk.send(STRANGER)
    assert desk.send(event) == [Lock]
    assert (desk.send(CheckEnded(None)), desk.state) == ([], State.LOCKED)


class World(Desk):
    """Random input, faults and commands, with a record kept apart from the policy's own of what really happened."""

    def __init__(self, seed):
        self.rng, self.seen, self.checks = random.Random(seed), Counter(), []
        self.calling, self.ours, self.failing = None, False, False
        self.proved_at = self.settled_at = self.fault_at = NEVER
        super().__init__()

    def send(self, event, after_s=0):
        kinds, facts = super().send(event, after_s), self.guard.facts
        if Grant in kinds:
            assert isinstance(event, Weakening), "only a request made just now may be granted"
            guarded = facts.on and not facts.trial and facts.has_locker and facts.password_proves and not self.failing
            assert event.proven or not guarded or self.now - self.proved_at < 60
        for lock in (action for action in self.actions if isinstance(action, Lock)):
            assert self.calling is None
            assert facts.screen is ScreenState.OPEN
            if lock.kind in {"typist", "fault"}:
                assert self.now - self.settled_at >= 60, "a run of locks"
                assert facts.on
                assert not (facts.trial or facts.enrolling or self.now < self.guard.paused_until)
            if lock.kind == "fault":
                assert self.now - self.fault_at >= 3600
                self.fault_at = self.now
            self.calling, self.proved_at = lock, NEVER
        if ShowCheck in kinds:
            self.checks.append(self.now)
            assert isinstance(event, Suspected)
            assert facts.has_drawing
            assert self.now - self.settled_at >= 60
            assert sum(self.now - t < 3600 for t in self.checks) <= 3
        self.seen.update([self.state, *kinds])
        return kinds

    def finish_lock(self, works):
        lock, self.calling = self.calling, None
        if lock.kind == "fault" and self.rng.random() < 0.1:
            self.send(LockNotRecorded())
            return
        self.ours, self.failing = works, not works
        self.settled_at = self.settled_at if works else self.now
        self.send(LockEnded(works))

    def open_screen(self):
        if self.ours:
            self.ours, self.proved_at, self.settled_at = False, self.now, self.now
        self.see(screen=ScreenState.OPEN)

    def act(self):
        rng = self.rng
        self.now += rng.choice([0, 0.5, 1, 5, 30, 61, 1000])
        if self.calling and rng.random() < 0.7:
            self.finish_lock(self.guard.facts.has_locker and rng.random() < 0.9)
        elif not self.calling and self.guard.facts.screen is not ScreenState.OPEN and rng.random() < 0.5:
            if self.ours and rng.random() < 0.1:
                self.ours = False
                self.see(screen=ScreenState.BROKEN)
            else:
                self.open_screen()
        elif rng.random() < (0.6 if self.guard.check else 0.02):
            self.send(CheckEnded(rng.choice([None, None, "was closed"])))
        elif (roll := rng.random()) < 0.4:
            usual = {"on": True, "trial": False, "enrolling": False, "has_locker": True, "password_proves": True}
            facts = {name: value ^ (rng.random() < 0.1) for name, value in usual.items()}
            facts["has_drawing"] = rng.random() < 0.5
            self.see(**facts, blind=rng.choice([None, "Deaf"]), excused=rng.random() < 0.2, in_use=rng.random() < 0.8)
        elif roll < 0.45 and not self.calling:
            self.see(screen=rng.choice([ScreenState.LOCKED, ScreenState.INACTIVE]))
        else:
            asked = Weakening("pause", proven=rng.random() < 0.1)
            if Grant in self.send(rng.choice([STRANGER, STRANGER, asked, asked, Fault("killed"), LockAsked()])):
                self.send(PauseUntil(self.now + rng.choice([0, 300])))

    def find_way_out(self):
        """Whatever is broken, an owner who unlocks and asks twice can pause; and once it is mended, it protects."""
        for _ in range(3):
            while self.calling or self.guard.facts.screen is not ScreenState.OPEN:
                self.finish_lock(self.rng.random() < 0.5) if self.calling else self.open_screen()
            if Grant in self.send(PAUSE):
                break
        else:
            raise AssertionError("no way out")
        self.send(HEALTHY)
        self.send(PauseUntil(NEVER))
        self.send(LockAsked())
        self.finish_lock(True)
        self.open_screen()
        assert self.state is State.PROTECTING


def test_random_input_faults_and_commands_break_no_rule():
    seen = Counter()
    for seed in range(200):
        world = World(seed)
        for _ in range(world.rng.randrange(500)):
            world.act()
        world.find_way_out()
        seen += world.seen
    assert all(seen[kind] > 100 for kind in (*State, Lock, ShowCheck, Explain, Warn, WouldLock, Grant))
