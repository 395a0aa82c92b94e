"""What the daemon must still know after a restart. Times are seconds since the epoch."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.admin_policy import AdminPolicy
from typeguard_daemon.storage.files import write_atomically
from typeguard_daemon.storage.settings import Settings, without_retired

_TIMES = ("paused_until", "quiet_until", "fault_lock_at", "trial_until")


class SavedState(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    enrolled: bool = False
    """So that a profile which has vanished is not mistaken for none."""
    armed_in: str | None = None
    """The login in which the daemon is armed. If a start in that login finds it set, the last stop had no proof."""
    started_in: str | None = None
    """The login of the latest start."""
    opened_in: str | None = None
    """The login in which the profile was last open."""
    restarted_in: str | None = None
    settings: dict[str, Any] = {}
    policy: dict[str, Any] = {}
    settings_guarded: bool = False
    """Whether a settings file looser than `settings` needs proof."""
    paused_until: float | None = None
    quiet_until: float | None = None
    fault_lock_at: float | None = None
    open_lock: tuple[str, str] | None = None
    """The kind and cause of a lock whose unlock has not been seen."""
    overdue_lock: tuple[str, str] | None = None
    """The kind and cause of a lock that is due, and has failed so far."""
    trial_until: float | None = None
    would_have_locked: int = 0
    saved_at: float | None = None

    @field_validator("settings")
    @classmethod
    def _valid_settings(cls, values: dict[str, Any]) -> dict[str, Any]:
        return Settings.model_validate(without_retired(values)).model_dump(mode="json", exclude_unset=True)

    @field_validator("policy")
    @classmethod
    def _valid_policy(cls, values: dict[str, Any]) -> dict[str, Any]:
        return AdminPolicy.model_validate(without_retired(values)).model_dump(mode="json", exclude_unset=True)

    @classmethod
    def read(cls, path: Path) -> Self:
        """A missing or damaged file gives the defaults, under which a profile is armed and not paused."""
        try:
            saved = cls.model_validate_json(path.read_bytes())
            saved_at = saved.saved_at or path.stat().st_mtime
        except OSError, ValidationError:
            return cls()
        # If the clock has been set back since, each deadline keeps the time that it had left.
        set_back_s = max(0.0, saved_at - time.time())
        times = {name: t - set_back_s for name in _TIMES if (t := getattr(saved, name)) is not None}
        return saved.but(**times, saved_at=None)

    def write(self, path: Path) -> None:
        content = self.but(saved_at=time.time()).model_dump_json().encode()
        try:
            write_atomically(path, content)
        except TypeGuardError:
            if (self.read(path).paused_until or 0) <= max(self.paused_until or 0, time.time()) + 1:
                raise
            # The old file would bring back a pause that has ended. Removing it needs no space, and frees some.
            with suppress(OSError):
                path.unlink()
            write_atomically(path, content)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)
