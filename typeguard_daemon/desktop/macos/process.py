"""This process, as on any POSIX system."""

from typeguard_daemon.desktop.posix.process import discard_typed_ahead, forbid_core_dumps, is_admin, launch, on_stop

__all__ = [
    "LISTENS_IN_CHILDREN",
    "discard_typed_ahead",
    "forbid_core_dumps",
    "is_admin",
    "launch",
    "on_stop",
    "release_memory",
    "share_one_heap",
]

LISTENS_IN_CHILDREN = False


def share_one_heap() -> None:
    """macOS has no heap for each thread."""


def release_memory() -> None:
    """macOS reclaims freed memory without being asked."""
