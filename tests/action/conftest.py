import os
from contextlib import closing

import pytest

from tests.action.hub import Hub
from tests.action.workflow import ITEMS, Workflow, write_project


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    """Neither the machine's Git settings nor those of a CI job that runs these tests have a say."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "INPUT_", "RUNNER_", "GIT_CONFIG_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")])))


@pytest.fixture
def hub():
    with closing(Hub()) as server:
        yield server


@pytest.fixture
def elsewhere():
    """A second server, at another origin."""
    with closing(Hub()) as server:
        yield server


@pytest.fixture
def flow(game, hub, tmp_path):
    write_project(game)
    game.commit()
    return Workflow(game, hub, tmp_path)


@pytest.fixture
def broken(flow, game):
    """A pull request that removes a row in use."""
    game.edit(ITEMS, "axe,5\n", "")
    flow.open_pull()
    return flow
