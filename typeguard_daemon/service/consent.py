"""What a user is told before they enrol, by the wizard and by `enroll --from`, and what the log says of it."""

from typeguard_daemon.choices import Act
from typeguard_daemon.service.protocol import in_words
from typeguard_daemon.storage.admin_policy import ACT_WORDS, LONGEST_PAUSE_MINUTES, AdminPolicy

ADMIN_SEES = (
    "An admin of this computer can read TypeGuard's status and log: when it locked and why, your answers, pauses and "
    "changes, and daily totals of time and keys. They hold nothing that you typed."
)
LOGGED = {
    "enrol": "The user agreed in the wizard to a new profile",
    "add": "The user agreed in the wizard to another set-up",
    "face": "The user agreed in the wizard to enrol their face",
    "record": "The user agreed in the wizard to be recorded for a data set",
    "recordings": "The user enrolled from recordings, and was told what is kept and what an admin can see",
}


def stored(what: str, policy: AdminPolicy) -> str:
    """`what` is a sentence on what is kept."""
    erasing = "only your admin can erase it" if Act.ERASE in policy.forbids else "you can erase it"
    return f"{what} This is biometric data. It is encrypted, it stays on this computer, and {erasing}."


def admins_rules(policy: AdminPolicy) -> str:
    """Empty where there are none."""
    rules = ["requires TypeGuard"] * policy.require_enrolment
    if forbidden := [ACT_WORDS[act] for act in policy.forbids]:
        rules.append(f"forbids {' and '.join(filter(None, [', '.join(forbidden[:-1]), forbidden[-1]]))}")
    if not rules:
        return ""
    cap = policy.max_pause_minutes
    limit = f", for up to {in_words(cap * 60)} at a time" if cap < LONGEST_PAUSE_MINUTES else ""
    return f"Your admin {', and '.join(rules)}. You can always pause{limit}."
