"""`python -m typeguard_build.wheels` shows, without installing, that no supported system needs a compiler."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from typeguard_build.environment import LOCK, PYPROJECT, PYTHON, UV, wheels_only

OLDEST_MACOS = "15.0"
SYSTEMS = {
    "Linux on x86-64 with glibc 2.34": "x86_64-manylinux_2_34",
    f"macOS {OLDEST_MACOS} on Apple silicon": "aarch64-apple-darwin",
    "Windows on x86-64": "x86_64-pc-windows-msvc",
}


def obstacle(platform: str) -> str:
    """uv's account of why the locked versions do not install there from wheels. Empty if they do."""
    command = [*UV, "pip", "compile", str(PYPROJECT), "--constraints", str(LOCK), *wheels_only(platform)]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    return (done.stderr or "uv failed") if done.returncode else ""


def main() -> None:
    with ThreadPoolExecutor() as pool:
        obstacles = list(pool.map(obstacle, SYSTEMS.values()))
    for system, found in zip(SYSTEMS, obstacles, strict=True):
        print(f"Python {PYTHON}, {system}: {found or 'wheels alone'}")
    sys.exit(any(obstacles))


if __name__ == "__main__":
    main()
