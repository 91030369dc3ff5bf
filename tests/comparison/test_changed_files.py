"""`--base-files`: old versions that cannot be the workspace's are refused, since the change would go unseen."""

import shutil

import pytest

from tests.comparison.shop import ITEMS, ITEMS_ASSET, LOOT_CSV, without
from tests.support import asset_writer as w


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").mkdir()
    return tmp_path / "old"


@pytest.mark.parametrize(
    ("place", "code"), [(ITEMS_ASSET, 1), (ITEMS_ASSET.removeprefix("Content/"), 2), (f"Game/{ITEMS_ASSET}", 2)]
)
def test_old_versions_must_lie_as_in_the_project(shop, compare, old, place, code):
    (old / place).parent.mkdir(parents=True)
    (old / place).write_bytes((shop.root / ITEMS_ASSET).read_bytes())
    shop.import_items(without("Axe"))
    assert compare("--base-files", old, base=None).code == code


def test_no_files_are_no_change(compare, old):
    done = compare("--base-files", old, base=None)
    assert (done.code, "no change to compare" in done.err) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_added_files_may_be_listed_by_whole_paths_as_powershell_saves_them(shop, compare, old, tmp_path, encoding):
    shop.write("Content/BP_Door.uasset", w.asset("/Game/BP_Door", {ITEMS: ["Gone"]}))
    (tmp_path / "added.txt").write_text(f"{shop.root / 'Content/BP_Door.uasset'}\r\n", encoding=encoding)
    done = compare("--base-files", old, "--added-from", tmp_path / "added.txt", base=None)
    assert (done.code, done.json["newErrors"]) == (1, 1)


def test_a_saved_report_cannot_be_given_another_profile(shop, compare, cli, tmp_path):
    cli("check", shop.root, "--output", saved := tmp_path / "saved.json")
    done = compare("--profile", shop.root / "rowtether.json", base=saved)
    assert (done.code, "under another profile" in done.err) == (2, True)


@pytest.mark.parametrize(("file", "place"), [(ITEMS_ASSET, "Content"), (LOOT_CSV, "Content/Data/Old")])
def test_an_old_version_in_the_wrong_folder_is_no_deleted_file(shop, compare, old, file, place):
    (old / place).mkdir(parents=True)
    shutil.copy(shop.root / file, old / place)
    shop.import_items(without("Axe"))
    shop.edit(LOOT_CSV, "Wolf,Axe", "Wolf,Awl")
    done = compare("--base-files", old, base=None)
    assert (done.code, f"looks like the old version of {file}" in done.err) == (2, True)


def test_a_deleted_file_may_share_its_name_with_another(compare, old):
    (old / "Content/Old").mkdir(parents=True)
    (old / "Content/Old/DT_Items.uasset").write_bytes(w.redirector("/Game/Old/DT_Items", ITEMS))
    (old / "Content/Old/DT_Loot.csv").write_text("Notes\nof another kind\n")
    assert compare("--base-files", old, base=None).code == 0
