"""Checks the sensors for `typeguard doctor`, on a system that gives each program its own permissions."""

import asyncio

from typeguard_daemon.desktop import camera_names
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.runtime.settings_watch import SettingsWatch
from typeguard_daemon.runtime.status import StatusReport
from typeguard_daemon.service.checkups import check_sensors
from typeguard_daemon.service.messages.doctor import CheckSensors, SensorReport
from typeguard_daemon.service.server import Caller
from typeguard_daemon.storage.admin_policy import DisabledByPolicy
from typeguard_daemon.storage.background import off_loop


class DoctorRequests:
    def __init__(self, configuration: SettingsWatch, profiles: ProfileHolder, status: StatusReport) -> None:
        self._configuration, self._profiles, self._status = configuration, profiles, status
        self._turn = asyncio.Lock()

    async def on_check_sensors(self, request: CheckSensors, caller: Caller) -> SensorReport:
        if not self._configuration.settings.enabled:
            raise DisabledByPolicy
        camera = None if request.camera is None else camera_names.stable_name(request.camera)
        async with self._turn:  # Two checks at once would each find the camera busy.
            settings, profile, status = self._configuration.settings, self._profiles.profile, self._status()
            return await off_loop(lambda: check_sensors(settings, profile, status, camera))
