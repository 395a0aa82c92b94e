"""The daemon's start, main loop and exit. It decides which kinds of stop count as faults."""

import asyncio
from contextlib import suppress

from typeguard_daemon.choices import Act
from typeguard_daemon.desktop import autostart, login, process, system, watchdog
from typeguard_daemon.desktop.installation import Installation
from typeguard_daemon.desktop.interface import Link
from typeguard_daemon.engine.events import Unlocked
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.runtime.daemon import Daemon
from typeguard_daemon.runtime.engine_host import EngineHost
from typeguard_daemon.runtime.grant_watch import GrantWatch
from typeguard_daemon.runtime.heartbeat import Heartbeat
from typeguard_daemon.runtime.policy import events
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.runtime.question import LockQuestion
from typeguard_daemon.runtime.reminders import Reminders
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.sensors import Sensors
from typeguard_daemon.runtime.settings_watch import SettingsWatch
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.runtime.tasks import Tasks
from typeguard_daemon.runtime.ticker import Ticker
from typeguard_daemon.service.server import Server
from typeguard_daemon.storage.audit import AuditLog
from typeguard_daemon.storage.background import off_loop
from typeguard_daemon.storage.event_codes import Code
from typeguard_daemon.storage.paths import Paths

RESTART_ME = 5
"""The exit code after an unapproved stop or an upgrade. Service managers restart on it, and not on 0."""
CHORES_EVERY_S = 600
UPGRADE_CHECK_EVERY_S = 10
"""Short, because a module that the old daemon first loads after an upgrade comes from the new version."""


class Lifecycle:
    def __init__(
        self,
        paths: Paths,
        link: Link,
        daemon: Daemon,
        server: Server,
        policy: PolicyRunner,
        configuration: SettingsWatch,
        engine: EngineHost,
        profiles: ProfileHolder,
        sensors: Sensors,
        reminders: Reminders,
        question: LockQuestion,
        grants: GrantWatch,
        heartbeat: Heartbeat,
        store: StateStore,
        reporter: Reporter,
        tasks: Tasks,
    ) -> None:
        self._paths, self._link, self._daemon, self._server, self._policy = paths, link, daemon, server, policy
        self._engine, self._profiles, self._sensors, self._reminders = engine, profiles, sensors, reminders
        self._heartbeat, self._store, self._reporter, self._tasks = heartbeat, store, reporter, tasks
        self._question, self._grants = question, grants
        self._configuration = configuration
        self._login = ""
        self._installation = Installation()
        self._ending = asyncio.Event()
        self._approved = False
        self._chores_at = self._upgrade_check_at = 0.0

    async def run(self) -> int:
        process.on_stop(self._ending.set)
        await self.start()
        await self._tick()
        await self._server.keep_listening()
        watchdog.ready()
        self._heartbeat.beat()
        ticker = Ticker(self._policy, self._sensors)
        try:
            while not self._ending.is_set():
                await self._tick()
                with suppress(OSError):  # With no socket it still protects.
                    await self._server.keep_listening()
                await ticker.wait(self._ending)
            return await self._end()
        finally:
            self._server.close()
            self._sensors.close()

    async def start(self) -> None:
        self._login, left = await login.identity(self._link), self._store.saved
        was_killed = left.armed_in == self._login
        self._reporter.record(Code.START, f"TypeGuard {self._installation.version} started")
        await self._daemon.look_at_screen()
        self._policy.take_over(same_login=was_killed)
        if was_killed:
            self._policy.feed(events.Fault("TypeGuard was killed, crashed or was stopped without proof"))
        elif left.started_in != self._login:  # A restart within one login says nothing of who is there.
            self._engine.send(Unlocked(system.now()))
        self._store.remember(started_in=self._login)

    def approve_stop(self) -> None:
        self._approved = True
        asyncio.get_running_loop().call_later(0.2, self._ending.set)  # Leaves time to send the reply.

    async def _tick(self) -> None:
        watchdog.alive()
        await self._daemon.refresh()
        guarded, now = self._policy.known.armed and self._policy.known.facts.password_proves, system.now()
        self._store.remember(armed_in=self._login if guarded else None, settings_guarded=guarded or self._must_run)
        self._reminders.tend()
        self._reporter.usage.tend()
        if self._restarts_for_grant():
            self._ending.set()
        if now > self._chores_at:
            self._chores_at = now + CHORES_EVERY_S
            self._tasks.spawn(self._restore_autostart())
            with suppress(OSError, TypeGuardError):
                AuditLog(self._paths.events).prune()
        if now > self._upgrade_check_at:
            self._upgrade_check_at = now + UPGRADE_CHECK_EVERY_S
            if watchdog.supervised() and self._trusted() and not self._busy() and self._installation.upgraded():
                self._ending.set()

    @property
    def _must_run(self) -> bool:
        return Act.STOP in self._configuration.settings.forbids

    async def _restore_autostart(self) -> None:
        """Disabling or masking the service would be a stop from the next login on."""
        if not (self._must_run and watchdog.supervised()) or self._installation.removed():
            return
        manager = autostart.manager()
        if not (await off_loop(manager.status))["installed"]:
            await off_loop(manager.install)
            self._reporter.record(Code.AUTOSTART_RESTORED, "Starting at login was off, and the policy requires it")

    def _trusted(self) -> bool:
        """A restart restores trust, so one that comes while the typist is in doubt counts as a stop."""
        return not (self._engine.doubted or self._policy.known.overdue)

    async def _is_first_restart(self) -> bool:
        """Autostart restarts it once a login, to pass on the display. More restarts could keep it from judging."""
        first = self._store.saved.restarted_in != self._login
        return first and self._trusted() and await login.is_restarting(self._link)

    def _restarts_for_grant(self) -> bool:
        return self._grants.needs_restart() and watchdog.supervised() and self._trusted()

    def _busy(self) -> bool:
        """Whether a restart would lose something that the owner is doing, or has still to answer."""
        known = self._policy.known
        return bool(known.facts.enrolling or known.attempt or known.check or known.prompting or self._question.lock)

    async def _is_restart(self) -> bool:
        return self._installation.upgraded() or self._restarts_for_grant() or await self._is_first_restart()

    async def _end(self) -> int:
        record, remember = self._reporter.record, self._store.remember
        await self._daemon.refresh()
        self._policy.feed(events.GlanceEnded(None))
        self._policy.feed(events.CheckEnded("was cut short"))
        code = 0
        if await login.is_ending(self._link, self._login):
            record(Code.STOP_LOGOUT, "The login is ending")
            self._tasks.spawn(self._restore_autostart())
            remember(armed_in=None)
        elif self._installation.removed():
            record(Code.STOP_APPROVED, "TypeGuard was removed")
            remember(armed_in=None, settings_guarded=False)
        elif not self._approved and await self._is_restart():
            record(Code.STOP_RESTART, "TypeGuard is restarting")
            remember(armed_in=None, restarted_in=self._login)
            code = RESTART_ME
        elif self._approved or not (self._must_run or self._policy.known.needs_proof(system.now())):
            record(Code.STOP_APPROVED, "TypeGuard was stopped")
            remember(armed_in=None, settings_guarded=self._must_run)
        else:
            # Keep `armed_in`, so that the next start knows of this stop and distrusts any changes made meanwhile.
            code = RESTART_ME
            await self._resist_stop()
        await self._policy.finish()
        self._profiles.save_learning()
        self._reporter.usage.save()
        await self._tasks.finish()
        return code

    async def _resist_stop(self) -> None:
        why = "against the admin's policy" if self._must_run else "without the owner's proof"
        self._reporter.record(Code.STOP_NO_PROOF, cause := f"TypeGuard was stopped {why}")
        # Some systems cannot tell a logout from a stop. There, the next start locks if it is in the same login.
        if login.TELLS_LOGOUT:
            self._policy.feed(events.Fault(cause))
        if not (watchdog.supervised() and await login.start_again(self._link)):
            self._reporter.tell(cause, "Run `typeguard service start` to protect again.")
