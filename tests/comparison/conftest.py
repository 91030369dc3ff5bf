import shutil

import pytest

from tests.comparison.shop import Shop


@pytest.fixture(scope="session")
def committed_shop(tmp_path_factory):
    shop = Shop(tmp_path_factory.mktemp("shop")).build()
    shop.git("init", "-q", "-b", "main", "--template=")
    shop.commit()
    return shop


@pytest.fixture
def shop(committed_shop, tmp_path):
    return Shop(shutil.copytree(committed_shop.root, tmp_path / "shop"))


@pytest.fixture
def compare(cli, shop):
    """Compares the working tree with its last commit, unless told otherwise."""

    def run(*more, path=shop.root, base="HEAD"):
        return cli("compare", path, *(["--base", base] if base else []), "--format", "json", *more)

    return run
