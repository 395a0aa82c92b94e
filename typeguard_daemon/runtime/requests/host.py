"""Lets the operations on settings and the profile work on what the daemon holds."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.model import Profile
from typeguard_daemon.runtime.policy.events import PauseUntil
from typeguard_daemon.runtime.policy.state import NEVER
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.settings_watch import SettingsWatch
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.storage.configuration import Configuration
from typeguard_daemon.storage.event_codes import Code


class DaemonHost:
    def __init__(
        self, policy: PolicyRunner, watch: SettingsWatch, profiles: ProfileHolder, store: StateStore, reporter: Reporter
    ) -> None:
        self._reporter = reporter
        self._policy, self._watch, self._profiles, self._store = policy, watch, profiles, store

    @property
    def configuration(self) -> Configuration:
        return self._watch.current

    def authorise(self, change: str, proven: bool) -> None:
        self._policy.authorise(change, proven)

    def settings_written(self, configuration: Configuration, changes: Mapping[str, Any]) -> Sequence[TypeGuardError]:
        self._watch.adopt(configuration)
        return []

    def end_trial_and_pause(self) -> None:
        self._store.remember(trial_until=None)
        self._policy.feed(PauseUntil(NEVER))

    def record_consent(self, words: str) -> None:
        self._reporter.record(Code.CONSENT, words)

    def profile(self) -> Profile:
        return self._profiles.require()

    async def edit_profile(self, edit: Callable[[Profile], Profile], done: str) -> None:
        await self._profiles.edit(edit)

    async def enrol(self, new: Profile, add: bool) -> None:
        await self._profiles.enrol(new, add, self._watch.settings)

    async def erase_profile(self) -> None:
        await self._profiles.erase()
