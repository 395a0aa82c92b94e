"""What the lock policy tells the daemon to do."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lock:
    """Lock the screen, and report back with LockEnded."""

    kind: str
    """typist, face, leaving, fault, request or asked."""
    cause: str
    channel: str | None = None


@dataclass(frozen=True)
class ShowCheck:
    """Ask for the owner's drawing for as long as the state's `check` is set, and report back with CheckEnded."""

    instead_of: Lock


@dataclass(frozen=True)
class TakeGlance:
    """Look at the face for as long as the state's `glance` is set, and report back with GlanceEnded."""

    at_rest: bool = False
    """There is no input, and the question is whether the owner has left."""


@dataclass(frozen=True)
class AskPassword:
    """Show the OS's password prompt for as long as the state is `prompting`, and report back with PasswordEnded."""

    reason: str


@dataclass(frozen=True)
class Explain:
    """Tell the owner, who has just unlocked, why it locked, and offer the answers."""

    lock: Lock


@dataclass(frozen=True)
class Warn:
    cause: str


@dataclass(frozen=True)
class WouldLock:
    channel: str


@dataclass(frozen=True)
class RestoreTrust:
    unlocked: bool = False
    """A lock screen or a password prompt has just let someone in. Otherwise the doubt is only dropped."""


@dataclass(frozen=True)
class Grant:
    pass


Action = Lock | ShowCheck | TakeGlance | AskPassword | Explain | Warn | WouldLock | RestoreTrust | Grant
