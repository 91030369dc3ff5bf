"""A watched folder is opened again without looking at what no save touched."""

import time
from contextlib import closing

import pytest

from pytest_rowtether.cli.saves import Saves
from pytest_rowtether.files import stamps
from pytest_rowtether.files.folder import Folder
from tests.support.repositories import posix_only


def seen(files):
    time.sleep(stamps._FINE_TICK / 1e9)
    return {path: files.stamp(path) for path in files.walk("Content")}


def edit(game):
    return [game.write("Content/A/Deep/One.uasset", "edited")]


def add(game):
    return [game.write("Content/B/New/Two.uasset", "new").parent]


def swap_folders(game):
    (game.root / "Content/A").rename(game.root / "Content/C")
    game.write("Content/A/Deep/One.uasset", "another")
    return [game.root / "Content/A", game.root / "Content/C"]


@posix_only
@pytest.mark.parametrize("change", [edit, add, swap_folders])
def test_it_sees_what_a_fresh_one_does(game, change, monkeypatch):
    for folder in ("A/Deep", "B", "Still"):
        game.write(f"Content/{folder}/One.uasset", "first")
    (game.root / "Content/Link.uasset").symlink_to("A/Deep/One.uasset")
    (game.root / "Content/Still/Link.uasset").symlink_to("../A/Deep/One.uasset")
    seen(earlier := Folder(game.root))
    changed, files, scanned, scan = change(game), Folder(game.root), [], Folder._scan
    expected = seen(Folder(game.root))
    monkeypatch.setattr(Folder, "_scan", lambda self, folder: scanned.append(folder) or scan(self, folder))
    files.carry_on_from(earlier, changed)
    assert (seen(files), "Content/Still" in scanned) == (expected, False)


@posix_only
@pytest.mark.parametrize(("real", "link"), [("A", "B"), ("B", "A")])
def test_a_save_in_a_folder_that_a_link_also_leads_to_is_seen(game, real, link):
    game.write(f"Content/{real}/One.uasset", "first")
    (game.root / "Content" / link).symlink_to(real)
    seen(earlier := Folder(game.root))
    with closing(Saves(earlier.root, earlier.root, [], None)) as saves:
        game.write(f"Content/{real}/One.uasset", "edited")
        changed = saves.wait()
    (files := Folder(game.root)).carry_on_from(earlier, changed)
    assert seen(files) == seen(Folder(game.root))
