"""Blocking work, kept off the interface's thread."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from typeguard_daemon.errors import TypeGuardError

type Then[T] = Callable[[T], object]
Failed = Callable[[TypeGuardError], object]


def ignore(_outcome: object) -> None:
    pass


class Worker(QObject):
    """Does work in order on one thread of its own. `then` and `failed` are called on the interface's thread."""

    _finished = Signal(object)

    def __init__(self, parent: QObject, on_close: Callable[[], None] = lambda: None) -> None:
        super().__init__(parent)
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Then[Any], Failed] | None] = SimpleQueue()
        self._closed = False
        self._closing = threading.Lock()
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        threading.Thread(target=self._work, args=(on_close,), name="worker", daemon=True).start()

    def run[T](self, work: Callable[[], T], then: Then[T] = ignore, failed: Failed = ignore) -> None:
        self._jobs.put((work, then, failed))

    def close(self) -> None:
        """Work that has not begun is dropped, and nothing more is called back. Call it before deleting this."""
        with self._closing:
            self._closed = True
        self._jobs.put(None)

    def _work(self, on_close: Callable[[], None]) -> None:
        while (job := self._jobs.get()) and not self._closed:
            work, then, failed = job
            try:
                outcome = partial(then, work())
            except TypeGuardError as error:
                outcome = partial(failed, error)
            except Exception as error:  # A dead worker would leave the window waiting for ever.
                logging.getLogger("typeguard").debug("Background work failed", exc_info=True)
                outcome = partial(
                    failed, TypeGuardError(f"That did not work ({error})", "Try again", code="internal_error")
                )
            with self._closing:  # Emitting while the other thread deletes this object would crash.
                if not self._closed:
                    self._finished.emit(outcome)
        on_close()

    @Slot(object)
    def _deliver(self, outcome: Callable[[], object]) -> None:
        if not self._closed:
            outcome()


class Poll(QObject):
    """Repeats work, resting `rest_ms` after each result, so that a slow daemon builds up no queue."""

    def __init__[T](self, worker: Worker, work: Callable[[], T], rest_ms: int, then: Then[T], failed: Failed = ignore):
        super().__init__(worker)
        self.rest_ms = rest_ms
        self._worker, self._failed = worker, failed
        self._work: Callable[[], Any] = work
        self._then: Then[Any] = then
        self._round = 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.start)

    def start(self) -> None:
        """Asks now. A result that is already on its way is out of date, and is dropped."""
        self.stop()
        self._worker.run(self._work, *(partial(self._arrived, self._round, to) for to in (self._then, self._failed)))

    def stop(self) -> None:
        self._round += 1
        self._timer.stop()

    def _arrived(self, asked_in: int, deliver: Then[Any], outcome: object) -> None:
        if asked_in == self._round:
            deliver(outcome)
        if asked_in == self._round:  # Unless `deliver` has stopped or restarted the poll.
            self._timer.start(self.rest_ms)
