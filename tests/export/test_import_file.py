import json

import pytest

from pytest_rowtether.project.sources import Source
from pytest_rowtether.tables.diff import difference
from pytest_rowtether.tables.text_keys import key_changes
from pytest_rowtether.tables.writing.columns import Unwritable
from pytest_rowtether.tables.writing.import_file import import_file
from tests.export.every_type import FIELDS, KIND, ROWS
from tests.support import asset_writer as w
from tests.support.asset_games import ITEMS


def imported(studio, file):
    return studio.workspace().project().imported(ITEMS, Source(f"DT_Items{file.suffix}", file.data))


def test_json_is_spelled_as_the_engine_exports_it(studio):
    file = import_file(studio.items_of(FIELDS, ROWS).read())
    assert file.data.startswith(b'[\n\t{\n\t\t"Name": "axe",\n\t\t"Price": -5,\n')
    axe, bow = json.loads(file.data)
    assert axe == {
        "Name": "axe",
        "Price": -5,
        "Serial": "4611686018427387905",
        "Weight": 0.1,
        "Exact": 0.1 + 0.2,
        "bRare": True,
        "Code": "005",
        "Note": ROWS["axe"]["Note"],
        "Title": 'NSLOCTEXT("Items", "axe_title", "The \\"Axe\\"")',
        "Lore": 'LOCTABLE("/Game/ST_Lore.ST_Lore", "axe")',
        "Kind": "Magic potion",
        "Icon": "/Game/T_Axe.T_Axe",
        "Next": {"DataTable": "/Game/DT_Items.DT_Items", "RowName": "bow"},
        "Tag": {"TagName": "Item.Axe"},
        "Tags": {
            "GameplayTags": [{"TagName": "Item.Weapon.Axe"}],
            "ParentTags": [{"TagName": "Item.Weapon"}, {"TagName": "Item"}],
        },
        "Offset": {"X": 1e-9, "Y": 2, "Z": 1e22},
        "Part": {"Part Name": 'NSLOCTEXT("Items", "axe_part", "Head, (iron)")', "Weight": 2.5},
        "Drops": ["ore", "a, b"],
        "Costs": {'(TagName="Coin.Gold")': 2},
        "Limit": 3,
        "Effects": ['/Script/Game.Heal(Amount=5,Label=NSLOCTEXT("Items", "heal", "Heal"))', "None"],
    }
    assert "Limit" not in bow


@pytest.mark.parametrize(("name_field", "suffix"), [({}, ".json"), ({"Name": w.STRING}, ".csv")])
def test_every_type_comes_back(studio, name_field, suffix):
    table = studio.items_of(FIELDS | name_field, ROWS).read()
    file = import_file(table)
    again = imported(studio, file)
    assert (file.suffix, difference(table, again).cells, again.remarks) == (suffix, [], [])
    assert not key_changes(table, again).cells
    assert import_file(again) == file


def test_a_name_field_that_repeats_the_row_name_stays_json(studio):
    file = import_file(studio.items_of({"Name": w.NAME}, {"axe": {"Name": "axe"}}).read())
    assert file.data.count(b"Name") == 1
    assert imported(studio, file).rows() == {"axe": {"Name": "axe"}}


@pytest.mark.parametrize(("id", "start"), [("axe", '[\n\t{\n\t\t"Id": "axe"'), ("other", "\ufeffId,Id,Name\r\n")])
def test_the_import_key_field_holds_the_row_name(studio, id, start):
    rows = {"axe": {"Id": id, "Name": "Iron axe"}}
    project = studio.items_of({"Id": w.NAME, "Name": w.STRING}, rows, key_field="Id").workspace().project()
    file = import_file(project.table(ITEMS), project.asset(ITEMS))
    assert file.data.decode().startswith(start)
    assert imported(studio, file).rows() == rows


def test_an_entry_that_its_enum_has_lost_is_refused(studio):
    studio.items_of({"Kind": KIND}, {"axe": {"Kind": "Magic potion"}})
    studio.write("Content/E_Kind.uasset", w.blueprint_enum(w.Enum("/Game/E_Kind", ["Blade"])))
    with pytest.raises(Unwritable, match='the enum E_Kind has no entry "NewEnumerator1"'):
        import_file(studio.read())


def test_text_with_no_types_keeps_what_a_guess_would_lose(studio):
    studio.write("Content/DT_Items.csv", '---,A,B,C,D,E\naxe,005,1.10,12,"(x,""5"")","((ore,2))"\n')
    assert json.loads(import_file(studio.read()).data) == [
        {"Name": "axe", "A": "005", "B": "1.10", "C": 12, "D": ["x", 5], "E": {"ore": 2}}
    ]


def test_a_default_that_only_cpp_knows_is_left_out(studio):
    studio.items_of({"Price": w.INT, "Code": w.NAME}, {"axe": {}})
    table = studio.workspace().project().imported(ITEMS, Source("a.csv", b"---,Price\naxe,\n"))
    assert json.loads(import_file(table).data) == [{"Name": "axe"}]


@pytest.mark.parametrize(
    ("fields", "rows", "cause"),
    [
        ({"Price": w.INT}, {"iron axe": {}}, 'would rename its row "iron axe"'),
        ({"Price": w.INT}, {"None": {}}, 'would drop its row "None"'),
        ({"Range": w.FLOAT}, {"a": {}, "b": {"Range": float("inf")}}, "Range of its row b .* not a finite number"),
        ({"Price": w.INT}, {"a": {"Price": w.Raw(b"\1")}}, "Price of its row a cannot be written"),
        ({"Name": w.STRING}, {"a": {"Name": "=1+1"}}, r'would run "=1\+1" \(Name\) as a formula'),
    ],
)
def test_what_would_not_come_back_is_refused(studio, fields, rows, cause):
    with pytest.raises(Unwritable, match=cause):
        import_file(studio.items_of(fields, rows).read())
