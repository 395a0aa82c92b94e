"""Connecting to the X server."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress

from Xlib.display import Display
from Xlib.error import ConnectionClosedError

LOST = (ConnectionClosedError, OSError)
"""What a call raises once the server has gone."""


def connect() -> Display:
    with redirect_stdout(sys.stderr):  # python-xlib warns of an empty .Xauthority file, which would break --json.
        return Display()


@contextmanager
def connected() -> Iterator[Display]:
    connection = connect()
    try:
        yield connection
    finally:
        with suppress(*LOST):
            connection.close()
