import json

import pytest

from tests import needs
from tests.typists import typing_video

needs.qt()

from tests.gui.desk import Desk  # noqa: E402


@pytest.fixture(scope="session")
def qapp_args(tmp_path_factory):
    screens = tmp_path_factory.mktemp("qt") / "screens.json"
    screens.write_text(json.dumps({"screens": [{"width": 1366, "height": 768}]}))
    return ["typeguard", "-platform", f"offscreen:configfile={screens}"]


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    return typing_video(tmp_path_factory.mktemp("camera") / "hands.avi", seed=1, seconds=8)


@pytest.fixture
def desk(tmp_path, monkeypatch, qapp):
    """A private desktop, which is also the test's own. The daemon is not started."""
    desk = Desk(tmp_path)
    try:
        desk.furnish(monkeypatch)
        yield desk
    finally:
        desk.close()
