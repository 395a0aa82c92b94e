"""The daemon's side of `hook_process`."""

import subprocess
import threading
from collections.abc import Callable
from typing import IO

from typeguard_daemon.desktop.windows import hook_process, process
from typeguard_daemon.desktop.windows.hook_process import READY, RECORD, Event
from typeguard_daemon.errors import TypeGuardError

REMEDY = "Have your admin allow TypeGuard in the security software"
STARTS_WITHIN_S = 60
_ABOVE_NORMAL_PRIORITY = 0x8000


class Hook:
    def __init__(self, kind: int, on_event: Callable[[Event], None], refusal: TypeGuardError) -> None:
        """Blocks until the hook is in place. `on_event` is called on a thread of its own."""
        try:
            self._child = subprocess.Popen(
                process.module_command(hook_process.__name__, str(kind)),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=process.NO_WINDOW | _ABOVE_NORMAL_PRIORITY,
            )
        except OSError as error:
            raise refusal from error
        assert self._child.stdin and self._child.stdout
        self._lifeline = self._child.stdin
        deadline = threading.Timer(STARTS_WITHIN_S, self._child.kill)  # Security software may hold it suspended.
        deadline.start()
        answer = self._child.stdout.read(len(READY))
        deadline.cancel()
        if answer != READY:
            self._child.communicate()
            raise refusal
        self._thread = threading.Thread(target=self._pass_on, args=(self._child.stdout, on_event), daemon=True)
        self._thread.start()

    def alive(self) -> bool:
        return self._thread.is_alive() and not self._lifeline.closed

    def close(self) -> None:
        self._lifeline.close()

    def _pass_on(self, records: IO[bytes], on_event: Callable[[Event], None]) -> None:
        with self._child:
            while len(record := records.read(RECORD.size)) == RECORD.size and not self._lifeline.closed:
                on_event(Event(*RECORD.unpack(record)))
