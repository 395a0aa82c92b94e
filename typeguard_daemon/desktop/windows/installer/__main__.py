"""`install` or `uninstall`, as an administrator. Neither asks anything, and each exits with 0 only on success."""

import shutil
import subprocess
import sys
from pathlib import Path

from typeguard_daemon.desktop.windows import files, policy_file, process, security
from typeguard_daemon.desktop.windows.installer import folders, programs, registration
from typeguard_daemon.errors import TypeGuardError

HOME = policy_file.PATH.parent
APP = HOME / "app"
"""The same for every version, so that the login items and the running daemons find the new one."""


def install() -> None:
    source = Path(sys.executable).parent
    folders.put(source, APP)
    if source != APP and (policy := source.with_name(policy_file.PATH.name)).exists():
        # A copy takes the rights of its folder. A running daemon must not read half of it.
        files.replace(shutil.copyfile(policy, HOME / "policy.draft"), policy_file.PATH)
    # The login items name the Python that writes them, so the installed copy must do the registering.
    _, *arguments = process.module_command(str(__package__), "register")
    subprocess.run([APP / "python.exe", *arguments], check=True)
    print(f"TypeGuard is installed in {HOME}. It starts at each user's next login.")


def register() -> None:
    registration.register(APP)


def uninstall() -> None:
    registration.unregister(APP)
    programs.end_all_under(HOME)
    folders.discard(APP)
    print("TypeGuard is removed.")


def main(action: str) -> None:
    if not security.is_admin():
        sys.exit("typeguard: Only an administrator can do this. Run it again in an elevated terminal.")
    try:
        {"install": install, "uninstall": uninstall, "register": register}[action]()
    except (OSError, subprocess.CalledProcessError, TypeGuardError) as error:
        sys.exit(f"typeguard: Could not {action}: {error}. Run it again to finish.")


if __name__ == "__main__":
    main(sys.argv[1])
