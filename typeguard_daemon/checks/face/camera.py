"""Opens the camera that faces the user, for one glance or one enrolment. Both block, so give them a thread."""

import threading
import time
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from typeguard_daemon.camera.capture import Capture
from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.checks.face.glance import VIEW_STEP_S, Glance
from typeguard_daemon.checks.face.view import View
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition import Template

_POLL_S = 0.1


def frames_of(source: int | Path, stop: threading.Event, silent_s: float, step_s: float = 0.0) -> Generator[Frame]:
    """Ends when the camera cannot be opened or gives no picture for `silent_s`, as when another program has it."""
    try:
        capture = Capture(source, step_s)
    except TypeGuardError:
        return
    with capture:
        last_at = time.monotonic()
        while not (stop.is_set() or capture.ended or time.monotonic() - last_at > silent_s):
            if frame := capture.read(_POLL_S, promptly=True):
                yield frame
                last_at = time.monotonic()


def glance_through(source: int | Path, template: Template, stop: threading.Event, longest_s: float) -> list[View]:
    """No views means that the camera gave no picture. A video is played from its start."""
    glance, until = Glance(template), time.monotonic() + longest_s
    with closing(frames_of(source, stop, longest_s, VIEW_STEP_S)) as frames:
        for frame in frames:
            glance.add(frame.t, frame.image)
            if glance.done or time.monotonic() > until:
                break
    return glance.views
