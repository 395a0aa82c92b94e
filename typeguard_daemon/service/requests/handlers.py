"""What the handlers of all requests share."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from typeguard_daemon.service.daemon import Daemon
from typeguard_daemon.service.server import Caller
from typeguard_daemon.storage.profile import SETUP_NAME, Profile

SetupName = Annotated[str, Field(pattern=SETUP_NAME)]


class Handlers:
    """A method `profile_show` answers `profile.show`. One that returns nothing is answered with the status."""

    def __init__(self, daemon: Daemon, caller: Caller, stop: Callable[[], None]) -> None:
        self._daemon, self._caller, self._stop = daemon, caller, stop

    def _authorise(self, change: str) -> None:
        self._daemon.warden.authorise(change, self._caller.root)

    async def _commit(self, new: Profile, add: bool) -> None:
        self._authorise("add a set-up to the profile" if add else "enrol a new profile")
        await self._daemon.keeper.enrol(new, add, self._daemon.settings)
        self._daemon.warden.record("profile", "A set-up was added" if add else "A new profile was enrolled")
