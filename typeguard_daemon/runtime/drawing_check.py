"""The drawing check. Its window is a child process that only collects strokes, so tampering with it gives no pass."""

import asyncio
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Sequence
from contextlib import suppress

from typeguard_daemon.checks.drawing import examples as drawing
from typeguard_daemon.checks.drawing.strokes import Strokes
from typeguard_daemon.desktop import system
from typeguard_daemon.service.protocol import MAX_REQUEST_BYTES
from typeguard_daemon.storage.background import off_loop

WINDOW: tuple[str, ...] = (sys.executable, "-P", "-m", "typeguard_daemon.gui.check")
OPENS_WITHIN_S = 5.0
LASTS_S = 20.0
GRACE_S = 2.0
"""The owner needs a moment to notice the window and stop typing."""
_SIGNS_OF_TYPING = 3  # Fewer may be a brushed key, or Enter for the window's own button.


class Check:
    def __init__(self, examples: Sequence[Strokes]) -> None:
        self._examples = examples
        self._shown_at = float("inf")
        self._signs = 0

    def typed_on(self, t: float) -> bool:
        """Counts a sign of typing that began at `t`, and tells whether the window is being ignored."""
        self._signs += t > self._shown_at + GRACE_S
        return self._signs >= _SIGNS_OF_TYPING

    async def failure(self) -> str | None:
        """Shows the window until it is done or this is cancelled. Returns None for a pass, or else why it failed."""
        try:
            window = await asyncio.create_subprocess_exec(
                *WINDOW, str(LASTS_S), stdin=PIPE, stdout=PIPE, stderr=DEVNULL, limit=MAX_REQUEST_BYTES
            )
        except OSError:
            return "could not be shown"
        try:
            return await self._follow(window)
        finally:
            with suppress(ProcessLookupError):
                window.kill()
            await window.wait()

    async def _follow(self, window: Process) -> str | None:
        assert window.stdout
        try:
            if not await asyncio.wait_for(window.stdout.readline(), OPENS_WITHIN_S):
                return "could not be shown"
            self._shown_at = system.now()
            async with asyncio.timeout(LASTS_S):
                # Fitted while the person draws, so that the verdict does not wait for it.
                verify = await off_loop(lambda: drawing.verifier(self._examples))
                attempt = drawing.parsed(await window.stdout.readline())
        except TimeoutError:
            return "ran out of time"
        except ValueError:
            return "was closed"
        return None if await off_loop(lambda: verify(attempt)) else "did not match"
