"""Profile keys in the OS keyring. There is no other place for them."""

import base64
import os
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

import keyring.core
import keyring.errors
from keyring.backend import KeyringBackend

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.background import in_background

T = TypeVar("T")

SERVICE = "typeguard"
KEY_BYTES = 32
_NATIVE = "keyring.backends.macOS.Keyring" if sys.platform == "darwin" else "keyring.backends.SecretService.Keyring"
_REMEDY = "Start and unlock a keyring (GNOME Keyring, KWallet, KeePassXC or the macOS keychain), then try again"
_asking = threading.Lock()  # An unanswered prompt blocks its thread, and retries must not pile up more of either.


class KeyringUnavailable(TypeGuardError):
    def __init__(self, why: str) -> None:
        super().__init__(f"The keyring cannot be used ({' '.join(why.split()).rstrip('.!')})", _REMEDY)


class KeyringLocked(KeyringUnavailable):
    def __init__(self) -> None:
        super().__init__("it is locked, and its password was not given")


def _backend() -> KeyringBackend:
    # keyring's own search remembers a keyring that was absent at login, and may settle on a plain-text file.
    backend = keyring.core.load_env() or keyring.core.load_config() or keyring.core.load_keyring(_NATIVE)
    if not keyring.core.recommended(backend):
        raise RuntimeError(f"{type(backend).__module__} does not keep secrets safely")
    return backend


class Vault:
    """Every method blocks, for at most `patience_s`: a locked keyring waits for its password prompt."""

    def __init__(self, patience_s: float = 30) -> None:
        self._patience_s = patience_s

    def read(self, key_id: str) -> bytes | None:
        return self._ask(lambda backend: base64.b64decode(backend.get_password(SERVICE, key_id) or "")) or None

    def create(self, key_id: str) -> bytes:
        key = os.urandom(KEY_BYTES)
        self._ask(lambda backend: backend.set_password(SERVICE, key_id, base64.b64encode(key).decode()))
        if self.read(key_id) != key:
            raise KeyringUnavailable("it discards what is written to it")
        return key

    def delete(self, key_id: str) -> None:
        if self.read(key_id):
            self._ask(lambda backend: backend.delete_password(SERVICE, key_id))

    def _ask(self, call: Callable[[KeyringBackend], T]) -> T:
        def ask() -> T:
            try:
                return call(_backend())
            finally:
                _asking.release()

        if not _asking.acquire(timeout=self._patience_s):
            raise KeyringLocked
        try:
            return in_background(ask).result(self._patience_s)
        except (TimeoutError, keyring.errors.KeyringLocked):
            raise KeyringLocked from None
        except Exception as error:  # Backends pass on the exceptions of whichever library they wrap.
            raise KeyringUnavailable(str(error) or type(error).__name__) from error
