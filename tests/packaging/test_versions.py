import os
import shutil
import subprocess
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement

from typeguard_build.environment import LOCK, PYTHON, ROOT, project
from typeguard_build.lock import name_of, pins

REQUIREMENTS = project()["dependencies"]


def lowest(requirement):
    return next(bound.version for bound in Requirement(requirement).specifier if bound.operator == ">=")


def test_the_lowest_versions_allowed_are_the_locked_ones():
    locked = pins(LOCK.read_text())
    assert {name_of(each): lowest(each) for each in REQUIREMENTS}.items() <= locked.items()


def test_the_tests_run_on_the_lowest_versions_allowed():
    here = [each for each in REQUIREMENTS if not (marker := Requirement(each).marker) or marker.evaluate()]
    assert {name_of(each): version(name_of(each)) for each in here} == {name_of(each): lowest(each) for each in here}


def test_the_lock_names_no_host():
    assert "://" not in LOCK.read_text()


@pytest.mark.parametrize("script", ["run-tests", "run-demo"])
def test_a_missing_python_is_named(tmp_path, script):
    for program in ("bash", "cat", "dirname"):
        (tmp_path / program).symlink_to(shutil.which(program))
    done = subprocess.run(ROOT / script, env=os.environ | {"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert (done.returncode, done.stderr.startswith(f"TypeGuard needs Python {PYTHON}")) == (1, True)
