"""Windows 10 and 11: the Win32 API, through ctypes. `desktop.interface` says what each part does."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # This lets mypy check each file against the interface.
    from typeguard_daemon.desktop.interface import Folder
    from typeguard_daemon.desktop.windows import (
        autostart,
        cameras,
        clock,
        files,
        idle,
        keyring,
        keys,
        lock,
        login,
        notifications,
        password,
        permissions,
        pointer,
        policy_file,
        process,
        session,
        transport,
        watchdog,
    )  # fmt: skip

    _PARTS: Folder = (
        autostart, cameras, clock, files, idle, keyring, keys, lock, login, notifications, password, permissions,
        pointer, policy_file, process, session, transport, watchdog,
    )  # fmt: skip
