"""Python itself, from conda-forge."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NO_MICROMAMBA = "This needs micromamba on the PATH, to fetch Python from conda-forge."


@contextmanager
def unpacked(pins: Path, licences: Path, *options: str) -> Iterator[Path]:
    """A temporary folder with exactly the packages that `pins` lists. Their licences are copied to `licences`."""
    if not shutil.which("micromamba"):
        raise SystemExit(NO_MICROMAMBA)
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "python")
        source = ["--override-channels", "--channel", "conda-forge", "--no-deps", "--file", str(pins)]
        place = ["--prefix", str(prefix), "--always-copy", "--no-pyc"]
        subprocess.run(["micromamba", "create", "--quiet", "--yes", *source, *place, *options], check=True)
        for path in prefix.glob("conda-meta/*.json"):
            record = json.loads(path.read_text(encoding="utf-8"))
            if record["name"] != "pip":  # micromamba adds it unasked, and no package carries it.
                shutil.copytree(Path(record["extracted_package_dir"], "info", "licenses"), licences / record["name"])
        yield prefix
