"""What every package holds: TypeGuard and the locked versions of its libraries, with no trace of where it was built."""

import compileall
import py_compile
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "dist"
LOCK = ROOT / "packaging" / "requirements.txt"
PYPROJECT = ROOT / "pyproject.toml"
PYTHON = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
UV = (sys.executable, "-m", "uv", "--quiet")


def project() -> dict[str, Any]:
    return dict(tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"])


def version() -> str:
    return str(project()["version"])


def wheels_only(platform: str) -> list[str]:
    """uv's options for a system other than this one. `platform` is uv's name, such as `x86_64-pc-windows-msvc`."""
    return ["--python-version", PYTHON, "--python-platform", platform, "--only-binary", ":all:"]


def install_locked(site_packages: Path, platform: str) -> None:
    install = [*UV, "pip", "install", "--target", str(site_packages), "--link-mode", "copy", *wheels_only(platform)]
    subprocess.run([*install, "--require-hashes", "--requirements", LOCK], check=True)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*UV, "build", "--wheel", "--out-dir", folder, ROOT], check=True)
        subprocess.run([*install, "--no-deps", *Path(folder).glob("*.whl")], check=True)
    # These would leak details of the build: the scripts hold this Python's path, and pip's records the wheel's path.
    shutil.rmtree(site_packages / "bin")
    for pattern in (".lock", "*.dist-info/direct_url.json", "*.dist-info/uv_cache.json", "*.dist-info/RECORD"):
        for path in site_packages.glob(pattern):
            path.unlink()


def precompile(folder: Path) -> None:
    """Writes the bytecode, which users have no right to write themselves. It holds only relative paths."""
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH  # An installer may change the sources' times.
    if not compileall.compile_dir(folder, stripdir=str(folder), force=True, quiet=1, invalidation_mode=unchecked):
        raise SystemExit("Some files could not be compiled")
