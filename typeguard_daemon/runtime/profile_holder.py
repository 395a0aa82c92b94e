"""Holds the profile for the daemon: opens it in the background, retries, and makes one save at a time."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from typeguard_daemon.checks.face.template import OwnerFace
from typeguard_daemon.desktop import system
from typeguard_daemon.engine.setups import Setup, storable
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.erasure import erase_profile
from typeguard_daemon.profile.file import NoProfile, ProfileFile
from typeguard_daemon.profile.making import chosen_recognisers
from typeguard_daemon.profile.model import Profile
from typeguard_daemon.profile.opening import Opened, open_profile
from typeguard_daemon.profile.vault import KeyringLocked, KeyringRefused, KeyringUnavailable, Vault
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.runtime.tasks import Tasks
from typeguard_daemon.storage import files
from typeguard_daemon.storage.background import in_background, off_loop
from typeguard_daemon.storage.event_codes import Code
from typeguard_daemon.storage.paths import Paths
from typeguard_daemon.storage.settings import Settings

SAVE_LEARNING_EVERY_S = 600.0
FIRST_RETRY_S, LAST_RETRY_S = 1.0, 60.0
KEYRING_RETRY_S = 3.0
# These are only shown. Raising a shared instance would lengthen its traceback each time.
OPENING = TypeGuardError(
    "The profile is being opened", "If the keyring asks for its password, give it", code="profile_opening"
)
MISSING = TypeGuardError(
    "The profile has vanished",
    "Run `typeguard enroll`, or `typeguard profile delete` to go without",
    code="profile_missing",
)
LOCKED_AWAY = TypeGuardError(
    "The keyring is locked, so the profile cannot be opened",
    "Unlock it, or run `typeguard doctor` to be asked for its password",
    code="profile_locked",
)
_WHY_KEYRING = (
    "The key to your typing profile is in the keyring, which is locked, as it is after an automatic login. Nothing is "
    "protected until you give its password. To be asked again, run `typeguard doctor` or use TypeGuard's menu."
)


def _stored_templates(setups: tuple[Setup, ...]) -> list[int]:
    return [len(setup.enrolled) for setup in storable(setups)]


class ProfileHolder:
    def __init__(self, paths: Paths, store: StateStore, reporter: Reporter, tasks: Tasks) -> None:
        self._paths, self._store, self._reporter, self._tasks = paths, store, reporter, tasks
        self._file = ProfileFile(paths.profile, prompts=False)
        self.opened: Opened | None = None
        self.edition = 0
        """Goes up whenever the profile is opened, replaced or edited, but not when it learns."""
        self.problem: TypeGuardError | None = None
        """Why it is not open."""
        self._opened_for: Settings | None = None
        self._turn = asyncio.Lock()
        self._stamp: files.Stamp = None
        self._opening: asyncio.Task[None] | None = None
        self._prompted = self._unsaved = False
        self._retry_s = FIRST_RETRY_S
        self._retry_at = self._save_at = 0.0

    @property
    def profile(self) -> Profile | None:
        return self.opened.profile if self.opened else None

    @property
    def expected(self) -> bool:
        """Whether there is, or should be, a profile."""
        return self.opened is not None or self._store.saved.enrolled or self._paths.profile.exists()

    @property
    def waiting(self) -> bool:
        """Whether the profile is only not open yet. A keyring that was open earlier in the login is no excuse."""
        saved = self._store.saved
        no_keyring = self.problem is LOCKED_AWAY or isinstance(self.problem, KeyringUnavailable)
        return self.problem is OPENING or (no_keyring and saved.opened_in != saved.started_in)

    @property
    def problems(self) -> list[TypeGuardError]:
        opened = self.opened
        return list(filter(None, [self.problem, *([opened.weights_problem, *opened.losses] if opened else [])]))

    def require(self) -> Profile:
        return self._require().profile

    def check_file(self, allows_change: Callable[[], bool]) -> None:
        """Restores the file if it was changed and that is not allowed. A backup or a `chmod` is no change."""
        if self.opened is None or self._turn.locked() or (stamp := files.stamp(self._file.path)) == self._stamp:
            return
        if self._file.unchanged():
            self._stamp = stamp
            return
        if allows_change():
            self._forget()
        else:
            self._tasks.spawn(self._save(self._file.save))

    def tend(self, now: float, settings: Settings) -> None:
        if now >= self._save_at:
            self.save_learning()
        before = self._opened_for
        same_model = before and before.weights == settings.weights
        if (self.opened and same_model) or (self._opening and not self._opening.done()):
            return
        stamp = files.stamp(self._file.path)
        if stamp is None:
            self.problem = MISSING if self._store.saved.enrolled else None
        elif stamp != self._stamp or now >= self._retry_at:
            self.problem = None if self.opened else self.problem if stamp == self._stamp else OPENING
            self._stamp = stamp
            self._opening = asyncio.create_task(self._open(settings))

    def learn(self, setups: tuple[Setup, ...]) -> None:
        """A new set-up or template is saved as soon as it may be stored. Adaptation waits, to spare the disk."""
        opened = self._require()
        if _stored_templates(setups) != _stored_templates(opened.profile.setups):
            self._save_at = 0.0
        self.opened, self._unsaved = replace(opened, profile=replace(opened.profile, setups=setups)), True

    def learn_face(self, face: OwnerFace) -> None:
        opened = self._require()
        self.opened, self._unsaved = replace(opened, profile=replace(opened.profile, face=face)), True
        self.save_learning()
        self._reporter.record(
            Code.PROFILE_ADDED, "A look was added to the face, from a glance that the owner answered for"
        )

    def save_learning(self) -> None:
        if self._unsaved:
            self._unsaved, self._save_at = False, system.now() + SAVE_LEARNING_EVERY_S
            self._tasks.spawn(self._save_learning())

    async def unlock_keyring(self, settings: Settings) -> None:
        """Raises the keyring's prompt at the user's request, if the profile is waiting for it."""
        if self.problem is LOCKED_AWAY:
            await off_loop(Vault().unlock)
            await self._open(settings)

    async def enrol(self, new: Profile, add: bool, settings: Settings) -> None:
        async with self._turn:
            add = add and self._file.path.exists()  # With nothing to add to, it is a new profile, and is logged as one.
            profile = self.require().adding(new) if add else new
            recognisers, weights_problem = await off_loop(lambda: chosen_recognisers(settings, profile.channels))
            if await off_loop(lambda: recognisers.models(new.channels)) != new.models:
                raise TypeGuardError(
                    "The daemon runs another model than this enrolment",
                    "Restart it, and enrol again",
                    code="model_mismatch",
                )
            await off_loop(lambda: self._file.replace(profile))
            self._opened_for = settings
            self._hold(Opened(profile, recognisers, weights_problem))
        if not add:
            self._reporter.usage.erase()
        added = "A set-up was added" if new.setups else "The face was enrolled"
        self._reporter.record(
            Code.PROFILE_ADDED if add else Code.PROFILE_ENROLLED, added if add else "A new profile was enrolled"
        )

    async def edit(self, edit: Callable[[Profile], Profile]) -> None:
        """Saves first: a profile that could not be saved is not used."""
        async with self._turn:
            opened = self._require()
            profile = edit(opened.profile)
            await off_loop(lambda: self._file.replace(profile))
            self._hold(replace(opened, profile=profile, losses=()))

    async def erase(self) -> None:
        async with self._turn:
            try:
                await off_loop(lambda: erase_profile(self._paths))
            finally:
                self._forget()
                self._reporter.usage.erase()
        self._reporter.record(Code.PROFILE_DELETED, "The profile was deleted")

    def _require(self) -> Opened:
        if self.opened is None:
            raise (
                TypeGuardError(self.problem.cause, self.problem.remedy, code=self.problem.code)
                if self.problem
                else NoProfile()
            )
        return self.opened

    def _forget(self) -> None:
        """Lets the next `tend` open whatever is on disk."""
        self._file = ProfileFile(self._file.path, prompts=False)
        self._hold(None)
        self._stamp = None

    def _hold(self, opened: Opened | None) -> None:
        self.opened, self.edition, self.problem, self._unsaved = opened, self.edition + 1, None, False
        self._stamp, self._retry_s, self._retry_at = files.stamp(self._file.path), FIRST_RETRY_S, 0.0
        self._store.remember(enrolled=opened is not None, opened_in=self._store.saved.started_in)

    async def _save(self, write: Callable[[Profile], None]) -> None:
        async with self._turn:
            if profile := self.profile:
                try:
                    await off_loop(lambda: write(profile))
                except TypeGuardError:
                    self._stamp = files.stamp(self._file.path)  # Or every tick would lock for the same change.
                    raise

    async def _save_learning(self) -> None:
        try:
            await self._save(self._file.save_learnt)
        except TypeGuardError:
            self._unsaved = True
            raise

    async def _open(self, settings: Settings) -> None:
        async with self._turn:
            try:
                if self._unsaved:
                    await off_loop(lambda: self._file.save_learnt(self.require()))
                opened = await off_loop(lambda: open_profile(self._file, settings))
            except Exception as error:  # Otherwise the problem would stay OPENING, which is never a fault.
                self._failed(error)
                return
            self._opened_for = settings
            self._hold(opened)
        for loss in opened.losses:
            self._reporter.warn(loss.cause, loss.remedy)

    def _failed(self, error: Exception) -> None:
        why = error.strerror if isinstance(error, OSError) else type(error).__name__
        unreadable = TypeGuardError(
            f"The profile cannot be read ({why})", "Check its permissions, or enrol again", code="profile_unreadable"
        )
        self.problem = error if isinstance(error, TypeGuardError) else unreadable
        self._retry_at = system.now() + self._retry_s
        # Looking at an absent or locked keyring raises no prompt, so it can be done often.
        self._retry_s = min(
            self._retry_s * 2, KEYRING_RETRY_S if isinstance(error, KeyringUnavailable) else LAST_RETRY_S
        )
        if isinstance(error, KeyringLocked):
            self.problem, refused = LOCKED_AWAY, isinstance(error, KeyringRefused)
            if refused:
                self._retry_at = float("inf")
            if not self._prompted:
                self._prompted = True
                # The prompt does not say who is asking.
                self._reporter.tell("TypeGuard needs your keyring", _WHY_KEYRING)
                if not refused:
                    in_background(Vault().unlock)
