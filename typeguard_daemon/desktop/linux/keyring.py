"""What the Secret Service can tell that the `keyring` library does not pass on. Nothing here raises a prompt."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import secretstorage
from keyring.backend import KeyringBackend
from keyring.backends import SecretService
from secretstorage.defines import SS_PATH
from secretstorage.util import DBusAddressWrapper

from typeguard_daemon.errors import TypeGuardError

BACKEND = "keyring.backends.SecretService.Keyring"
_FOLDERS = "typeguard-folders"


@contextmanager
def _collection(backend: KeyringBackend) -> Iterator[Any]:
    """Yields the keyring's collection, or None if it has not been created yet."""
    chosen = getattr(backend, "preferred_collection", secretstorage.collection.DEFAULT_COLLECTION)
    with closing(secretstorage.dbus_init()) as connection:
        try:
            collection = secretstorage.Collection(connection, chosen)
        except secretstorage.ItemNotFoundException:
            _refuse_if_unexported(connection, chosen)
            collection = None
        yield collection


def _refuse_if_unexported(connection: Any, chosen: str) -> None:
    """At an account's first login, GNOME Keyring makes the login keyring its default, but does not offer it.

    Its prompt would then create a second keyring, which no login unlocks.
    """
    if chosen != secretstorage.collection.DEFAULT_COLLECTION:
        return
    service = DBusAddressWrapper(SS_PATH, "org.freedesktop.Secret.Service", connection)
    if service.call("ReadAlias", "s", "default") != ("/",):
        cause = "it was made during this login, and is not offered yet"
        raise TypeGuardError(cause, "Log out and in again", code="keyring_unavailable")


def would_prompt(backend: KeyringBackend) -> bool:
    """Whether a read would ask for the keyring's password. Only the Secret Service can tell; others give False."""
    if not isinstance(backend, SecretService.Keyring):
        return False
    with _collection(backend) as collection:
        return collection is None or bool(collection.is_locked())


def _items(backend: KeyringBackend, query: dict[str, str]) -> Iterator[Any]:
    if isinstance(backend, SecretService.Keyring):
        with _collection(backend) as collection:
            yield from collection.search_items(query) if collection else ()


def folders_by_entry(backend: KeyringBackend, service: str) -> dict[str, list[str]]:
    """Every entry of the service, with the folders that are noted on it. Other keyrings cannot be listed."""
    found = (item.get_attributes() for item in _items(backend, {"service": service}))
    return {attributes.get("username", ""): json.loads(attributes.get(_FOLDERS, "[]")) for attributes in found}


def note_folder(backend: KeyringBackend, service: str, entry: str, folder: str) -> None:
    for item in _items(backend, {"service": service, "username": entry}):
        attributes = item.get_attributes()
        if folder not in (folders := json.loads(attributes.get(_FOLDERS, "[]"))):
            item.set_attributes(attributes | {_FOLDERS: json.dumps([*folders, folder])})
