"""The settings in force: the defaults, the user's file and the admin's policy together."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from typeguard_daemon.choices import Act
from typeguard_daemon.desktop import policy_file
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage import paths
from typeguard_daemon.storage.admin_policy import AdminPolicy, read_policy
from typeguard_daemon.storage.settings import (
    NO_CAMERA,
    Mode,
    Settings,
    Values,
    describe,
    loosens,
    read_values,
    without_retired,
)

_CAN_STOP = frozenset(
    {"camera", "evdev", "face_camera", "face_check", "lock_command", "unlock_needs_password", "weights"}
)
"""Settings that can close a sensor, accept every typist or make the lock harmless, which amounts to a stop."""


@dataclass(frozen=True)
class Configuration:
    user: Values = field(default_factory=dict)
    policy: Values = field(default_factory=dict)
    problems: tuple[TypeGuardError, ...] = ()

    @classmethod
    def read(cls, where: paths.Paths, last_user: Mapping[str, Any], last_policy: Mapping[str, Any]) -> Self:
        user, user_problems = read_values(where.settings, last_user)
        policy, policy_problems = read_policy(last_policy)
        return cls(user, policy, (*policy_problems, *user_problems))

    @cached_property
    def _floors(self) -> Values:
        """The policy's values. A trial never locks, so forbidding stops also sets `mode`, unless the policy has one."""
        may_stop = Act.STOP not in AdminPolicy.model_validate(without_retired(self.policy)).forbids
        return self.policy if may_stop else {"mode": Mode.PROTECT.value} | self.policy

    @property
    def allows_trial(self) -> bool:
        return self._floors.get("mode") != Mode.PROTECT

    def source(self, name: str) -> str:
        if name in self._floors and (name not in self.user or loosens(name, self._floors[name], self.user[name])):
            return "policy"
        return "user" if name in self.user else "default"

    @cached_property
    def settings(self) -> AdminPolicy:
        own = {name: value for name, value in self.user.items() if self.source(name) == "user"}
        return AdminPolicy.model_validate(without_retired(self._floors | own))

    @property
    def in_pilot(self) -> bool:
        """Whether the policy says to watch, and the user has not chosen to protect. Enrolling then does not arm."""
        return self.policy.get("mode") == Mode.WATCH and self.settings.mode is Mode.WATCH

    @property
    def face_forbidden(self) -> TypeGuardError | None:
        """Why no face may be enrolled or glanced at."""
        if self.settings.face_check and self.settings.camera != NO_CAMERA:
            return None
        if self.source(name := "camera" if self.settings.face_check else "face_check") == "policy":
            return TypeGuardError("The admin's policy forbids the glance", "Ask your admin", code="face_off")
        return TypeGuardError("The glance is turned off", f"Run `typeguard config reset {name}`", code="face_off")

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """With the user's values changed. None returns one to its default."""
        return replace(
            self, user={name: value for name, value in {**self.user, **changes}.items() if value is not None}
        )

    def refuse_below_policy(self, changes: Mapping[str, Any]) -> None:
        for name, value in changes.items():
            if value is not None and self.changed(changes).source(name) == "policy":
                if name == "mode":
                    self.settings.refuse_if_forbidden(describe(name, value), Act.STOP)
                cause = f"The admin's policy holds {name} at {self._floors[name]!r}"
                raise TypeGuardError(cause, f"Ask your admin to change {policy_file.path()}", code="held_by_policy")

    def refuse_if_stopped_by(self, other: Configuration) -> None:
        """Raises Forbidden if `other` loosens a `_CAN_STOP` setting against the policy.

        The policy cannot simply set them, because no one value suits every desk. A reset to the default is allowed,
        except of `evdev`, whose default closes a sensor.
        """
        for name, value in self.loosened_in(other).items():
            if name in _CAN_STOP and (name in other.user or name == "evdev"):
                self.settings.refuse_if_forbidden(describe(name, value), Act.STOP)

    def loosened_in(self, other: Configuration) -> Values:
        old, new = self.settings.model_dump(mode="json"), other.settings.model_dump(mode="json")
        return {name: new[name] for name in Settings.model_fields if loosens(name, old[name], new[name])}

    def loosening(self, other: Configuration) -> str:
        """What `other` would loosen, in words. Empty if nothing."""
        return " and ".join(describe(*setting) for setting in self.loosened_in(other).items())
