from tests.desktop_session import bare_desktop, desktop  # noqa: F401
