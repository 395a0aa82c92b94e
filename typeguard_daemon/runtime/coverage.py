"""Which channels can judge now, why the others cannot, and whether the face stands in for them."""

from typeguard_daemon.channels.registry import CHANNELS, named
from typeguard_daemon.channels.sensing import Need
from typeguard_daemon.engine.self_enrolment import shares_learnt
from typeguard_daemon.errors import TypeGuardError, together
from typeguard_daemon.runtime.engine_host import EngineHost
from typeguard_daemon.runtime.face_camera import FaceCamera
from typeguard_daemon.runtime.heartbeat import Heartbeat
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.runtime.sensors import Sensors
from typeguard_daemon.storage.settings import Settings

LONG_STALL_S = 10.0
_STALLED = TypeGuardError(
    "TypeGuard was frozen or starved of CPU", "Close programs that use the processor", code="stalled"
)
_NO_IDLE_SIGNAL = TypeGuardError(
    "The desktop does not say when there is input", "Use X11, GNOME, KDE or wlroots", code="idle_unknown"
)


class Coverage:
    def __init__(
        self, profiles: ProfileHolder, sensors: Sensors, face: FaceCamera, engine: EngineHost, heartbeat: Heartbeat
    ) -> None:
        self._profiles, self._sensors, self._engine, self._heartbeat = profiles, sensors, engine, heartbeat
        self._face = face
        self._stall_reported = self._had_channel = self._tended = False
        self.judged_at = float("-inf")
        """When a channel last gave evidence."""

    @property
    def enrolled(self) -> set[str]:
        return self._profiles.profile.channels if self._profiles.profile else set()

    @property
    def excused(self) -> bool:
        """Whether having nothing to judge is excused for now, so that it does not count as a fault."""
        return self._profiles.waiting or self._channel_excused or (self._rests_on_face and self._face.excused)

    @property
    def face_alone(self) -> bool:
        """Whether the face is the only protection.

        False if the last channel was lost during use. That stays a fault, because a photograph passes for the face.
        """
        no_loss = not self._had_channel or self._channel_excused
        return self._face.off is None and no_loss and not self._has_channel

    @property
    def face_problem(self) -> TypeGuardError | None:
        unprompted = self._tended and not (self._sensors.knows_idle or self._has_channel)
        return self._face.problem or (_NO_IDLE_SIGNAL if unprompted else _STALLED if self._heartbeat.stall_s else None)

    def note_channels(self, judging: bool) -> None:
        """Remembers whether any channel has worked since the last lock or pause. Call it after `Sensors.tend`."""
        self._tended, self._had_channel = judging, judging and (self._had_channel or self._has_channel)

    @property
    def _has_channel(self) -> bool:
        return any(self.problem(channel) is None for channel in self.enrolled)

    @property
    def _channel_excused(self) -> bool:
        return any(self._sensors[channel].excused for channel in self.enrolled)

    @property
    def _rests_on_face(self) -> bool:
        return self.face_alone or (self._profiles.profile is not None and not self.enrolled)

    def problem(self, channel: str) -> TypeGuardError | None:
        if channel not in self.enrolled and not (self._profiles.profile and named(channel).auxiliary):
            return TypeGuardError(
                f"The profile has no {channel}", "Add a set-up with `typeguard enroll --add`", code="not_enrolled"
            )
        stalled = _STALLED if self._heartbeat.stall_s else None
        return self._sensors[channel].problem or self._engine.failures.get(channel) or stalled

    def backs_up(self, channel: str) -> bool:
        """Whether any other channel can judge."""
        return any(self.problem(other) is None for other in self.enrolled - {channel})

    def blindness(self) -> TypeGuardError | None:
        """Why nothing can be judged."""
        if self._profiles.profile is None:
            return self._profiles.problem
        if self._rests_on_face:
            return self.face_problem
        problems = [self.problem(channel) for channel in sorted(self.enrolled)]
        return together(filter(None, problems), code="no_channel_works") if all(problems) else None

    def missed_input(self) -> str | None:
        """The cause of a fault, once per long stall, if the machine was used meanwhile and that input is lost."""
        stall_s = self._heartbeat.stall_s
        if stall_s < LONG_STALL_S:
            self._stall_reported = False
            return None
        judged_late = any(self._sensors[channel].keeps_backlog for channel in self.enrolled)
        if self._stall_reported or judged_late or not self._sensors.in_use:
            return None
        self._stall_reported = True
        return f"TypeGuard was frozen for {stall_s:.0f} s while the machine was in use"

    def needs(self, settings: Settings) -> dict[str, Need]:
        profile, enrolled = self._profiles.profile, self.enrolled
        return {
            name: Need(
                settings,
                name in enrolled,
                profile.devices(name) if profile else (),
                backed_up=self.backs_up(name),
                learnt=shares_learnt(profile.setups if profile else (), name),
            )
            for name in (channel.name for channel in CHANNELS)
        }
