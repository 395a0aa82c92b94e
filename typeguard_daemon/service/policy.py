"""When to lock and what to allow: a pure function from state and event to state and actions. Times are seconds."""

from dataclasses import dataclass, replace

from typeguard_daemon.choices import Channel
from typeguard_daemon.desktop.screen import ScreenState
from typeguard_daemon.service.protocol import State

PROOF_S = 60.0
FAULT_LOCK_EVERY_S = 3600.0
BLIND_FOR_S = 10.0
"""Seconds of use with every channel down, so that a device can be reopened before it counts as a fault."""
_LONGEST_STEP_S = 5.0  # A longer gap between two looks was a suspend, and no use.
CHECKS_AN_HOUR = 3
NEVER = float("-inf")


@dataclass(frozen=True)
class Facts:
    """Event: what the daemon sees now. It comes about once a second, and before every request."""

    on: bool = False
    """There is, or should be, a profile, and the admin's policy allows protection."""
    trial: bool = False
    enrolling: bool = False
    has_locker: bool = False
    password_proves: bool = True
    has_drawing: bool = False
    """The owner has enrolled one, and the settings allow the check."""
    blind: str | None = None
    """Why no channel can judge."""
    excused: bool = False
    """Being blind is no fault: start-up, a locked keyring or Secure Input."""
    in_use: bool = False
    screen: ScreenState = ScreenState.OPEN


@dataclass(frozen=True)
class Suspected:
    channel: Channel


@dataclass(frozen=True)
class Fault:
    cause: str


@dataclass(frozen=True)
class Weakening:
    """A request that needs proof. `change` completes "a request to ..."."""

    change: str
    proven: bool = False
    """It comes from root, or is part of a request that was just granted."""


@dataclass(frozen=True)
class LockAsked:
    pass


@dataclass(frozen=True)
class LockEnded:
    confirmed: bool


@dataclass(frozen=True)
class LockNotRecorded:
    """A fault's lock was not made, because a daemon that cannot record it might lock at every start."""


@dataclass(frozen=True)
class CheckEnded:
    """`failure` completes "the drawing check ...", and is None for a pass."""

    failure: str | None


@dataclass(frozen=True)
class PauseUntil:
    """Follows a granted request. NEVER resumes."""

    t: float


Event = Facts | Suspected | Fault | Weakening | LockAsked | LockEnded | LockNotRecorded | CheckEnded | PauseUntil


@dataclass(frozen=True)
class Lock:
    """Action: lock the screen, and report back with LockEnded."""

    kind: str
    """typist, fault, request or asked."""
    cause: str
    channel: Channel | None = None


@dataclass(frozen=True)
class ShowCheck:
    """Ask for the owner's drawing for as long as `Guard.check` is set, and report back with CheckEnded."""

    instead_of: Lock


@dataclass(frozen=True)
class Explain:
    """Tell the owner, who has just unlocked, why it locked, and offer the answers."""

    lock: Lock


@dataclass(frozen=True)
class Warn:
    cause: str


@dataclass(frozen=True)
class WouldLock:
    channel: Channel


@dataclass(frozen=True)
class RestoreTrust:
    pass


@dataclass(frozen=True)
class Grant:
    pass


Action = Lock | ShowCheck | Explain | Warn | WouldLock | RestoreTrust | Grant


@dataclass(frozen=True)
class Guard:
    facts: Facts = Facts()
    lock: Lock | None = None
    """TypeGuard's own lock, from the call until the unlock."""
    locking: bool = False
    check: Lock | None = None
    """The lock that a drawing check is holding back."""
    checked_at: tuple[float, ...] = ()
    lock_failed: bool = False
    lock_has_worked: bool = False
    was_locked: bool = False
    proof_until: float = NEVER
    quiet_until: float = NEVER
    """Nothing locks by itself before this."""
    paused_until: float = NEVER
    fault_lock_at: float = NEVER
    blind_use_s: float = 0.0
    blind_used_at: float | None = None
    blind_warned: bool = False

    @property
    def armed(self) -> bool:
        """A pause does not disarm: whoever walks up during one must not be able to make it last."""
        return self.facts.on and not self.facts.trial

    @property
    def can_lock(self) -> bool:
        return self.facts.has_locker and not self.lock_failed

    def may_lock_for_proof(self, now: float) -> bool:
        """A locker that has worked before may have failed by chance, which waives proof for only a minute."""
        return self.can_lock or (self.facts.has_locker and self.lock_has_worked and now >= self.quiet_until)

    @property
    def screen_open(self) -> bool:
        return self.lock is None and self.facts.screen is ScreenState.OPEN

    def needs_proof(self, now: float) -> bool:
        provable = self.may_lock_for_proof(now) and self.facts.password_proves
        return self.armed and provable and not (self.screen_open and now < self.proof_until)

    def state(self, now: float) -> State:
        if not self.screen_open:
            return State.LOCKED
        if not self.facts.on:
            return State.OFF
        if now < self.paused_until or self.facts.enrolling:
            return State.PAUSED
        if self.facts.trial:
            return State.WATCHING
        return State.PROTECTING if self.can_lock and self.facts.blind is None else State.IMPAIRED

    def on_duty(self, now: float) -> bool:
        return self.state(now) in {State.PROTECTING, State.IMPAIRED}


Step = tuple[Guard, list[Action]]


def step(guard: Guard, event: Event, now: float) -> Step:
    match event:
        case Facts():
            guard, actions = _see_screen(replace(guard, facts=event), now)
            guard, more = _see_channels(guard, now)
            return (guard if guard.on_duty(now) else replace(guard, check=None)), actions + more
        case Suspected(channel):
            return _suspect(guard, channel, now)
        case Fault(cause):
            return _fault(guard, cause, now)
        case Weakening(change, proven):
            if proven or not guard.needs_proof(now):
                return guard, [Grant()]
            # The request is forgotten here, so no later unlock can apply it.
            return _lock(guard, Lock("request", f"Someone asked to {change}"))
        case LockAsked():
            return _lock(guard, Lock("asked", "You asked for it"))
        case LockEnded(confirmed=True):
            locked = replace(guard, facts=replace(guard.facts, screen=ScreenState.LOCKED), was_locked=True)
            return replace(locked, locking=False, lock_failed=False, lock_has_worked=True), []
        case LockEnded():
            # The screen may have locked unseen, so the owner gets the same minute as after an unlock.
            failed = replace(guard, lock=None, locking=False, lock_failed=True, quiet_until=now + PROOF_S)
            cause = f"{guard.lock.cause}, but no lock" if guard.lock else "No lock"
            return failed, [RestoreTrust(), Warn(f"{cause} of the screen was confirmed")]
        case LockNotRecorded():
            return replace(guard, lock=None, locking=False), [Warn(guard.lock.cause)] if guard.lock else []
        case CheckEnded(failure):
            return _end_check(guard, failure, now)
        case PauseUntil(t):
            return replace(guard, paused_until=t), []


def _lock(guard: Guard, lock: Lock) -> Step:
    if not guard.screen_open:
        return guard, []
    return replace(guard, lock=lock, locking=True, check=None, proof_until=NEVER), [lock]


def _suspect(guard: Guard, channel: Channel, now: float) -> Step:
    if guard.state(now) is State.WATCHING:
        return guard, [WouldLock(channel), RestoreTrust()]
    if not guard.on_duty(now) or now < guard.quiet_until:
        return guard, [RestoreTrust()]
    if guard.check:
        return guard, []
    lock = Lock("typist", f"The typist's {channel} did not match the owner's", channel)
    recent = tuple(t for t in guard.checked_at if now - t < 3600)
    if guard.facts.has_drawing and len(recent) < CHECKS_AN_HOUR:
        return replace(guard, check=lock, checked_at=(*recent, now)), [ShowCheck(lock)]
    return _lock(guard, lock)


def _end_check(guard: Guard, failure: str | None, now: float) -> Step:
    lock, guard = guard.check, replace(guard, check=None)
    if lock is None or not guard.on_duty(now):
        return guard, []
    if failure is None:  # A drawing can be watched and copied, so it earns trust but no proof minute.
        return guard, [RestoreTrust()]
    return _lock(guard, replace(lock, cause=f"{lock.cause}, and the drawing check {failure}"))


def _may_lock_for_fault(guard: Guard, now: float) -> bool:
    due = now >= guard.quiet_until and now - guard.fault_lock_at >= FAULT_LOCK_EVERY_S
    return due and guard.on_duty(now) and guard.facts.has_locker


def _fault(guard: Guard, cause: str, now: float) -> Step:
    if _may_lock_for_fault(guard, now):
        return _lock(replace(guard, fault_lock_at=now), Lock("fault", cause))
    return guard, [Warn(cause)] if guard.armed else []


def _see_screen(guard: Guard, now: float) -> Step:
    screen = guard.facts.screen
    if screen is ScreenState.BROKEN:
        opened = replace(guard, facts=replace(guard.facts, screen=ScreenState.OPEN))
        if guard.locking:
            return opened, []
        guard, actions = _fault(replace(opened, lock=None, was_locked=False), "The screen locker crashed", now)
        return replace(guard, check=None, quiet_until=now + PROOF_S), [RestoreTrust(), *actions]
    if screen is ScreenState.LOCKED:
        return replace(guard, was_locked=True, proof_until=NEVER), []
    # Coming back from another session is no unlock, unless the screen was locked meanwhile.
    if screen is ScreenState.INACTIVE or guard.locking or not guard.was_locked:
        return guard, []
    unlocked = replace(guard, lock=None, was_locked=False)
    if guard.lock is None:
        return unlocked, [RestoreTrust()]
    unlocked = replace(unlocked, proof_until=now + PROOF_S, quiet_until=now + PROOF_S)
    return unlocked, [RestoreTrust(), Explain(guard.lock)]


def _see_channels(guard: Guard, now: float) -> Step:
    facts = guard.facts
    if facts.blind is None or facts.excused:
        return replace(guard, blind_use_s=0.0, blind_used_at=None, blind_warned=False), []
    if not guard.on_duty(now):
        return replace(guard, blind_use_s=0.0, blind_used_at=None), []
    if not facts.in_use:
        return replace(guard, blind_used_at=None), []
    step_s = 0.0 if guard.blind_used_at is None else min(now - guard.blind_used_at, _LONGEST_STEP_S)
    guard = replace(guard, blind_use_s=guard.blind_use_s + step_s, blind_used_at=now)
    if guard.blind_use_s < BLIND_FOR_S:
        return guard, []
    if guard.blind_warned and not _may_lock_for_fault(guard, now):
        return guard, []
    return _fault(replace(guard, blind_warned=True), facts.blind, now)
