"""The lock policy's step: from a state and an event to the next state and the actions."""

from dataclasses import replace

from typeguard_daemon.desktop.screen import ScreenState
from typeguard_daemon.runtime.policy import events, locking
from typeguard_daemon.runtime.policy.actions import (
    Action,
    Explain,
    Grant,
    Lock,
    RestoreTrust,
    Warn,
)
from typeguard_daemon.runtime.policy.locking import (
    CRASHES_UNTIL_PROMPT,
    ask_password,
    begin_lock,
    confirm_lock,
    fail_lock,
    retry_lock,
    see_crash,
)
from typeguard_daemon.runtime.policy.second_checks import end_check, end_glance, glance_if_due, suspect
from typeguard_daemon.runtime.policy.state import NEVER, Overdue, PolicyState, Step

PROOF_S = 60.0
FAULT_LOCK_EVERY_S = 3600.0
BLIND_FOR_S = 10.0
"""Seconds of use with every channel down, so that a device can be reopened before it counts as a fault."""
_LONGEST_STEP_S = 5.0  # A longer gap between polls means that the machine was suspended. It does not count as use.


def step(state: PolicyState, event: events.Event, now: float) -> Step:
    match event:
        case events.Facts():
            return _see(replace(state, facts=event), now)
        case events.Restarted():
            return _restart(state, event, now), []
        case events.Suspected(channel):
            return suspect(state, channel, now)
        case events.Fault(cause):
            return _fault(state, cause, now)
        case events.Weakening(change, proven):
            return (state, [Grant()]) if proven or not state.needs_proof(now) else _refuse(state, change, now)
        case events.LockAsked():
            return begin_lock(state, Lock("asked", "You asked for it"))
        case events.LockEnded(confirmed):
            return (confirm_lock(state), []) if confirmed else fail_lock(state, now)
        case events.LockNotRecorded():
            return replace(state, attempt=None), [Warn(state.attempt.cause)] if state.attempt else []
        case events.CheckEnded(failure):
            return end_check(state, failure, now)
        case events.GlanceAsked():
            return glance_if_due(replace(state, schedule=state.schedule.asked(now)), now)
        case events.GlanceEnded(verdict):
            return end_glance(state, verdict, now)
        case events.PasswordEnded(given):
            if given and state.prompting:
                return _prove(state, now), [RestoreTrust(unlocked=True)]
            return replace(state, prompting=False), []
        case events.PauseUntil(t):
            return replace(state, paused_until=t), []


def _restart(state: PolicyState, left: events.Restarted, now: float) -> PolicyState:
    return replace(
        state,
        paused_until=left.paused_until,
        quiet_until=min(left.quiet_until, now + locking.QUIET_S),
        fault_lock_at=min(left.fault_lock_at, now),
        lock=left.held if state.was_locked else None,
        # A new engine starts with full trust. That must not cancel a failed lock, so only a password does.
        overdue=Overdue(left.overdue, now, needs_password=True) if left.overdue else None,
    )


def _see(state: PolicyState, now: float) -> Step:
    actions: list[Action] = []
    for rule in (_see_screen, retry_lock, _see_channels, glance_if_due):
        state, more = rule(state, now)
        actions += more
    return (state if state.on_duty(now) else replace(state, check=None)), actions


def _refuse(state: PolicyState, change: str, now: float) -> Step:
    """Locks the screen, or asks for the password. The request is dropped, so that no later unlock can apply it."""
    if not state.screen_open:
        return state, []
    if not state.facts.has_locker or state.crashes >= CRASHES_UNTIL_PROMPT:
        return ask_password(state, f"Someone asked to {change}", now)
    return begin_lock(replace(state, awaiting_proof=change), Lock("request", f"Someone asked to {change}"))


def _prove(state: PolicyState, now: float) -> PolicyState:
    settled = replace(state, overdue=None, crashes=0, check=None, held_for_glance=None, prompting=False)
    return replace(settled, proof_until=now + PROOF_S, quiet_until=now + locking.QUIET_S)


def _may_lock_for_fault(state: PolicyState, now: float) -> bool:
    due = now >= state.quiet_until and now - state.fault_lock_at >= FAULT_LOCK_EVERY_S
    return due and state.on_duty(now) and state.facts.has_locker and not state.attempt


def _fault(state: PolicyState, cause: str, now: float) -> Step:
    if _may_lock_for_fault(state, now):
        return begin_lock(replace(state, fault_lock_at=now), Lock("fault", cause))
    return state, [Warn(cause)] if state.armed else []


def _see_screen(state: PolicyState, now: float) -> Step:
    screen = state.facts.screen
    if screen is ScreenState.BROKEN:
        return see_crash(replace(state, facts=replace(state.facts, screen=ScreenState.OPEN)), now)
    if screen is ScreenState.LOCKED:
        return replace(state, was_locked=True, proof_until=NEVER, prompting=False), []
    # Coming back from another session is no unlock, unless the screen was locked meanwhile.
    if screen is ScreenState.INACTIVE or state.attempt or not state.was_locked:
        return state, []
    unlocked, restore = replace(state, lock=None, was_locked=False), RestoreTrust(state.facts.unlock_needs_password)
    if state.lock is None:  # Not TypeGuard's lock, so no proof: it may be a screensaver with no password.
        stands = state.overdue is not None and state.overdue.needs_password
        return unlocked if stands else replace(unlocked, overdue=None, crashes=0), [restore]
    return _prove(unlocked, now), [restore, Explain(state.lock)]


def _see_channels(state: PolicyState, now: float) -> Step:
    facts = state.facts
    if facts.blind is None or facts.excused:
        return replace(state, blind_use_s=0.0, blind_used_at=None, blind_warned=False), []
    if not state.on_duty(now):
        return replace(state, blind_use_s=0.0, blind_used_at=None), []
    if not facts.in_use:
        return replace(state, blind_used_at=None), []
    step_s = 0.0 if state.blind_used_at is None else min(now - state.blind_used_at, _LONGEST_STEP_S)
    state = replace(state, blind_use_s=state.blind_use_s + step_s, blind_used_at=now)
    if state.blind_use_s < BLIND_FOR_S:
        return state, []
    if state.blind_warned and not _may_lock_for_fault(state, now):
        return state, []
    return _fault(replace(state, blind_warned=True), facts.blind, now)
