"""What the daemon tells the lock policy."""

from dataclasses import dataclass

from typeguard_daemon.checks.face.verdict import Verdict
from typeguard_daemon.desktop.screen import ScreenState
from typeguard_daemon.runtime.policy.actions import Lock


@dataclass(frozen=True)
class Facts:
    """What the daemon sees now. It is sent at each tick, and before every request."""

    on: bool = False
    """There is, or should be, a profile, and the admin's policy allows protection."""
    trial: bool = False
    enrolling: bool = False
    has_locker: bool = False
    sees_locks: bool = True
    """Whether "open" can be believed. False with a locker that TypeGuard cannot detect."""
    unlock_needs_password: bool = True
    password_proves: bool = True
    has_drawing: bool = False
    """The owner has enrolled one, and the settings allow the check."""
    has_face: bool = False
    """The owner has enrolled a face, and the settings allow the glance."""
    face_alone: bool = False
    """The face is the only protection."""
    locks_on_leaving: bool = False
    doubted: bool = False
    """The engine's confidence in the typist is low."""
    blind: str | None = None
    """Why nothing can be judged."""
    excused: bool = False
    """`blind` is not a fault for now, as at start-up, with a locked keyring, or under Secure Input."""
    in_use: bool = False
    screen: ScreenState = ScreenState.OPEN


@dataclass(frozen=True)
class Restarted:
    """The deadlines and locks that the previous daemon saved. It is sent once, after the first Facts."""

    paused_until: float
    quiet_until: float
    fault_lock_at: float
    held: Lock | None = None
    """A confirmed lock whose unlock it did not see."""
    overdue: Lock | None = None
    """A lock that it was still trying to make."""


@dataclass(frozen=True)
class Suspected:
    channel: str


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
    """A fault's lock was skipped, because its time could not be saved. A crash loop could then lock endlessly."""


@dataclass(frozen=True)
class CheckEnded:
    """`failure` completes "the drawing check ...", and is None for a pass."""

    failure: str | None


@dataclass(frozen=True)
class GlanceAsked:
    """Suspicion is raised, but under the limit. The glance can find a stranger, and clears nothing."""


@dataclass(frozen=True)
class GlanceEnded:
    verdict: Verdict | None
    """None if there was no picture to judge."""


@dataclass(frozen=True)
class PasswordEnded:
    given: bool


@dataclass(frozen=True)
class PauseUntil:
    """Follows a granted request. NEVER resumes."""

    t: float


Event = (
    Facts
    | Restarted
    | Suspected
    | Fault
    | Weakening
    | LockAsked
    | LockEnded
    | LockNotRecorded
    | CheckEnded
    | GlanceAsked
    | GlanceEnded
    | PasswordEnded
    | PauseUntil
)
