"""Listings and stamps that are taken early, by another process, are those that would have been taken later."""

import os
import sys
import time

import pytest

from pytest_rowtether.files import folder, head_start, stamps
from pytest_rowtether.files.folder import Folder

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks."),
    pytest.mark.filterwarnings("ignore:.*fork"),
]
FILES = ["G/Content/A.uasset", "G/Content/Maps/é.umap", "G/Content/Maps/Notes.txt", "G/Content/Links/B.uasset"]


def seen(files):
    files.expect_sweep()
    return {path: files.stamp(path) for path in files.walk("G/Content")}


@pytest.mark.parametrize(("guess", "is_right"), [("G", True), ("../other", False), ("G/Content", False)])
def test_a_right_guess_spares_work_and_a_wrong_one_changes_nothing(game, monkeypatch, guess, is_right):
    for file in (*FILES, "../other/Content/A.uasset"):
        game.write(file, file)
    (game.root / "G/Content/Links/Link.uasset").symlink_to("../A.uasset")
    time.sleep(stamps._FINE_TICK / 1e9)
    expected, stamped, listed, scan = seen(Folder(game.root)), [], [], Folder._scan
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1})
    head_start.start(str(game.root / guess))
    monkeypatch.setattr(Folder, "_scan", lambda files, path: listed.append(path) or scan(files, path))
    real = stamps.stamps_on_disk
    monkeypatch.setattr(folder, "stamps_on_disk", lambda paths: stamped.extend(some := [*paths]) or real(some))
    assert (seen(Folder(game.root)), len(expected), all(expected.values())) == (expected, 5, True)
    assert ("G/Content/Maps" not in listed, not any("é" in path for path in stamped)) == (is_right, is_right)
    assert head_start.take(str(game.root)) == {}
