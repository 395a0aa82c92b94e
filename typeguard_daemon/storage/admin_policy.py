"""The admin's policy: what it can hold, require and forbid, and its file."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from typeguard_daemon.choices import Act
from typeguard_daemon.desktop import policy_file
from typeguard_daemon.desktop.problems import PolicyNotAdmins
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.settings import Settings, Switch, Values, read_values

LONGEST_PAUSE_MINUTES = 7 * 24 * 60
ACT_WORDS = {
    Act.STOP: "stopping TypeGuard",
    Act.ERASE: "erasing the profile",
    Act.THAT_WAS_ME: "the answer “That was me”",
    Act.ADD_TO_PROFILE: "adding to the profile",
}


class AdminPolicy(Settings):
    """Any setting, as a floor that users may only tighten, and the rules that only an admin can make."""

    enabled: Switch = True
    max_pause_minutes: int = Field(LONGEST_PAUSE_MINUTES, ge=1, le=LONGEST_PAUSE_MINUTES)
    require_enrolment: Switch = False
    allow_stop: Switch = True
    allow_that_was_me: Switch = True
    # Unless the admin sets them, these two follow the rules that they would get round. Enrolling a stand-in does what
    # "that was me" would. Erasing the profile ends protection, and lets anyone make a "first" enrolment.
    allow_add_to_profile: Switch = Field(default_factory=lambda earlier: earlier.get("allow_that_was_me", True))
    allow_erase: Switch = Field(
        default_factory=lambda earlier: earlier.get("allow_stop", True) and earlier.get("allow_add_to_profile", True)
    )

    @property
    def forbids(self) -> list[Act]:
        """Nothing while TypeGuard is turned off, so that it can then be removed."""
        return [act for act in Act if self.enabled and not getattr(self, f"allow_{act}")]

    def refuse_if_forbidden(self, change: str, *acts: Act) -> None:
        """`change` completes "a request to ...", and amounts to `acts`."""
        for act in acts:
            if act in self.forbids:
                raise Forbidden(change, act)


class Forbidden(TypeGuardError):
    """No password would help, so the request costs no lock."""

    def __init__(self, change: str, act: Act) -> None:
        super().__init__(
            f"The request to {change} was refused, because the admin's policy forbids {ACT_WORDS[act]}",
            "Ask your admin. You can always pause",
            code="forbidden_by_policy",
        )


class DisabledByPolicy(TypeGuardError):
    def __init__(self) -> None:
        cause = "The admin's policy has turned TypeGuard off"
        super().__init__(cause, "Ask your admin to turn it on", code="disabled_by_policy")


def read_policy(last_good: Mapping[str, Any]) -> tuple[Values, list[TypeGuardError]]:
    try:
        policy_file.require_admins()
    except FileNotFoundError:
        return {}, []
    except OSError as error:
        return dict(last_good), [
            TypeGuardError(
                f"Cannot read {policy_file.path()} ({error.strerror})", "Tell your admin", code="policy_unreadable"
            )
        ]
    except PolicyNotAdmins as problem:
        return dict(last_good), [problem]
    return read_values(policy_file.path(), last_good, AdminPolicy)
