"""Prints the tables of docs/speed.md: `python -m benchmarks DATA --peer-python PATH`. Run it on an idle machine."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the product does, before NumPy loads.

import tempfile
from contextlib import closing
from enum import StrEnum, auto
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import chain, commands, daemon, hour, interface, takeover, tracker
from benchmarks.footage import Webcam
from benchmarks.measuring import print_table

_CLIPS = ("side-above", "side-1", "front", "dark")
_MEASURED = ("Measure", "Measured")


class Part(StrEnum):
    TRACKER = auto()
    CHAIN = auto()
    DAEMON = auto()
    TAKEOVER = auto()
    WINDOWS = auto()
    COMMANDS = auto()


def main(
    data: Annotated[Path, typer.Argument(help="The unpacked data sets, with `video` among them.")],
    peer_python: Annotated[Path, typer.Option(help="Python with mediapipe==0.10.21.")],
    only: Annotated[list[Part] | None, typer.Option(help="Run only these parts.")] = None,
) -> None:
    parts, clips = only or list(Part), [data / "video" / f"{name}.mp4" for name in _CLIPS]
    with tempfile.TemporaryDirectory() as scratch:
        folder, webcam = Path(scratch), Webcam(clips[0])
        peers_share = cache(partial(chain.peer_share, webcam, folder, peer_python))
        if Part.TRACKER in parts:
            print_table("The tracker beside MediaPipe", tracker.HEADER, tracker.rows(clips, folder, peer_python))
        if Part.CHAIN in parts:
            print_table("The whole chain at full rate", _MEASURED, chain.rows(webcam, folder, peers_share()))
        if Part.DAEMON in parts:
            with closing(daemon.Bench(webcam, data, folder)) as bench:
                bench.start()
                print_table("The daemon in each state", daemon.HEADER, bench.states())
                print_table("The daemon's memory and answers", _MEASURED, bench.measures())
            print_table("An hour of work", hour.HEADER, hour.rows(data, bench.costs, bench.glance_cpu_s, peers_share()))
        if Part.TAKEOVER in parts:
            print_table("Time to lock when it has eased off", takeover.HEADER, takeover.rows())
        if Part.WINDOWS in parts:
            print_table("The windows", _MEASURED, interface.rows(chain.enrolment(webcam, folder), folder))
        if Part.COMMANDS in parts:
            print_table("Commands", commands.HEADER, commands.rows(data, webcam, folder))


typer.run(main)
