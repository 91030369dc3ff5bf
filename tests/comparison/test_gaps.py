"""What a comparison makes of things that cannot be read, and of saved reports that know less than this release."""

import json
from pathlib import Path

import pytest

from pytest_rowtether.comparison.merging import merge_reviews
from tests.comparison.shop import (
    ITEMS,
    ITEMS_ASSET,
    ITEMS_CSV,
    LOOT,
    LOOT_CSV,
    NPCS,
    PRICES,
    change_of,
    classified,
    items_asset,
    minded,
    profile,
    without,
)
from tests.support import asset_writer as w
from tests.support.projects import Game, column_rule, copy_writable, game_rule
from tests.support.repositories import needs_lfs, pointer_to, store_object

DOOR = "Content/BP_Door.uasset"
DAMAGED = w.asset("/Game/BP_Door")[:200]


@pytest.fixture
def saved(cli, shop, tmp_path):
    def save():
        (tmp_path / "saved.json").write_text(cli("check", shop.root, "--format", "json").out)
        return tmp_path / "saved.json"

    return save


@pytest.mark.parametrize("baseline", ["revision", "report"])
def test_an_old_gap_is_minded_only_when_it_is_touched_or_rows_go(shop, compare, saved, baseline):
    shop.write(DOOR, DAMAGED)
    shop.commit()
    base = saved() if baseline == "report" else "HEAD"
    shop.import_items(PRICES | {"Axe": 6})
    assert (compare(base=base).code, [gap["minded"] for gap in compare(base=base).json["gaps"]]) == (0, [None])
    shop.import_items(without("Junk"))
    assert (compare(base=base).code, minded(compare(base=base).json)) == (3, [(DOOR, "hidesUses")])
    shop.import_items(PRICES)
    shop.write(DOOR, DAMAGED[:100])
    assert (compare(base=base).code, minded(compare(base=base).json)) == (3, [(DOOR, "changed")])


def test_a_change_cannot_accept_its_own_gap(shop, compare):
    shop.write(DOOR, DAMAGED)
    shop.amend(skipPaths=["/Game/BP_Door"])
    assert (compare().code, minded(compare().json)) == (3, [(DOOR, "new")])
    assert compare("--accept-profile-change").code == 0


def test_mending_a_gap_is_green(shop, compare):
    shop.write(DOOR, DAMAGED)
    shop.commit()
    shop.write(DOOR, w.asset("/Game/BP_Door"))
    assert compare().code == 0


@needs_lfs
def test_the_blueprint_that_a_change_edits_is_fetched_and_no_other(shop, compare, tmp_path):
    origin = Game(tmp_path / "origin")
    origin.commit()
    shop.git("remote", "add", "origin", origin.root.as_uri())
    shop.write("Content/T_Sky.uasset", pointer_to(b"a texture that no server has"))
    shop.write(DOOR, store_object(origin.root / ".git", w.asset("/Game/BP_Door", {ITEMS: ["Axe", "Old"]})))
    shop.commit()
    shop.write(DOOR, store_object(origin.root / ".git", w.asset("/Game/BP_Door", {ITEMS: ["Saw", "Old"]})))
    shop.commit()
    ran = compare("--head", "HEAD", base="HEAD~1")
    assert (ran.code, classified(ran.json, "new")) == (1, [("asset-handles", "Saw")])
    assert [(gap["subject"], gap["minded"]) for gap in ran.json["gaps"]] == [("Content/T_Sky.uasset", None)]


def test_the_wording_of_a_saved_report_does_not_matter(shop, compare, saved):
    shop.amend(rules=[column_rule(LOOT, "Item", "/Absent/DT_Items")])
    shop.write("Content/Data/DT_Npcs.uasset", npcs("Smith"))
    report = json.loads(saved().read_text())
    for each in report["findings"]:
        each["message"] = "Other words."
    for each in report["gaps"]:
        each["cause"] = "other words"
    reworded = saved()
    reworded.write_text(json.dumps(report))
    shop.write("Content/Data/DT_Npcs.uasset", npcs("Smith", "Baker"))
    assert (compare(base=reworded).code, len(report["gaps"])) == (0, 1)


def npcs(*names):
    row = w.Struct("NpcRow", {"Drop": w.HANDLE})
    return w.table(NPCS, row, {name: {"Drop": ("/Absent/DT_Items", "Axe")} for name in names})


def test_a_check_that_a_saved_report_never_ran_gives_errors_that_are_neither_new_nor_old(cli, shop, compare, saved):
    shop.write("Source/Game/Shop.cpp", 'Table->FindRow<FItemRow>("Saw", TEXT(""));')
    file = saved()
    report = json.loads(file.read_text())
    assert [each["ruleId"] for each in report["findings"]].count("row-names") == 1
    report["rules"] = [rule for rule in report["rules"] if rule["id"] != "row-names"]
    report["findings"] = [each for each in report["findings"] if each["ruleId"] != "row-names"]
    file.write_text(json.dumps(report))
    ran = compare(base=file)
    assert (ran.code, ran.json["newErrors"], classified(ran.json, "undated")) == (3, 0, [("row-names", "Saw")])
    assert "Save a new baseline" in ran.json["concerns"][0]
    assert "cannot tell whether it is new" in cli("compare", shop.root, "--base", file).out


@pytest.mark.parametrize(("release", "code"), [("", 3), ("0.1.9", 3), ("0.2.0", 1), ("10.0", 3)])
def test_a_report_of_another_release_speaks_for_the_checks_that_have_not_changed(shop, compare, saved, release, code):
    file = saved()
    file.write_text(json.dumps(json.loads(file.read_text()) | {"toolVersion": release}))
    assert compare(base=file).code == 0
    shop.write(
        "Content/Data/DT_Npcs.uasset", (shop.root / "Content/Data/DT_Npcs.uasset").read_bytes().replace(b"Axe", b"Awl")
    )
    ran = compare(base=file)
    assert (ran.code, ("handles", "Smith") in classified(ran.json, "new" if code == 1 else "undated")) == (code, True)


def test_a_report_of_the_first_release_lists_no_gaps_and_so_excuses_none(cli, tmp_path):
    released = Path(__file__).parent / "version_1"
    game = Game(copy_writable(released / "partial", tmp_path / "game"))
    (game.root / "profile.json").rename(game.root / "rowtether.json")  # Under that name, pytest would collect it.

    ran = cli("compare", game.root, "--base", released / "partial.json", "--format", "json")
    assert (ran.code, ran.json["newErrors"], len(ran.json["gaps"])) == (3, 0, 5)
    assert "Save a new one" in ran.json["notes"][-1]


def test_a_deleted_table_is_no_fix_while_its_rule_still_names_it(shop, compare):
    shop.delete(ITEMS_ASSET, ITEMS_CSV)
    assert ("priced", "Junk") in classified(compare().json, "not_observed")


def test_a_table_that_leaves_an_empty_package_behind_is_deleted(shop, compare):
    shop.delete("rowtether.json")
    shop.commit()
    shop.write("Content/Data/DT_Npcs.uasset", w.empty_package(NPCS))
    ran = compare()
    assert (ran.code, change_of(ran.json, NPCS)["change"]) == (0, "removed")


@pytest.mark.parametrize("baseline", ["revision", "report"])
def test_renaming_a_column_with_its_rules_leaves_old_faults_old(shop, compare, saved, baseline):
    shop.edit(LOOT_CSV, "Wolf,Axe,(Bow),1", "Wolf,Axe,(Bow),0")
    shop.commit()
    base = saved() if baseline == "report" else "HEAD"
    shop.edit(LOOT_CSV, "Extras,Weight", "Bonus,Odds")
    rules = [column_rule(LOOT, "Item", ITEMS), column_rule(LOOT, "Bonus", ITEMS)]
    shop.amend(rules=rules, gameRules=[profile()["gameRules"][0], game_rule(LOOT, "Odds min 1", id="weighed")])
    ran = compare("--accept-profile-change", base=base)
    assert (ran.code, classified(ran.json, "new"), len(classified(ran.json, "unchanged"))) == (0, [], 3)
    shop.edit(LOOT_CSV, '(Axe,Lost)",2', '(Axe,Lost)",0')
    assert classified(compare(base=base).json, "new") == [("weighed", "Bear")]


def test_a_previewed_import_has_one_set_of_numbers(shop, compare, cli):
    shop.edit(ITEMS_CSV, "Axe,5", "Hatchet,5")
    shop.edit(ITEMS_CSV, "Junk,0", "Junk,1")
    report = compare().json
    current = [
        each for each in report["findings"] if each["classification"] in ("new", "unchanged") or each["stillShips"]
    ]
    errors = [each for each in current if (each["state"], each["severity"]) == ("Fail", "Error")]
    assert report["after"]["totals"]["errors"] == len(errors) == report["newErrors"] + 2
    failing = {rule["id"] for rule in report["after"]["rules"] if rule["state"] == "Fail"}
    assert failing == {each["ruleId"] for each in errors} >= {"handles", "priced", "source-drift"}
    assert sum(relation["broken"] for relation in report["after"]["relations"]) == 4
    gate = cli("gate", shop.root, "--baseline", "HEAD", "--format", "json").json
    assert (gate["totals"], gate["rules"]) == (report["after"]["totals"], report["after"]["rules"])


def test_a_rule_that_fails_both_as_shipped_and_as_previewed_has_the_worse_severity(shop):
    strict = shop.review()
    shop.amend_priced(severity="Warning")
    lenient = shop.review()
    for merged in (merge_reviews(strict, lenient), merge_reviews(lenient, strict)):
        assert [rule.severity for rule in merged.rules if rule.id == "priced"] == ["Error"]


def test_an_asset_too_old_to_list_its_handles_may_hide_the_use_of_a_removed_row(shop, compare):
    holder = w.Struct("Door", {"Key": w.HANDLE})
    shop.write(DOOR, w.data_asset("/Game/BP_Door", holder, {"Key": (ITEMS, "Junk")}, engine="4.10"))
    shop.commit()
    assert [(gap.code, gap.subject) for gap in shop.review().gaps] == [("old-asset", DOOR)]
    shop.import_items(without("Junk"))
    ran = compare()
    assert (ran.code, [subject for subject, _ in minded(ran.json)]) == (3, [DOOR])


def test_a_use_through_a_composite_that_is_not_selected(shop, compare):
    shop.write("Content/CT_All.uasset", w.composite("/Game/CT_All", w.Struct("ItemRow", {}), [ITEMS]))
    shop.write(DOOR, w.asset("/Game/BP_Door", {"/Game/CT_All": ["Junk"]}))
    shop.commit()
    shop.import_items(without("Junk"))
    ran = compare()
    assert (ran.code, classified(ran.json, "new")) == (1, [("asset-handles", "Junk")])
    [key] = change_of(ran.json, ITEMS)["removedKeys"]
    assert [(use["file"], use["origin"], use["certainty"]) for use in key["consumers"]] == [
        (DOOR, "assetHandle", "certain")
    ]


def test_a_composite_shows_the_values_that_an_override_changes(shop, compare):
    dlc = "/Game/DT_Dlc"
    shop.write("Content/DT_Dlc.uasset", items_asset({"Net": 1}, dlc))
    shop.write("Content/CT_All.uasset", w.composite("/Game/CT_All", w.Struct("ItemRow", {}), [ITEMS, dlc]))
    shop.amend(tablePaths=[ITEMS, LOOT, "/Game/CT_All"])
    shop.commit()
    shop.write("Content/DT_Dlc.uasset", items_asset({"Net": 2, "Axe": 9}, dlc))
    report = compare().json
    cells = change_of(report, "/Game/CT_All")["changedCells"]
    assert [(cell["row"], cell["field"], cell["before"], cell["after"]) for cell in cells] == [("Axe", "Price", 5, 9)]
    assert change_of(report, dlc)["addedValues"] == {"Axe": {"Price": 9, "Label": "A Axe"}}


def test_one_profile_for_both_sides(shop, compare, tmp_path):
    trial = tmp_path / "trial.yaml"
    trial.write_text(json.dumps({"gameRules": [game_rule(ITEMS, "Price max 6", id="cheap")]}))
    shop.import_items(PRICES | {"Axe": 8})
    shop.write("rowtether.json", "{ broken")
    ran = compare("--profile", trial)
    assert (ran.code, ran.json["profileChanged"]) == (1, False)
    assert (classified(ran.json, "new"), classified(ran.json, "unchanged")) == ([("cheap", "Axe")], [("cheap", "Bow")])


def test_old_versions_of_some_files_as_the_baseline(shop, cli, tmp_path):
    old = Game.__new__(Game)
    old.root = tmp_path / "old"
    old.write(LOOT_CSV, (shop.root / LOOT_CSV).read_bytes())
    shop.edit(LOOT_CSV, "Wolf,Axe", "Wolf,Saw")
    shop.write(DOOR, w.asset("/Game/BP_Door", {ITEMS: ["Key"]}))
    (tmp_path / "added.txt").write_text(f"{DOOR}\r\n\r\n")
    ran = cli(
        "compare", shop.root, "--base-files", old.root, "--added-from", tmp_path / "added.txt", "--format", "json"
    )
    assert classified(ran.json, "new") == [("asset-handles", "Key"), (f"ref:{LOOT}:Item", "Wolf")]


def test_what_is_staged_is_the_candidate(shop, compare, cli):
    shop.edit(LOOT_CSV, "Wolf,Axe", "Wolf,Saw")
    assert compare("--staged").code == 0
    shop.git("add", "-A")
    shop.edit(LOOT_CSV, "Wolf,Saw", "Wolf,Axe")
    assert (compare("--staged").code, compare().code) == (1, 0)
    assert cli("check", shop.root, "--staged", "--format", "json").json["totals"]["errors"] == 3
