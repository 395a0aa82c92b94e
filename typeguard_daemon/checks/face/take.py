"""The ten seconds in front of the camera that enrol a face."""

import math
import threading
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.checks.face.camera import frames_of
from typeguard_daemon.checks.face.enrolment import ENROLMENT_S, enrol_views
from typeguard_daemon.checks.face.glance import VIEW_STEP_S
from typeguard_daemon.checks.face.networks import kept_networks
from typeguard_daemon.checks.face.view import View, view_of
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition import Template
from typeguard_weights import WEIGHTS

SILENT_S = 5.0


class FaceTake:
    """Its attributes are written by the thread that fills it, and may be read from any."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self.views: list[View] = []
        self.share = 0.0
        self.latest: Frame | None = None

    def fill(self, frames: Iterable[Frame]) -> None:
        networks, first_t, last_t = kept_networks(WEIGHTS), math.inf, -math.inf
        for frame in frames:
            first_t = min(first_t, frame.t)
            self.latest, self.share = frame, min(1.0, (frame.t - first_t) / ENROLMENT_S)
            if self.share == 1:
                break
            if frame.t - last_t >= VIEW_STEP_S:
                last_t = frame.t
                self.views.append(view_of(networks, frame.image))

    def record(self, source: int | Path) -> Template:
        """Blocks. Raises TypeGuardError if the camera does not show one person clearly."""
        try:
            with closing(frames_of(source, self.stop, SILENT_S)) as frames:
                self.fill(frames)
        finally:
            self.latest = None
        if not self.views:
            raise TypeGuardError("The camera sends no pictures", "Close the program that uses it", code="camera_busy")
        return enrol_views(self.views)
