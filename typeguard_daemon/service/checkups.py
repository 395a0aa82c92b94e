"""Runs every channel's checks: in `doctor`, or in the daemon on systems where only it may open the devices."""

from collections.abc import Callable

from typeguard_daemon.channels.checkup import Checkup, Shortcoming, Situation
from typeguard_daemon.channels.registry import CHANNELS
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.file import NoProfile
from typeguard_daemon.profile.model import Profile
from typeguard_daemon.service.messages.doctor import Finding, SensorReport
from typeguard_daemon.service.messages.status import Status
from typeguard_daemon.service.protocol import JUDGING, NotRunning
from typeguard_daemon.storage.settings import Settings


def finding(name: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(check=name, result="ok", detail=check(), remedy=None, code=None)
    except TypeGuardError as error:
        mild = isinstance(error, Shortcoming | NotRunning | NoProfile)
        return Finding(
            check=name, result="warning" if mild else "failed", detail=error.cause, remedy=error.remedy, code=error.code
        )


def checkups(
    settings: Settings, profile: Profile | None, status: Status | None = None, camera: str | None = None
) -> dict[str, Checkup]:
    def situation(name: str) -> Situation:
        enrolled, devices = (name in profile.channels, profile.devices(name)) if profile else (False, ())
        return Situation(settings, enrolled, devices, status["channels"][name] if status else {}, camera)

    return {channel.name: channel.checkup(situation(channel.name)) for channel in CHANNELS}


def check_sensors(
    settings: Settings, profile: Profile | None, status: Status | None, camera: str | None
) -> SensorReport:
    """Blocks for seconds."""
    report = SensorReport(checks=[], problems={})
    for name, checkup in checkups(settings, profile, status, camera).items():
        report["checks"] += [finding(*check) for check in checkup.checks().items()]
        problem = checkup.problem
        if checkup.situation.enrolled and status and status["state"] in JUDGING:
            reported = status["channels"][name]["problem"]
            problem = TypeGuardError(**reported) if reported else problem
        elif checkup.situation.enrolled:
            problem = problem or checkup.foreseen_problem()
        if problem:
            report["problems"][name] = problem.fields()
    return report
