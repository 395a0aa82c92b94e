"""Profile keys in the OS keyring. There is no other place for them."""

import base64
import os
import re
import threading
from collections.abc import Callable
from pathlib import Path

import keyring.core
import keyring.errors
from keyring.backend import KeyringBackend

from typeguard_daemon import desktop
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.background import in_background

SERVICE = "typeguard"
KEY_BYTES = 32
_REMEDY = "Start and unlock a keyring (GNOME Keyring, KWallet, KeePassXC or the macOS keychain), then try again"
# A call that is not answered blocks its thread, and retries must not pile up more threads or prompts. Prompts have
# their own lock, because one may stay on the screen after the keyring has been unlocked in another way.
_asking, _prompting = threading.Lock(), threading.Lock()


class KeyringUnavailable(TypeGuardError):
    def __init__(self, why: str, remedy: str = _REMEDY, code: str = "keyring_unavailable") -> None:
        super().__init__(f"The keyring cannot be used ({' '.join(why.split()).rstrip('.!')})", remedy, code)


class KeyringLocked(KeyringUnavailable):
    def __init__(self) -> None:
        super().__init__("it is locked, and its password was not given", code="keyring_locked")


class KeyringRefused(KeyringLocked):
    """The keyring prompted with no warning, and the user dismissed it. A retry would prompt again."""


def is_probe(entry: str) -> bool:
    """Whether `Vault.probe` made this entry. One is left behind only if its process is killed."""
    return re.fullmatch(r"(doctor|wizard)-\d+", entry) is not None


def _backend() -> KeyringBackend:
    # keyring's own search remembers a keyring that was absent at login, and may settle on a plain-text file.
    backend = (
        keyring.core.load_env() or keyring.core.load_config() or keyring.core.load_keyring(desktop.keyring.BACKEND)
    )
    if not keyring.core.recommended(backend):
        raise RuntimeError(f"{type(backend).__module__} does not keep secrets safely")
    return backend


class Vault:
    """Every method blocks. A locked keyring raises its password prompt and waits `patience_s`, if `prompts` allows."""

    def __init__(self, patience_s: float = 30, prompts: bool = True) -> None:
        self._patience_s, self._prompts = patience_s, prompts

    def read(self, entry: str) -> bytes | None:
        return self._ask(lambda backend: base64.b64decode(backend.get_password(SERVICE, entry) or "")) or None

    def create(self, entry: str) -> bytes:
        self.write(entry, key := os.urandom(KEY_BYTES))
        return key

    def write(self, entry: str, key: bytes) -> None:
        self.delete(entry)  # The Secret Service would keep an entry with a note beside the new one.
        self._ask(lambda backend: backend.set_password(SERVICE, entry, base64.b64encode(key).decode()))
        if self.read(entry) != key:
            raise KeyringUnavailable("it discards what is written to it")

    def delete(self, entry: str) -> None:
        if self.read(entry):
            self._ask(lambda backend: backend.delete_password(SERVICE, entry))

    def probe(self) -> None:
        """Raises unless a key can be stored and read back."""
        self.create(entry := f"doctor-{os.getpid()}")
        self.delete(entry)

    def note_folder(self, entry: str, folder: Path) -> None:
        """Records where a key is used, so that it can be found and erased after its file has been lost."""
        self._ask(lambda backend: desktop.keyring.note_folder(backend, SERVICE, entry, str(folder.resolve())))

    def folders_by_entry(self) -> dict[str, list[Path]]:
        found = self._ask(lambda backend: desktop.keyring.folders_by_entry(backend, SERVICE))
        return {entry: list(map(Path, folders)) for entry, folders in found.items()}

    def unlock(self) -> None:
        if not self._run(desktop.keyring.would_prompt, _asking):
            return
        if not self._prompts:
            raise KeyringLocked
        try:
            self._run(lambda backend: backend.get_password(SERVICE, "any entry"), _prompting)
        except KeyringRefused:
            raise KeyringLocked from None

    def _ask[T](self, call: Callable[[KeyringBackend], T]) -> T:
        self.unlock()
        return self._run(call, _asking)

    def _run[T](self, call: Callable[[KeyringBackend], T], turn: threading.Lock) -> T:
        def run() -> T:
            try:
                return call(_backend())
            finally:
                turn.release()

        if not turn.acquire(timeout=self._patience_s):
            raise KeyringLocked
        try:
            return in_background(run).result(self._patience_s)
        except TimeoutError:
            raise KeyringLocked from None
        except keyring.errors.KeyringLocked:
            raise KeyringRefused from None
        except TypeGuardError as error:
            raise KeyringUnavailable(error.cause, error.remedy, error.code) from error
        except Exception as error:  # Backends pass on the exceptions of whichever library they wrap.
            raise KeyringUnavailable(str(error) or type(error).__name__) from error
