"""Where each file lives."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs


@dataclass(frozen=True)
class Paths:
    config: Path
    data: Path

    @classmethod
    def within(cls, home: Path) -> Self:
        return cls(home, home)

    @classmethod
    def find(cls) -> Self:
        if home := os.environ.get("TYPEGUARD_HOME"):
            return cls.within(Path(home).expanduser().absolute())
        folders = platformdirs.PlatformDirs("typeguard", appauthor=False)
        return cls(folders.user_config_path, folders.user_data_path)

    @property
    def settings(self) -> Path:
        return self.config / "settings.toml"

    @property
    def refused_settings(self) -> Path:
        """The settings file as it was written, before a looser value with no proof was taken out of it."""
        return self.config / "settings.refused.toml"

    @property
    def profile(self) -> Path:
        return self.data / "profile.enc"

    @property
    def staged_profile(self) -> Path:
        return self.data / "staged.enc"

    @property
    def events(self) -> Path:
        return self.data / "events.jsonl"

    @property
    def usage(self) -> Path:
        return self.data / "usage.json"

    @property
    def state(self) -> Path:
        return self.data / "state.json"

    @property
    def socket(self) -> Path:
        # Not in XDG_RUNTIME_DIR: cron and sudo lack it, and would report a running daemon as stopped.
        return self.data / "daemon.sock"

    @property
    def instance_lock(self) -> Path:
        return self.data / "daemon.lock"

    @property
    def tray_lock(self) -> Path:
        return self.data / "tray.lock"
