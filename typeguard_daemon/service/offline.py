"""Answers requests from the files, while no daemon runs. Nothing can ask for proof then."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, nullcontext, suppress
from typing import TYPE_CHECKING, Any

from typeguard_daemon.choices import Act
from typeguard_daemon.desktop import lock, login, session
from typeguard_daemon.desktop.problems import LockUnconfirmed
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service.handlers import Handlers
from typeguard_daemon.service.messages.control import Lock, Uninstall, WaiveAutostart
from typeguard_daemon.service.messages.profile import ShowProfile
from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.messages.settings import ListSettings
from typeguard_daemon.service.operations import Operations
from typeguard_daemon.service.protocol import only_instance
from typeguard_daemon.service.server import Caller
from typeguard_daemon.storage import files
from typeguard_daemon.storage.admin_policy import Forbidden
from typeguard_daemon.storage.audit import AuditLog
from typeguard_daemon.storage.audit_entry import Entry
from typeguard_daemon.storage.configuration import Configuration
from typeguard_daemon.storage.event_codes import Code
from typeguard_daemon.storage.paths import Paths
from typeguard_daemon.storage.saved_state import SavedState

if TYPE_CHECKING:
    from typeguard_daemon.profile.file import ProfileFile
    from typeguard_daemon.profile.model import Profile


def stored_configuration(paths: Paths) -> Configuration:
    saved = SavedState.read(paths.state)
    return Configuration.read(paths, saved.settings, saved.policy)


def answer_offline(paths: Paths, request: Request[Any]) -> Any:
    """Returns None in place of a status. A write takes the daemon's instance lock, or raises AlreadyRunning."""
    writes = not isinstance(request, ListSettings | ShowProfile | Lock | WaiveAutostart)

    async def answer() -> Any:
        host = FileHost(paths, after_kill=writes and await _was_killed_in_this_login(paths))
        handlers = Handlers([Operations(paths, host), host])
        try:
            return await handlers.answer(handlers.parse(request.called, vars(request)), Caller(root=False))
        except Forbidden as refusal:
            host.record(refusal.cause, Code.REFUSED_POLICY)
            raise

    # Under `asyncio.run`, Ctrl-C would not interrupt a wait for the keyring, and the change would still be made.
    with only_instance(paths.instance_lock) if writes else nullcontext(), closing(asyncio.new_event_loop()) as loop:
        return loop.run_until_complete(answer())


async def _was_killed_in_this_login(paths: Paths) -> bool:
    if not (armed_in := SavedState.read(paths.state).armed_in):
        return False
    async with session.connect() as link:
        return armed_in == await login.identity(link)


class FileHost:
    """Changes the files, and marks each change as approved for the next daemon, unless the last one was killed."""

    def __init__(self, paths: Paths, after_kill: bool) -> None:
        self._paths, self._after_kill = paths, after_kill
        self._saved = SavedState.read(paths.state)
        self.configuration = stored_configuration(paths)

    async def on_lock(self, request: Lock, caller: Caller) -> None:
        async with session.connect() as link:
            screen = lock.screen(link)
            await screen.survey(self.configuration.settings.lock_command)
            if await screen.lock() is None:
                raise LockUnconfirmed

    async def on_uninstall(self, request: Uninstall, caller: Caller) -> None:
        self.configuration.settings.refuse_if_forbidden(request.change, *request.acts)

    async def on_waive_autostart(self, request: WaiveAutostart, caller: Caller) -> None:
        self.configuration.settings.refuse_if_forbidden(request.change, Act.STOP)

    def authorise(self, change: str, proven: bool) -> None:
        pass

    def settings_written(self, configuration: Configuration, changes: Mapping[str, Any]) -> Sequence[TypeGuardError]:
        self.configuration = configuration
        self.record(f"Settings were changed: {', '.join(changes)}", Code.OFFLINE_SETTINGS)
        if self._after_kill:
            cause = "TypeGuard was stopped without proof, so its next start will undo a looser value"
            return [TypeGuardError(cause, "Make such a change while it runs", code="stopped_without_proof")]
        self._remember(settings=Configuration(self._saved.settings).changed(changes).user)
        return []

    def end_trial_and_pause(self) -> None:
        self._remember(trial_until=None, paused_until=None)

    def record_consent(self, words: str) -> None:
        self.record(words, Code.CONSENT)

    def profile(self) -> Profile:
        return self._file().load()

    async def edit_profile(self, edit: Callable[[Profile], Profile], done: str) -> None:
        file = self._file()
        file.replace(edit(file.load()))
        self.record(done)

    async def enrol(self, new: Profile, add: bool) -> None:
        from typeguard_daemon.profile.opening import open_profile

        file = self._file()
        add = add and file.path.exists()
        file.replace(open_profile(file, self.configuration.settings).profile.adding(new) if add else new)
        if not add:
            files.erase(self._paths.usage)
        added = "A set-up was added" if new.setups else "The face was enrolled"
        self.record(added if add else "A new profile was enrolled")

    async def erase_profile(self) -> None:
        from typeguard_daemon.profile.erasure import erase_profile

        try:
            erase_profile(self._paths)
        finally:
            if not self._after_kill:
                self._remember(enrolled=False, settings_guarded=False)
            self.record("The profile was deleted")

    def _file(self) -> ProfileFile:
        from typeguard_daemon.profile.file import ProfileFile

        return ProfileFile(self._paths.profile)

    def record(self, cause: str, code: Code = Code.OFFLINE_PROFILE) -> None:
        with suppress(OSError, TypeGuardError):  # The change is made, so a full disk must not report it as failed.
            AuditLog(self._paths.events).add(Entry.now(code, cause))

    def _remember(self, **changes: Any) -> None:
        if self._paths.state.exists():
            self._saved = self._saved.but(**changes)
            self._saved.write(self._paths.state)
