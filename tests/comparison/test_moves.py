"""Moves and renames: none makes an old fault new, and none hides a new one."""

import pytest

from tests.support import asset_writer as w
from tests.support.asset_games import DOOR, ITEMS, SHOP, AssetGame, file_of
from tests.support.projects import game_rule


@pytest.fixture
def shop(tmp_path):
    return AssetGame(tmp_path / "game").build()


@pytest.mark.parametrize(("row", "code"), [("gone", 0), ("another", 1)])
def test_a_moved_blueprint_keeps_its_old_fault(shop, compare, row, code):
    shop.blueprint("gone")
    shop.commit()
    shop.remove(file_of(DOOR))
    shop.blueprint(row, "/Game/Doors/BP_Door")
    assert compare().code == code


@pytest.mark.parametrize(("package", "code"), [("/Game/DT_Items2", 0), ("/Game/DT_Wares", 3)])
def test_a_table_may_not_move_out_of_a_rules_glob(shop, compare, package, code):
    shop.profile(gameRules=[game_rule("/Game/DT_I*", "Price min 1")])
    shop.items("pin", package="/Game/DT_Inventory")
    shop.commit()
    shop.items("axe", "bow", package=package)
    shop.write(file_of(ITEMS), w.redirector(ITEMS, package))
    done = compare()
    assert (done.code, ["no longer covers it" in each for each in done.json["concerns"]]) == (code, [True] * bool(code))


@pytest.mark.parametrize(("least", "code"), [(1, 1), (0, 3)])
def test_renaming_a_field_does_not_excuse_loosening_its_rule(shop, compare, least, code):
    shop.profile(gameRules=[game_rule(ITEMS, "Price min 1")])
    shop.commit()
    shop.table(ITEMS, w.Struct("ItemRow", {"Cost": w.INT}), {"axe": {"Cost": 0}, "bow": {"Cost": 5}})
    shop.profile(gameRules=[game_rule(ITEMS, f"Cost min {least}")])
    assert compare().code == code


@pytest.mark.parametrize("old", ["/Game/DT_Old", "/Game/DT_Arms"])
def test_a_redirector_may_not_go_while_an_unread_asset_could_use_it(shop, compare, old):
    shop.write(file_of(old), w.redirector(old, ITEMS))
    shop.blueprint("axe", table=old)
    shop.leave_in_lfs(file_of(DOOR))
    shop.commit()
    assert compare().code == 0
    shop.remove(file_of(old))
    assert compare().code == 3


def test_a_saved_report_shows_that_a_row_was_renamed(shop, compare, cli, tmp_path):
    shop.blueprint("bow")
    shop.leave_in_lfs(file_of(DOOR))
    cli("check", shop.root, "--output", saved := tmp_path / "saved.json")
    assert compare(base=saved).code == 0
    shop.items("axe", "longbow")
    assert compare(base=saved).code == 3


@pytest.mark.parametrize(("row", "code"), [("AXE", 0), ("gone", 3)])
def test_a_handle_may_not_move_to_a_row_that_cannot_be_seen(shop, compare, row, code):
    shop.remove(file_of(SHOP))
    shop.leave_in_lfs(file_of(ITEMS))
    shop.blueprint("axe")
    shop.commit()
    shop.blueprint(row)
    assert compare().code == code


def test_a_renamed_row_may_keep_its_old_name_in_a_cell(shop, compare):
    shop.write("Content/DT_Tools.csv", "Name,Price,Label\nsaw,2,Saw\n")
    shop.profile(tablePaths=["/Game/DT_*"])
    shop.commit()
    shop.write("Content/DT_Tools.csv", "Name,Price,Label\nhandsaw,2,Saw\n")
    [table] = compare().json["tables"]
    assert [key["renamedTo"] for key in table["removedKeys"]] == ["handsaw"]


def test_a_table_that_moves_with_no_redirector_is_reported_as_moved(shop, compare, cli):
    shop.blueprint("axe")
    shop.commit()
    shop.remove(file_of(ITEMS))
    shop.items("axe", "bow", "saw", package="/Game/New/DT_Items")
    done = compare()
    [table] = done.json["tables"]
    assert (done.code, table["change"], table["addedRows"], table["removedRows"]) == (1, "moved", ["saw"], [])
    assert (table["movedFrom"], table["tablePath"]) == (f"{ITEMS}.DT_Items", "/Game/New/DT_Items.DT_Items")
    assert {use["file"] for use in table["leftBehind"]} == {file_of(DOOR), file_of(SHOP)}
    said = cli("compare", shop.root, "--base", "HEAD").out
    assert f'+PackageRedirects=(OldName="{ITEMS}",NewName="/Game/New/DT_Items")' in said
    assert "delete" not in said


@pytest.mark.parametrize(("kept", "changes"), [("abc", ["moved"]), ("ab", ["added", "removed"])])
def test_a_table_of_another_name_is_the_same_one_if_it_has_most_of_its_rows(shop, compare, kept, changes):
    shop.items(*"abcd", package="/Game/DT_Spare")
    shop.commit()
    shop.remove(file_of("/Game/DT_Spare"))
    shop.items(*kept, package="/Game/DT_Extra")
    assert sorted(table["change"] for table in compare().json["tables"]) == changes


def test_a_table_may_not_move_with_no_redirector_while_an_unread_asset_could_use_it(shop, compare):
    shop.remove(file_of(SHOP))
    shop.blueprint("axe")
    shop.leave_in_lfs(file_of(DOOR))
    shop.commit()
    shop.remove(file_of(ITEMS))
    shop.items("axe", "bow", package="/Game/New/DT_Items")
    assert compare().code == 3


def test_a_fault_in_a_file_that_can_no_longer_be_read_is_not_fixed(shop, compare):
    shop.blueprint("gone")
    shop.commit()
    shop.leave_in_lfs(file_of(DOOR))
    [finding] = compare().json["findings"]
    assert (finding["classification"], finding["why"]) == ("not_observed", "its file could not be read")
