import pytest

from tests.desktop_session import bare_desktop, desktop  # noqa: F401
from tests.service.rig import Rig


@pytest.fixture
def rig(bare_desktop, monkeypatch):  # noqa: F811
    rig = Rig(bare_desktop, monkeypatch)
    yield rig
    rig.close()
