"""`import`: what it finds, and how severe that is."""

import pytest

from tests.support.asset_writer import (
    BOOL,
    INT,
    INT64,
    NAME,
    OBJECT,
    STRING,
    TEXT,
    VECTOR,
    Array,
    Enum,
    Map,
    Struct,
    asset,
)
from tests.support.projects import column_rule

PRICE = Struct("Item", {"Price": INT})
AXE = {"Axe": {"Price": 1}}
CLASS = Struct("Item", {"Actor": OBJECT})
BLUEPRINT = "Name,Actor\nAxe,/Script/Engine.Blueprint'/Game/BP_Axe.BP_Axe'\n"
LOSSES = {
    "surplus Bow": "Name,Price\nAxe,1\nBow,1,5\n",
    "duplicate-key Axe": "Name,Price\nAxe,1\nAxe,2\n",
    "empty-surplus Bow": "Name,Price\nAxe,1\nBow,2,\n",
    "case-key axe": "Name,Price\nAxe,1\naxe,2\n",
    "none-key NONE": "Name,Price\nAxe,1\nNONE,2\n",
    "empty-key": "Name,Price\nAxe,1\n,2\n",
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_loss_is_an_error_only_where_it_has_happened_or_the_text_is_what_ships(items, loss):
    assert items.write(PRICE, AXE, LOSSES[loss]).found() == [f"import Error {loss}"]
    assert items.write(PRICE, AXE, LOSSES[loss], imported="older").found() == [f"import Warning {loss}"]
    assert items.write(PRICE, AXE, LOSSES[loss], imported=None).found() == [f"import Warning {loss}"]
    assert items.as_source().found() == [f"import Error {loss}"]


@pytest.mark.parametrize("loss", LOSSES)
def test_a_row_put_back_by_hand_is_no_longer_lost(items, loss):
    found = items.write(PRICE, AXE | {"Bow": {"Price": 2}}, LOSSES[loss]).found()
    assert found[0] == f"import Warning {loss}"
    assert not any("Error" in finding for finding in found)


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ("Name,Price\nAxe\n", "short-row Axe"),
        ("Name,Price,price\nAxe,1,2\n", "duplicate-column Price"),
        ("Name,Price,Notes\nAxe,1,cheap\n", "unknown-column Notes"),
        ("Name,Price\nAxe,1.0f\n", "unreadable-cell Axe Price"),
    ],
)
def test_what_is_only_suspected_warns_and_drops_no_row(items, text, finding):
    assert items.write(PRICE, AXE, text).as_source().found() == [f"import Warning {finding}"]
    assert items.game.review().coverage.rows == text.count("\n") - 1


def test_references_to_a_dropped_row_fail(items):
    items.write(Struct("Item", {"Next": NAME}), {"Axe": {}}, "Name,Next\nAxe,Bow\nBow,a,b\n")
    items.as_source(rules=[column_rule("/Game/Items", "Next", "/Game/Items")])
    assert [(f.kind, f.row) for f in items.game.review().findings] == [("missing-row", "Axe"), ("surplus", "Bow")]


@pytest.mark.parametrize(("setting", "found"), [("Warning", ["import Warning surplus Bow"]), ("Off", [])])
def test_the_profile_sets_the_severity(items, setting, found):
    items.game.profile(builtins={"import": setting})
    assert items.write(PRICE, AXE, LOSSES["surplus Bow"]).found() == found


def test_an_unknown_column_is_an_error_unless_the_table_ignores_extra_fields(items):
    text = "Name,Price,Colour\nAxe,1,red\n"
    assert items.write(PRICE, AXE, text).as_source().found() == ["import Error unknown-column Colour"]
    assert items.write(PRICE, AXE, text, flags=["bIgnoreExtraFields"]).found() == []


def test_a_key_column_out_of_place_is_pointed_out(items):
    [finding] = items.write(PRICE, AXE, "Price,Name\n1,Axe\n").as_source().findings()
    assert "make it the first column" in finding.message


def test_a_misspelt_column_is_an_error_until_someone_fills_the_field_in(items):
    text = "Name,Prize\nAxe,1\nBow,2\n"
    assert items.write(PRICE, {"Axe": {}, "Bow": {}}, text).found() == ["import Error misspelt-column Prize"]
    assert items.write(PRICE, AXE | {"Bow": {"Price": 2}}, text).found() == [
        "import Warning misspelt-column Prize",
        "source-drift Warning reset Axe Price",
        "source-drift Warning reset Bow Price",
    ]
    assert "lacks" not in items.findings()[0].message


def test_a_title_that_was_imported_as_the_header_left_rows_of_defaults(items):
    text = "Shop items,\nName,Price\nAxe,1\nBow,2\n"
    assert items.write(PRICE, {"Name": {}, "Axe": {}, "Bow": {}}, text).found() == ["import Error layout"]


def test_a_studios_own_importer_may_accept_semicolons_and_drift_is_still_found(items):
    stored = AXE | {"Bow": {"Price": 3}}
    assert items.write(PRICE, stored, "Name;Price\nAxe;1\nBow;2\n").found() == [
        "import Warning layout",
        "source-drift Warning cell Bow Price",
    ]


def test_garbled_row_names_give_one_finding(items):
    text = "Name,Price\n도끼,1\n방패,2\n".encode("cp949")
    assert items.write(PRICE, {"??": {"Price": 1}}, text).found() == ["import Error code-page"]
    assert items.write(PRICE, {"도끼": {"Price": 1}, "방패": {"Price": 2}}, text).found() == [
        "import Warning code-page"
    ]
    assert items.as_source().found() == ["import Error code-page"]
    assert items.game.review().coverage.rows == 2


def test_a_question_in_repaired_text_is_not_garbling(items):
    text = "Name,Label\nAxe,Café?\n".encode("cp1252")
    items.write(Struct("Item", {"Label": TEXT}), {"Axe": {"Label": "Café?"}}, text)
    assert items.found() == ["import Warning code-page"]


@pytest.mark.parametrize(("stored", "severity"), [(10, "Error"), (3, "Warning"), (30, "Warning")])
def test_an_unreadable_number_is_lost_only_while_the_asset_holds_the_default(items, stored, severity):
    struct = Struct("/Game/S_Item", {"Price": INT}, {"Price": 10})
    items.write(struct, {"Axe": {"Price": stored}}, "Name,Price\nAxe,lots\n")
    assert items.found() == [f"import {severity} unreadable-cell Axe Price"]


def test_a_class_repaired_by_hand_would_be_lost_again(items):
    items.write(CLASS, {"Axe": {"Actor": "/Game/BP_Axe.BP_Axe_C"}}, BLUEPRINT)
    assert items.found() == ["import Warning not-a-class Axe Actor"]
    assert "Write /Game/BP_Axe.BP_Axe_C." in items.findings()[0].message
    assert items.as_source().found() == ["import Error not-a-class Axe Actor"]


def test_a_field_of_blueprints_may_name_one(items):
    assert items.write(CLASS, {"Axe": {"Actor": "/Game/BP_Axe.BP_Axe"}}, BLUEPRINT).found() == []
    assert items.as_source().found() == []


def test_a_reference_whose_target_is_there_now_needs_only_a_reimport(items):
    items.game.write("Content/T_Axe.uasset", asset("/Game/T_Axe"))
    items.write(CLASS, {"Axe": {}}, "Name,Actor\nAxe,/Game/T_Axe.T_Axe\n")
    assert items.found() == ["source-drift Warning cell Axe Actor"]
    assert "added after the import" in items.findings()[0].message


COST = Struct("Cost", {"Amount": INT})


@pytest.mark.parametrize(
    ("declared", "stored", "cell", "words"),
    [
        (BOOL, True, "x", "not true or false"),
        (Enum("/Game/E_Kind", ["Tool"]), "Tool", "Toll", "none of the choices"),
        (VECTOR, (1, 2, 3), "(1,2,3)", "have no names"),
        (VECTOR, (1, 2, 3), "(X=1,Y=two,Z=3)", "not a plain number"),
        (Array(NAME), ["A"], "A|B", "not in parentheses"),
        (Array(NAME), ["A"], "(A,B", "never closed"),
        (Map(NAME, INT), {"A": 1}, "((A,1,2))", "(key,value)"),
        (Array(COST), [{}], "((Amuont=2))", 'Did you mean "Amount"?'),
        (INT, 1, "1e3", "write the whole number out"),
    ],
)
def test_a_cell_that_its_type_cannot_take_is_named(items, declared, stored, cell, words):
    items.write(Struct("Item", {"F": declared}), {"Axe": {"F": stored}}, f'Name,F\n\nAxe,"{cell}"\n')
    [finding] = items.as_source().findings()
    severity = "Error" if finding.kind == "unreadable-cell" else "Warning"
    assert (finding.severity, finding.row, finding.field, finding.line) == (severity, "Axe", "F", 3)
    assert words in finding.message


DAMAGE = {"#N/A": "left an error", "1-Mar": "into a date", "3/1/2024": "into a date", "1.2E+11": "rounded a long"}
DAMAGE["7.12E+018"] = "rounded a long"


@pytest.mark.parametrize("value", DAMAGE)
@pytest.mark.parametrize("declared", [None, INT64, NAME, STRING], ids=["key", "integer", "name", "string"])
def test_spreadsheet_damage_is_named(items, declared, value):
    text = f"Name,Code\nAxe,12\nBow,{value}\n" if declared else f"Name,Code\nAxe,12\n{value},13\n"
    [finding] = items.write(Struct("Item", {"Code": declared or INT}), {"Axe": {}}, text).as_source().findings()
    assert (finding.value, finding.line) == (value, 3)
    assert DAMAGE[value] in finding.message


@pytest.mark.parametrize(
    ("cells", "damaged"),
    [("120001 1.2E+11", ["1.2E+11"]), ("axe #REF!", ["#REF!"]), ("0.5 1.2E+11", []), ("1 6E+00", []), ("#fff C#", [])],
)
def test_spreadsheet_damage_in_text_with_no_types(game, cells, damaged):
    game.write("Content/Items.csv", "Name,Code\n" + "".join(f"r{i},{cell}\n" for i, cell in enumerate(cells.split())))
    game.profile(tablePaths=["/Game/Items"])
    assert [finding.value for finding in game.review().findings] == damaged


def test_a_calendar_is_no_damage(items):
    text = "Name,Ends\n2024-01-01,2024-02-01\n2024-03-01,\n"
    assert items.write(Struct("Event", {"Ends": STRING}), {"x": {}}, text).as_source().found() == []


def test_lost_leading_zeros_are_named_in_keys_cells_and_references(items):
    stored = {"005": {"Next": "007"}, "007": {"Next": "005"}}
    items.write(Struct("Item", {"Next": NAME}), stored, "Name,Next\n5,007\n007,5\n", imported="older")
    assert [f.kind for f in items.findings() if "dropped leading zeros" in f.message] == ["row-added", "cell"]
    items.as_source(rules=[column_rule("/Game/Items", "Next", "/Game/Items")])
    items.game.write("Content/Items.csv", "Name,Next\n005,5\n")
    [broken] = items.game.review().findings
    assert "dropped leading zeros" in broken.message
