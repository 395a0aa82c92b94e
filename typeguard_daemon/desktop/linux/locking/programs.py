"""Locker programs: starting them, seeing one hold the screen, and telling its crash from an unlock."""

import asyncio
import signal
from dataclasses import dataclass

from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.linux.locking.command import LockCommand, started_by
from typeguard_daemon.desktop.linux.locking.holder import HolderSearch, is_under_xss_lock
from typeguard_daemon.desktop.linux.processes import ExitWatch

_SETTLES_S = 0.3
_EXITS_WITHIN_S = 1.0


@dataclass(frozen=True)
class Hold:
    pid: int
    exit: ExitWatch
    locker: str | None
    """The locker whose command started it, if TypeGuard did."""
    command: LockCommand | None
    under_xss_lock: bool


class LockerPrograms:
    def __init__(self) -> None:
        self._search = HolderSearch()
        self._commands: dict[str, LockCommand] = {}
        self._earlier: list[LockCommand] = []
        self._crashed: Hold | None = None
        self.hold: Hold | None = None

    @property
    def may_hold_unseen(self) -> bool:
        """Whether a lock command has neither failed nor been seen to lock, and so may hold the screen unnoticed."""
        return any(not command.has_held and not command.code for command in self._commands.values())

    @property
    def unknown_cover(self) -> bool:
        return self._search.unknown_cover

    def start(self, name: str, words: tuple[str, ...]) -> LockCommand | None:
        """Gives None if the command's last run is still alive. That run is left alone: it may hold the screen."""
        if (last := self._commands.get(name)) and last.poll():
            if last.command == words and (last.code is None or not last.has_held):
                return None
            self._earlier.append(last)  # It has finished, and left a program such as a notifier behind.
        self._commands[name] = LockCommand(name, words)
        return self._commands[name]

    def take_crash(self) -> Hold | None:
        crashed, self._crashed = self._crashed, None
        return crashed

    async def look(self) -> bool:
        """Whether a locker holds the screen."""
        pid = self._find()
        if self.hold and pid != self.hold.pid:
            ended, unlocked = self.hold, await self._was_unlocked(self.hold)
            if (pid := self._find()) != ended.pid:  # Otherwise it only let go of the keyboard for a moment.
                self._crashed, self.hold = None if unlocked else ended, None
                ended.exit.close()
        if pid and not self.hold:
            await asyncio.sleep(_SETTLES_S)  # A locker that is refused, or forks, is seen for a moment.
            if pid := self._find():
                locker = started_by(pid)
                self.hold = Hold(pid, ExitWatch(pid), locker, self._commands.get(locker or ""), is_under_xss_lock(pid))
                if self.hold.command:
                    self.hold.command.has_held = True
        return self.hold is not None

    def _find(self) -> int | None:
        self._earlier = [command for command in self._earlier if command.poll()]
        running = [command for command in self._commands.values() if command.poll()]
        return self._search.find(self.hold.pid if self.hold else None, bool(running))

    @staticmethod
    async def _was_unlocked(hold: Hold) -> bool:
        deadline, command = system.now() + _EXITS_WITHIN_S, hold.command
        while True:
            finished = command is not None and not command.poll()
            code = command.codes.get(hold.pid, hold.exit.code()) if command else hold.exit.code()
            if code is not None:
                # SIGTERM is how xss-lock passes on `loginctl unlock-session`.
                return code == 0 or (code == -signal.SIGTERM and hold.under_xss_lock)
            if finished or system.now() > deadline:
                # A wrapper has collected the locker's exit code, and may have passed it on as its own.
                return not (command and command.code)
            await asyncio.sleep(0.02)
