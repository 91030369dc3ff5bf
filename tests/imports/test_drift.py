"""`source-drift`: what is a difference, how severe it is, and which file is the source."""

from hashlib import md5

import pytest

from tests.support.asset_writer import (
    BOOL,
    DOUBLE,
    FLOAT,
    HANDLE,
    INT,
    INT64,
    NAME,
    OBJECT,
    SOFT_OBJECT,
    STRING,
    TAG,
    TAGS,
    TEXT,
    VECTOR,
    Array,
    Enum,
    Map,
    Set,
    Struct,
    table,
)

PRICE = Struct("Item", {"Price": INT})
COST = Struct("Cost", {"Id": NAME, "Amount": INT})
DRIFTED = "Name,Price\nAxe,2\n"
AXE = {"Axe": {"Price": 1}}


def prices(*values):
    return {f"r{index}": {"Price": value} for index, value in enumerate(values)}


@pytest.mark.parametrize(
    ("imported", "severity", "advice"),
    [
        (True, "Warning", "edited in the editor"),
        (DRIFTED.replace("\n", "\r\n"), "Warning", "edited in the editor"),
        (None, "Warning", "No import is on record"),
        ("older", "Error", "find out which is newer"),
    ],
)
def test_the_hash_decides_the_severity(items, imported, severity, advice):
    [finding] = items.write(PRICE, AXE, DRIFTED, imported=imported).findings()
    assert (finding.severity, finding.file, finding.line) == (severity, "Content/Items.csv", 2)
    assert finding.message.startswith('A reimport would change Price from "1" to "2".')
    assert advice in finding.message


def test_rows_are_matched_by_name_in_any_order_and_case(items):
    stored = AXE | {"Bow": {"Price": 2}, "Old": {}}
    assert items.write(PRICE, stored, "---,PRICE\nNew,0\nbow,2\nAxe,1\n", imported="older").found() == [
        "source-drift Error row-added New",
        "source-drift Error row-removed Old",
    ]


@pytest.mark.parametrize(
    ("declared", "stored", "same", "other"),
    [
        (INT, 5, "5.0", "6"),
        (INT64, 2**53 + 1, str(2**53 + 1), str(2**53)),
        (FLOAT, 1 / 3, "0.333333", "0.333334"),
        (FLOAT, 2e-7, "0.000000", "0.0000003"),
        (DOUBLE, 1000 / 3, "333.333333", "333.333334"),
        (BOOL, True, "yes", "0"),
        (NAME, "Axe", "AXE", "Axes"),
        (STRING, "a\nb", "a\r\nb", "A\nb"),
        (STRING, "None", "None", ""),
        (TEXT, "Axe", 'INVTEXT("Axe")', "Axe "),
        (Enum("ERarity", ["Common", "Epic"]), "Epic", "ERarity::Epic", "Common"),
        (OBJECT, "/Game/A.A", "Texture2D'\"/game/a\"'", "/Game/B.B"),
        (SOFT_OBJECT, "/Game/A.A", "/Game/A", "None"),
        (VECTOR, (1, 2, 3), "(z=3, y=2, x=1)", "(X=1,Y=2,Z=4)"),
        (HANDLE, ("/Game/Items", "Axe"), "(DataTable=/Game/Items,RowName=axe)", "(DataTable=/Game/B,RowName=Axe)"),
        (TAG, "A.B", '(TagName="A.B")', "A.C"),
        (TAGS, ["A", "B"], '(GameplayTags=((TagName="B"),(TagName="A")))', '(GameplayTags=((TagName="A")))'),
        (Array(NAME), ["A", "B"], '("A", B)', "(B,A)"),
        (Array(NAME), ["A"], "(A)", "()"),
        (Set(NAME), ["A", "B"], "(B,A)", "(A,C)"),
        (Map(NAME, INT), {"A": 1, "B": 2}, "((B,2),(A,1))", "((A,2),(B,1))"),
        (Array(COST), [{"Id": "Ore", "Amount": 2}], "((Amount=2,Id=Ore))", "((Amount=2))"),
    ],
)
def test_spelling_is_no_drift_and_value_is(items, declared, stored, same, other):
    def found(cell):
        text = 'Name,F\nAxe,"' + cell.replace('"', '""') + '"\n'
        return items.write(Struct("Item", {"F": declared}), {"Axe": {"F": stored}}, text, imported="older").found()

    assert found(same) == []
    assert found(other) == ["source-drift Error cell Axe F"]


def test_one_unreadable_member_does_not_hide_a_change_in_another(items):
    items.write(Struct("Item", {"At": VECTOR}), {"Axe": {"At": (1, 2, 3)}}, 'Name,At\nAxe,"(X=9,Y=two,Z=3)"\n')
    assert items.found() == ["import Warning unreadable-cell Axe At", "source-drift Warning cell Axe At"]


def test_a_long_value_is_quoted_from_where_it_differs(items):
    start = "word " * 50
    items.write(Struct("Item", {"F": STRING}), {"Axe": {"F": f"{start}old"}}, f"Name,F\nAxe,{start}new\n")
    assert 'word old" to "…' in items.findings()[0].message


@pytest.mark.parametrize(
    ("stored", "found"),
    [
        (prices(0, 0, 0), []),
        (prices(1, 1, 7), ["source-drift Error reset r2 Price"]),
        (prices(1, 1, 0), ["source-drift Error reset r2 Price"]),
        (prices(5, 5, 5), ["source-drift NotEvaluable default Price"]),
    ],
)
def test_empty_cells_whose_default_no_file_shows(items, stored, found):
    assert items.write(PRICE, stored, "Name,Price\nr0,\nr1,\nr2,\n", imported="older").found() == found


def test_a_field_with_no_column_holds_its_default_unless_rows_differ(items):
    text = "Name,\nr0,\nr1,\nr2,\n"
    assert items.write(PRICE, prices(5, 5, 5), text, imported="older").found() == []
    assert items.write(PRICE, prices(5, 5, 7), text, imported="older").found() == ["source-drift Error reset r2 Price"]
    assert items.write(PRICE, prices(5, 5, 7), text, imported="older", flags=["bPreserveExistingValues"]).found() == []


def test_an_emptied_struct_is_not_passed(items):
    items.write(Struct("Item", {"At": VECTOR}), {"Axe": {"At": (1, 2, 3)}}, "Name,At\nAxe,\n", imported="older")
    assert items.found() == ["source-drift NotEvaluable default At"]


@pytest.mark.parametrize(("declared", "value"), [(OBJECT, "/Game/A.A"), (TEXT, "Axe"), (Array(NAME), ["A"])])
def test_an_empty_cell_filled_in_the_editor_is_not_taken_for_the_default(items, declared, value):
    items.write(Struct("Item", {"F": declared}), {"Axe": {"F": value}}, "Name,F\nAxe,\n")
    assert items.found() == ["source-drift Warning cell Axe F"]


def test_comment_lines_that_became_rows_are_left_to_import(items):
    items.write(PRICE, AXE | {"#Tools": {}}, "Name,Price\n# Tools,\nAxe,1\n")
    assert items.found() == ["import Warning comment"]


def test_a_source_that_cannot_be_read_is_not_passed(items):
    items.write(PRICE, AXE, 'Name,Price\nAxe,"1\n', imported="older")
    assert items.found() == ["import NotEvaluable source", "source-drift NotEvaluable source"]


@pytest.mark.parametrize(
    ("recorded", "hashed", "file", "text", "is_source"),
    [
        ("../Design/sheet.csv", False, "Design/Sheet.csv", DRIFTED, True),
        ("C:/Users/me/Sheet.csv", True, "Design/Sheet.csv", DRIFTED, True),
        ("../../../Sheet.csv", True, "Design/Items.csv", DRIFTED, True),
        ("../../../Sheet.csv", False, "Design/Items.csv", DRIFTED, False),
        ("", False, "Content/Items.csv", DRIFTED, True),
        ("", False, "Content/Items.csv", "Key,SourceString,Comment\nAxe,Hache,\n", False),
    ],
)
def test_which_file_is_the_source(game, recorded, hashed, file, text, is_source):
    digest = md5(text.encode() if hashed else b"older").hexdigest()
    game.write("Content/Items.uasset", table("/Game/Items", PRICE, AXE, source=recorded, md5=digest))
    game.write(file, text)
    assert [finding.file for finding in game.review().findings] == [file] * is_source
