"""Stamps that are taken early, by another process, are those that would have been taken later."""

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
FILES = ["G/Content/A.uasset", "G/Content/Maps/é.umap", "G/Content/Link.uasset", "G/Content/Absent.uasset"]


@pytest.mark.parametrize(("guess", "taken_early"), [("G", 2), ("../other", 0), ("G/Content", 0)])
def test_a_right_guess_spares_work_and_a_wrong_one_changes_nothing(game, monkeypatch, guess, taken_early):
    for file in (*FILES[:2], "../other/Content/A.uasset"):
        game.write(file, file)
    (game.root / FILES[2]).symlink_to("A.uasset")
    time.sleep(stamps._FINE_TICK / 1e9)
    expected, stamped = Folder(game.root).stamps(FILES), []
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1})
    head_start.start(str(game.root / guess))
    monkeypatch.setattr(folder, "_WORTH_WAITING_FOR", 1)
    monkeypatch.setattr(folder, "stamps_on_disk", lambda paths: stamped.append(1) or stamps.stamps_on_disk(paths))
    files = Folder(game.root)
    assert (files.stamps(FILES[:2]), len(stamped)) == (expected[:2], 2 - taken_early)
    assert (files.stamps(FILES), list(map(bool, expected))) == (expected, [True, True, True, False])
    assert head_start.take(str(game.root)) == {}
