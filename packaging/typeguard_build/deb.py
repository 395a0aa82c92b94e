"""Builds the Debian package. `packaging/build-deb` runs this."""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path
from string import Template

from typeguard_build import linux_runtime
from typeguard_build.environment import DIST, ROOT, version
from typeguard_daemon.desktop.installation import PACKAGE
from typeguard_packaging import TEMPLATES

DEBIAN = ROOT / "packaging" / "debian"
_DOCS = "usr/share/doc/typeguard-daemon"
_PLACES = {
    "DEBIAN": [DEBIAN / "postinst", DEBIAN / "prerm", DEBIAN / "postrm"],
    "usr/bin": [DEBIAN / "typeguard"],
    "usr/sbin": [DEBIAN / "typeguard-keyboard"],
    "usr/share/applications": [TEMPLATES / "typeguard.desktop"],
    "usr/share/polkit-1/actions": [DEBIAN / "org.typeguard.keyboard.policy"],
    "usr/share/typeguard": [DEBIAN / "70-typeguard.rules", ROOT / "packaging" / "policy.example.toml"],
    _DOCS: [DEBIAN / "copyright", ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "docs"],
    f"{_DOCS}/models": [ROOT / "models" / "cards"],
}
_IMPORT_EVERYTHING = """
import importlib, pkgutil, typeguard_daemon, typeguard_enrollment
import typeguard_models.demo, typeguard_models.evaluation.report
for package in (typeguard_daemon, typeguard_enrollment):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not {"macos", "windows", "__main__"} & set(module.name.split(".")):
            importlib.import_module(module.name)
"""


def place_system_files(tree: Path) -> None:
    for folder, sources in _PLACES.items():
        (tree / folder).mkdir(parents=True, exist_ok=True)
        for source in sources:
            source.copy_into(tree / folder, preserve_metadata=True)
    template = (TEMPLATES / "typeguard.service").read_text(encoding="utf-8")
    unit = template[template.index("[Unit]") :].replace("/usr/local/bin/", "/usr/bin/")
    (units := tree / "usr/lib/systemd/user").mkdir(parents=True)
    (units / "typeguard.service").write_text(unit, encoding="utf-8")


def _describe(tree: Path) -> None:
    """Writes the control file and the checksums, and gives every file the mode that all users need."""
    sums, size = [], 0
    for path in sorted(path for path in tree.glob("usr/**/*") if path.is_file() and not path.is_symlink()):
        content = path.read_bytes()
        for trace in (tree.parent, ROOT / "packaging", ROOT / ".venv"):
            if bytes(trace) in content:
                raise SystemExit(f"{path.relative_to(tree)} names a folder of this build, {trace}")
        sums.append(f"{hashlib.md5(content, usedforsecurity=False).hexdigest()}  {path.relative_to(tree)}\n")
        size += len(content)
    control = Template((DEBIAN / "control").read_text(encoding="utf-8"))
    text = control.substitute(version=version(), size_kib=size // 1024)
    (tree / "DEBIAN" / "control").write_text(text, encoding="utf-8")
    (tree / "DEBIAN" / "md5sums").write_text("".join(sums), encoding="utf-8")
    subprocess.run(["chmod", "--recursive", "u=rwX,go=rX,a-s", tree], check=True)


def main() -> None:
    package = DIST / f"typeguard-daemon_{version()}_amd64.deb"
    DIST.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "tree")
        prefix = tree / PACKAGE.relative_to("/")
        place_system_files(tree)
        linux_runtime.build(prefix, tree / _DOCS / "licenses")
        # Shows that nothing which TypeGuard imports has been trimmed away.
        subprocess.run([prefix / "bin" / "python3", "-B", "-c", _IMPORT_EVERYTHING], check=True)
        _describe(tree)
        # zstd unpacks several times faster than xz, which shortens the time that an upgrade is half done.
        command = ["dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", os.fspath(tree), os.fspath(package)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    print(package)


if __name__ == "__main__":
    main()
