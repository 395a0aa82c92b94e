"""Every benchmark, one after another: `python -m benchmarks VIDEO... --peer-python PATH`. Run it on an idle machine."""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer


def main(
    videos: Annotated[list[Path], typer.Argument(help="Real typing. The daemon gets the first, so make that 60 fps.")],
    peer_python: Annotated[Path, typer.Option(help="Python with mediapipe==0.10.21.")],
) -> None:
    peer: list[str | Path] = ["--peer-python", peer_python]
    benchmarks: dict[str, list[str | Path]] = {
        "tracker": [*videos, *peer],
        "chain": peer,
        "stylenet": [],
        "daemon": [videos[0], *peer],
        "interface": [],
        "commands": [],
    }
    for name, arguments in benchmarks.items():
        print(f"\n## {name}\n", flush=True)
        # A process each, because some pin themselves to a core or start a desktop.
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


typer.run(main)
