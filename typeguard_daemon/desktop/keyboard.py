"""Keeps a key listener open, and notices when it has died or gone deaf."""

from collections.abc import Callable

from typeguard_daemon.desktop import keys
from typeguard_daemon.desktop.opening import Opening
from typeguard_daemon.desktop.presses import Edge, Listener, OnEdge
from typeguard_daemon.desktop.problems import KeysHidden
from typeguard_daemon.errors import TypeGuardError

RETRY_S = 5
SLOW_TO_OPEN_S = 10
_MISSES_UNTIL_DEAF = 3
_MISS_EVERY_S = 0.9  # Each request to the daemon causes a poll. One press must not count as a miss in several.


class KeysUnheard(TypeGuardError):
    def __init__(self) -> None:
        super().__init__(
            "Keys are being pressed, but the listener hears none",
            "Restart TypeGuard, or log in again",
            code="keys_unheard",
        )


class Keyboard:
    """`on_edge` is called on the listener's thread."""

    def __init__(self, on_edge: OnEdge, opener: Callable[[OnEdge, bool], Listener] | None = None) -> None:
        self._on_edge = on_edge
        self._open = opener or keys.open_listener
        self._listener: Listener | None = None
        self._opening = Opening[Listener]()
        self._opening_since = 0.0
        self._evdev = False
        self._retry_at = 0.0
        self._heard = False
        self._held: set[int] = set()
        self._misses = 0
        self._missed_at = float("-inf")
        self._deaf = False
        self.problem: TypeGuardError | None = None

    @property
    def live(self) -> bool:
        """A listener that is still opening counts as live, or each unlock would be reported as a loss of keys."""
        return (self._listener is not None or self._opening.under_way) and self.problem is None

    @property
    def keeps_backlog(self) -> bool:
        """Whether keys that are pressed while this process is stalled are still heard afterwards."""
        return keys.keeps_backlog()

    def tend(self, now: float, evdev: bool) -> None:
        """Call about once a second while keys are wanted."""
        if evdev != self._evdev:
            self.close()
            self._evdev, self._retry_at = evdev, now
        if self._listener and not self._listener.alive():
            self.close()
        if self._listener is None:
            if now < self._retry_at:
                return
            if not self._opening.under_way:
                self._opening_since = now
            elif now - self._opening_since > SLOW_TO_OPEN_S:
                cause, remedy = "The key listener is slow to start", "Close programs that use the processor"
                self.problem = self.problem or TypeGuardError(cause, remedy, code="keys_unheard")
            try:
                self._listener = self._opening.advance(lambda: self._open(self._hear, evdev))
            except TypeGuardError as error:
                self.problem, self._retry_at = error, now + RETRY_S
        if self._listener is None:
            return
        if keys.hidden():
            self.problem = KeysHidden()
            return
        heard, self._heard = self._heard, False
        if heard:
            self._misses, self._deaf = 0, False
        elif not self._listener.key_is_down():
            self._held.clear()
        elif not self._held and now - self._missed_at >= _MISS_EVERY_S:  # A held modifier sends nothing more.
            self._misses, self._missed_at = self._misses + 1, now
        if self._misses >= _MISSES_UNTIL_DEAF:
            self._deaf = True
            self.close()
        self.problem = KeysUnheard() if self._deaf else None

    def close(self) -> None:
        self._opening.abandon()
        if self._listener:
            self._listener.close()
        self._listener, self._misses = None, 0
        self._held.clear()

    def _hear(self, edge: Edge) -> None:
        self._heard = True
        (self._held.add if edge.down else self._held.discard)(edge.code)
        self._on_edge(edge)
