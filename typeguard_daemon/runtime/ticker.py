"""Says when the daemon's next tick is due. Ticks are rare while nobody is there, which saves the battery."""

import asyncio
from contextlib import suppress

from typeguard_daemon.desktop import system
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.sensors import Sensors

TICK_S, LOCKED_TICK_S, IDLE_TICK_S = 1.0, 0.5, 10.0
IDLE_AFTER_S = 30.0


class Ticker:
    """While idle it still asks the desktop for input every second, so a return is noticed no later."""

    def __init__(self, policy: PolicyRunner, sensors: Sensors) -> None:
        self._policy, self._sensors = policy, sensors
        self._known, self._changed_at = policy.known, system.now()

    async def wait(self, ending: asyncio.Event) -> None:
        due_at = system.now() + IDLE_TICK_S
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOCKED_TICK_S if self._policy.known.lock and not self._idle() else TICK_S):
                    await ending.wait()
            if ending.is_set() or system.now() >= due_at or not self._idle():
                return
            if await self._sensors.may_have_input():
                self._changed_at = system.now()
                return

    def _idle(self) -> bool:
        known, now = self._policy.known, system.now()
        if known is not self._known and known != self._known:
            self._changed_at = now
        self._known = known
        awaits_leaving = known.facts.locks_on_leaving and known.schedule.sees_owner and known.screen_open
        is_pending = known.attempt or known.overdue or known.check or known.glance or known.prompting
        quiet_s = now - max(self._changed_at, self._sensors.delivered_at)
        return quiet_s >= IDLE_AFTER_S and not (is_pending or awaits_leaving or known.facts.enrolling)
