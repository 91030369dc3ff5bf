"""The command as a process of its own, and what all commands share."""

import os
import subprocess
import sys

import pytest

from pytest_rowtether.cli import output
from tests.support import asset_writer as w
from tests.support.projects import Game, game_rule


def imported_by(*arguments, **options):
    command = [sys.executable, "-X", "importtime", "-m", "pytest_rowtether", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True, **options).stderr
    return {line.rpartition("|")[2].strip() for line in imports.splitlines()}


@pytest.mark.parametrize("command", [["check"], ["compare", "--base", "HEAD~"]])
def test_a_command_imports_only_what_it_needs(example, command):
    example.commit()
    example.write("Content/Extra.csv", "---,Value\na,1\n")
    example.commit()
    imported = imported_by(*command, example.root)
    assert "pyarrow" in imported
    assert not imported & {"mcp", "rich", "jinja2", "junitparser", "urllib3", "pytest"}


def test_numpy_is_left_alone_unless_an_extension_could_need_it(example):
    site = Game(example.root.parent / "site")
    site.write("numpy/__init__.py", "open(__file__ + '.imported', 'w').close()\nraise ImportError")
    was_imported = (site.root / "numpy/__init__.py.imported").exists
    environment = {**os.environ, "PYTHONPATH": str(site.root)}
    imported_by("check", example.root, env=environment)
    assert not was_imported()
    site.write("studio.py", "")
    site.write("studio-1.dist-info/METADATA", "Name: studio\nVersion: 1\n")
    site.write("studio-1.dist-info/entry_points.txt", "[rowtether]\nstudio = studio\n")
    imported_by("check", example.root, env=environment)
    assert was_imported()


@pytest.mark.parametrize(
    "file", ["Content/Other.csv", "Sheets/T.csv", "Content/T.uasset", "Game.uproject", "rowtether.json"]
)
def test_a_report_never_replaces_a_file_of_the_project(game, cli, file):
    game.write("Content/Other.csv", "---,Value\na,1\n")
    game.write("Sheets/T.csv", "---,Value\na,1\n")
    row = w.Struct("Row", {"Value": w.INT})
    game.write("Content/T.uasset", w.table("/Game/T", row, {"a": {"Value": 1}}, source="../Sheets/T.csv"))
    game.profile(gameRules=[game_rule("/Game/T", "Value min 0")])
    before = (game.root / file).read_bytes()
    assert cli("check", game.root, "--output", game.root / file).code == 2
    assert (game.root / file).read_bytes() == before
    assert [cli("check", game.root, "--output", game.root / "findings.csv").code for _ in range(2)] == [0, 0]


def test_long_work_shows_a_bar_only_at_a_terminal(example, cli, monkeypatch):
    monkeypatch.setattr(output, "_SECONDS_BEFORE_A_BAR", -1)
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert cli("check", example.root).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "Checking rules" in cli("check", example.root).err


@pytest.mark.parametrize(
    ("conditions", "rows"),
    [
        (['Title eq "Stone Chunk"'], ["a"]),
        (["Title oneOf [Ore, 'Stone Chunk']"], ["a", "b"]),
        (["Tier gt 1", "Tier lt 3"], ["b"]),
    ],
)
def test_conditions_read_as_people_type_them(game, cli, conditions, rows):
    game.write("Content/T.csv", "---,Title,Tier\na,Stone Chunk,1\nb,Ore,2\nc,Wood,3\n")
    ran = cli("rows", "T", "-C", game.root, "--format", "json", *(f"--where={condition}" for condition in conditions))
    assert [row["name"] for row in ran.json["rows"]] == rows


def test_requests_that_cannot_be_met_are_refused(example, cli, tmp_path):
    (tmp_path / "empty").mkdir()
    assert cli("rows", "DT_Items", "-C", example.root, "--output", tmp_path / "rows.csv").code == 2
    assert cli("compare", example.root, "--base", tmp_path / "empty").code == 2
    asset = example.root / "Content/Data/DT_Vendors.uasset"
    assert cli("compare", example.root, "--candidate", f"DT_Vendors={asset}").code == 2


def test_validate_speaks_of_the_editor_plugin_only_when_asked(example, cli):
    assert "editor plugin" not in cli("validate", example.root).out
    assert "editor plugin would not know" in cli("validate", example.root, "--editor-plugin").out
