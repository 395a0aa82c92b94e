"""The scenarios of `run-desktop-tests`. Each file gets a fresh machine, and its tests follow on from each other."""

import os
from functools import partial
from pathlib import Path

import pytest

from tests.vm.desktop import LOGIN_SCREENS, Desktop
from tests.vm.machine import Machine, start_qemu
from tests.vm.product import Product
from tests.vm.takeover import People, check_takeover


def pytest_addoption(parser):
    parser.addoption("--desktop", choices=LOGIN_SCREENS, default="gnome")


@pytest.fixture(scope="module")
def desktop(request):
    name = request.config.getoption("desktop")
    folder = Path(os.environ["TYPEGUARD_TEST_MACHINE"], f"{name}-{request.path.stem}")
    start_qemu(folder, getattr(request.module, "KERNEL_OPTIONS", ""))
    machine = Machine(folder)
    try:
        desktop = Desktop(machine, name)
        if desktop.is_gnome:
            desktop.make_keyring()
        desktop.log_in()
        yield desktop
    finally:
        machine.power_off()


@pytest.fixture(scope="module")
def typeguard(desktop):
    product = Product(desktop)
    product.apt("install /home/packages/first.deb")
    return product


@pytest.fixture(scope="module")
def people(dataset):
    return People(dataset("keys-bbmas"))


@pytest.fixture
def only_the_stranger_is_locked(desktop, typeguard, people):
    return partial(check_takeover, desktop, typeguard, people)


@pytest.fixture(autouse=True)
def keep_evidence(request, desktop):
    """Leaves a picture of the screen and the logs in the machine's folder after each test."""
    yield
    machine = desktop.machine
    machine.screenshot(request.node.name)
    logs = "journalctl -b _UID=1000; cat /home/owner/.local/share/typeguard/events.jsonl"
    (machine.folder / f"{request.node.name}.log").write_text(machine.run(logs, check=False).stdout)
