"""Notices a permission to hear keys that only a new process will get, as happens on macOS."""

from typeguard_daemon.runtime.enrolment import EnrolmentSlot
from typeguard_daemon.runtime.sensors import Sensors


class GrantWatch:
    def __init__(self, sensors: Sensors, enrolments: EnrolmentSlot) -> None:
        self._sensors, self._enrolments = sensors, enrolments
        self._was_refused = False

    def needs_restart(self) -> bool:
        """Call it at each tick. Only a grant made while this process ran counts, so restarts cannot go on for ever."""
        problem, enrolment = self._sensors["keys"].problem, self._enrolments.current
        code = problem.code if problem else None
        self._was_refused |= code == "keys_not_allowed"
        return self._was_refused and code == "keys_need_restart" and not (enrolment and enrolment.has_begun)
