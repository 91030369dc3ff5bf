"""Revisions, folders and saved reports as baselines."""

import json
import shutil
from pathlib import Path

import pytest

from pytest_rowtether.comparison.baselines import open_baseline
from pytest_rowtether.comparison.compare import compare as compare_sides
from pytest_rowtether.files.revision import Revision
from pytest_rowtether.project.loader import Loader
from pytest_rowtether.unreal import assets
from tests.comparison.shop import (
    ITEMS,
    ITEMS_ASSET,
    LOOT,
    LOOT_CSV,
    LOOT_TEXT,
    NPCS,
    PRICES,
    change_of,
    classified,
    minded,
    profile,
    without,
)
from tests.support.projects import column_rule, copy_writable, game_rule

FROZEN = Path(__file__).parent / "version_1"
BROKEN = PRICES | {"Bow": -1}


def test_two_revisions_are_compared_without_the_working_tree(shop, compare):
    shop.import_items(BROKEN)
    shop.commit()
    shutil.rmtree(shop.root / "Content")
    shop.write("rowtether.json", "not even JSON")
    state = shop.git("status", "--porcelain"), shop.git("reflog"), shop.git("worktree", "list")
    ran = compare("--head", "main", base="HEAD~1")
    assert (ran.code, classified(ran.json, "new")) == (1, [("priced", "Bow")])
    assert (shop.git("status", "--porcelain"), shop.git("reflog"), shop.git("worktree", "list")) == state


def test_a_revision_wins_over_a_folder_of_its_name(shop, compare, monkeypatch):
    monkeypatch.chdir(shop.root)
    (shop.root / "main").mkdir()
    assert compare(base="main").json["before"]["source"].startswith("main (")
    assert compare(base="./main").json["before"]["source"] == "./main"


def test_unchanged_tables_are_read_once(shop, monkeypatch):
    read, read_table, sheet = [], assets.read_table, Loader._parse
    monkeypatch.setattr(assets, "read_table", lambda *given: read.append(given[1]) or read_table(*given))
    monkeypatch.setattr(Loader, "_parse", lambda *given: read.append(given[1]) or sheet(*given))
    shop.write(LOOT_CSV, LOOT_TEXT + "Rat,Cap,(),1\n")
    shop.amend_priced(severity="Warning")
    head = shop.workspace()
    base = open_baseline(head, "HEAD")
    assert isinstance(base.site.files, Revision)
    compare_sides(base, head)
    assert sorted(read) == sorted([ITEMS, NPCS, "Content/Data/DT_Items.csv", LOOT_CSV, LOOT_CSV])


@pytest.mark.parametrize("place", ["elsewhere", "shop/Backup"])
def test_a_folder(shop, compare, tmp_path, place):
    copy = shutil.copytree(shop.root, tmp_path / "copy", ignore=shutil.ignore_patterns(".git")).rename(tmp_path / place)
    ran = compare(base=copy)
    assert (ran.code, ran.json["tables"], ran.json["inputsChanged"]) == (0, [], False)
    shop.delete(LOOT_CSV)
    shop.import_items(BROKEN)
    ran = compare(base=copy)
    assert ("priced", "Bow") in classified(ran.json, "new")
    assert change_of(ran.json, LOOT)["change"] == "removed"


def test_without_git_a_name_can_only_be_a_folder(cli, game):
    ran = cli("compare", game.root, "--base", "main")
    assert ran.code == 2
    assert "no Git repository" in ran.err


@pytest.fixture
def save(cli, shop, tmp_path):
    def run(command="check"):
        cli(command, shop.root, "--output", tmp_path / "saved.json")
        return tmp_path / "saved.json"

    return run


@pytest.mark.parametrize("command", ["check", "gate"])
def test_a_saved_report(shop, compare, save, command):
    saved = save(command)
    ran = compare(base=saved)
    assert (ran.code, ran.json["inputsChanged"], ran.json["comparableCoverage"]) == (0, False, True)
    shop.import_items(BROKEN | {"Junk": 1})
    ran = compare(base=saved)
    assert (ran.code, ran.json["cellsCompared"]) == (1, False)
    assert (classified(ran.json, "new"), classified(ran.json, "resolved")) == (
        [("priced", "Bow")],
        [("priced", "Junk")],
    )


def test_a_saved_report_knows_a_deleted_table_although_its_csv_remains(shop, compare, save):
    saved = save()
    shop.delete(ITEMS_ASSET)
    ran = compare(base=saved)
    assert ran.code == 1
    assert {("handles", "Smith"), ("asset-handles", "Cap")} <= set(classified(ran.json, "new"))


@pytest.mark.parametrize(
    "changes",
    [
        {"gameRules": []},
        {"gameRules": [game_rule(ITEMS, "Price min 1", id="priced", severity="Warning"), profile()["gameRules"][1]]},
        {"waivers": [{"rule": "priced", "reason": "Trust me"}]},
        {"tablePaths": [ITEMS, LOOT], "waivers": [{"rule": "priced", "row": "Bow", "reason": "Trust me"}]},
    ],
)
def test_a_saved_report_cannot_vouch_for_weakened_checks(shop, compare, save, changes):
    saved = save()
    shop.import_items(BROKEN)
    shop.amend(**changes)
    ran = compare(base=saved)
    assert ran.code == 3
    assert "saved report cannot show" in ran.json["concerns"][0]
    assert compare("--accept-profile-change", base=saved).code == 0


def test_a_saved_report_allows_new_rules_and_rows(shop, compare, save):
    rules = [*profile()["rules"], column_rule(LOOT, "$row", "/Dlc/DT_Beasts")]
    shop.amend(rules=rules)
    saved = save()
    shop.write(LOOT_CSV, LOOT_TEXT + "Rat,Cap,(),1\n")
    shop.amend(rules=[*rules, column_rule(NPCS, "Drop")])
    assert compare(base=saved).code == 0


def test_a_saved_report_cannot_vouch_for_rows_past_a_cap(shop, compare, save):
    shop.amend(maxRecords=1)
    saved = save()
    assert compare(base=saved).code == 0
    shop.import_items(BROKEN)
    assert compare(base=saved).code == 3


def test_a_saved_report_shows_that_rows_were_removed(shop, compare, save):
    shop.write("Content/BP_Door.uasset", b"damaged" * 200)
    saved = save()
    shop.import_items(without("Junk"))
    ran = compare(base=saved)
    assert ran.code == 3
    assert minded(ran.json) == [("Content/BP_Door.uasset", "hidesUses")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "save one with"),
        ("[" * 100_000, "save one with"),
        ('{"findings": []}', "save one with"),
        ('{"reportVersion": 2}', "upgrade"),
    ],
    ids=["empty", "deep", "partial", "newer"],
)
def test_a_file_that_is_no_report(compare, tmp_path, content, message):
    (tmp_path / "saved.json").write_text(content)
    ran = compare(base=tmp_path / "saved.json")
    assert ran.code == 2
    assert message in ran.err


def test_a_report_that_powershell_saved_as_utf_16(compare, save):
    saved = save()
    saved.write_bytes(saved.read_text(encoding="utf-8").encode("utf-16"))
    assert compare(base=saved).code == 0


@pytest.mark.parametrize("report", ["check.json", "gate.json", "check-0.2.json"])
def test_a_version_1_report_is_still_a_baseline(compare, tmp_path, report):
    """Teams keep these for years. Never regenerate the files: a failure here means that an upgrade would break them."""
    project = copy_writable(FROZEN / "project", tmp_path / "project")
    shutil.copy(FROZEN / "profile.json", project / "rowtether.json")
    saved = json.loads((FROZEN / report).read_text(encoding="utf-8"))
    ran = compare(path=project, base=FROZEN / report)
    assert (ran.code, ran.json["profileChanged"]) == (0, False)
    assert [(each["id"], each["classification"]) for each in ran.json["findings"]] == [
        (each["id"], "unchanged") for each in saved["findings"]
    ]
    items = project / "Content/DT_Items.csv"
    items.write_text(items.read_text().replace("Junk,0", "Junk,1"))
    assert classified(compare(path=project, base=FROZEN / report).json, "resolved") == [("priced", "Junk")]
