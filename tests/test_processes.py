"""Work that is shared among threads, processes or revisions gives what it gives alone."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from benchmarks import workload
from pytest_rowtether.files.objects import Objects
from pytest_rowtether.forking import in_processes
from pytest_rowtether.render.json import render
from pytest_rowtether.unreal.assets.rows import RowIndex
from pytest_rowtether.workspace import Workspace
from tests.support import asset_writer as w
from tests.support.projects import game_rule

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="work is forked only on Linux")
ROW = w.Struct("Row", {"Value": w.INT})


def run(*arguments):
    """In a process of its own, which no other thread keeps from forking."""
    command = [sys.executable, "-m", "pytest_rowtether", *arguments, "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, timeout=120, check=False).stdout)


@pytest.mark.parametrize(("rows", "packs"), [(3000, 10), (30_000, 1)], ids=["processes", "threads"])
def test_a_review_that_keeps_no_traces_equals_one_that_does(tmp_path, rows, packs):
    workload.generate(tmp_path, rows, packs, seed=3)
    traced = Workspace.open(tmp_path).review().review
    assert len(traced.findings) > 80 * packs
    assert run("check", tmp_path) | {"runId": ""} == json.loads(render(replace(traced, run_id="")))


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


@pytest.mark.parametrize("source", [[], ["--head", "HEAD"]], ids=["working tree", "revision"])
def test_every_header_counts_whichever_process_scans_it(game, source):
    game.write("Content/T.uasset", w.table("/Game/T", ROW, {f"r{index}": {} for index in range(2100)}))
    for index in range(2100):
        game.write(f"Content/BP_{index:04}.uasset", w.asset(f"/Game/BP_{index:04}", {"/Game/T": [f"r{index}"]}))
    game.write("Content/Z_Pointer.uasset", "version https://git-lfs.github.com/spec/v1\n")
    game.profile(tablePaths=["/Game/T"])
    game.commit()
    game.write("Content/T.uasset", w.table("/Game/T", ROW, {f"r{index}": {} for index in range(1, 2099)}))
    game.commit()
    report = run("compare", game.root, "--base", "HEAD~", *source)
    assert [(finding["file"], finding["value"]) for finding in report["findings"]] == [
        ("Content/BP_0000.uasset", "r0"),
        ("Content/BP_2099.uasset", "r2099"),
    ]
    for side in report["before"], report["after"]:
        assert (side["coverage"]["assetsScanned"], side["coverage"]["assetsNotScanned"]) == (2101, 1)
    [gap] = report["gaps"]
    assert (gap["file"], "names no object" in gap["cause"]) == ("Content/Z_Pointer.uasset", True)


def test_what_two_revisions_share_is_scanned_once(game, cli, monkeypatch):
    game.write("Content/T.uasset", w.table("/Game/T", ROW, {"a": {}}))
    game.write("Content/Same.uasset", w.asset("/Game/Same", {"/Game/T": ["a"]}))
    game.write("Content/Edited.uasset", w.asset("/Game/Edited", {"/Game/T": ["a"]}))
    game.commit()
    game.write("Content/Edited.uasset", w.asset("/Game/Edited", {"/Game/T": ["gone"]}))
    game.commit()
    opened, open_blob = [], Objects.open
    monkeypatch.setattr(Objects, "open", lambda objects, oid: opened.append(oid) or open_blob(objects, oid))
    report = cli("compare", game.root, "--base", "HEAD~", "--head", "HEAD", "--format", "json").json
    assert [(finding["value"], finding["classification"]) for finding in report["findings"]] == [("gone", "new")]
    assert opened.count(game.git("rev-parse", "HEAD:Content/Same.uasset")) == 1


def test_a_column_that_two_threads_need_is_decoded_once(game, monkeypatch):
    row = w.Struct("Row", {"Next": w.HANDLE})
    rows = {f"r{index}": {"Next": ("/Game/T", f"r{index}")} for index in range(10_000)}
    game.write("Content/T.uasset", w.table("/Game/T", row, rows))
    game.profile(gameRules=[game_rule("/Game/T", "Next present")])
    workspace = game.workspace()
    workspace.project().table("/Game/T")
    read, batches = [], RowIndex.batches
    monkeypatch.setattr(RowIndex, "batches", lambda index, tag: read.append(tag.name) or batches(index, tag))
    assert workspace.review().review.clean
    assert read == ["Next"]
