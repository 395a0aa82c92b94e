"""The screen of a system that has one locker of its own, and says whether it holds."""

import asyncio
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable

from typeguard_daemon.desktop import process, screen, system
from typeguard_daemon.desktop.screen import OWN_COMMAND, POLL_S, ScreenState


class SystemLocker(ABC):
    name: str

    def __init__(self) -> None:
        self._command: tuple[str, ...] = ()
        self._running: subprocess.Popen[bytes] | None = None
        self.confirmed: str | None = None

    @abstractmethod
    async def state(self) -> ScreenState: ...

    @abstractmethod
    def ask_system(self) -> None: ...

    @property
    def lockers(self) -> list[str]:
        return list(self._ways())

    async def survey(self, lock_command: tuple[str, ...] = ()) -> None:
        self._command = lock_command if lock_command and shutil.which(lock_command[0]) else ()

    async def lock(self) -> str | None:
        for name, ask in self._ways().items():
            try:
                ask()
            except OSError, AttributeError:  # A program or a private symbol that has gone.
                continue
            deadline = system.now() + screen.CONFIRM_WITHIN_S
            while not (locked := await self.state() is ScreenState.LOCKED) and system.now() < deadline:
                await asyncio.sleep(POLL_S)
            if locked:
                self.confirmed = name
                return name
        return None

    def _ways(self) -> dict[str, Callable[[], None]]:
        own: dict[str, Callable[[], None]] = {OWN_COMMAND: self._run_command} if self._command else {}
        return own | {self.name: self.ask_system}

    def _run_command(self) -> None:
        if self._running is None or self._running.poll() is not None:  # One that hangs must not pile up.
            self._running = process.launch(self._command)
