import pytest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.values import Pairs, Unknown
from tests.support import asset_writer as w

KIND = w.Enum("/Game/E", ["Food", "Cold Drink"])
COST = w.Struct("/Game/Cost", {"Count": w.INT, "Kind": KIND}, {"Count": 3})
ITEM = w.Struct(
    "/Game/S",
    {"Max HP": w.INT, "Kind": KIND, "Cost": COST, "Costs": w.Array(COST), "Next": w.HANDLE, "At": w.VECTOR},
    {"Max HP": 100, "Cost": {"Count": 9}, "At": (1, 2, 3)},
)
ROWS = {"A": {}, "B": {"Max HP": 0, "Kind": "Cold Drink", "Cost": {"Kind": "Cold Drink"}, "Costs": [{}]}}


def type_assets(engine):
    texts = {"Cost": f"({COST.stored_names['Count']}=9)", "At": "1.0,2.0,3.0"}
    return {
        "S": w.blueprint_struct(ITEM, engine=engine, default_texts=texts),
        "Cost": w.blueprint_struct(COST, engine=engine),
        "E": w.blueprint_enum(KIND, engine=engine),
    }


@pytest.mark.parametrize("engine", w.ENGINES)
def test_defaults_are_filled_in_at_every_depth(read, engine):
    table = read(w.table("/Game/DT", ITEM, ROWS, engine=engine), **type_assets(engine))
    assert {field: table.column(field) for field in table.row_type.members} == {
        "Max HP": [100, 0],
        "Kind": ["Food", "Cold Drink"],
        "Cost": [{"Count": 9, "Kind": "Food"}, {"Count": 9, "Kind": "Cold Drink"}],
        "Costs": [[], [{"Count": 3, "Kind": "Food"}]],
        "Next": [{"DataTable": "None", "RowName": "None"}] * 2,
        "At": [{"X": 1, "Y": 2, "Z": 3}] * 2,
    }
    members = table.row_type.members
    assert (members["Max HP"].default, members["Max HP"].stored_name) == (100, ITEM.stored_names["Max HP"])
    assert members["Kind"].choices == {"NewEnumerator0": "Food", "NewEnumerator1": "Cold Drink"}
    assert members["Next"].is_handle
    assert (table.missing_types, table.row_struct_missing) == ([], False)


def test_a_table_saved_before_its_struct_changed(read):
    old = w.Struct("/Game/S", {"HP": w.INT, "Gone": w.INT, "Speed": w.FLOAT, "At": w.VECTOR, "Id": w.INT})
    fields = {"Health": w.INT, "Speed": w.DOUBLE, "At": w.VECTOR, "Id": w.NAME}
    new = w.Struct("/Game/S", fields, renamed={"Health": "HP"})
    rows = {"A": {"HP": 5, "Gone": 1, "Speed": 0.5, "At": (1, 2, 3), "Id": 4}}
    table = read(w.table("/Game/DT", old, rows, engine="4.27"), S=w.blueprint_struct(new))
    assert list(table.row_type.members) == list(fields)
    assert [table.column(field) for field in ("Health", "Speed", "At")] == [[5], [0.5], [{"X": 1, "Y": 2, "Z": 3}]]
    assert "saved as Int" in table.column("Id")[0].cause


def test_a_map_is_a_change_to_its_default(read):
    struct = w.Struct("/Game/S", {"Loot": w.Map(w.NAME, w.INT)}, {"Loot": {"A": 1, "B": 2, "C": 3}})
    change = w.Raw(lambda package: w.int32(1) + package.name("A") + w.int32(1) + package.name("B") + w.int32(7))
    data = w.table("/Game/DT", struct, {"R": {"Loot": change}})
    assert read(data, S=w.blueprint_struct(struct)).column("Loot") == [Pairs([("B", 7), ("C", 3)])]
    assert isinstance(read(data).column("Loot")[0], Unknown)


def test_an_older_map_takes_its_types_from_the_struct(read):
    struct = w.Struct("/Game/S", {"Spots": w.Map(KIND, w.VECTOR)})
    data = w.table("/Game/DT", struct, {"R": {"Spots": {"Food": (1, 2, 3)}}}, engine="4.27")
    table = read(data, S=w.blueprint_struct(struct, engine="4.27"), E=w.blueprint_enum(KIND))
    assert table.column("Spots") == [Pairs([("Food", {"X": 1, "Y": 2, "Z": 3})])]


@pytest.mark.parametrize("engine", ["4.27", "5.4"])
def test_nothing_is_guessed_without_the_types(read, engine):
    table = read(w.table("/Game/DT", ITEM, ROWS, engine=engine))
    left_out, stored = table.column("MaxHP")
    assert table.row_struct_missing
    assert (left_out.cause, stored) == ("the Blueprint struct /Game/S could not be loaded: it is absent", 0)
    assert table.column("Kind")[1].trace == "NewEnumerator1"
    assert isinstance(table.column("Costs")[1][0]["Kind"], Unknown)
    assert len(table.missing_types) == 3


def test_a_struct_that_contains_itself(read):
    struct = w.Struct("/Game/S", {"Children": w.Array(w.Struct("/Game/S", {}))})
    table = read(w.table("/Game/DT", struct, {"A": {}}), S=w.blueprint_struct(struct))
    assert "contains itself" in table.missing_types[0]


def test_structs_that_double_at_each_level_are_refused(read):
    struct, assets = w.INT, {}
    for level in range(40):
        struct = w.Struct(f"/Game/S{level}", {"A": struct, "B": struct})
        assets[struct.name] = w.blueprint_struct(struct)
    with pytest.raises(Unavailable, match="nested fields"):
        read(w.table("/Game/DT", struct, {"A": {}}), **assets)
