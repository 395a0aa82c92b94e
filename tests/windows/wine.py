"""Wine with no network, and the Windows package's Python. Both are set up at first use, and kept in `.wine`."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from tests import needs
from typeguard_build import windows
from typeguard_build.environment import LOCK, ROOT, UV, version, wheels_only

CACHE = ROOT / ".wine"
PYTHON = CACHE / "python" / "python.exe"
_LONGEST_S = 1800
# Packages written in Rust get their random bytes from a library that Wine 8 lacks. An older call does the same.
_FORWARDER = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# Wine's null driver keeps windows without showing them.
_FIRST_BOOT = r'wine reg add "HKCU\Software\Wine\Drivers" /v Graphics /d null /f'


def install_python():
    """Unlike the package, this copy has pytest and heeds PYTHONPATH, so that the checkout is what runs."""
    note, wanted = CACHE / "installed", "\n".join([version(), *map(Path.read_text, (windows.PINS, LOCK))])
    if note.exists() and note.read_text() == wanted:
        return
    needs.program("micromamba")
    note.unlink(missing_ok=True)
    shutil.rmtree(PYTHON.parent, ignore_errors=True)
    windows.add_runtime(PYTHON.parent)
    target = ["--target", PYTHON.parent / "Lib/site-packages", *wheels_only(windows.PLATFORM)]
    subprocess.run([*UV, "pip", "install", *target, "pytest"], check=True)
    note.write_text(wanted)


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def _make_prefix(env):
    prefix = Path(env["WINEPREFIX"])
    forwarder = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
    if not forwarder.exists():
        prefix.mkdir(parents=True, exist_ok=True)
        assert _run_isolated(["sh", "-c", _FIRST_BOOT], env) == 0
        (prefix / "forwarder.def").write_text(_FORWARDER)
        link = [needs.program("ld"), "-m", "i386pep", "--shared", "--entry", "0", prefix / "forwarder.def"]
        subprocess.run([*link, "--output", forwarder], check=True)


def _run_isolated(command, env):
    # asyncio wakes itself through the loopback.
    script = 'ip link set lo up && exec "$@"'
    isolated = ["unshare", "--net", *["--map-root-user"] * bool(os.getuid()), "sh", "-c", script, "sh", *command]
    # Under Wine, Python needs pipes for its standard streams.
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(isolated, env=env, cwd=ROOT, text=True, errors="replace", **streams) as program:
        printing = threading.Thread(target=sys.stdout.writelines, args=(program.stdout,))
        printing.start()
        try:
            return program.wait(_LONGEST_S)
        finally:
            for step in ("--kill", "--wait"):
                subprocess.run(["wineserver", step], env=env)
            printing.join()


def run_pytest(*arguments, env, prefix=CACHE / "prefix"):
    """Prints pytest's output, and tells whether it passed. Every process of that Wine has ended by then."""
    for program in ("wine", "wineserver", "unshare", "ip"):
        needs.program(program)
    install_python()
    env = env | {
        "CI": "1",
        "PATH": os.environ["PATH"],
        "HOME": str(CACHE),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d;ucrtbase=n,b",
        "PYTHONPATH": ";".join(windows_path(ROOT / folder) for folder in (".", "models", "enrollment", "packaging")),
        "PYTHONPYCACHEPREFIX": windows_path(CACHE / "compiled"),
        "ORT_DISABLE_TELEMETRY": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    _make_prefix(env)
    # The conftest files set up a Linux desktop.
    options = ["--noconftest", "-p", "tests.windows.driver", "-p", "no:cacheprovider", "--durations=5"]
    # A program whose Wine is killed exits with 0, so the report shows that pytest reached its end.
    (report := prefix / "report.xml").unlink(missing_ok=True)
    options.append(f"--junit-xml={windows_path(report)}")
    return _run_isolated(["wine", PYTHON, "-m", "pytest", *options, *arguments], env) == 0 and report.exists()
