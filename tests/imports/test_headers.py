"""What a C++ header settles for the two checks, and tables that are no DataTables."""

import pytest

from tests.support.asset_writer import FLOAT, INT, Enum, Struct, curve_table, string_table

HEADER = """
UENUM()
enum class ERarity : uint8 { Common, Epic UMETA(DisplayName = "Very rare") };

USTRUCT()
struct FItem : public FTableRowBase
{
    GENERATED_BODY()
%s
};
"""


def declare(items, *members):
    items.game.write("Source/Game/Item.h", HEADER % "\n".join(f"UPROPERTY(EditAnywhere) {each};" for each in members))


@pytest.mark.parametrize("text", ["Name,Stack\nAxe,\nBow,\n", "Name,\nAxe,\nBow,\n"])
def test_an_edit_to_every_row_is_not_taken_for_the_default(items, text):
    declare(items, "int32 Stack = 1")
    struct = Struct("Item", {"Stack": INT})
    assert items.write(struct, {"Axe": {"Stack": 1}, "Bow": {"Stack": 1}}, text).found() == []
    assert items.write(struct, {"Axe": {"Stack": 5}, "Bow": {"Stack": 5}}, text).found() == [
        "source-drift Warning cell Axe Stack",
        "source-drift Warning cell Bow Stack",
    ]


@pytest.mark.parametrize(("stored", "drifts"), [(0, False), (1.5, False), (2, True)])
def test_a_blank_float_may_be_zero_or_the_default(items, stored, drifts):
    declare(items, "float Weight = 1.5f")
    items.write(Struct("Item", {"Weight": FLOAT}), {"Axe": {"Weight": stored}}, "Name,Weight\nAxe,\n")
    assert bool(items.found()) == drifts


def test_a_deleted_field_is_no_drift(items):
    declare(items, "int32 Price = 0")
    stored = {"Axe": {"Price": 1, "Old": 5}, "Bow": {"Price": 2, "Old": 6}}
    items.write(Struct("Item", {"Price": INT, "Old": INT}), stored, "Name,Price\nAxe,1\nBow,2\n", imported="older")
    assert items.found() == []


def test_a_new_field_is_no_unknown_column(items):
    declare(items, "int32 Price = 0", "int32 Stack = 1")
    items.write(Struct("Item", {"Price": INT}), {"Axe": {"Price": 1}}, "Name,Price,Stack\nAxe,1,9\n", imported="older")
    assert items.found() == ["source-drift Error cell Axe Stack"]
    assert items.as_source().found() == []


def test_a_choice_that_the_header_lacks_is_lost(items):
    declare(items, "ERarity Rarity = ERarity::Common")
    text = "Name,Rarity\na,epic\nb,ERarity::Epic\nc,Very rare\nd,1\ne,Epik\n"
    items.write(Struct("Item", {"Rarity": Enum("ERarity", ["Common", "Epic"])}), {"a": {}}, text)
    assert items.as_source().found() == ["import Error unreadable-cell e Rarity"]


def test_string_and_curve_tables_are_not_judged_as_data_tables(items):
    game = items.game
    game.write("Content/Words.uasset", string_table("/Game/Words", {"Go on": "a", "go on": "b"}))
    game.write("Content/Words.csv", "Key,SourceString\nGo on,x\ngo on,y\n")
    game.write("Content/Speeds.uasset", curve_table("/Game/Speeds", {"Run": [(1, 2)]}))
    game.write("Content/Speeds.csv", "Name,1,2\nRun,5,6\n")
    game.write("Content/Loose.csv", "Key,SourceString\nGo on,x\ngo on,y\n")
    game.profile(tablePaths=["/Game/Words", "/Game/Speeds", "/Game/Loose"])
    assert (items.found(), game.review().coverage.rows) == ([], 5)


def test_a_display_name_is_no_import_name(items):
    items.game.write("Source/Game/Item.h", HEADER % 'UPROPERTY(meta=(DisplayName="Top Price")) int32 Cost = 0;')
    items.write(Struct("Item", {"Cost": INT}), {"Axe": {"Cost": 0}}, "Name,Top Price\nAxe,9\n")
    assert items.found() == ["import Error misspelt-column Top Price"]
    assert items.findings()[0].advice == 'A DisplayName is not imported, so write "Cost".'
