"""Whose data this is, for the logs and reports that an admin collects from many computers."""

import getpass
import socket
from contextlib import suppress
from pathlib import Path


def host_name() -> str:
    return socket.gethostname()


def user_name(file: Path | None = None) -> str | None:
    """The owner of `file` if the system can tell, since root may be reading it. Otherwise the current user."""
    if file:
        with suppress(OSError, KeyError, NotImplementedError):
            return file.owner()
    with suppress(OSError):  # A user id may have no account, as in a container.
        return getpass.getuser()
    return None
