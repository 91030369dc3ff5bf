import pytest

from tests.merging.branches import Studio


@pytest.fixture
def studio(tmp_path, monkeypatch):
    studio = Studio(tmp_path / "game").build()
    monkeypatch.chdir(studio.root)
    return studio
