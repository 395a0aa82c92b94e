"""Each operation on the settings or the profile. The daemon runs them, and so does a command when there is none."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol

from typeguard_daemon.choices import Act
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service import consent
from typeguard_daemon.service.messages.control import Arm
from typeguard_daemon.service.messages.profile import (
    NO_USABLE_PROFILE,
    AdoptProfile,
    DeleteProfile,
    ProfileSummary,
    RemoveDrawing,
    RemoveFace,
    RemoveSetup,
    ResetProfile,
    SetupSummary,
    ShowProfile,
)
from typeguard_daemon.service.messages.settings import ChangeSettings, ListSettings, SettingsReport
from typeguard_daemon.service.server import Caller
from typeguard_daemon.storage.background import off_loop
from typeguard_daemon.storage.configuration import Configuration
from typeguard_daemon.storage.paths import Paths
from typeguard_daemon.storage.settings import Mode, checked_changes, write_values

if TYPE_CHECKING:  # The profile's modules are slow to import, and `typeguard config` needs none of them.
    from typeguard_daemon.engine.setups import Setup
    from typeguard_daemon.profile.model import Profile


class Host(Protocol):
    """Where the settings and the profile are held: in the daemon, or only in their files."""

    @property
    def configuration(self) -> Configuration: ...

    def authorise(self, change: str, proven: bool) -> None:
        """Raises ProofNeeded unless the change may be made now. `proven` is for root, or a proof already given."""

    def settings_written(self, configuration: Configuration, changes: Mapping[str, Any]) -> Sequence[TypeGuardError]:
        """Gives any warnings about the change."""

    def end_trial_and_pause(self) -> None: ...

    def record_consent(self, words: str) -> None: ...

    def profile(self) -> Profile: ...

    async def edit_profile(self, edit: Callable[[Profile], Profile], done: str) -> None:
        """`done` is the log's entry when no daemon runs. A daemon has already logged the request."""

    async def enrol(self, new: Profile, add: bool) -> None: ...

    async def erase_profile(self) -> None: ...


class Operations:
    def __init__(self, paths: Paths, host: Host) -> None:
        self._paths, self._host = paths, host

    def permit(self, change: str, *acts: Act, root: bool) -> None:
        """Raises Forbidden if the admin's policy forbids any of `acts`, and then ProofNeeded if there is no proof."""
        if not root:
            self._host.configuration.settings.refuse_if_forbidden(change, *acts)
        self._host.authorise(change, root)

    def acts_of_enrolling(self, add: bool) -> tuple[Act, ...]:
        """What the policy must allow for this enrolment. Nothing if there is no usable profile to protect the user."""
        if not self._host.configuration.settings.forbids:
            return ()  # With no daemon, looking at the profile could raise the keyring's prompt.
        try:
            self._host.profile()
        except TypeGuardError as problem:
            if problem.code in NO_USABLE_PROFILE:
                return ()
        return (Act.ADD_TO_PROFILE,) if add else (Act.ADD_TO_PROFILE, Act.ERASE)

    def change_settings(self, changes: Mapping[str, Any], proven: bool) -> Sequence[TypeGuardError]:
        current, changes = self._host.configuration, checked_changes(changes)
        current.refuse_below_policy(changes)
        wanted = current.changed(changes)
        if not proven:
            current.refuse_if_stopped_by(wanted)
        if loosening := current.loosening(wanted):
            self._host.authorise(loosening, proven)
        write_values(self._paths.settings, changes)
        return self._host.settings_written(wanted, changes)

    def arm(self) -> None:
        if self._host.configuration.settings.mode is Mode.WATCH:
            self.change_settings({"mode": Mode.PROTECT}, proven=False)
        self._host.end_trial_and_pause()

    async def enrol(self, new: Profile, add: bool, root: bool) -> None:
        if new.face and (forbidden := self._host.configuration.face_forbidden):
            raise forbidden
        addition = " and ".join(["a set-up"] * bool(new.setups) + ["a face"] * bool(new.face))
        change = f"add {addition} to the profile" if add else "enrol a new profile"
        self.permit(change, *self.acts_of_enrolling(add), root=root)
        await self._host.enrol(new, add)

    async def on_arm(self, request: Arm, caller: Caller) -> None:
        self.arm()

    async def on_list_settings(self, request: ListSettings, caller: Caller) -> SettingsReport:
        return _report(self._host.configuration)

    async def on_change_settings(self, request: ChangeSettings, caller: Caller) -> SettingsReport:
        warnings = self.change_settings(request.changes, caller.root)
        return _report(self._host.configuration, warnings)

    async def on_show_profile(self, request: ShowProfile, caller: Caller) -> ProfileSummary:
        return _summary(self._host.profile())

    async def on_reset_profile(self, request: ResetProfile, caller: Caller) -> None:
        change = "reset the profile and forget all that it has learnt"
        await self._edit(lambda profile: profile.as_enrolled(), change, "The profile was reset", caller)

    async def on_remove_setup(self, request: RemoveSetup, caller: Caller) -> None:
        await self._edit(
            lambda profile: profile.without(request.name),
            f"remove the set-up “{request.name}”",
            "A set-up was removed",
            caller,
        )

    async def on_remove_drawing(self, request: RemoveDrawing, caller: Caller) -> None:
        if self._host.profile().drawing:
            await self._edit(
                lambda profile: profile.with_drawing(()), "remove the drawing", "The drawing was removed", caller
            )

    async def on_remove_face(self, request: RemoveFace, caller: Caller) -> None:
        if self._host.profile().face:
            await self._edit(lambda profile: profile.without_face(), "remove the face", "The face was removed", caller)

    async def on_delete_profile(self, request: DeleteProfile, caller: Caller) -> None:
        self.permit("delete the profile and end protection", Act.ERASE, root=caller.root)
        await self._host.erase_profile()

    async def on_adopt_profile(self, request: AdoptProfile, caller: Caller) -> None:
        from typeguard_daemon.profile.file import ProfileFile

        staged = await off_loop(ProfileFile(self._paths.staged_profile).load)
        if staged.enrolment != request.enrolment:
            raise TypeGuardError("Another enrolment has replaced this one", "Enrol again", code="enrolment_replaced")
        await self.enrol(staged, request.add, caller.root)
        if request.consent and not caller.root:  # Root cannot agree on the user's behalf.
            self._host.record_consent(consent.LOGGED["recordings"])
        if not self._host.configuration.in_pilot:
            self.arm()

    async def _edit(self, edit: Callable[[Profile], Profile], change: str, done: str, caller: Caller) -> None:
        edit(self._host.profile())  # An edit that cannot be made, such as of a mistyped name, should not cost a lock.
        self.permit(change, Act.ERASE, root=caller.root)
        await self._host.edit_profile(edit, done)


def _report(configuration: Configuration, warnings: Sequence[TypeGuardError] = ()) -> SettingsReport:
    values, problems = configuration.settings.model_dump(mode="json"), (*configuration.problems, *warnings)
    return {
        "settings": {name: {"value": value, "source": configuration.source(name)} for name, value in values.items()},
        "in_pilot": configuration.in_pilot,
        "problems": [str(problem) for problem in problems],
        "problem_codes": [problem.code for problem in problems],
    }


def _origin(setup: Setup) -> Literal["enrolled", "vouched", "learning", "learnt"]:
    from typeguard_daemon.engine.self_enrolment import share_learnt

    if setup.is_automatic:
        return "learnt" if share_learnt(setup) == 1 else "learning"
    return "enrolled" if setup.sentences else "vouched"


def _summary(profile: Profile) -> ProfileSummary:
    from typeguard_daemon.channels.hands.channel import HANDS

    setups: list[SetupSummary] = [
        {
            "name": setup.name,
            "channels": sorted(setup.devices if setup.is_automatic else setup.enrolled),
            "camera": (camera.name or None) if (camera := setup.devices.get(HANDS.name)) else None,
            "provisional": setup.is_provisional,
            "stored": setup.is_stored,
            "origin": _origin(setup),
            "adapted": bool(setup.adapted),
            "created": round(setup.created),
        }
        for setup in profile.setups
    ]
    face = profile.face
    return {
        "model": profile.model,
        "models": dict(profile.models),
        "setups": setups,
        "drawing": bool(profile.drawing),
        "face": {"camera": face.camera or None, "added_looks": face.added_looks} if face else None,
    }
