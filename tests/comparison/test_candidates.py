"""`compare --candidate` previews an import."""

import pytest

from tests.comparison.shop import (
    ITEM,
    ITEMS,
    LOOT,
    LOOT_CSV,
    NPCS,
    PRICES,
    change_of,
    classified,
    items_asset,
    items_text,
    without,
)
from tests.support import asset_writer as w
from tests.support.projects import game_rule


@pytest.fixture
def preview(compare, tmp_path):
    def run(table, text, name="new.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return compare("--candidate", f"{table}={tmp_path / name}", base=None)

    return run


def test_the_same_text_changes_nothing(preview):
    ran = preview("DT_Items", items_text(PRICES))
    assert (ran.code, ran.json["tables"], classified(ran.json, "new")) == (0, [], [])


def test_what_it_would_break_and_mend(shop, preview):
    ran = preview(ITEMS, items_text(without("Cap") | {"Junk": 2}))
    assert (ran.code, classified(ran.json, "new")) == (1, [("asset-handles", "Cap")])
    assert classified(ran.json, "resolved") == [("priced", "Junk")]
    assert shop.git("status", "--porcelain") == ""


def test_it_is_typed_by_the_asset(preview):
    assert preview(ITEMS, items_text(PRICES).replace("Axe,5", "Axe,+05")).json["tables"] == []
    [cell] = change_of(preview(ITEMS, items_text(PRICES).replace("A Axe", "05")).json, ITEMS)["changedCells"]
    assert cell["after"] == "05"


def test_an_empty_cell_takes_the_default_of_a_blueprint_struct(shop, preview):
    struct = w.Struct("/Game/S_Gem", {"Price": w.INT}, {"Price": -4})
    shop.write("Content/S_Gem.uasset", w.blueprint_struct(struct))
    shop.write("Content/DT_Gems.uasset", w.table("/Game/DT_Gems", struct, {"Ruby": {"Price": 2}}))
    shop.profile(gameRules=[game_rule("/Game/DT_Gems", "Price min 1")])
    ran = preview("DT_Gems", "Name,Price\nRuby,\n")
    [finding] = ran.json["findings"]
    assert (ran.code, finding["state"], finding["value"]) == (1, "Fail", "-4")


def test_a_cpp_default_is_known_only_if_the_last_import_shows_it(shop, preview):
    emptied = items_text(PRICES).replace("Bow,7", "Bow,")
    assert preview(ITEMS, emptied).code == 3
    imported = items_text(PRICES).replace("Cap,3", "Cap,")
    shop.write("Content/Data/DT_Items.csv", imported)
    shop.write("Content/Data/DT_Items.uasset", items_asset(PRICES, text=imported))
    ran = preview(ITEMS, emptied)
    [cell] = change_of(ran.json, ITEMS)["changedCells"]
    assert (ran.code, cell["row"], cell["after"]) == (0, "Bow", 3)


POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("a.csv", "", 3),
        ("a.csv", 'Name,Price\nAxe,"5\n', 3),
        ("a.json", "[", 3),
        ("a.xlsx", "x", 3),
        ("a.ods", "x", 2),
        ("a.csv", POINTER, 2),
    ],
)
@pytest.mark.parametrize("selected", [True, False])
def test_a_candidate_that_cannot_be_read_is_never_green(shop, preview, name, text, code, selected):
    if not selected:
        shop.profile(tablePaths=[LOOT])
    assert preview(NPCS, text, name).code == code


def test_nor_is_it_over_a_table_that_could_not_be_read_either(shop, preview):
    shop.write(LOOT_CSV, 'Name,Item\nWolf,"Axe\n')
    assert preview(LOOT, 'Name,Item\nBear,"Axe\n').code == 3


def test_a_table_that_the_profile_leaves_out_is_reviewed(shop, preview):
    shop.profile(tablePaths=[LOOT])
    assert classified(preview(ITEMS, items_text(without("Cap"))).json, "new") == [("asset-handles", "Cap")]


def test_a_composite_cannot_be_imported_into(shop, preview):
    shop.write("Content/DT_All.uasset", w.composite("/Game/DT_All", ITEM, [ITEMS]))
    ran = preview("DT_All", items_text(PRICES))
    assert ran.code == 2
    assert "import into a parent: DT_Items" in ran.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either --base"),
        (["--head", "HEAD"], "Give either --base"),
        (["--base", "HEAD", "--candidate", "a=b"], "Give either --base"),
        (["--candidate", "DT_Items"], "TABLE=FILE"),
        (["--candidate", "DT_Items=absent.csv"], "absent.csv is unavailable"),
        (["--candidate", "DT_Items=Content"], "Content is unavailable"),
        (["--candidate", f"DT_Itmes={LOOT_CSV}"], "DT_Items"),
        (["--candidate", f"DT_Loot={LOOT_CSV}", "--candidate", f"{LOOT}={LOOT_CSV}"], "twice"),
        (["--base", "nowhere"], "names no commit"),
        (["--base=--all"], "names no commit"),
        (["--base", "HEAD", "--head", "nowhere"], "names no commit"),
        (["--base", "HEAD", "--root", ".."], "--root cannot be used"),
        (["--base", "HEAD", "Absent"], "does not exist"),
        (["--base", "HEAD", "absent.rowtether.json"], "does not exist"),
    ],
)
def test_bad_usage(shop, cli, monkeypatch, arguments, message):
    monkeypatch.chdir(shop.root)
    ran = cli("compare", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err
