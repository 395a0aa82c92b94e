"""Locking the screen with confirmation, and telling whether it is locked."""

import asyncio
import os
import select
import signal
import subprocess
from enum import StrEnum

from typeguard_daemon.desktop import macos, system
from typeguard_daemon.desktop.bus import LOGIND_SESSION, Bus, Buses
from typeguard_daemon.desktop.lockers import (
    LOCKERS,
    BusLocker,
    CommandLocker,
    Locker,
    MacLocker,
    lock_screen_running,
    outside_sandbox,
)
from typeguard_daemon.errors import TypeGuardError

CONFIRM_WITHIN_S = 4.0
_POLL_S = 0.05
_UNLOCKED = {0, -signal.SIGTERM}  # SIGTERM is how `loginctl unlock-session` ends a locker.
NO_LOCKER = TypeGuardError("No screen locker was found", "Install i3lock or swaylock, or set `lock_command`")
UNCONFIRMED = TypeGuardError(
    "No lock of the screen was confirmed",
    "Install i3lock or swaylock, or set `lock_command`; then try `typeguard lock`",
)


class ScreenState(StrEnum):
    OPEN = "open"
    LOCKED = "locked"
    INACTIVE = "inactive"
    BROKEN = "broken"
    """The locker has just crashed: the screen is open, and nobody gave a password."""


class Screen:
    def __init__(self, buses: Buses, table: tuple[Locker, ...] = LOCKERS) -> None:
        self._buses = buses
        self._table = table
        self._running: set[str] = set()
        self._child: subprocess.Popen[bytes] | None = None
        self._crashed = False
        self._holder: BusLocker | None = None
        """The service that last said that the screen is locked."""
        self._askers: list[subprocess.Popen[bytes]] = []
        self.lockers: list[Locker] = []
        self.confirmed: str | None = None
        """The locker that last worked."""

    async def survey(self, lock_command: tuple[str, ...] = ()) -> None:
        """Finds the usable lockers ahead of time, so that a lock does not wait for it."""
        running = await self._buses.session.names()
        if await self._buses.system.get(LOGIND_SESSION, "Type") in {"x11", "wayland"}:
            running.add(LOGIND_SESSION.name)
        self._running = running
        own: list[Locker] = [CommandLocker("command", lock_command)] if lock_command else []
        ranked = sorted(self._table, key=lambda locker: locker.name != self.confirmed)
        self.lockers = [locker for locker in (*own, *ranked) if locker.usable(running)]

    async def state(self) -> ScreenState:
        self._askers = [asker for asker in self._askers if asker.poll() is None]
        if self._child and self._child.poll() is None:
            return ScreenState.LOCKED
        self._crashed |= self._child is not None and self._child.returncode not in _UNLOCKED
        self._child = None
        reported = await self._reported()
        if not self._crashed or reported is ScreenState.LOCKED:  # A locker's helper process outlives it briefly.
            return reported
        self._crashed = False
        return ScreenState.BROKEN

    async def lock(self) -> str | None:
        """Tries each locker in turn, and names the one whose lock was confirmed."""
        for locker in self.lockers:
            if await self._try(locker):
                self.confirmed, self._crashed = locker.name, False
                return locker.name
        return None

    async def _try(self, locker: Locker) -> bool:
        try:
            match locker:
                case CommandLocker():
                    return await self._run(locker)
                case BusLocker():
                    return await self._call(locker)
                case MacLocker():
                    macos.lock_screen()
                    return await self._becomes_locked()
        except (OSError, AttributeError):  # A program or a private symbol that has gone.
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

    async def _run(self, locker: CommandLocker) -> bool:
        # Lockers that follow xss-lock's convention close this descriptor once they hold the screen.
        ready, inherited = os.pipe()
        with os.fdopen(ready, "rb"):
            with os.fdopen(inherited, "wb"):
                child = subprocess.Popen(
                    outside_sandbox(locker.command),
                    env=os.environ | {"XSS_SLEEP_LOCK_FD": str(inherited)},
                    pass_fds=[inherited],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,  # Ending the daemon must not unlock the screen.
                )
            if locker.settles_s is not None and await self._stays(child, ready, locker.settles_s):
                self._child = child
                return True
        self._askers.append(child)
        return not child.poll() and await self._becomes_locked()

    @staticmethod
    async def _stays(child: subprocess.Popen[bytes], ready: int, settles_s: float) -> bool:
        deadline = system.now() + settles_s
        while child.poll() is None and system.now() < deadline:
            if select.select([ready], [], [], 0)[0]:
                deadline = min(deadline, system.now() + 0.3)  # Exiting closes the descriptor too.
            await asyncio.sleep(_POLL_S)
        return child.poll() is None

    async def _becomes_locked(self) -> bool:
        deadline = system.now() + CONFIRM_WITHIN_S
        sightings = 0
        while sightings or system.now() < deadline:
            sightings = sightings + 1 if await self._reported() is ScreenState.LOCKED else 0
            if sightings > 5:  # A locker that starts and fails at once is seen for a moment.
                return True
            await asyncio.sleep(_POLL_S)
        return False

    async def _reported(self) -> ScreenState:
        if system.display() is system.Display.MACOS:
            session = macos.session()
            if session.get("CGSSessionScreenIsLocked"):
                return ScreenState.LOCKED
            return ScreenState.OPEN if session.get("kCGSSessionOnConsoleKey", True) else ScreenState.INACTIVE
        for locker in self._table:
            if not isinstance(locker, BusLocker):
                continue
            if (locker.remote.name in self._running or locker is self._holder) and await self._says_locked(locker):
                return ScreenState.LOCKED
        if lock_screen_running():
            return ScreenState.LOCKED
        if LOGIND_SESSION.name in self._running and await self._buses.system.get(LOGIND_SESSION, "Active") is False:
            return ScreenState.INACTIVE
        return ScreenState.OPEN

    async def _says_locked(self, locker: BusLocker) -> bool:
        bus = self._bus_of(locker)
        if locker.remote is LOGIND_SESSION:
            locked = await bus.get(LOGIND_SESSION, "LockedHint")
        else:
            reply = await bus.call(locker.remote, "GetActive")
            locked = reply[0] if reply else None
        if locked is None and locker is self._holder:
            # Silence is no unlock: the service is either slow, as after a suspend, or has crashed.
            if locker.remote.name in await bus.names():
                return True
            self._crashed = True
        if locked or locker is self._holder:
            self._holder = locker if locked else None
        return bool(locked)

    def _bus_of(self, locker: BusLocker) -> Bus:
        return self._buses.system if locker.remote is LOGIND_SESSION else self._buses.session
