"""Builds the Windows package. `packaging/build-windows` runs this."""

import io
import shutil
import tempfile
import zipfile
from pathlib import Path

from typeguard_build import conda
from typeguard_build.environment import DIST, PYTHON, ROOT, install_locked, precompile, version
from typeguard_build.trimming import UNUSED_LIBRARIES, UNUSED_STANDARD, matches, remove

SOURCES = ROOT / "packaging" / "windows"
PINS = SOURCES / "python.txt"
PLATFORM = "x86_64-pc-windows-msvc"
# Without _wmi, `platform` asks Windows directly. With it, importing a library can wait on the WMI service.
_UNUSED_MODULES = "_wmi.* _sqlite3.* _tkinter.* _remote_debugging.* *test* instrumented"
# Windows 10 and later ignore this ucrtbase.dll in favour of their own, but NumPy needs it under Wine.
_PROGRAMS = "python.exe pythonw.exe python3*.dll vc*.dll msvcp*.dll concrt*.dll ucrtbase.dll zlib.dll"
_SHARED_LIBRARIES = "ffi-*.dll lib*.dll zstd.dll"
_UNUSED_ON_WINDOWS = "**/*.lib PySide6/*.exe PySide6/qml PySide6/metatypes PySide6/typesystems PySide6/scripts"


def add_runtime(app: Path) -> None:
    """Python, the libraries, TypeGuard and its command."""
    with conda.unpacked(PINS, app / "licenses", "--platform", "win-64") as python:
        shutil.copytree(python / "Lib", app / "Lib", ignore=shutil.ignore_patterns("site-packages"))
        shutil.copytree(python / "DLLs", app / "DLLs")
        for path in matches(python, _PROGRAMS):
            path.copy_into(app)
        for path in matches(python / "Library" / "bin", _SHARED_LIBRARIES):
            path.copy_into(app / "DLLs")
        _add_command(app, launcher=next(python.glob("**/site-packages/distlib/t64.exe")))
    remove(matches(app / "Lib", UNUSED_STANDARD) + matches(app / "DLLs", _UNUSED_MODULES))
    site_packages = app / "Lib" / "site-packages"
    install_locked(site_packages, PLATFORM)
    remove(matches(site_packages, f"{UNUSED_LIBRARIES} {_UNUSED_ON_WINDOWS}"))


def _add_command(app: Path, launcher: Path) -> None:
    """Makes typeguard.exe as pip would: a launcher, a #! line and a zip. A batch file would expand % in arguments.

    It has a folder of its own, so that the PATH gains no Python and no DLL.
    """
    script = io.BytesIO()  # Built apart, as the launcher finds the #! line only if the zip's offsets start at zero.
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr(zipfile.ZipInfo("__main__.py"), "import typeguard_daemon.__main__\n")
    (command := app / "bin" / "typeguard.exe").parent.mkdir()
    command.write_bytes(launcher.read_bytes() + b"#!<launcher_dir>\\..\\python.exe -X utf8\n" + script.getvalue())


def build(folder: Path) -> Path:
    """Gives the path of the zip that it makes in `folder`."""
    with tempfile.TemporaryDirectory() as temporary:
        tree = Path(temporary)
        add_runtime(app := tree / "app")
        precompile(app / "Lib")
        # With this file, Python ignores PYTHONPATH, the working folder and what the user has installed with pip.
        (app / f"python{PYTHON.replace('.', '')}._pth").write_text("Lib\nDLLs\nLib\\site-packages\n", encoding="utf-8")
        for script in SOURCES.glob("*.cmd"):
            (tree / script.name).write_text(script.read_text(encoding="utf-8"), encoding="utf-8", newline="\r\n")
        for source in ("README.md", "CHANGELOG.md", "docs", "packaging/policy.example.toml"):
            (ROOT / source).copy_into(tree)
        return Path(shutil.make_archive(str(folder / f"TypeGuard-{version()}-windows"), "zip", tree))


if __name__ == "__main__":
    print(build(DIST))
