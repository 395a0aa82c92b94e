"""The requests on the profile that need a daemon: unlocking its keyring, and enrolling a drawing."""

from collections.abc import Sequence

from typeguard_daemon.checks.drawing import examples as drawing
from typeguard_daemon.checks.drawing.strokes import Strokes
from typeguard_daemon.choices import Act
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.runtime.settings_watch import SettingsWatch
from typeguard_daemon.service.messages.drawing import AddExample, ClearExamples, CommitDrawing, Examples
from typeguard_daemon.service.messages.profile import UnlockProfile
from typeguard_daemon.service.operations import Operations
from typeguard_daemon.service.server import Caller
from typeguard_daemon.storage.background import off_loop


class ProfileRequests:
    def __init__(self, operations: Operations, configuration: SettingsWatch, profiles: ProfileHolder) -> None:
        self._operations, self._configuration, self._profiles = operations, configuration, profiles

    async def on_unlock(self, request: UnlockProfile, caller: Caller) -> None:
        await self._profiles.unlock_keyring(self._configuration.settings)

    async def on_add_example(self, request: AddExample, caller: Caller) -> Examples:
        caller.drawn = [*caller.drawn, drawing.received(request.strokes)][-drawing.MOST_EXAMPLES :]
        return await _assessed(caller.drawn)

    async def on_clear_examples(self, request: ClearExamples, caller: Caller) -> Examples:
        caller.drawn = []
        return await _assessed(caller.drawn)

    async def on_commit_drawing(self, request: CommitDrawing, caller: Caller) -> None:
        examples = drawing.enough(caller.drawn)
        self._profiles.require()
        self._operations.permit("enrol a drawing", Act.ADD_TO_PROFILE, root=caller.root)
        await self._profiles.edit(lambda profile: profile.with_drawing(examples))


async def _assessed(examples: Sequence[Strokes]) -> Examples:
    warnings = await off_loop(lambda: drawing.warnings(examples))
    return {"examples": len(examples), "wanted": drawing.EXAMPLES_WANTED, "warnings": warnings}
