import json
import os
import pkgutil
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest

import pytest_rowtether
from pytest_rowtether.cli.main import main
from tests.support.projects import Game, copy_writable

REPOSITORY = Path(__file__).parent.parent


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsysbinary):
    """Runs the `rowtether` command in this process."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        captured = capsysbinary.readouterr()
        return Ran(code, captured.out.decode(), captured.err.decode())

    return run


@pytest.fixture(scope="session", autouse=True)
def _everything_imported():
    """pytester forgets the modules that a run of its own imports, and compiled ones cannot be imported twice."""
    modules = [module.name for module in pkgutil.walk_packages(pytest_rowtether.__path__, "pytest_rowtether.")]
    for name in ["yaml", "rapidfuzz", "multiprocessing.connection", *modules]:
        if not name.endswith("__main__"):
            import_module(name)


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROWTETHER_CACHE_DIR", str(folder := tmp_path_factory.mktemp("cache")))
        yield (folder / str(number) for number in count())


@pytest.fixture(autouse=True)
def _empty_cache(_own_cache, monkeypatch):
    """A test may replace a function, which no key would show."""
    monkeypatch.setenv("ROWTETHER_CACHE_DIR", str(next(_own_cache)))


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path / "game")


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("ROWTETHER_CORPUS")
    if not folder or not (REPOSITORY / folder).is_dir():
        pytest.skip("ROWTETHER_CORPUS does not name the corpus of real projects")
    return (REPOSITORY / folder).resolve()


@pytest.fixture
def roguey(corpus, tmp_path):
    """A copy of Roguey-2, with its profile."""
    root = copy_writable(corpus / "projects/AlejandroHernandez996__Roguey-2", tmp_path / "roguey")
    (root / "rowtether.json").write_bytes((corpus / "profiles/roguey.rowtether.json").read_bytes())
    return Game(root)


@pytest.fixture
def example(tmp_path):
    """A copy of example_project."""
    return Game(copy_writable(REPOSITORY / "example_project", tmp_path / "example"))
