"""Work that may never return, such as a read from a locked keyring."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future


def in_background[T](work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's threads, this one does not keep the process from exiting."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result


async def off_loop[T](work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(in_background(work))
