"""`inputFingerprint` covers all that a review's result depends on, and nothing else."""

import shutil

import pytest

from tests.support import asset_writer as w
from tests.support.projects import Game

KIND = w.Enum("/Game/E", ["Food", "Drink"])


def struct(default=1):
    return w.Struct("/Game/S", {"Price": w.INT, "Kind": KIND}, {"Price": default})


FILES = {
    "E": w.blueprint_enum(KIND),
    "S": w.blueprint_struct(struct()),
    "T": w.table("/Game/T", struct(), {"X": {}}),
    "U": w.table("/Game/U", struct(), {"Y": {}}),
    "Old": w.redirector("/Game/Old", "/Game/T"),
    "All": w.composite("/Game/All", struct(), ["/Game/Old", "/Game/T", "/Game/U"]),
    "BP": w.asset("/Game/BP", {"/Game/All": ["X"]}),
}
CHANGES = {
    "E": w.blueprint_enum(w.Enum("/Game/E", ["Meal", "Drink"])),
    "S": w.blueprint_struct(struct(2)),
    "U": w.table("/Game/U", struct(), {"Z": {}}),
    "Old": w.redirector("/Game/Old", "/Game/U"),
    "BP": w.asset("/Game/BP", {"/Game/All": ["Y"]}),
}


@pytest.fixture
def project(game):
    for name, data in FILES.items():
        game.write(f"Content/{name}.uasset", data)
    game.profile(tablePaths=["/Game/All"])
    return game


@pytest.mark.parametrize("name", CHANGES)
def test_it_covers_enums_structs_parents_redirectors_and_handles(project, name):
    before = project.review()
    project.write(f"Content/{name}.uasset", CHANGES[name])
    after = project.review()
    assert before.input_fingerprint != after.input_fingerprint
    assert (before.status, before.profile_fingerprint) == (after.status, after.profile_fingerprint)


def test_it_is_the_same_in_every_run_place_and_revision(cli, project, tmp_path):
    copy = Game(shutil.copytree(project.root, tmp_path / "repository/deep/game"))
    copy.write("Content/Texture.uasset", w.asset("/Game/Texture"))
    Game(tmp_path / "repository").commit()
    report = cli("compare", copy.root, "--base", "HEAD", "--format", "json").json
    runs = [project.review().input_fingerprint for _ in range(5)]
    assert {*runs, report["before"]["inputFingerprint"], report["after"]["inputFingerprint"]} == {runs[0]}
