"""Credential Manager, which is open for as long as the user is logged in."""

from keyring.backends.Windows import WinVaultKeyring

from typeguard_daemon.desktop.unlisted_keyring import folders_by_entry, note_folder, would_prompt

__all__ = ["BACKEND", "folders_by_entry", "note_folder", "would_prompt"]

BACKEND = f"{__name__}.CredentialManager"


class CredentialManager(WinVaultKeyring):
    """Gives each entry a credential of its own. By default, storing a second entry would rename the first."""

    def get_password(self, service: str, username: str) -> str | None:
        return super().get_password(f"{service}/{username}", username)  # type: ignore[no-untyped-call, no-any-return]

    def set_password(self, service: str, username: str, password: str) -> None:
        self.persist = "local machine"  # By default it would follow a roaming user to other computers.
        super().set_password(f"{service}/{username}", username, password)  # type: ignore[no-untyped-call]

    def delete_password(self, service: str, username: str) -> None:
        super().delete_password(f"{service}/{username}", username)  # type: ignore[no-untyped-call]
