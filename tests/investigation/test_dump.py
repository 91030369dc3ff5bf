"""`dump`, and its use as a textconv for Git."""

import os
import re
import shutil
import sysconfig

import pytest

from tests.support import asset_writer as w

ROW = w.Struct("/Game/S_Row", {"Max HP": w.INT, "Tags": w.Array(w.NAME), "Next": w.HANDLE}, {"Max HP": 100})


def monsters(health):
    rows = {"rat": {"Tags": ["a", "b"], "Next": ("/Game/Data/DT", "bat")}, "bat": {"Max HP": health}}
    return w.table("/Game/Data/DT", ROW, rows)


@pytest.fixture
def zoo(game, monkeypatch):
    game.write("Content/S_Row.uasset", w.blueprint_struct(ROW))
    game.write("Content/Data/DT.uasset", monsters(5))
    monkeypatch.chdir(game.root)
    return game


def test_an_asset_is_a_value_a_line_whatever_the_profile(cli, zoo):
    zoo.write("rowtether.json", "{broken")
    assert cli("dump", "Content/Data/DT.uasset").out.splitlines()[:7] == [
        "rat.Max HP = 100",
        'rat.Tags[0] = "a"',
        'rat.Tags[1] = "b"',
        'rat.Next.DataTable = "/Game/Data/DT.DT"',
        'rat.Next.RowName = "bat"',
        "bat.Max HP = 5",
        "bat.Tags = []",
    ]


@pytest.mark.parametrize("name", ["DT.uasset", "a1B2c3_DT.uasset"])
def test_a_copy_elsewhere_is_read_with_the_project_below_the_current_folder(cli, zoo, tmp_path, monkeypatch, name):
    (tmp_path / "another").mkdir()
    (tmp_path / "another/Other.uproject").touch()
    (tmp_path / name).write_bytes(monsters(5))
    monkeypatch.chdir(tmp_path)
    assert cli("dump", name).out == cli("dump", "game/Content/Data/DT.uasset").out


def test_a_missing_struct_is_told(cli, zoo):
    (zoo.root / "Content/S_Row.uasset").unlink()
    assert cli("dump", "Content/Data/DT.uasset").out.startswith("# Some values may be missing")
    assert "S_Row could not be loaded" in cli("dump", "Content/Data/DT.uasset", "--format", "json").err


def test_composites_and_text(cli, armoury):
    expected = {"rows": {"axe": {"Price": 3}, "bow": {"Price": 2}}}
    armoury.write("a.csv", "Name,Price\naxe,3\nbow,2\n")
    armoury.write("a.json", '[{"Name": "axe", "Price": 3}, {"Name": "bow", "Price": 2}]')
    for file in ("Content/All.uasset", "a.csv", "a.json"):
        assert cli("dump", file, "--format", "json").json == expected
    armoury.write("a.csv", 'Name,Note\naxe,"one\n\x1b"\naxe,two\n')
    note, value = cli("dump", "a.csv").out.splitlines()
    assert (note[:2], "axe" in note, value) == ("# ", True, r'axe.Note = "one\n\u001b"')


def test_what_is_no_readable_table_fails_except_for_git(cli, zoo, pointer):
    for content, cause in (
        (pointer, "Git LFS pointer"),
        (monsters(5)[:300], "damaged"),
        (w.asset("/Game/X"), "Blueprint"),
    ):
        file = zoo.write("Content/X.uasset", content)
        ran, for_git = cli("dump", file), cli("dump", file, "--textconv")
        assert (ran.code, ran.out, for_git.code) == (3, "", 0)
        assert cause in ran.err
        assert cause in for_git.out


@pytest.mark.parametrize("lfs", [False, True], ids=["plain", "lfs"])
def test_git_diff_with_dump_as_the_textconv_of_every_asset(zoo, pointer, monkeypatch, lfs):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])
    zoo.git("init", "-q", "-b", "main")
    if lfs:
        if not shutil.which("git-lfs"):
            pytest.skip("Git LFS is not installed")
        zoo.git("lfs", "install", "--local")
        zoo.git("lfs", "track", "*.uasset")
    zoo.write("Content/BP.uasset", w.asset("/Game/BP"))
    zoo.commit()
    zoo.git("config", "diff.rowtether.textconv", "rowtether dump --textconv")
    zoo.write(".git/info/attributes", "*.uasset diff=rowtether\n")

    zoo.write("Content/Data/DT.uasset", monsters(6))
    zoo.write("Content/BP.uasset", pointer)
    changes = re.findall(r"(?m)^[-+](?![-+]).*", zoo.git("diff"))
    assert [line for line in changes if line[1] != "#"] == ["-bat.Max HP = 5", "+bat.Max HP = 6"]
    assert any(line.startswith("+# Not shown: it is a Git LFS pointer") for line in changes)


def test_a_table_goes_by_its_short_name(example, cli, monkeypatch):
    monkeypatch.chdir(example.root)
    file = next(example.root.rglob("DT_Enemies.uasset"))
    assert cli("dump", "dt_enemies").out == cli("dump", file).out != ""
    assert 'Did you mean "DT_Items"' in cli("dump", "DT_Itmes").err
