"""Runs the behaviour suite and the scenarios beside this file with Windows Python: `pytest tests/windows/under_wine.py`

`./run-tests` leaves it out, because its first run installs about 2 GB. `.ci/run` runs all but the package's test.
"""

import shutil

import pytest

from tests import needs
from tests.service.test_on_a_desktop import plainly_different_people
from tests.windows import wine
from typeguard_build import windows
from typeguard_daemon.channels.keys.recording import write_keys


@pytest.fixture
def recordings(dataset, tmp_path):
    people = plainly_different_people(dataset("keys-bbmas"))
    for name, keys in zip(("enrolment", "owner", "stranger"), people, strict=True):
        write_keys(tmp_path / f"{name}.keys.csv", keys)
    return {"TEST_RECORDINGS": wine.windows_path(tmp_path)}


def test_the_product_works_under_wine(recordings):
    scenarios = [f"tests/windows/scenario_{name}.py" for name in ("parts", "installer", "product")]
    assert wine.run_pytest("tests/desktop/test_interface.py", *scenarios, env=recordings)


def test_the_package_installs_upgrades_and_uninstalls(recordings, tmp_path):
    needs.program("micromamba")
    shutil.unpack_archive(windows.build(tmp_path), unpacked := tmp_path / "Téléchargements (1)")
    env = recordings | {"TEST_PACKAGE": wine.windows_path(unpacked)}
    assert wine.run_pytest("tests/windows/scenario_package.py", env=env, prefix=tmp_path / "prefix")
    shutil.rmtree(tmp_path)  # Several gigabytes.
