"""Work that runs beside the daemon's tick."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service.protocol import ProofNeeded

_FINISH_WITHIN_S = 3


class Tasks:
    def __init__(self, on_problem: Callable[[TypeGuardError], None]) -> None:
        """`on_problem` gets each failure that the user can act on."""
        self._on_problem = on_problem
        self._running: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        async def reporting() -> None:
            try:
                await work
            except ProofNeeded:
                pass
            except TypeGuardError as error:
                self._on_problem(error)

        task = asyncio.create_task(reporting())
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        task.add_done_callback(lambda _: work.close())  # A task that is cancelled at once never starts its work.
        return task

    async def finish(self) -> None:
        """Gives warnings a moment to be shown before the daemon exits."""
        if self._running:
            await asyncio.wait(self._running, timeout=_FINISH_WITHIN_S)
