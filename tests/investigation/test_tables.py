"""`tables`, `inspect` and `rows`."""

import json

import pytest

from pytest_rowtether.investigation.inspection import inspect_table
from pytest_rowtether.investigation.rows import query_rows
from pytest_rowtether.investigation.window import Window
from pytest_rowtether.profile.model import Expression
from tests.support import asset_writer as w


def fields_of(cli, table):
    return {field["path"]: field for field in cli("inspect", table, "--format", "json").json["fields"]}


def test_tables_says_which_are_selected_and_what_it_could_not_identify(cli, shop, pointer):
    shop.write("Content/DT_Far.uasset", pointer)
    listed = cli("tables", "--format", "json").json
    assert {each["name"]: each["selected"] for each in listed["tables"]} == {
        "Items": True,
        "Loot": True,
        "Spare": False,
    }
    assert listed["unidentified"] == ["Content/DT_Far.uasset"]
    assert cli("tables", "--filter", "LOO", "--format", "json").json["total"] == 1


def test_inspect_describes_untyped_text(cli, shop):
    fields = fields_of(cli, "Loot")
    assert {path: field["looksLike"] for path, field in fields.items()} == {
        "$row": None,
        "Drops": "list of struct",
        "Drops.Item": "text",
        "Drops.Count": "number",
        "Costs": "map of text to number",
        "Costs.Key": "text",
        "Costs.Value": "number",
    }
    assert "allExist" in fields["Drops.Item"]["operators"]
    assert "allExist" not in fields["Costs.Key"]["operators"]  # It has no column rule.
    items = fields_of(cli, "Items")
    assert "min" in items["Price"]["operators"]
    assert not {"min", "distinct", "countMin", "allExist"} & set(items["Kind"]["operators"])


def test_inspect_asks_the_operators_about_typed_fields(cli, armoury):
    kind = w.Enum("/Game/E", ["Food", "Drink"])
    struct = w.Struct("S", {"On": w.BOOL, "Kind": kind, "Odds": w.Array(w.FLOAT), "Next": w.HANDLE})
    armoury.write("Content/E.uasset", w.blueprint_enum(kind))
    row = {"On": True, "Kind": "Drink", "Odds": [0.5], "Next": ("/Game/Old", "axe")}
    armoury.write("Content/T.uasset", w.table("/Game/T", struct, {"r": row}))
    fields = fields_of(cli, "T")

    def taking(operator):
        return [path for path, field in fields.items() if operator in field["operators"]]

    assert taking("eq") == list(fields)
    assert (taking("sumMax"), taking("exists"), taking("referenced")) == (["Odds"], ["Next"], ["$row"])
    assert (fields["Odds"]["elementType"], fields["Kind"]["choices"]) == ("float", ["Food", "Drink"])


@pytest.mark.parametrize(
    ("cell", "paths"),
    [("(A=" * 12 + "1" + ")" * 12, 9), ("(" + ",".join(f"M{n}=1" for n in range(300)) + ")", 256)],
    ids=["deep", "wide"],
)
def test_inspect_flags_a_cut_and_keeps_top_level_fields(game, cell, paths):
    game.write("Content/T.csv", f'Name,First,Last\nr,"{cell}",1\n')
    scope = game.workspace().scope()
    found = inspect_table(scope, scope.project.table("/Game/T"), Window(paths, 5))
    assert (found.total, found.truncated, [field.path for field in found.fields]) == (paths + 1, True, ["Last"])


def test_inspect_sees_a_rare_shape_in_a_large_table(cli, shop):
    lines = (f"r{n},{'(Id=1)' if n == 4321 else ''}\n" for n in range(5000))
    shop.write("Content/Big.csv", "Name,Rare\n" + "".join(lines))
    assert list(fields_of(cli, "Big")) == ["$row", "Rare", "Rare.Id"]


def test_rows_flags_those_whose_condition_is_unknown(cli, shop):
    found = cli("rows", "items", "-f", "price", "--where", "Price gt 1", "--format", "json").json
    assert [(row["name"], row["undecided"], row["line"]) for row in found["rows"]] == [
        ("axe", False, 2),
        ("cap", True, 4),
    ]
    assert cli("rows", "Items", "-f", "Price", "--where", "Price gt 1").out == (
        "Row      Price\naxe      5\ncap (?)  12x\n\n1 of 3 rows.\nThe condition is unknown for 1 more, marked (?).\n"
    )


def test_rows_follows_paths_into_collections(cli, shop):
    found = cli("rows", "Loot", "-f", "Drops.Count", "-f", "Costs[bow]", "--name", "RA", "--format", "json").json
    assert [row["values"] for row in found["rows"]] == [{"Drops.Count": [1, 2], "Costs[bow]": 2}]


@pytest.mark.parametrize(
    ("within", "window", "total", "names"),
    [(Window(1), Window(1, 5), 2, ["cap"]), (Window(0, 2), Window(), 1, ["bow"]), (Window(9, 9), Window(9), 0, [])],
)
def test_rows_can_be_searched_and_given_in_parts(shop, within, window, total, names):
    scope, where = shop.workspace().scope(), Expression(field="Kind", operator="eq", value="Weapon")
    found = query_rows(scope, scope.project.table("/Game/Items"), where=where, within=within, window=window)
    assert (found.total, [row.name for row in found.rows]) == (total, names)


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["rows", "Itms"], 'Did you mean "Items"'),
        (["rows", "Items", "-f", "Prise"], 'Did you mean "Price"'),
        (["rows", "Items", "--where", "Price > 1"], "FIELD OPERATOR"),
        (["rows", "Items", "--where", "Price gt many"], "gt takes a number"),
        (["rows", "Items", "--where", "Kind matches ("], "RE2"),
        (["rows", "Items", "-f", "\udc80"], "no field"),
        (["rows"], "Expected TABLE"),
        (["inspect", "Items", "nowhere"], "nowhere does not exist"),
        (["relationships", "Loot", "--field", "Drop"], 'Did you mean "Drops"'),
        (["relationships", "Loot", "--field", "Drops", "--suggest"], "no plain names"),
        (["impact", "Items", "axes"], 'Did you mean "axe"'),
        (["explain", "zz"], "no finding"),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(cli, shop, arguments, told):
    ran = cli(*arguments)
    assert (ran.code, ran.out) == (2, "")
    assert told in ran.err


def test_an_unreadable_table_is_not_shown_as_empty(cli, armoury, pointer):
    armoury.write("Content/Old.uasset", pointer)
    for command in ("rows", "inspect", "impact"):
        ran = cli(command, "/Game/Old")
        assert ran.code == 3
        assert "Old is unavailable: it is a Git LFS pointer" in ran.err


def test_every_way_to_name_the_project(cli, shop, monkeypatch):
    expected = cli("impact", "Items", "axe").out
    monkeypatch.chdir(shop.root.parent)
    (shop.root.parent / "axe").mkdir()  # A folder that is merely named like the row.
    for arguments in (
        ["Items", "axe", "game"],
        ["game", "Items", "axe"],
        ["Items", "axe", "-C", "game/rowtether.json"],
    ):
        assert cli("impact", *arguments).out == expected
    assert cli("impact", "Items", "axe").out == expected
    assert cli("impact", "Items", "game").out.startswith("Items: 5 uses (3 certain")
    cli("tables", "game", "-o", "out.json")
    assert json.loads((shop.root.parent / "out.json").read_bytes())["total"] == 3


def test_text_stays_aligned_and_inert(cli, shop):
    shop.write("Content/Odd.csv", 'Name,Note\n剣剣剣,"\x1b[2J\n::error::x"\nabc,##[error]\n')
    assert cli("rows", "Odd").out.splitlines()[:3] == [
        "Row     Note",
        r"剣剣剣  \x1b[2J\n::error::x",
        "abc     # #[error]",
    ]


def test_rows_shows_one_row_by_its_name(cli, shop):
    assert cli("rows", "Items", "BOW").out.splitlines()[:4] == ["bow", "  Kind   Weapon", "  Price  0", "  Most   9"]
    missing = cli("rows", "Items", "boww")
    assert (missing.code, 'Items has no row "boww". Did you mean "bow"?' in missing.err) == (2, True)


def test_one_long_cell_does_not_widen_every_line(cli, shop):
    shop.write("Content/Odd.csv", f"Name,A,B\na,1,2\nb,3,4\n{'c' * 150},5,6\n")
    assert len(cli("rows", "Odd").out.splitlines()[1]) < 60
