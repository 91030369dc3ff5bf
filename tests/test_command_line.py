"""The command as a process of its own, and what all commands share."""

import json
import os
import subprocess
import sys

import pytest

from benchmarks import workload
from pytest_rowtether.cli import output
from pytest_rowtether.forking import in_processes
from tests.support import asset_writer as w
from tests.support.projects import game_rule

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="work is forked only on Linux")


def run(*arguments):
    return subprocess.run([sys.executable, "-m", "pytest_rowtether", *arguments], capture_output=True, check=False)


def test_a_review_that_is_shared_among_processes_equals_one_that_is_not(tmp_path, cli):
    workload.generate(tmp_path, 3000, 10, seed=3)
    shared = json.loads(run("check", tmp_path, "--format", "json").stdout)
    alone = cli("gate", tmp_path, "--format", "json").json  # The gate keeps its traces, so it never forks.
    assert len(shared["findings"]) > 800
    assert shared | {"runId": ""} == {key: alone[key] for key in shared} | {"runId": ""}


@linux_only
def test_a_share_whose_process_dies_is_done_again():
    parent = os.getpid()

    def work(share):
        if share == 2 and os.getpid() != parent:
            os._exit(1)
        return share, os.getpid() == parent

    assert in_processes([0, 1, 2], work) == [(0, True), (1, False), (2, True)]


@linux_only
def test_a_process_does_not_outlive_its_parent():
    script = "import os; from pytest_rowtether.forking import in_processes as run\n"
    script += "run([0, 1], lambda share: bytes(10**7) if share else os._exit(7))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, check=False).returncode == 7


def test_check_imports_only_what_it_needs(example):
    command = [sys.executable, "-X", "importtime", "-m", "pytest_rowtether", "check", example.root]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "pyarrow" in imported
    assert not imported & {"mcp", "rich", "jinja2", "junitparser", "urllib3", "pytest"}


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
    assert "Scanning assets" in cli("check", example.root).err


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
