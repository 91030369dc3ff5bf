import pytest

from tests.automation.support import Client


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("ROWTETHER_STATE_DIR", str(tmp_path / "state"))
    return tmp_path / "state"


@pytest.fixture
def client(example):
    client = Client(example)
    yield client
    client.clock.release()
