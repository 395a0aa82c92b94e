"""The daemon's states and remedies, in words for someone who does not use the command line."""

import math
import time

from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.errors import Problem, TypeGuardError
from typeguard_daemon.service.messages.profile import NO_USABLE_PROFILE
from typeguard_daemon.service.messages.status import Status, reasons_of
from typeguard_daemon.service.protocol import State

TITLES = {
    State.OFF: "Not protecting",
    State.WATCHING: "On trial",
    State.PROTECTING: "Protecting",
    State.IMPAIRED: "Needs attention",
    State.LOCKED: "Locked",
    State.PAUSED: "Paused",
    None: "Not running",
}
SENSITIVITIES = {
    Sensitivity.RELAXED: "Relaxed: rarely locks you out by mistake",
    Sensitivity.BALANCED: "Balanced",
    Sensitivity.STRICT: "Strict: locks a stranger out soonest",
}
NOT_LEARNT = "TypeGuard has not learnt how you type yet."
_START_AGAIN = "Choose “Start again” under Set-ups to replace the profile"
_GET_A_LOCKER = "Turn on the desktop's screen lock, or give a lock command in TypeGuard's settings"
_LOG_IN_AGAIN = "Log out and in again to restart it"
# By code, for the problems whose own remedy is a command.
_REMEDIES = {
    **dict.fromkeys(NO_USABLE_PROFILE, "Go through “Set up TypeGuard” to put that right"),
    "keys_not_shared": "Setting TypeGuard up again shows how to allow it",
    "not_enrolled": "Add a set-up to use it",
    "setups_lost": "If it locks you out there, answer “That was me”, or add the set-up again",
    "camera_released": "Take it back when the call is over",
    "no_camera_chosen": "Add a set-up to choose one",
    "camera_off": "It is set by camera, in the settings file or the policy",
    "face_off": "It is set by face_check and camera, in the settings file or the policy",
    "no_such_camera": "Choose one from the list",
    "no_locker": _GET_A_LOCKER,
    "lock_unconfirmed": f"Close any open menu. {_GET_A_LOCKER}",
    "no_password_prompt": _GET_A_LOCKER,
    "too_many_setups": "Remove one under Set-ups",
    "no_such_setup": "Choose one under Set-ups",
    "last_setup": _START_AGAIN,
    "judging_failed": _START_AGAIN,
    "not_running": "Start it, then try again",
    "no_answer": _LOG_IN_AGAIN,
    "keys_need_restart": _LOG_IN_AGAIN,
    "profile_locked": "Choose “Unlock the keyring”",
    "no_question": "Past locks are listed under Locks",
}


def explain(problem: Problem) -> str:
    return f"{problem['cause']}. {_REMEDIES.get(problem['code'], problem['remedy'])}.".replace("`", "")


def explained(error: TypeGuardError) -> str:
    return explain(error.fields())


def needs_setting_up(code: str) -> bool:
    """Whether the wizard puts the problem right."""
    return code in {*NO_USABLE_PROFILE, "keys_not_shared"}


def covers(status: Status | None) -> str:
    """Empty while nothing is covered, which the state's own name says."""
    uses = status["covers"] if status else {}
    covered = [use for use, cover in uses.items() if cover["covered"]]
    gaps = " or ".join(use for use in uses if use not in covered)
    return f"Covers {', '.join(covered)}{f'; not {gaps}' if gaps else ''}" if covered else ""


def stranger_gets(keys: int | None) -> str:
    return f" A stranger who takes over typically gets {keys} keys." if keys else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def moment(epoch_s: float) -> str:
    then = time.localtime(epoch_s)
    return time.strftime("%H:%M" if then[:3] == time.localtime()[:3] else "%a %d %b, %H:%M", then)


def summary(status: Status | None) -> str:
    """What the state means for the owner. None is a daemon that is not running."""
    if status is None:
        return "TypeGuard is not running in the background, so nothing is protected."
    match status["state"]:
        case State.OFF if status["reason_code"] == "no_profile":
            required = " Your admin requires it." * status["policy"]["requires_enrolment"]
            return f"{NOT_LEARNT}{required}"
        case State.WATCHING if trial := status["trial"]:
            return _trial(**trial)
        case State.PROTECTING:
            return f"{status['protection']}.{stranger_gets(status['typical_keys_to_lock'])}"
        case State.PAUSED if until := status["paused_until"]:
            return f"TypeGuard's sensors are closed until {moment(until)}."
        case _:
            return " ".join(dict.fromkeys(map(explain, reasons_of(status))))


def _trial(until: float | None, would_have_locked: int) -> str:
    times = counted(would_have_locked, "time")
    locks = f"It would have locked {times}" if would_have_locked else "It would not have locked"
    if until is None or until <= time.time():
        return f"TypeGuard only watches. {locks}. Nothing locks until you choose to protect."
    hours = counted(math.ceil((until - time.time()) / 3600), "more hour")
    return f"TypeGuard learns from your work for {hours}, and never locks. {locks} so far."
