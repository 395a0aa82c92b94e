"""The profile on disk: AES-256-GCM under a key in the keyring."""

import os
import struct
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage import files
from typeguard_daemon.storage.profile import Profile, decode, encode
from typeguard_daemon.storage.vault import KEY_BYTES, Vault

FORMAT = 1
MAX_BYTES = 256 * 2**20
_MAGIC = b"TYPEGUARD"
_HEADER = struct.Struct(">9sH8s12s")  # Magic, format, key id, nonce. Authenticated with the content.
_START_AGAIN = "Run `typeguard profile delete`, then `typeguard enroll`"


class NoProfile(TypeGuardError):
    def __init__(self) -> None:
        super().__init__("There is no profile", "Run `typeguard enroll`")


def _entry(key_id: bytes) -> str:
    return f"profile-{key_id.hex()}"


def _parsed_header(content: bytes) -> tuple[int, bytes, bytes] | None:
    if len(content) < _HEADER.size or not content.startswith(_MAGIC):
        return None
    _, version, key_id, nonce = _HEADER.unpack_from(content)
    return version, key_id, nonce


class ProfileFile:
    """Methods block on the keyring until they have the key, which is then held in memory."""

    def __init__(self, path: Path, vault: Vault | None = None) -> None:
        self.path = path
        self.rollback = path.with_suffix(".rollback")
        self._vault = vault or Vault()
        self._held: tuple[bytes, bytes] | None = None
        self._digests: dict[Path, bytes] = {}

    def load(self, path: Path | None = None) -> Profile:
        path = path or self.path
        damaged = TypeGuardError(f"The profile {path} is damaged", _START_AGAIN)
        if not path.exists():
            raise NoProfile
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise damaged
        content = path.read_bytes()  # In one read, since the daemon may replace the file meanwhile.
        if (header := _parsed_header(content)) is None:
            raise damaged
        version, key_id, nonce = header
        if version > FORMAT:
            raise TypeGuardError(f"The profile {path} has format {version}, from a later release", "Upgrade TypeGuard")
        key = self._key(key_id)
        try:
            profile = decode(AESGCM(key).decrypt(nonce, content[_HEADER.size :], content[: _HEADER.size]))
        except InvalidTag:
            raise damaged from None
        self._held, self._digests[path] = (key_id, key), sha256(content).digest()
        return profile

    def unchanged(self) -> bool:
        """Whether the file is as this object last read or wrote it."""
        with suppress(OSError):
            if self.path.is_file() and self.path.stat().st_size <= MAX_BYTES:
                return sha256(self.path.read_bytes()).digest() == self._digests.get(self.path)
        return False

    def save(self, profile: Profile, path: Path | None = None) -> None:
        content = encode(profile)
        if len(content) > MAX_BYTES - 2**10:
            raise TypeGuardError("The profile would be larger than 256 MiB", "Enrol from shorter recordings")
        key_id, key = self._held = self._held or self._key_for_writing()
        nonce = os.urandom(12)
        header = _HEADER.pack(_MAGIC, FORMAT, key_id, nonce)
        path, sealed = path or self.path, header + AESGCM(key).encrypt(nonce, content, header)
        for draft in files.drafts(path):
            draft.unlink(missing_ok=True)
        files.write_atomically(path, sealed)
        self._digests[path] = sha256(sealed).digest()

    def replace(self, profile: Profile) -> None:
        """Saves what the owner has changed. The rollback copy goes, since it holds what they replaced or removed."""
        self.save(profile)
        files.erase(self.rollback)

    def erase(self) -> None:
        """Removes the files even when the keyring cannot be reached to remove the key."""
        header = self._header(self.path)
        self._held = None
        files.erase(self.rollback)
        files.erase(self.path)
        if header:
            try:
                self._vault.delete(_entry(header[1]))
            except TypeGuardError as error:
                cause = f"The profile is erased, but its key is not. {error.cause}"
                raise TypeGuardError(cause, f"Remove the entry {_entry(header[1])} from the keyring") from error

    def _key_for_writing(self) -> tuple[bytes, bytes]:
        if header := self._header(self.path):
            return header[1], self._key(header[1])
        key_id = os.urandom(8)
        return key_id, self._vault.create(_entry(key_id))

    def _key(self, key_id: bytes) -> bytes:
        if self._held and self._held[0] == key_id:
            return self._held[1]
        key = self._vault.read(_entry(key_id))
        if key is None or len(key) != KEY_BYTES:
            remedy = "Restore the keyring, or run `typeguard profile delete` and enrol again"
            raise TypeGuardError("The keyring does not hold the profile's key", remedy)
        return key

    @staticmethod
    def _header(path: Path) -> tuple[int, bytes, bytes] | None:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return _parsed_header(file.read(_HEADER.size))
