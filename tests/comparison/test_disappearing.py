"""A source, table or profile that drops out of sight takes no check with it unnoticed."""

import json

import pytest

from pytest_rowtether.project.discovery import unpaired_text_notes
from pytest_rowtether.workspace import Workspace
from tests.comparison.shop import (
    ITEM,
    ITEMS,
    ITEMS_ASSET,
    ITEMS_CSV,
    LOOT,
    LOOT_CSV,
    LOOT_TEXT,
    NPCS,
    NPCS_ASSET,
    PRICES,
    change_of,
    classified,
    hidden,
    items_asset,
    items_text,
    minded,
    profile,
    without,
)
from tests.support import asset_writer as w
from tests.support.projects import game_rule

DESIGN = "Design/DT_Items.csv"
ACCEPT = "--accept-profile-change"


def move_source(shop, prices):
    shop.delete(ITEMS_CSV)
    shop.write(DESIGN, items_text(prices))


@pytest.mark.parametrize("how", ["moved earlier", "moved now", "copy kept", "header misspelt"])
def test_a_source_stays_the_source_when_edited(shop, compare, how):
    if how == "header misspelt":
        shop.write(ITEMS_ASSET, items_asset(PRICES))
        shop.commit()
        shop.write(ITEMS_CSV, items_text(without("Axe")).replace("Price", "Prise"))
    elif how == "moved now":
        move_source(shop, without("Axe"))
    else:
        move_source(shop, PRICES)
        shop.commit()
        shop.write(DESIGN, items_text(without("Axe")))
        if how == "copy kept":
            shop.write("Backup/DT_Items.csv", items_text(PRICES))
    ran = compare()
    assert (ran.code, ("source-drift", "Axe") in classified(ran.json, "new")) == (1, True)
    [key] = change_of(ran.json, ITEMS)["removedKeys"]
    assert sorted(consumer["row"] for consumer in key["consumers"]) == ["Bear", "Smith", "Wolf"]


def test_a_saved_report_recalls_the_source(cli, shop, compare, tmp_path):
    move_source(shop, PRICES)
    cli("check", shop.root, "--format", "json", "--output", tmp_path / "saved.json")
    shop.write(DESIGN, items_text(without("Axe")))
    ran = compare(base=tmp_path / "saved.json")
    assert (ran.code, classified(ran.json, "new")) == (1, [("source-drift", "Axe")])
    shop.delete(DESIGN)
    assert compare(base=tmp_path / "saved.json").code == 0


def test_a_former_source_is_let_go_once_another_is_imported(shop, compare):
    move_source(shop, PRICES)
    shop.commit()
    prices = PRICES | {"Bow": 8}
    shop.write(ITEMS_ASSET, items_asset(prices, text=items_text(prices)))
    assert compare().code == 0


@pytest.mark.parametrize(
    ("text", "notes"), [(items_text(without("Axe")), 1), (items_text(PRICES), 0), ("Key,SourceString\nAxe,Hache\n", 0)]
)
def test_a_file_that_may_be_the_source_gets_a_note(shop, text, notes):
    shop.delete(ITEMS_CSV)
    shop.write(DESIGN, text)
    found = unpaired_text_notes(Workspace.open(shop.root).project(), [ITEMS, LOOT, NPCS])
    assert [note.split()[0] for note in found] == [DESIGN] * notes


def move_loot(shop, package, text):
    shop.delete(LOOT_CSV)
    shop.write(f"Content{package.removeprefix('/Game')}.csv", text)
    shop.profile(**json.loads(json.dumps(profile()).replace(LOOT, package)))


PLACES = pytest.mark.parametrize("package", ["/Game/New/DT_Loot", "/Game/New/DT_Drops"])


@PLACES
def test_a_plain_move_is_green_and_keeps_old_faults_old(shop, compare, package):
    move_loot(shop, package, LOOT_TEXT)
    ran = compare()
    assert (ran.code, (f"ref:{package}:Extras", "Bear") in classified(ran.json, "unchanged")) == (0, True)


def test_a_destination_can_move_too(shop, compare):
    shop.delete(ITEMS_ASSET, ITEMS_CSV, NPCS_ASSET, "Content/BP_Chest.uasset")
    shop.write("Content/New/DT_Items.uasset", items_asset(PRICES, "/Game/New/DT_Items"))
    moved = json.dumps(profile() | {"tablePaths": [ITEMS, LOOT]}).replace(ITEMS, "/Game/New/DT_Items")
    shop.profile(**json.loads(moved))
    assert compare().code == 0


@PLACES
@pytest.mark.parametrize("selected", [True, False])
@pytest.mark.parametrize("before", [[ITEMS, LOOT, NPCS], ["/Game/Data/*"]])
def test_a_move_does_not_shake_off_a_rule(shop, compare, package, selected, before):
    shop.amend(tablePaths=before)
    shop.commit()
    move_loot(shop, package, LOOT_TEXT.replace("Wolf,Axe", "Wolf,Ghost"))
    shop.amend(tablePaths=[ITEMS, NPCS, *[package] * selected], rules=[], gameRules=profile()["gameRules"][:1])
    ran = compare()
    assert (ran.code, hidden(ran.json)) == (3, [(f"ref:{package}:Item", "Wolf")])
    assert compare(ACCEPT).code == 0


def test_an_unused_table_can_go_with_its_rules_while_another_comes(shop, compare):
    shop.delete(LOOT_CSV)
    shop.write("Content/DT_Other.csv", "Name,Item,Extras,Weight\nRat,Ghost,,0\n")
    shop.amend(tablePaths=[ITEMS, NPCS, "/Game/DT_Other"], rules=[], gameRules=profile()["gameRules"][:1])
    assert compare().code == 0


@pytest.fixture
def second(shop):
    shop.write("caps.rowtether.json", json.dumps({"gameRules": [game_rule(ITEMS, "Price max 9")]}))
    shop.commit()
    return shop.root / "caps.rowtether.json"


def test_deleting_one_of_two_profiles_has_to_be_accepted(cli, shop, compare, second):
    second.unlink()
    for ran in (compare(), compare(path=shop.root / "rowtether.json")):
        assert (ran.code, [concern.split()[0] for concern in ran.json["concerns"]]) == (3, [second.name])
    blockers = cli("gate", shop.root, "--baseline", "HEAD", "--format", "json").json["blockers"]
    assert any(second.name in blocker for blocker in blockers)
    assert compare(ACCEPT).code == 0


@pytest.mark.parametrize("name", ["limits.rowtether.yaml", "Content/caps.rowtether.json"])
def test_renaming_it_does_not(shop, compare, second, name):
    second.rename(shop.root / name)
    assert compare(path=shop.root / "rowtether.json").code == 0


SPARE = "/Game/Data/DT_Spare"


@pytest.mark.parametrize(
    ("imported", "of_class", "setting", "code"),
    [
        (SPARE, "/Script/Engine.DataTable", "Error", 1),
        ("/Game/DT_Old", "/Script/Engine.DataTable", "Error", 1),
        (SPARE, "/Script/Game.Catalogue", "Error", 1),
        (ITEMS, "/Script/Engine.DataTable", "Error", 0),
        (SPARE, "/Script/Engine.DataTable", "Off", 0),
    ],
)
def test_deleting_a_table_that_a_blueprint_holds_whole(cli, shop, compare, imported, of_class, setting, code):
    shop.write("Content/Data/DT_Spare.uasset", w.table(SPARE, ITEM, {"One": {}}))
    shop.write("Content/DT_Old.uasset", w.redirector("/Game/DT_Old", SPARE))
    shop.write("Content/BP_Shop.uasset", w.asset("/Game/BP_Shop", {imported: []}, classes={imported: of_class}))
    shop.amend(tablePaths=["/Game/Data/*"], builtins={"asset-handles": setting})
    shop.commit()
    shop.delete("Content/Data/DT_Spare.uasset")
    ran = compare()
    assert (ran.code, ran.json["concerns"]) == (code, [])
    is_in_header = code == 1 and of_class.endswith("DataTable")
    for command in ("check", "gate"):
        assert ('BP_Shop.uasset uses the table "DT_Spare"' in cli(command, shop.root).out) == is_in_header


def test_a_damaged_table_is_not_said_to_have_moved(shop, compare):
    shop.delete("rowtether.json")
    shop.commit()
    shop.write(NPCS_ASSET, (shop.root / NPCS_ASSET).read_bytes()[:300])
    ran = compare()
    said = " ".join(ran.json["concerns"])
    assert (ran.code, minded(ran.json), "tablePaths" in said) == (3, [(NPCS_ASSET, "new")], False)
