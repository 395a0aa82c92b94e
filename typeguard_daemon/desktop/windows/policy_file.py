"""Where the admin's policy is, and whether it is really the admin's."""

from pathlib import Path

from typeguard_daemon.desktop.problems import PolicyNotAdmins
from typeguard_daemon.desktop.windows import security
from typeguard_daemon.desktop.windows.win32 import registry_value, winreg

# In ProgramData, any user could make the folder first. The path is read from the registry, as users can set variables.
_PROGRAMS = registry_value(winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\Microsoft\Windows\CurrentVersion", "ProgramFilesDir")
PATH = Path(_PROGRAMS, "TypeGuard", "policy.toml")
_TRUSTED_INSTALLER = "S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464"
_ADMINS = {security.ADMINISTRATORS, security.SYSTEM, _TRUSTED_INSTALLER}
# Write, append, delete a child, delete, change the rights, take ownership, and the generic rights that hold them.
_CHANGING = 0x2 | 0x4 | 0x40 | 0x10000 | 0x40000 | 0x80000 | 0x10000000 | 0x40000000


def path() -> Path:
    return PATH


def require_admins() -> None:
    for owner, allowed in (security.access_to_file(PATH), security.access_to_file(PATH.parent)):
        if {owner, *(account for account, rights in allowed if rights & _CHANGING)} - _ADMINS:
            remedy = "Make Administrators the owner of it and its folder, and let others only read them"
            raise PolicyNotAdmins(PATH, "an administrator", remedy)
