import pytest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.assets import read_table, scan_header


@pytest.fixture
def read():
    """Reads a table at /Game/DT. Other assets are given by their names under /Game."""

    def read(data, **assets):
        def load(package):
            if package.removeprefix("/Game/") not in assets:
                raise Unavailable("it is absent")
            return package, assets[package.removeprefix("/Game/")]

        return read_table(data, "/Game/DT", load)

    return read


@pytest.fixture
def scan():
    return lambda data, package="/Game/A": scan_header(lambda at, length: data[at : at + length], len(data), package)
