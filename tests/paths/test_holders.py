"""What a change does to the assets that hold tables and data assets."""

import pytest

from tests.paths.content import POINTER, put_table
from tests.support import asset_writer as w
from tests.support.asset_games import file_of

CHECK = "asset-handles"
TABLE, GONE, DOOR, GATE = "/Game/DT", "/Game/DT_Gone", "/Game/BP_Door", "/Game/Walls/BP_Gate"
OAR, NET = "/Game/Items/DA_Oar", "/Game/Items/DA_Net"


@pytest.fixture(autouse=True)
def _table(game):
    put_table(game, w.INT, 1)


def put_holder(game, package, references=None, **more):
    game.write(file_of(package), w.asset(package, references, **more))


@pytest.mark.parametrize("before", [None, {}, {TABLE: []}])
def test_making_an_asset_hold_an_absent_table_is_an_error(game, check, compare, before):
    if before is not None:
        put_holder(game, DOOR, before)
    game.commit()
    put_holder(game, DOOR, {GONE: []})
    assert (compare().each("severity", "missing"), check().each("severity")) == ([("Error", GONE)], [("Warning",)])


def test_deleting_the_redirector_that_an_asset_goes_through_is_an_error(game, compare):
    game.write(file_of(GONE), w.redirector(GONE, TABLE))
    put_holder(game, DOOR, {GONE: []})
    game.commit()
    (game.root / file_of(GONE)).unlink()
    assert compare().each("severity", "file") == [("Error", file_of(DOOR))]


@pytest.mark.parametrize("new_place", [DOOR, GATE, "/Game/Walls/BP_Door"])
def test_an_asset_keeps_its_old_faults_when_it_is_saved_renamed_or_moved(game, compare, new_place):
    faults = {GONE: [], TABLE: ["lost", "mislaid"]}
    put_holder(game, DOOR, faults)
    game.commit()
    (game.root / file_of(DOOR)).unlink()
    put_holder(game, new_place, faults, size=8)
    if new_place == GATE:
        game.write(file_of(DOOR), w.redirector(DOOR, GATE))
    seen = compare()
    assert (seen.code, [finding["classification"] for finding in seen.report["findings"]]) == (0, ["unchanged"] * 3)


def test_a_copy_of_a_faulty_asset_has_new_faults(game, compare):
    put_holder(game, DOOR, {TABLE: ["lost"]})
    game.commit()
    put_holder(game, GATE, {TABLE: ["lost"]})
    assert compare().each("file") == [(file_of(GATE),)]


@pytest.mark.parametrize("engine", ["4.15", "4.27", "5.6"])
def test_deleting_a_table_that_an_asset_names_softly_is_an_error(game, compare, engine):
    put_table(game, w.INT, 1, package=GONE)
    put_holder(game, DOOR, soft=[GONE], engine=engine)
    game.commit()
    (game.root / file_of(GONE)).unlink()
    assert compare().each("severity", "file", "missing") == [("Error", file_of(DOOR), GONE)]


@pytest.fixture
def gear(game):
    for package in OAR, NET:
        game.write(file_of(package), w.data_asset(package, w.Struct("GearData", {"Price": w.INT}), {"Price": 1}))
    put_holder(game, DOOR, {OAR: []}, classes={OAR: "/Script/Game.GearData"})
    put_holder(game, GATE, soft=[OAR])
    game.profile(assetTables={"/Game/Gear": {"from": "/Game/Items/**"}})
    game.commit()


@pytest.mark.usefixtures("gear")
def test_deleting_a_data_asset_that_others_hold_is_an_error_unless_it_is_redirected(game, compare):
    (game.root / file_of(OAR)).unlink()
    seen = compare()
    assert seen.each("severity", "file") == [("Error", file_of(DOOR)), ("Error", file_of(GATE))]
    [removed] = seen.report["tables"][0]["removedKeys"]
    assert [use["file"] for use in removed["consumers"]] == [file_of(DOOR), file_of(GATE)]
    game.write(file_of(OAR), w.redirector(OAR, NET))
    assert compare().code == 0


@pytest.mark.usefixtures("gear")
@pytest.mark.parametrize(
    ("asked", "holders"),
    [(["Gear", "DA_Oar"], [DOOR, GATE]), (["Gear", "DA_Net"], []), (["DT"], ["/Game/BP_Shop"]), (["DT", "r0"], [])],
)
def test_impact_lists_the_holders(game, cli, monkeypatch, asked, holders):
    put_holder(game, "/Game/BP_Shop", {TABLE: []})
    monkeypatch.chdir(game.root)
    uses = cli("impact", *asked, "--format", "json").json["assets"]
    assert [(use["file"], use["origin"]) for use in uses] == [(file_of(each), "holder") for each in holders]


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("Loot", w.table("/Game/Art/Loot", w.Struct("Row", {"F": w.INT}), {}), 3),
        ("DT_Loot", POINTER, 3),
        ("T_Rock", POINTER, 0),
        ("BP_Rock", w.asset("/Game/Art/BP_Rock"), 0),
    ],
    ids=["a table", "a pointer named as a table", "a pointer named as art", "no table"],
)
def test_a_table_that_is_added_under_skip_paths_is_a_gap(game, compare, name, content, code):
    game.profile(skipPaths=["/Game/Art"])
    game.commit()
    game.write(f"Content/Art/{name}.uasset", content)
    assert compare().code == code


def test_a_new_table_that_skip_paths_lists_itself_is_no_gap(game, compare):
    game.profile(skipPaths=["/Game/Art", "/Game/Art/DT_Loot"])
    game.commit()
    put_table(game, w.INT, 1, package="/Game/Art/DT_Loot")
    assert compare().code == 0


@pytest.mark.parametrize(("before", "new"), [(None, [GONE]), ([TABLE], [GONE]), ([GONE], [])])
def test_making_an_asset_name_an_absent_table_softly_is_an_error(game, compare, before, new):
    if before:
        put_holder(game, DOOR, soft=before)
    game.commit()
    put_holder(game, DOOR, soft=[TABLE, GONE, "/Game/T_Gone", "/Kit/DT_Elsewhere"])
    seen = compare()
    assert (seen.code, seen.each("severity", "missing")) == (len(new), [("Error", table) for table in new])
