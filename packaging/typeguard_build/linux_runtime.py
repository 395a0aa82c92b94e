"""The Python that the Debian package carries, with TypeGuard and its libraries in it."""

import re
import shutil
import subprocess
from pathlib import Path

from typeguard_build import conda
from typeguard_build.environment import PYTHON, ROOT, install_locked, precompile
from typeguard_build.trimming import UNUSED_LIBRARIES, UNUSED_STANDARD, matches, remove
from typeguard_daemon.desktop.installation import PACKAGE

_PINS = ROOT / "packaging" / "debian" / "python.txt"
_PLATFORM = "x86_64-manylinux_2_34"
_STANDARD = f"lib/python{PYTHON}"
_UNUSED_STANDARD = f"""
    {UNUSED_STANDARD} site-packages config-*
    lib-dynload/_curses* lib-dynload/_sqlite3* lib-dynload/_tkinter* lib-dynload/readline* lib-dynload/*test*
"""
# The GPU's providers need NVIDIA's libraries, which are several times the size of the package.
_UNUSED_LIBRARIES = f"""
    {UNUSED_LIBRARIES} onnxruntime/capi/libonnxruntime.so* onnxruntime/capi/*_cuda.so onnxruntime/capi/*_tensorrt.so
"""
_USED_QT_PLUGINS = """
    iconengines/* imageformats/libqsvg.so platforminputcontexts/*compose* platforminputcontexts/*ibus* platformthemes/*
    platforms/libqxcb.so platforms/libqwayland.so platforms/libqoffscreen.so
    wayland-decoration-client/* wayland-shell-integration/libxdg-shell.so
"""


def build(prefix: Path, licences: Path) -> None:
    _unpack_python(prefix, licences)
    site_packages = prefix / _STANDARD / "site-packages"
    remove(matches(prefix / _STANDARD, _UNUSED_STANDARD))
    install_locked(site_packages, _PLATFORM)
    remove(matches(site_packages, _UNUSED_LIBRARIES))
    _trim_qt(site_packages)
    precompile(prefix / _STANDARD)
    # With this file, Python ignores PYTHONPATH, the working folder and what the user has installed with pip.
    folders = (f"../{_STANDARD}{folder}" for folder in ("", "/lib-dynload", "/site-packages"))
    (prefix / "bin" / "python3._pth").write_text("\n".join(folders), encoding="utf-8")


def _unpack_python(prefix: Path, licences: Path) -> None:
    with conda.unpacked(_PINS, licences, "--relocate-prefix", str(PACKAGE)) as python:
        shutil.copytree(python / _STANDARD, prefix / _STANDARD, symlinks=True)
        for library in python.glob("lib/*.so.*"):
            shutil.copy(library, prefix / "lib", follow_symlinks=False)
        # Users' login items hold this path, so it has no version in it, and still works after an upgrade of Python.
        (prefix / "bin").mkdir()
        subprocess.run(["strip", "-o", prefix / "bin" / "python3", python / "bin" / "python3"], check=True)


def _trim_qt(site_packages: Path) -> None:
    """Keeps the modules that TypeGuard imports, the plugins of a desktop, and the libraries that those link to."""
    qt = site_packages / "PySide6"
    sources = "".join(path.read_text(encoding="utf-8") for path in site_packages.glob("typeguard_*/**/*.py"))
    used = {qt / f"{module}.abi3.so" for module in re.findall(r"PySide6\.(Qt\w+)", sources)}
    used |= set(matches(qt / "Qt" / "plugins", _USED_QT_PLUGINS))
    linked = subprocess.run(["ldd", *used], check=True, capture_output=True, text=True).stdout
    kept = {path.resolve() for path in (*used, *map(Path, re.findall(r"=> (/.+) \(0x", linked)))}
    remove(
        path for path in list(qt.rglob("*")) if path.is_file() and path.suffix != ".py" and path.resolve() not in kept
    )
    remove([qt / "scripts"])
    for folder, _, _ in qt.walk(top_down=False):
        if not any(folder.iterdir()):
            folder.rmdir()
