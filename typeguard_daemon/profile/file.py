"""The profile on disk: the enrolment and what was learnt, each in AES-256-GCM under one key in the keyring."""

import os
import struct
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile import codec
from typeguard_daemon.profile.model import Profile
from typeguard_daemon.profile.vault import KEY_BYTES, KeyringUnavailable, Vault
from typeguard_daemon.storage import files
from typeguard_daemon.storage.paths import Paths

FORMAT = 2
MAX_BYTES = 256 * 2**20
_MAGIC = b"TYPEGUARD"
_HEADER = struct.Struct(">9sH8s12s")  # Magic, format, key id, nonce. Authenticated with the content.
_START_AGAIN = "Run `typeguard profile delete`, then `typeguard enroll`"
_Key = tuple[bytes, bytes]  # Its id, and its secret.


class NoProfile(TypeGuardError):
    def __init__(self) -> None:
        super().__init__("There is no profile", "Run `typeguard enroll`", code="no_profile")


class KeyLost(TypeGuardError):
    def __init__(self) -> None:
        super().__init__(
            "The keyring does not hold the profile's key",
            "Restore the keyring, or run `typeguard enroll`",
            code="key_lost",
        )


def _entry(key_id: bytes) -> str:
    return f"profile-{key_id.hex()}"


def _parsed_header(content: bytes) -> tuple[int, bytes, bytes] | None:
    if len(content) < _HEADER.size or not content.startswith(_MAGIC):
        return None
    _, version, key_id, nonce = _HEADER.unpack_from(content)
    return version, key_id, nonce


def _header_of(path: Path) -> tuple[int, bytes, bytes] | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return _parsed_header(file.read(_HEADER.size))


def _key_id_of(path: Path) -> bytes | None:
    return header[1] if (header := _header_of(path)) else None


def used_elsewhere(entry: str, folders: list[Path], here: Path) -> bool:
    """Whether a file in one of `folders` other than `here` is encrypted with this keyring entry."""
    others = [Paths.within(folder) for folder in folders if folder != here.resolve()]
    try:
        key_ids = [_key_id_of(path) for other in others for path in (other.profile, other.staged_profile)]
    except OSError:
        return True
    return any(key_id and _entry(key_id) == entry for key_id in key_ids)


class ProfileFile:
    """Methods block on the keyring until they have the key, which is then held in memory.

    With `prompts` off, only `replace` and `erase`, which the user has asked for, may raise the keyring's prompt.
    """

    def __init__(self, path: Path, prompts: bool = True) -> None:
        self.path = path
        self.rollback = path.with_suffix(".rollback")
        self.learnt = path.with_suffix(".learnt")
        self.learnt_problem: TypeGuardError | None = None
        """Why the last `load` gave the enrolment alone."""
        self._vault = Vault(prompts=prompts)
        self._held: _Key | None = None
        self._digests: dict[Path, bytes] = {}

    @property
    def is_old_format(self) -> bool:
        return (header := _header_of(self.path)) is not None and header[0] < FORMAT

    def load(self) -> Profile:
        content, version, self._held = self._read(self.path)
        self._note_folder(self._held[0])
        profile, self.learnt_problem = codec.decode(content, version), None
        # Format 1 holds what was learnt itself. A second file beside it is from a migration that was interrupted.
        if version == 1 or not self.learnt.exists() or _key_id_of(self.learnt) not in {self._held[0], None}:
            return profile
        try:
            return codec.with_learnt(profile, self._read(self.learnt)[0])
        except TypeGuardError:
            cause = "What the profile had learnt is damaged, so it starts again from the enrolment"
            self.learnt_problem = TypeGuardError(cause, "Check the disk", code="learning_lost")
            return profile

    def load_rollback(self) -> Profile:
        return codec.decode(*self._read(self.rollback)[:2])

    def unchanged(self) -> bool:
        """Whether the enrolment's file is as this object last read or wrote it."""
        with suppress(OSError):
            if self.path.is_file() and self.path.stat().st_size <= MAX_BYTES:
                return sha256(self.path.read_bytes()).digest() == self._digests.get(self.path)
        return False

    def save(self, profile: Profile) -> None:
        self._write_parts(profile, self._key_without_prompt())

    def save_learnt(self, profile: Profile) -> None:
        """Leaves the enrolment's file alone, unless it has yet to be migrated."""
        (self._write_parts if self.is_old_format else self._write_learnt)(profile, self._key_without_prompt())

    def keep_for_rollback(self, profile: Profile) -> None:
        """Keeps the stored profile whole, in one file. An old format stays as it is, for the release that wrote it."""
        if self.is_old_format:
            files.write_atomically(self.rollback, self.path.read_bytes())
        else:
            self._write(codec.encode(profile), self._key_without_prompt(), self.rollback)

    def replace(self, profile: Profile) -> None:
        """Saves what the owner has changed. The rollback copy goes, since it holds what they replaced or removed."""
        vault, key = Vault(), self._held
        if key:
            self._put_back(key, vault)
        else:
            with suppress(KeyLost):  # The owner is giving up the profile that this key opened.
                key = self._stored_key(vault)
        self._write_parts(profile, key or self._new_key(vault))
        files.erase(self.rollback)

    def erase(self) -> None:
        """Removes the files even when the keyring cannot be reached to remove the key."""
        key_id, vault = _key_id_of(self.path), Vault()
        self._held = None
        for path in (self.rollback, self.learnt, self.path):
            files.erase(path)
        if key_id:
            entry = _entry(key_id)
            try:
                if not used_elsewhere(entry, vault.folders_by_entry().get(entry, []), self.path.parent):
                    vault.delete(entry)
            except TypeGuardError as error:
                cause = f"The profile is erased, but its key is not. {error.cause}"
                raise TypeGuardError(cause, f"Remove the entry {entry} from the keyring", code="key_left") from error

    def _read(self, path: Path) -> tuple[bytes, int, _Key]:
        """The plain content, its format, and the key that opened it."""
        damaged = TypeGuardError(f"The profile {path} is damaged", _START_AGAIN, code="profile_damaged")
        if not path.exists():
            raise NoProfile
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise damaged
        sealed = path.read_bytes()  # In one read, since the daemon may replace the file meanwhile.
        if (header := _parsed_header(sealed)) is None:
            raise damaged
        version, key_id, nonce = header
        if version > FORMAT:
            raise TypeGuardError(
                f"The profile {path} has format {version}, from a later release",
                "Upgrade TypeGuard",
                code="profile_too_new",
            )
        secret = self._secret(key_id, self._vault)
        try:
            content = AESGCM(secret).decrypt(nonce, sealed[_HEADER.size :], sealed[: _HEADER.size])
        except InvalidTag:
            raise damaged from None
        self._digests[path] = sha256(sealed).digest()
        return content, version, (key_id, secret)

    def _key_without_prompt(self) -> _Key:
        # The file already depends on the held key, so a keyring that is locked or away need not stop a save.
        if self._held:
            with suppress(KeyringUnavailable):
                self._put_back(self._held, Vault(prompts=False))
        return self._held or self._stored_key(self._vault) or self._new_key(self._vault)

    def _write_parts(self, profile: Profile, key: _Key) -> None:
        """Writes both files, in the order that still leaves a whole profile if there is a crash between them."""
        migrating = self.is_old_format
        if migrating:
            self._write_learnt(profile, key)
        self._write(codec.encode(profile.as_enrolled()), key, self.path)
        if not migrating:
            self._write_learnt(profile, key)

    def _write_learnt(self, profile: Profile, key: _Key) -> None:
        if content := codec.encode_learnt(profile):
            self._write(content, key, self.learnt)
        else:
            files.erase(self.learnt)

    def _write(self, content: bytes, key: _Key, path: Path) -> None:
        if len(content) > MAX_BYTES - 2**10:
            raise TypeGuardError(
                "The profile would be larger than 256 MiB", "Enrol from shorter recordings", code="profile_too_large"
            )
        key_id, secret = self._held = key
        nonce = os.urandom(12)
        header = _HEADER.pack(_MAGIC, FORMAT, key_id, nonce)
        sealed = header + AESGCM(secret).encrypt(nonce, content, header)
        for draft in files.drafts(path):
            draft.unlink(missing_ok=True)
        files.write_atomically(path, sealed)
        self._digests[path] = sha256(sealed).digest()

    def _stored_key(self, vault: Vault) -> _Key | None:
        key_id = _key_id_of(self.path)
        return (key_id, self._secret(key_id, vault)) if key_id else None

    def _new_key(self, vault: Vault) -> _Key:
        key_id = os.urandom(8)
        secret = vault.create(_entry(key_id))
        self._note_folder(key_id)
        return key_id, secret

    def _put_back(self, key: _Key, vault: Vault) -> None:
        """The keyring may have been replaced since the key was read. Memory then has the only copy."""
        key_id, secret = key
        if vault.read(_entry(key_id)) != secret:
            vault.write(_entry(key_id), secret)
            self._note_folder(key_id)

    def _note_folder(self, key_id: bytes) -> None:
        with suppress(KeyringUnavailable):  # The key works without the note.
            Vault(prompts=False).note_folder(_entry(key_id), self.path.parent)

    def _secret(self, key_id: bytes, vault: Vault) -> bytes:
        if self._held and self._held[0] == key_id:
            return self._held[1]
        secret = vault.read(_entry(key_id))
        if secret is None or len(secret) != KEY_BYTES:
            raise KeyLost
        return secret
