"""Making a lock, trying it again when it fails or crashes, and the password prompt that stands in for it."""

from dataclasses import replace

from typeguard_daemon.checks.face.kind import FACE
from typeguard_daemon.desktop.screen import ScreenState
from typeguard_daemon.runtime.policy.actions import Action, AskPassword, Lock, RestoreTrust, Warn
from typeguard_daemon.runtime.policy.state import NEVER, Overdue, PolicyState, Step

QUIET_S = 60.0
RETRY_AFTER_S = (1.0, 1.0, 2.0, 2.0, 4.0, 4.0, 10.0)
"""The wait after each failure of a lock. The last is repeated."""
CRASHES_UNTIL_PROMPT = 3
"""A locker that always crashes could never let the owner in, so the OS then asks for the password."""
PROMPT_GRACE_S = 20.0
"""How long the OS's prompt holds back the retries of a lock."""
_WARN_EVERY_FAILURES = 20


def begin_lock(state: PolicyState, lock: Lock) -> Step:
    if state.attempt or not state.screen_open:
        return state, []
    return replace(state, attempt=lock, check=None, glance=None, held_for_glance=None, proof_until=NEVER), [lock]


def confirm_lock(state: PolicyState) -> PolicyState:
    # If an earlier lock had failed, report that one's cause. It matters more than the request that locked now.
    lock = state.overdue.lock if state.overdue else state.attempt
    held = replace(state, facts=replace(state.facts, screen=ScreenState.LOCKED), was_locked=True, lock=lock)
    return replace(held, attempt=None, overdue=None, awaiting_proof=None, prompting=False, lock_failed=False)


def fail_lock(state: PolicyState, now: float) -> Step:
    lock, overdue, refused = state.attempt, state.overdue, state.awaiting_proof
    if lock is None:
        return state, []
    state = replace(state, attempt=None, awaiting_proof=None, lock_failed=True)
    actions: list[Action] = []
    if overdue is None or overdue.failures % _WARN_EVERY_FAILURES == 0:
        actions.append(Warn(f"{lock.cause}, but no lock of the screen was confirmed"))
    if not state.facts.sees_locks:
        # The screen may have locked unseen. Trying again would lock it after each of the owner's unlocks.
        state = replace(state, overdue=None, quiet_until=now + QUIET_S)
        actions.append(RestoreTrust())
    elif overdue or (lock.kind not in {"request", "asked"} and now >= state.quiet_until):
        overdue = overdue or Overdue(lock, now, needs_password=lock.kind != "typist" or lock.channel == FACE.name)
        wait_s = RETRY_AFTER_S[min(overdue.failures, len(RETRY_AFTER_S) - 1)]
        state = replace(state, overdue=replace(overdue, retry_at=now + wait_s, failures=overdue.failures + 1))
    if refused:
        state, prompt = ask_password(state, f"Someone asked to {refused}", now)
        actions += prompt
    return state, actions


def retry_lock(state: PolicyState, now: float) -> Step:
    overdue = state.overdue
    if overdue is None or state.attempt or not state.screen_open:
        return state, []
    trusted_again = not (overdue.needs_password or state.facts.doubted)
    # After a locker's crash, lock again in any state. Other locks are dropped by a pause or a trial.
    if trusted_again or not (state.crashes or state.on_duty(now)):
        return replace(state, overdue=None), []
    if state.prompting:
        # Only the first prompt counts, or a stranger could hold the lock off by asking again and again.
        grace_until = min(overdue.grace_until, state.prompted_at + PROMPT_GRACE_S)
        state = replace(state, overdue=replace(overdue, grace_until=grace_until))
        if now < grace_until:
            return state, []
    return begin_lock(state, overdue.lock) if now >= overdue.retry_at and state.facts.has_locker else (state, [])


def see_crash(state: PolicyState, now: float) -> Step:
    """The locker died, so the screen opened with no password. The limit of one fault lock an hour does not apply."""
    cause, lock = "The screen locker crashed", state.lock
    state = replace(state, lock=None, was_locked=False)
    if state.attempt or not (lock or state.armed):
        return state, []
    crashes = state.crashes + 1
    gives_way = crashes >= CRASHES_UNTIL_PROMPT
    overdue = Overdue(lock or Lock("fault", cause), now + PROMPT_GRACE_S * gives_way, needs_password=True)
    state = replace(state, overdue=overdue, crashes=crashes)
    state, prompt = ask_password(state, "The screen locker keeps crashing", now) if gives_way else (state, [])
    return state, [Warn(cause), *prompt]


def ask_password(state: PolicyState, reason: str, now: float) -> Step:
    return (state, []) if state.prompting else (replace(state, prompting=True, prompted_at=now), [AskPassword(reason)])
