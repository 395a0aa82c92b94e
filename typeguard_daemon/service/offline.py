"""The requests that also make sense with no daemon, answered from the files. None can ask for proof."""

import asyncio
from typing import TYPE_CHECKING, Any

from typeguard_daemon.desktop import login
from typeguard_daemon.desktop.bus import Buses
from typeguard_daemon.desktop.screen import UNCONFIRMED, Screen
from typeguard_daemon.storage.configuration import Configuration
from typeguard_daemon.storage.memory import Memory
from typeguard_daemon.storage.paths import Paths
from typeguard_daemon.storage.settings import Mode, checked_changes, write_values

if TYPE_CHECKING:
    from typeguard_daemon.storage.profile import Profile
    from typeguard_daemon.storage.profile_file import ProfileFile


class Offline:
    """Methods are named as in `Requests`. The profile's are slow to import, so they do so when called."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._memory = Memory.read(paths.memory)
        self.configuration = Configuration.read(paths, self._memory.settings, self._memory.policy)

    def lock(self) -> None:
        async def lock() -> str | None:
            async with Buses.new() as buses:
                screen = Screen(buses)
                await screen.survey(self.configuration.settings.lock_command)
                return await screen.lock()

        if asyncio.run(lock()) is None:
            raise UNCONFIRMED

    def settings_list(self) -> dict[str, Any]:
        return self.configuration.report()

    def settings_set(self, changes: dict[str, Any]) -> dict[str, Any]:
        changes = checked_changes(changes)
        self.configuration.refuse_below_policy(changes)
        write_values(self._paths.settings, changes)
        self.configuration = self.configuration.changed(changes)
        self._approve(settings=Configuration(self._memory.settings).changed(changes).user)
        return self.settings_list()

    def arm(self) -> None:
        if self.configuration.settings.mode is Mode.WATCH:
            self.settings_set({"mode": Mode.PROTECT})
        self._remember(trial_until=None, paused_until=None)

    def profile_show(self) -> dict[str, Any]:
        return self._file().load().summary()

    def profile_reset(self) -> None:
        file = self._file()
        file.replace(file.load().as_enrolled())

    def profile_remove(self, name: str) -> None:
        file = self._file()
        file.replace(file.load().without(name))

    def drawing_remove(self) -> None:
        file = self._file()
        file.replace(file.load().with_drawing(()))

    def profile_adopt(self, profile: "Profile", add: bool) -> None:
        from typeguard_daemon.service.profiles import chosen_recognisers, open_profile

        file = self._file()
        if add and file.path.exists():
            profile = open_profile(file, chosen_recognisers(self.configuration.settings)[0]).adding(profile.setups[0])
        file.replace(profile)
        self.arm()

    def profile_delete(self) -> None:
        try:
            self._file().erase()
        finally:
            self._approve(enrolled=False, settings_guarded=False)

    def _file(self) -> "ProfileFile":
        from typeguard_daemon.storage.profile_file import ProfileFile

        return ProfileFile(self._paths.profile)

    def _approve(self, **changes: Any) -> None:
        """Tells the next daemon that a change was meant, unless the last one was killed to make way for it."""

        async def this_login() -> str:
            async with Buses.new() as buses:
                return await login.identity(buses)

        if self._memory.armed_in is None or self._memory.armed_in != asyncio.run(this_login()):
            self._remember(**changes)

    def _remember(self, **changes: Any) -> None:
        if self._paths.memory.exists():
            self._memory = self._memory.but(**changes)
            self._memory.write(self._paths.memory)
