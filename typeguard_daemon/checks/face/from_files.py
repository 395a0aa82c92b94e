"""Enrols a face from photographs or videos."""

from collections.abc import Sequence
from pathlib import Path

from typeguard_daemon.camera.photograph import read_photograph
from typeguard_daemon.camera.video import Video
from typeguard_daemon.checks.face.enrolment import enrol_views
from typeguard_daemon.checks.face.networks import kept_networks
from typeguard_daemon.checks.face.take import FaceTake
from typeguard_daemon.checks.face.view import view_of
from typeguard_daemon.recognition import Template
from typeguard_weights import WEIGHTS


def enrol_files(photographs: Sequence[Path], videos: Sequence[Path] = ()) -> Template:
    """The start of each video counts. One clear photograph is enough, since the owner chose it."""
    take, networks = FaceTake(), kept_networks(WEIGHTS)
    for path in videos:
        take.fill(Video(path))
    views = take.views + [view_of(networks, read_photograph(path)) for path in photographs]
    return enrol_views(views, least=1) if photographs else enrol_views(views)
