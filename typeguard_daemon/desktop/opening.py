"""Opening an input listener without holding up the daemon's loop."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from typeguard_daemon.desktop import process
from typeguard_daemon.desktop.pointing import PointerListener
from typeguard_daemon.desktop.presses import Listener


class Opening[L: Listener | PointerListener]:
    """Opens a listener on a thread if listeners are slow to open on this system, and otherwise at once."""

    def __init__(self) -> None:
        self._attempt: Future[L] | None = None

    @property
    def under_way(self) -> bool:
        return self._attempt is not None

    def advance(self, opener: Callable[[], L]) -> L | None:
        """Call it again for as long as it gives None. It raises what the opener raises."""
        if not process.LISTENS_IN_CHILDREN:
            return opener()
        if self._attempt is None:
            self._attempt = Future()
            threading.Thread(target=_open, args=(opener, self._attempt), name="opening", daemon=True).start()
        if not self._attempt.done():
            return None
        finished, self._attempt = self._attempt, None
        return finished.result()

    def abandon(self) -> None:
        """Closes the listener as soon as it has opened."""
        if self._attempt:
            self._attempt.add_done_callback(lambda attempt: attempt.exception() or attempt.result().close())
        self._attempt = None


def _open[L](opener: Callable[[], L], attempt: Future[L]) -> None:
    try:
        attempt.set_result(opener())
    except Exception as error:
        attempt.set_exception(error)
