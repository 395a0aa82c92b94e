"""All that the lock policy knows. Only `rules.step` makes a new one."""

from dataclasses import dataclass, field

from typeguard_daemon.desktop.screen import ScreenState
from typeguard_daemon.runtime.policy.actions import Action, Lock, TakeGlance
from typeguard_daemon.runtime.policy.events import Facts
from typeguard_daemon.runtime.policy.schedule import Schedule
from typeguard_daemon.service.protocol import JUDGING, State

NEVER = float("-inf")


@dataclass(frozen=True)
class Overdue:
    """A lock that failed, or whose locker crashed, and that is tried again."""

    lock: Lock
    retry_at: float
    failures: int = 0
    needs_password: bool = False
    """Only a password ends it. Otherwise it also ends when the typist is trusted again."""
    grace_until: float = float("inf")
    """Retries wait until this time while the system's password prompt is open."""


@dataclass(frozen=True)
class PolicyState:
    facts: Facts = field(default_factory=Facts)
    attempt: Lock | None = None
    """The lock that is being tried. The screen counts as open until it is confirmed."""
    lock: Lock | None = None
    """TypeGuard's own lock, from its confirmation until the unlock."""
    overdue: Overdue | None = None
    crashes: int = 0
    """How often a locker has crashed since the last password."""
    check: Lock | None = None
    """The lock that a drawing check is holding back."""
    checked_at: tuple[float, ...] = ()
    """The times of the latest second checks, oldest first."""
    glance: TakeGlance | None = None
    """The glance that is under way."""
    held_for_glance: Lock | None = None
    """The lock that waits for that glance's verdict, if any."""
    schedule: Schedule = field(default_factory=Schedule)
    awaiting_proof: str | None = None
    """The change that was refused during this attempt. If the attempt fails, the OS asks for the password."""
    prompting: bool = False
    prompted_at: float = NEVER
    lock_failed: bool = False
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
        """True during a pause too, so that someone who walks up then cannot extend it without proof."""
        return self.facts.on and not self.facts.trial

    @property
    def can_lock(self) -> bool:
        return self.facts.has_locker and not self.lock_failed and self.overdue is None

    @property
    def screen_open(self) -> bool:
        return self.facts.screen is ScreenState.OPEN

    def needs_proof(self, now: float) -> bool:
        return self.armed and self.facts.password_proves and not (self.screen_open and now < self.proof_until)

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

    def judging(self, now: float) -> bool:
        return self.state(now) in JUDGING


Step = tuple[PolicyState, list[Action]]
