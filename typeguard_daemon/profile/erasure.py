"""Erasing the owner's profile: its files, its totals of use, what an interrupted enrolment left, and their keys."""

from contextlib import suppress
from pathlib import Path

from typeguard_daemon.profile.file import ProfileFile, used_elsewhere
from typeguard_daemon.profile.vault import KeyringUnavailable, Vault, is_probe
from typeguard_daemon.storage import files
from typeguard_daemon.storage.paths import Paths


def erase_profile(paths: Paths) -> None:
    files.erase(paths.usage)
    try:
        ProfileFile(paths.staged_profile).erase()
    finally:
        ProfileFile(paths.profile).erase()
    with suppress(KeyringUnavailable):  # No file is left, so a key that may not even exist is not worth a prompt.
        erase_orphaned_keys(paths, Vault(prompts=False))


def erase_orphaned_keys(paths: Paths, vault: Vault) -> list[str]:
    """Removes the keys of this folder's erased or lost files.

    Returns the entries whose folder is unknown. They stay, because it may have been moved and still be in use.
    """
    unknown = []
    for entry, folders in vault.folders_by_entry().items():
        if used_elsewhere(entry, folders, paths.data):
            continue
        if is_probe(entry) or paths.data.resolve() in folders:
            vault.delete(entry)
        elif not any(map(Path.is_dir, folders)):
            unknown.append(entry)
    return sorted(unknown)
