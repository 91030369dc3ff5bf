"""Which project and profile a path stands for."""

import pytest

from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.site import open_site


@pytest.fixture
def repository(tmp_path):
    def make(*files):
        for file in (".git/HEAD", *files):
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text("{}")
        return tmp_path

    return make


GAME = ["A/G.uproject", "A/rowtether.yml", "A/Content/Data/T.csv", "A/Plugins/P/P.uplugin", "A/CI/x.RowTether.json"]


@pytest.mark.parametrize(
    ("path", "project", "profile"),
    [
        (".", "A", "A/rowtether.yml"),
        ("A/G.uproject", "A", "A/rowtether.yml"),
        ("A/Content/Data", "A", "A/rowtether.yml"),
        ("A/CI", "A", "A/CI/x.RowTether.json"),
        ("A/CI/x.RowTether.json", "A", "A/CI/x.RowTether.json"),
        ("A/Plugins/P", "A/Plugins/P", None),
        ("Tables", "Tables", "Tables/rowtether.json"),
    ],
)
def test_the_nearest_project_and_profile(repository, path, project, profile):
    site = open_site(repository(*GAME, "Tables/rowtether.json", "Saved/Copy/G.uproject") / path)
    assert (site.folder, site.profile_file) == (project, profile)


@pytest.mark.parametrize(
    ("more", "path", "message"),
    [
        (["B/H.uproject"], ".", "several projects here; name one of them: A, B"),
        (["A/b.rowtether.json"], "A", "several profiles"),
        ([], "A/Content/Data/T.csv", "neither a project's folder nor a profile"),
        ([], "A/absent.rowtether.json", "does not exist"),
        ([], "x" * 5000, "does not exist"),
        ([], ".git", "inside .git"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_path_that_stands_for_no_one_project(repository, more, path, message):
    with pytest.raises(UsageError, match=message):
        open_site(repository(*GAME, *more) / path)


def test_without_git_the_boundary_is_the_project_or_the_root(game, tmp_path):
    game.write("Content/T.csv", "")
    assert open_site(game.root / "Content").files.root == game.root
    site = open_site(game.root, tmp_path)
    assert (site.files.root, site.folder) == (tmp_path, "game")
    with pytest.raises(UsageError, match="not inside the root"):
        open_site(game.root, game.root / "Content")
