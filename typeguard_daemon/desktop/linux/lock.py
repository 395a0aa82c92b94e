"""Locking the screen with confirmation, and telling whether it is locked."""

import asyncio

from typeguard_daemon.desktop import screen as shared
from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.linux import session
from typeguard_daemon.desktop.linux.bus import LOGIND_SESSION, Bus, Buses
from typeguard_daemon.desktop.linux.locking.command import LockCommand
from typeguard_daemon.desktop.linux.locking.holder import xss_lock_is_running
from typeguard_daemon.desktop.linux.locking.lockers import LOCKERS, BusLocker, CommandLocker, Locker
from typeguard_daemon.desktop.linux.locking.programs import LockerPrograms
from typeguard_daemon.desktop.screen import OWN_COMMAND, POLL_S, ScreenState

NO_LOCKER_REMEDY = "Install i3lock or swaylock, or set `lock_command`"
_SIGHTINGS = 6  # A service whose lock screen fails to start says "locked" for a moment.


class Screen:
    def __init__(self, buses: Buses, table: tuple[Locker, ...] = LOCKERS) -> None:
        self._buses = buses
        self._table = table
        self._running: set[str] = set()
        self._programs = LockerPrograms()
        self._looking = asyncio.Lock()
        self._broken = self._service_answers = False
        self._covered_on_request = False
        """During the last attempt, an unknown program covered the screen, as xscreensaver does when asked to lock."""
        self._holder: BusLocker | None = None
        """The service that last said that the screen is locked."""
        self._crashed: list[str] = []
        """Lockers that have crashed, the latest last."""
        self._usable: list[Locker] = []
        self.confirmed: str | None = None

    @property
    def lockers(self) -> list[str]:
        return [locker.name for locker in self._usable]

    @property
    def sees_locks(self) -> bool:
        """Whether every lock would be noticed. It would not be if an unrecognised locker may hold the screen."""
        if session.display() is not session.Display.WAYLAND:
            return not self._covered_on_request
        # A compositor that has its own lock service lets no other program lock.
        return self._service_answers or not self._programs.may_hold_unseen

    async def survey(self, lock_command: tuple[str, ...] = ()) -> None:
        running = await self._buses.session.names()
        if await self._buses.system.get(LOGIND_SESSION, "Type") in {"x11", "wayland"}:
            running.add(LOGIND_SESSION.name)
        self._running = running
        own: list[Locker] = [CommandLocker(OWN_COMMAND, lock_command)] if lock_command else []
        ranked = sorted(self._table, key=lambda locker: locker.name != self.confirmed)
        self._usable = [locker for locker in (*own, *ranked) if locker.usable(running)]

    async def state(self) -> ScreenState:
        reported = await self._reported()
        broken, self._broken = self._broken, False
        return ScreenState.BROKEN if broken and reported is not ScreenState.LOCKED else reported

    async def lock(self) -> str | None:
        await self._reported()  # Notes who has the keyboard before any locker asks for it.
        was_covered, self._covered_on_request = self._programs.unknown_cover, False
        crashes = {name: order for order, name in enumerate(self._crashed, 1)}
        for locker in sorted(self._usable, key=lambda locker: crashes.get(locker.name, 0)):
            if self._programs.hold or await self._try(locker):
                hold = self._programs.hold  # A slow command may have locked during a later locker's turn.
                self.confirmed, self._broken = (hold and hold.locker) or locker.name, False
                return self.confirmed
            self._covered_on_request |= self._programs.unknown_cover and not was_covered
        return None

    async def _try(self, locker: Locker) -> bool:
        try:
            match locker:
                case CommandLocker():
                    command = self._programs.start(locker.name, locker.command)
                    return command is not None and await self._becomes_locked(command)
                case BusLocker():
                    return await self._call(locker)
        except OSError:  # No process can be started.
            return False

    async def _call(self, locker: BusLocker) -> bool:
        bus = self._bus_of(locker)
        self._running.add(locker.remote.name)
        # The reply is not awaited: MATE never sends one.
        call = asyncio.create_task(
            bus.call(locker.remote, "Lock", "s" * len(locker.message), *locker.message, start=True)
        )
        try:
            await asyncio.sleep(0)
            return await self._becomes_locked()
        finally:
            call.cancel()

    async def _becomes_locked(self, command: LockCommand | None = None) -> bool:
        started, sightings = system.now(), 0
        while True:
            # A command that still runs gets twice the time: it may prepare a picture, or wait for the keyboard.
            running = command is not None and command.poll()
            sightings = sightings + 1 if await self._reported() is ScreenState.LOCKED else 0
            if self._programs.hold or sightings >= _SIGHTINGS:
                if command and not self._programs.hold:  # It asked a service to lock.
                    command.has_held = True
                return True
            failed = command is not None and command.code and not running
            if not sightings and (failed or system.now() - started >= shared.CONFIRM_WITHIN_S * (2 if running else 1)):
                return False
            await asyncio.sleep(POLL_S)

    def _note_crash(self, name: str | None) -> None:
        self._broken = True
        if name:
            self._crashed = [*(other for other in self._crashed if other != name), name]

    async def _reported(self) -> ScreenState:
        async with self._looking:
            held = await self._programs.look()
        if crash := self._programs.take_crash():
            self._note_crash(crash.locker or self.confirmed)
        if held:
            return ScreenState.LOCKED
        self._service_answers = False
        for locker in self._table:
            if not isinstance(locker, BusLocker):
                continue
            if (locker.remote.name in self._running or locker is self._holder) and await self._says_locked(locker):
                return ScreenState.LOCKED
        if LOGIND_SESSION.name in self._running and await self._buses.system.get(LOGIND_SESSION, "Active") is False:
            return ScreenState.INACTIVE
        return ScreenState.OPEN

    async def _says_locked(self, locker: BusLocker) -> bool:
        bus = self._bus_of(locker)
        if locker.remote is LOGIND_SESSION:
            locked = await bus.get(LOGIND_SESSION, "LockedHint")
            # xss-lock sets the hint as soon as it starts a locker, which may then fail to get the keyboard.
            if locked and xss_lock_is_running():
                locked = False
        else:
            reply = await bus.call(locker.remote, "GetActive")
            locked = reply[0] if reply else None
            self._service_answers |= locked is not None
        if locked is None and locker is self._holder:
            # No reply does not mean unlocked: the service is slow, as after a suspend, or has crashed.
            if locker.remote.name in await bus.names():
                return True
            self._note_crash(locker.name)
        if locked or locker is self._holder:
            self._holder = locker if locked else None
        return bool(locked)

    def _bus_of(self, locker: BusLocker) -> Bus:
        return self._buses.system if locker.remote is LOGIND_SESSION else self._buses.session


def screen(link: Buses) -> Screen:
    return Screen(link)
