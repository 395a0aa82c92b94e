"""What the daemon must still know after a restart. Times are seconds since the epoch."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from typeguard_daemon.storage.configuration import AdminPolicy
from typeguard_daemon.storage.files import write_atomically
from typeguard_daemon.storage.settings import Settings


class Memory(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    enrolled: bool = False
    """So that a profile which has vanished is not mistaken for none."""
    armed_in: str | None = None
    """The login in which the daemon is armed. Still set at a start in that login, it means a stop with no proof."""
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
    trial_until: float | None = None
    would_have_locked: int = 0

    @field_validator("settings")
    @classmethod
    def _valid_settings(cls, values: dict[str, Any]) -> dict[str, Any]:
        return Settings.model_validate(values).model_dump(mode="json", exclude_unset=True)

    @field_validator("policy")
    @classmethod
    def _valid_policy(cls, values: dict[str, Any]) -> dict[str, Any]:
        return AdminPolicy.model_validate(values).model_dump(mode="json", exclude_unset=True)

    @classmethod
    def read(cls, path: Path) -> Self:
        """A missing or damaged file gives the defaults, under which a profile is armed and not paused."""
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            return cls()

    def write(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json().encode())

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)
