"""Data assets as tables."""

import json

import pytest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Absent
from pytest_rowtether.project.likely_asset_tables import likely_asset_tables
from tests.support import asset_writer as w
from tests.support.projects import Game, column_rule, game_rule

UNKNOWN = {"$unknown": "it is left at a default that only the C++ code knows", "stored": ""}
COST = w.Struct("Cost", {"Id": w.NAME, "Gold": w.INT})
ITEM = w.Struct("ItemData", {"Price": w.INT, "Title": w.TEXT, "Stats": w.Map(w.NAME, w.INT)})
DB = w.Struct("ItemDb", {"Items": w.Array(COST), "ByName": w.Map(w.NAME, COST), "Names": w.Array(w.NAME), "N": w.INT})
ITEMS = {"/Game/Items": {"class": "ItemData", "from": "/Game/Data/**"}}


@pytest.fixture
def game(tmp_path):
    game = Game(tmp_path)
    put(game, "Data/Axe", ITEM, Price=5, Title="Axe", Stats={"Cut": 2})
    put(game, "Data/Old/Saw", ITEM, Price=0)
    costs = [{"Id": "axe", "Gold": 1}, {"Id": "saw", "Gold": 2}, {"Id": "awl", "Gold": 0}]
    put(game, "Data/Db", DB, Items=costs, ByName={"Big": costs[0]}, Names=["a", "b"], N=1)
    game.write("Content/Data/Moved.uasset", w.redirector("/Game/Data/Moved", "/Game/Data/Axe"))
    game.profile(assetTables=ITEMS)
    return game


def put(game, name, struct, engine="5.4", **values):
    game.write(f"Content/{name}.uasset", w.data_asset(f"/Game/{name}", struct, values, engine=engine))


def table(game, **setting):
    if setting:
        game.profile(assetTables={"/Game/Items": {name.rstrip("_"): value for name, value in setting.items()}})
    return game.workspace().project().table("/Game/Items")


def test_a_row_for_each_asset_of_the_class(game):
    assert table(game).rows() == {
        "Axe": {"Price": 5, "Title": "Axe", "Stats": {"Cut": 2}},
        "Saw": {"Price": 0, "Title": UNKNOWN, "Stats": UNKNOWN},
    }
    assert table(game).places([1]) == [("Content/Data/Old/Saw.uasset", None)]
    assert table(game).keyed_cells("Title").raw[0].as_py().startswith("NSLOCTEXT(")


@pytest.mark.parametrize(
    ("setting", "rows"),
    [
        ({"field": "items", "key": "Id"}, {"axe": 1, "saw": 2, "awl": 0}),
        ({"field": "Items"}, {"0": 1, "1": 2, "2": 0}),
        ({"field": "ByName"}, {"Big": 1}),
        ({"field": "Names", "key": "Value"}, {"a": "a", "b": "b"}),
    ],
)
def test_a_row_for_each_element(game, setting, rows):
    found = table(game, from_="/Game/Data/Db", **setting).rows()
    assert {name: row.get("Gold", row.get("Value")) for name, row in found.items()} == rows


@pytest.mark.parametrize(
    ("setting", "cause", "is_absent"),
    [
        ({"from_": "/Game/Data/Db", "field": "Itemz"}, "none of its assets stores Itemz", False),
        ({"from_": "/Game/Data/Db", "field": "N"}, "no array or map", False),
        ({"from_": "/Game/Data/Db", "field": "Items", "key": "Idd"}, "correct `key`", False),
        ({"from_": "/Game/Data/**", "class_": "Nothing"}, "no asset of class Nothing", True),
        ({"from_": "/Game/Gone"}, "there is no Content/Gone.uasset", True),
        ({"from_": ["/Game/Gone", "/Game/Data/Axe"]}, "there is no Content/Gone.uasset", False),
        ({"from_": ["/Game/Gone/*", "/Game/Data/*"]}, "matches no asset", False),
        ({"from_": "/Game/Data"}, "is a folder", False),
        ({"from_": "/Plugin/**"}, "in no content folder", False),
    ],
)
def test_a_wrong_setting_gives_no_empty_table(game, setting, cause, is_absent):
    with pytest.raises(Unavailable, match=cause) as raised:
        table(game, **setting)
    assert isinstance(raised.value, Absent) is is_absent


def test_a_member_that_an_older_asset_lacks_is_unknown(game):
    older = w.Struct("ItemDb", {"Items": w.Array(w.Struct("Cost", {"Gold": w.INT}))})
    put(game, "Data/Older", older, Items=[{"Gold": 1}])
    assert table(game, from_="/Game/Data/*", class_="UItemDb").rows()["Older"]["Items"] == [{"Id": UNKNOWN, "Gold": 1}]


def test_a_class_takes_its_cpp_subclasses(game):
    put(game, "Data/Bow", w.Struct("BowData", ITEM.fields), Price=1)
    assert list(table(game).rows()) == ["Axe", "Saw"]
    header = "UCLASS() class GAME_API UWeaponData : public UItemData {};\n"
    header += "UCLASS()\nclass UBowData final\n  : public UWeaponData {};"
    game.write("Source/Game/Weapons.h", header)
    assert list(table(game).rows()) == ["Axe", "Bow", "Saw"]


def test_an_unreadable_asset_may_be_a_row(game):
    game.write("Content/Data/Broken.uasset", b"junk")
    with pytest.raises(Unavailable, match=r"Broken\.uasset may be one of its assets"):
        table(game)


def test_no_row_is_lost_to_a_repeated_name(game):
    put(game, "Data/New/Saw", ITEM, Price=9)
    assert (list(table(game).rows()), table(game).load_faults) == (["Axe", "Saw", "Saw (2)"], [])
    put(game, "Data/Db", DB, Items=[{"Id": "axe"}, {"Id": "AXE"}])
    (fault,) = table(game, from_="/Game/Data/Db", field="Items", key="Id").load_faults
    assert (fault.kind, fault.row, fault.loses_data) == ("duplicate-key", "AXE (2)", True)


@pytest.mark.parametrize("engine", ["4.27", "5.6"])
def test_a_blueprint_class_shows_its_defaults_and_its_parent(game, engine):
    fields = {"Price": w.INT, "Weight": w.INT, "Level": w.INT}
    base, sword = w.Struct("/Game/BP_Base", fields), w.Struct("/Game/BP_Sword", fields)
    made = w.blueprint_class(base, {"Price": 7}, engine=engine, variables=["Price", "Weight"])
    game.write("Content/BP_Base.uasset", made)
    made = w.blueprint_class(sword, {"Price": 8}, engine=engine, parent=f"{base.path}_C", variables=[])
    game.write("Content/BP_Sword.uasset", made)
    put(game, "Data/A", base, engine)
    put(game, "Data/B", sword, engine)
    put(game, "Data/C", sword, engine, Weight=3, Level=2)
    assert table(game, from_="/Game/**", class_="BP_Base").rows() == {
        "A": {"Price": 7, "Weight": 0, "Level": UNKNOWN},
        "B": {"Price": 8, "Weight": 0, "Level": UNKNOWN},
        "C": {"Price": 8, "Weight": 3, "Level": 2},
    }


def test_findings_lie_in_the_asset_and_other_tables_can_point_here(game):
    game.write("Content/Shop.csv", "Name,Item\nSmith,Axe\nBaker,Bread\n")
    game.profile(
        assetTables=ITEMS,
        gameRules=[game_rule("/Game/Items", "Price min 1")],
        rules=[column_rule("/Game/Shop", "Item", "/Game/Items")],
    )
    found = {(finding.row, finding.file) for finding in game.review().findings if finding.state == "Fail"}
    assert found == {("Saw", "Content/Data/Old/Saw.uasset"), ("Baker", "Content/Shop.csv")}


def test_a_comparison_shows_edits_and_removed_assets(game, cli):
    game.profile(assetTables=ITEMS, gameRules=[game_rule("/Game/Items", "Price min 0")])
    game.commit()
    put(game, "Data/Axe", ITEM, Price=6, Title="Axe", Stats={"Cut": 2})
    (game.root / "Content/Data/Old/Saw.uasset").unlink()
    (change,) = cli("compare", game.root, "--base", "HEAD", "--format", "json").json["tables"]
    assert (change["change"], change["removedRows"]) == ("changed", ["Saw"])
    assert [(cell["row"], cell["before"], cell["after"]) for cell in change["changedCells"]] == [("Axe", 5, 6)]
    (game.root / "Content/Data/Axe.uasset").unlink()
    (change,) = cli("compare", game.root, "--base", "HEAD", "--format", "json").json["tables"]
    assert (change["change"], change["removedRows"]) == ("removed", ["Axe", "Saw"])


def test_it_is_dumped_by_its_path_and_an_asset_by_its_file(game, cli, monkeypatch):
    monkeypatch.chdir(game.root)
    assert list(cli("dump", "/Game/Items", "--format", "json").json["rows"]) == ["Axe", "Saw"]
    assert cli("dump", "Content/Data/Old/Saw.uasset", "--format", "json").json["rows"] == {"Saw": {"Price": 0}}


def test_likely_tables_are_of_the_games_own_classes(game):
    put(game, "Data/Awl", ITEM, Price=1)
    game.profile()
    assert likely_asset_tables(game.workspace().project()) == []
    game.write("Source/Game/Game.Build.cs", "")
    found = likely_asset_tables(game.workspace().project())
    settings = {
        each.path: json.loads(each.setting.model_dump_json(by_alias=True, exclude_defaults=True)) for each in found
    }
    assert settings == {
        "/Game/AssetTables/ItemData": {"from": ["/Game/Data/**"], "class": "ItemData"},
        "/Game/AssetTables/Db_Items": {"from": ["/Game/Data/Db"], "field": "Items", "key": "Id"},
        "/Game/AssetTables/Db_Names": {"from": ["/Game/Data/Db"], "field": "Names", "key": "Value"},
    }
