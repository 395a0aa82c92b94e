"""The stable name and the severity of everything that the audit log records. docs/events.md describes each."""

from enum import StrEnum
from typing import Self


class Severity(StrEnum):
    INFO = "info"
    """Ordinary use."""
    LOW = "low"
    """Protection is weaker, by the owner's choice or for a common reason."""
    MEDIUM = "medium"
    """Someone else may have been there, or something is broken."""
    HIGH = "high"
    """The owner says that someone else was there, or a lock was due and the screen stayed open."""


class Code(StrEnum):
    """A code is never renamed or reused. The part before its dot is the entry's `event`."""

    severity: Severity

    def __new__(cls, code: str, severity: Severity = Severity.INFO) -> Self:
        member = str.__new__(cls, code)
        member._value_, member.severity = code, severity
        return member

    LOCK_TYPIST = "lock.typist", Severity.MEDIUM
    LOCK_FACE = "lock.face", Severity.MEDIUM
    LOCK_FAULT = "lock.fault", Severity.MEDIUM
    LOCK_LEAVING = "lock.leaving"
    LOCK_REQUEST = "lock.request"
    LOCK_ASKED = "lock.asked"
    WOULD_LOCK = "would_lock", Severity.LOW
    UNLOCK = "unlock"
    ANSWER_ME = "answer.me", Severity.LOW
    ANSWER_SOMEONE_ELSE = "answer.someone_else", Severity.HIGH
    ANSWER_PAUSE = "answer.pause"
    CHECK = "check", Severity.LOW
    CHECK_PASSED = "check_passed"

    REFUSED_PROOF_NEEDED = "refused.proof_needed"
    REFUSED_UNCONFIRMED = "refused.unconfirmed", Severity.MEDIUM
    REFUSED_POLICY = "refused.policy", Severity.LOW
    PROOF = "proof"
    ALLOWED = "allowed"

    WARNING_CANNOT_LOCK = "warning.cannot_lock", Severity.HIGH
    WARNING_FAULT = "warning.fault", Severity.MEDIUM
    WARNING_IMPAIRED = "warning.impaired", Severity.MEDIUM
    WARNING_PROBLEM = "warning.problem", Severity.LOW

    START = "start"
    STOP_LOGOUT = "stop.logout"
    STOP_RESTART = "stop.restart"
    STOP_APPROVED = "stop.approved", Severity.LOW
    STOP_NO_PROOF = "stop.no_proof", Severity.MEDIUM
    POLICY_CHANGED = "policy.changed"
    CAMERA_RELEASED = "camera.released"
    CONSENT = "consent"
    AUTOSTART_RESTORED = "policy.autostart_restored", Severity.MEDIUM
    PROFILE_ENROLLED = "profile.enrolled"
    PROFILE_ADDED = "profile.added", Severity.LOW
    PROFILE_EXPIRED = "profile.expired"
    PROFILE_DELETED = "profile.deleted", Severity.LOW
    OFFLINE_SETTINGS = "offline.settings", Severity.LOW
    OFFLINE_PROFILE = "offline.profile", Severity.LOW

    # One for each state of the daemon.
    PROTECTING = "protecting"
    WATCHING = "watching"
    LOCKED = "locked"
    PAUSED = "paused"
    IMPAIRED = "impaired", Severity.LOW
    OFF = "off", Severity.LOW

    @property
    def event(self) -> str:
        return self.partition(".")[0]
