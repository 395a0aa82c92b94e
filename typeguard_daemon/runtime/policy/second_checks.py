"""What comes between a doubt and a lock: a glance at the face, then the drawing. Glances also lock by themselves."""

from dataclasses import replace

from typeguard_daemon.checks.face.kind import FACE
from typeguard_daemon.checks.face.verdict import Verdict
from typeguard_daemon.runtime.policy.actions import Lock, RestoreTrust, ShowCheck, TakeGlance, WouldLock
from typeguard_daemon.runtime.policy.locking import begin_lock
from typeguard_daemon.runtime.policy.schedule import EMPTY_GLANCES_TO_LOCK, Schedule
from typeguard_daemon.runtime.policy.state import PolicyState, Step
from typeguard_daemon.service.protocol import State

CHECKS_AN_HOUR = 3
"""The hourly limit on second checks. It counts every drawing asked for, and every lock that a glance prevented."""
_STRANGER = Lock("face", "The face at the keyboard was not the owner's", FACE.name)
_LEFT = Lock("leaving", "Nobody was at the computer")


def suspect(state: PolicyState, channel: str, now: float) -> Step:
    if state.attempt or state.overdue or state.check or state.held_for_glance or not state.screen_open:
        return state, []
    if state.state(now) is State.WATCHING:
        return state, [WouldLock(channel), RestoreTrust()]
    if not state.on_duty(now) or now < state.quiet_until:
        return state, [RestoreTrust()]
    lock = Lock("typist", f"The typist's {channel} did not match the owner's", channel)
    if state.facts.has_face and _may_check(state, now):
        glance = state.glance or TakeGlance()
        return replace(state, glance=glance, held_for_glance=lock), [] if state.glance else [glance]
    return _draw_or_lock(state, lock, now)


def end_check(state: PolicyState, failure: str | None, now: float) -> Step:
    lock, state = state.check, replace(state, check=None)
    if lock is None or not state.on_duty(now):
        return state, []
    if failure is None:  # A drawing can be watched and copied, so it earns trust but no proof minute.
        return state, [RestoreTrust()]
    return begin_lock(state, replace(lock, cause=f"{lock.cause}, and the drawing check {failure}"))


def glance_if_due(state: PolicyState, now: float) -> Step:
    facts = state.facts
    if not (facts.has_face and state.judging(now)):
        held, state = state.held_for_glance, replace(state, glance=None, held_for_glance=None, schedule=Schedule())
        return _draw_or_lock(state, held, now) if held and state.on_duty(now) else (state, [])
    if facts.in_use:
        state = replace(state, schedule=state.schedule.in_use(now))
    busy = state.glance or state.attempt or state.overdue or state.check
    if busy or not state.schedule.is_due(facts, now) or not (facts.in_use or _may_lock(state, now)):
        return state, []
    glance = TakeGlance(at_rest=not facts.in_use)
    return replace(state, glance=glance), [glance]


def end_glance(state: PolicyState, verdict: Verdict | None, now: float) -> Step:
    glance, held = state.glance, state.held_for_glance
    if glance is None:
        return state, []
    after = state.schedule.after_glance_at_rest if glance.at_rest else state.schedule.after_glance_in_use
    state = replace(state, glance=None, held_for_glance=None, schedule=after(verdict, now))
    if verdict is Verdict.STRANGER:
        return _see_stranger(state, held, now)
    if not _may_lock(state, now):
        return state, []
    if held and verdict is Verdict.OWNER:  # A photograph passes too, so this is counted, and gives no proof minute.
        return _counting_check(state, now), [RestoreTrust()]
    if held:
        return _draw_or_lock(state, held, now)
    if state.facts.locks_on_leaving and state.schedule.empty >= EMPTY_GLANCES_TO_LOCK:
        return begin_lock(replace(state, schedule=Schedule()), _LEFT)
    return state, []


def _see_stranger(state: PolicyState, held: Lock | None, now: float) -> Step:
    if state.state(now) is State.WATCHING:
        return state, [WouldLock(FACE.name)]
    if not _may_lock(state, now):
        return replace(state, schedule=replace(state.schedule, due_at=state.quiet_until)), []
    return begin_lock(state, Lock(held.kind, f"{held.cause}, nor did the face", FACE.name) if held else _STRANGER)


def _draw_or_lock(state: PolicyState, lock: Lock, now: float) -> Step:
    if state.facts.has_drawing and _may_check(state, now):
        return replace(_counting_check(state, now), check=lock), [ShowCheck(lock)]
    return begin_lock(state, lock)


def _may_lock(state: PolicyState, now: float) -> bool:
    return state.on_duty(now) and now >= state.quiet_until


def _may_check(state: PolicyState, now: float) -> bool:
    return len(state.checked_at) < CHECKS_AN_HOUR or now - state.checked_at[0] >= 3600


def _counting_check(state: PolicyState, now: float) -> PolicyState:
    return replace(state, checked_at=(*state.checked_at, now)[-CHECKS_AN_HOUR:])
