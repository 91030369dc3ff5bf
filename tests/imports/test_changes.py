"""What a comparison makes of edits to text and to assets beside it."""

from hashlib import md5

import pytest

from pytest_rowtether.tables.cells.decoding import decode
from tests.support.asset_writer import INT, STRING, Enum, Struct, table

PRICE = Struct("Item", {"Price": INT})


def compare(cli, game):
    return cli("compare", game.root, "--base", "HEAD", "--format", "json")


def new_findings(ran):
    return [(f["severity"], f["kind"], f["row"]) for f in ran.json["findings"] if f["classification"] == "new"]


def edit_text(cli, game, before, after):
    game.profile(tablePaths=["/Game/Items"])
    game.write("Content/Items.csv", before)
    game.commit()
    game.write("Content/Items.csv", after)
    return compare(cli, game)


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("1.10", "1.1", ("1.10", 1.1)),
        ("Act1::Intro", "Act2::Intro", ("Act1::Intro", "Act2::Intro")),
        ("1", "1.0", ("1", "1.0")),
        ("true", "1", ("true", "1")),
        ("A'/Game/X.X'", "B'/Game/X.X'", ("A'/Game/X.X'", "B'/Game/X.X'")),
        ("(V=1.10,N=1)", "(V=1.1,N=2)", ({"V": "1.10", "N": 1}, {"V": 1.1, "N": 2})),
        ("2.500000", "3.000000", (2.5, 3.0)),
        ("(A=x,B=1)", '(B=1, A="x")', None),
        ("a\nb", "a\r\nb", None),
    ],
)
def test_with_no_types_every_edit_beyond_quoting_is_shown(cli, game, before, after, shown):
    ran = edit_text(cli, game, *('Name,F\nAxe,"' + cell.replace('"', '""') + '"\n' for cell in (before, after)))
    cells = [(cell["before"], cell["after"]) for changed in ran.json["tables"] for cell in changed["changedCells"]]
    assert cells == ([shown] if shown else [])


def test_verbatim_values_keep_their_text(game):
    game.write("Content/Items.csv", "Name,F\na,1.10\nb,1.5\nc,Act1::Intro\n")
    cells = game.workspace().project().table("/Game/Items").cells("F")
    assert (decode(cells), decode(cells, verbatim=True)) == ([1.1, 1.5, "Intro"], ["1.10", 1.5, "Act1::Intro"])


def test_the_baseline_shows_that_the_key_column_moved(cli, game):
    ran = edit_text(cli, game, "Item,Price\nAxe,1\nBow,2\n", "Price,Item\n1,Axe\n2,Bow\n")
    assert (ran.code, new_findings(ran)) == (1, [("Error", "layout", None)])


@pytest.mark.parametrize(("cell", "kind"), [("#REF!", "unreadable-cell"), ("1,", "empty-surplus")])
def test_a_source_that_newly_loses_data_fails(cli, items, cell, kind):
    items.write(PRICE, {"Axe": {"Price": 1}}, "Name,Price\nAxe,1\n").game.commit()
    items.game.write("Content/Items.csv", f"Name,Price\nAxe,{cell}\n")
    ran = compare(cli, items.game)
    assert (ran.code, kind in [found[1] for found in new_findings(ran)]) == (1, True)


def test_a_conflict_that_a_change_brings_is_its_only_error(cli, items):
    items.write(PRICE, {"Axe": {"Price": 1}}, "Name,Price\nAxe,1\n").game.commit()
    items.game.write("Content/Items.csv", "Name,Price\n<<<<<<< HEAD\nAxe,1\n=======\nAxe,2\n>>>>>>> topic\n")
    ran = compare(cli, items.game)
    assert (ran.code, [found for found in new_findings(ran) if found[0] == "Error"]) == (
        1,
        [("Error", "conflict", None)],
    )


STALE = "Name,Price\nAxe,9\nBow,2\nSaw,3\n"
BEFORE = {"Axe": {"Price": 1}, "Bow": {"Price": 2}, "Saw": {"Price": 3}}
EDITED = {"Axe": {"Price": 1}, "Bow": {"Price": 5}, "Pick": {"Price": 3}}


def test_editing_the_asset_beside_a_stale_source_only_warns(cli, items):
    items.write(PRICE, BEFORE, STALE, imported="older").game.commit()
    ran = compare(cli, items.write(PRICE, EDITED, STALE, imported="older").game)
    new = [("Warning", "row-added", "Saw"), ("Warning", "row-removed", "Pick"), ("Warning", "cell", "Bow")]
    assert (ran.code, sorted(new_findings(ran))) == (0, sorted(new))
    assert [f["severity"] for f in ran.json["findings"] if f["row"] == "Axe"] == ["Error"]


def test_so_does_importing_a_newer_file_that_is_not_committed(cli, items):
    items.write(PRICE, BEFORE, STALE).game.commit()
    ran = compare(cli, items.write(PRICE, EDITED, STALE, imported="newer").game)
    assert (ran.code, {severity for severity, *_ in new_findings(ran)}) == (0, {"Warning"})


def test_it_is_an_error_if_the_source_changed_too(cli, items):
    items.write(PRICE, BEFORE, STALE, imported="older").game.commit()
    assert compare(cli, items.write(PRICE, EDITED, STALE.replace("Saw,3", "Saw,4"), imported="older").game).code == 1


TEXT = 'Name,Note\nAxe,"é\nb"\nBow,c\n'
FORMS = {
    "LF": TEXT.encode(),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "as a spreadsheet saves it": b'\xef\xbb\xbfName,Note\r\nAxe,"\xc3\xa9\nb"\r\nBow,c\r\n',
    "UTF-16": ("\ufeff" + TEXT.replace("\n", "\r\n")).encode("utf-16-le"),
}


@pytest.mark.parametrize("imported", FORMS)
@pytest.mark.parametrize("checked_out", FORMS)
def test_line_ends_and_encodings_change_neither_cells_nor_the_hash(items, imported, checked_out):
    stored, struct = {"Axe": {"Note": "é\r\nb"}, "Bow": {"Note": "edited"}}, Struct("Item", {"Note": STRING})
    digest = md5(FORMS[imported]).hexdigest()
    items.game.write("Content/Items.uasset", table("/Game/Items", struct, stored, source="Items.csv", md5=digest))
    items.game.write("Content/Items.csv", FORMS[checked_out])
    assert items.previewed()["Axe"] == {"Note": "é\nb"}
    assert items.found() == ["source-drift Warning cell Bow Note"]


@pytest.mark.parametrize("imported", ["older", None])
def test_drift_is_judged_cell_by_cell(cli, items, imported):
    rows = {"Axe": {"Price": 1}, "Bow": {"Price": 2}}
    items.write(PRICE, rows, "Name,Price\nAxe,1\nBow,2\n", imported=imported)
    items.game.commit()
    items.write(PRICE, rows | {"Axe": {"Price": 5}}, "Name,Price\nAxe,1\nBow,7\n", imported=imported)
    assert sorted(new_findings(compare(cli, items.game))) == [("Error", "cell", "Bow"), ("Warning", "cell", "Axe")]


@pytest.mark.parametrize("imported", [True, "older"])
@pytest.mark.parametrize(
    ("text", "is_source"),
    [("Name,Depth\nBay,2\n", False), ("Name,Depth\nAxe,2\n", True), ("Name,Price\nBay,2\n", True)],
)
def test_a_recorded_file_is_the_source_only_if_it_shares_a_row_or_a_field(items, imported, text, is_source):
    items.write(PRICE, {"Axe": {"Price": 1}}, text, imported=imported)
    assert bool(items.found()) == is_source


def test_a_source_that_a_change_overwrites_with_another_table_stays_the_source(cli, items):
    before = "Name,Price\nAxe,1\n"
    items.write(PRICE, {"Axe": {"Price": 1}}, before).game.commit()
    items.write(PRICE, {"Axe": {"Price": 1}}, "Name,Depth\nBay,2\n", imported=before)
    assert compare(cli, items.game).code == 1


def test_renaming_the_first_entry_of_an_enum_loses_nothing_that_was_imported(cli, items):
    for first in ("Common", "Plain"):
        struct = Struct("/Game/S_Item", {"Rarity": Enum("/Game/E_Rarity", [first, "Epic"])})
        items.write(struct, {"Axe": {}, "Bow": {"Rarity": "Epic"}}, "Name,Rarity\nAxe,Common\nBow,Epic\n")
        if first == "Common":
            items.game.commit()
    assert new_findings(compare(cli, items.game)) == [("Warning", "unreadable-cell", "Axe")]


RARITIES = "Name,Rarity\nAxe,{0}\nSaw,{0}\nBow,{1}\n"
RARITY = Struct("/Game/S_Item", {"Rarity": Enum("/Game/E_Rarity", ["Plain", "Epic"])})


@pytest.mark.parametrize(
    ("spelling", "other", "code"), [("Common", "Epic", 0), ("Epik", "Epic", 1), ("Common", "Plain", 1)]
)
def test_with_no_baseline_a_former_name_of_the_first_entry_is_told_from_a_slip(cli, items, spelling, other, code):
    items.write(RARITY, {"Axe": {}, "Saw": {}, "Bow": {"Rarity": other}}, RARITIES.format(spelling, other))
    found = cli("check", items.game.root, "--format", "json").json["findings"]
    assert [each["severity"] for each in found if each["ruleId"] == "import"] == ["Error" if code else "Warning"] * 2


def test_a_new_import_has_no_former_name_of_an_entry(cli, items):
    for spelling in ("Plain", "Mythic"):
        items.game.commit()
        items.write(RARITY, {"Axe": {}, "Saw": {}, "Bow": {"Rarity": "Epic"}}, RARITIES.format(spelling, "Epic"))
    assert [severity for severity, _, _ in new_findings(compare(cli, items.game))] == ["Error"] * 2
