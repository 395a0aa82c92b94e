"""A lock command that has been started, and how its processes ended."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from typeguard_daemon.desktop.linux import processes
from typeguard_daemon.desktop.linux.sandbox import outside_sandbox

_SUPERVISOR = str(Path(__file__).with_name("supervisor.py"))


class LockCommand:
    def __init__(self, name: str, command: tuple[str, ...]) -> None:
        self.command = command
        self.has_held = False
        """Whether it was ever seen to hold the screen."""
        self.code: int | None = None
        """The exit code of the command itself, negative for a signal."""
        self.codes: dict[int, int] = {}
        """The exit codes of the command and of each process that it left behind, by process id."""
        program = shutil.which(command[0]) or command[0]
        self._process = subprocess.Popen(
            outside_sandbox((sys.executable, "-I", "-S", _SUPERVISOR, name, program, *command[1:])),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ending the daemon must not unlock the screen.
        )
        assert self._process.stdout
        self._reports = self._process.stdout
        os.set_blocking(self._reports.fileno(), False)

    def poll(self) -> bool:
        """Brings the exit codes up to date, and tells whether any of its processes is left."""
        running = self._process.poll() is None
        if not self._reports.closed:
            for line in (self._reports.read() or b"").splitlines():
                pid, code, is_first = map(int, line.split())
                self.codes[pid] = code
                self.code = code if is_first else self.code
        if not running:
            self._reports.close()
            self.code = 1 if self.code is None else self.code  # It could not be started.
        return running


def started_by(pid: int) -> str | None:
    """The name of the locker whose command started this process, in this daemon or an earlier one."""
    for ancestor in processes.ancestors(pid):
        words = processes.command_line(ancestor)
        with suppress(ValueError, IndexError):
            return words[words.index(_SUPERVISOR) + 1]
    return None
