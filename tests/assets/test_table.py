import random
from struct import pack

import pytest

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.values import HANDLE, Unknown
from tests.support import asset_writer as w

ROW = w.Struct("ItemRow", {"Price": w.INT, "Label": w.STRING, "bSold": w.BOOL})
SMALL = w.table("/Game/DT", ROW, {"A": {}, "B": {}})


@pytest.mark.parametrize("engine", w.ENGINES)
def test_settings(read, engine):
    settings = {"source": "../竜.csv", "md5": "ab", "key_field": "Id", "flags": ["bIgnoreExtraFields"]}
    table = read(w.table("/Game/DT", ROW, {"Row_1": {}, "Row_01": {}}, engine=engine, **settings))
    assert (table.row_names, table.row_type.name, table.parents) == (["Row_1", "Row_01"], "ItemRow", None)
    assert (table.source_file, table.source_md5, table.key_field) == ("../竜.csv", "ab", "Id")
    assert table.ignore_extra_fields


def test_composite(read):
    assert read(w.composite("/Game/DT", ROW, ["/Game/A", "None", "/Game/B"])).parents == ["/Game/A", "/Game/B"]
    assert read(w.composite("/Game/DT", ROW, [])).parents == []


@pytest.mark.parametrize("engine", ["4.27", "5.4"])
def test_rows_that_depart_from_the_compiled_layout(read, engine):
    chance = random.Random(1)
    rows = [
        {"Price": n, "Label": "x" * chance.randrange(300 if n > 200 else 1), "bSold": chance.random() < 0.5}
        for n in range(900)
    ]
    stored = {f"Row_{n}": row for n, row in enumerate(rows)}
    stored["Row_700"] = w.Raw(lambda package: ROW.tags(package, {"bSold": True, "Price": -1}) + package.name("None"))
    rows[700] = {"Price": -1, "Label": Unknown("the asset does not store it"), "bSold": True}
    table = read(w.table("/Game/DT", ROW, stored, engine=engine))
    assert table.row_names == list(stored)
    for field in ROW.fields:
        assert table.column(field) == [row[field] for row in rows]


@pytest.mark.parametrize("engine", ["4.10", "5.3", "5.4"])
def test_types_are_merged_over_all_rows(read, engine):
    step = w.Struct("Step", {"Costs": w.Array(w.Struct("Cost", {"Item": w.HANDLE}))})
    rows = {f"R{n}": {"Steps": [{}] * (n % 2)} for n in range(200)} | {"Last": {"Steps": [{"Costs": [{}]}]}}
    table = read(w.table("/Game/DT", w.Struct("Row", {"Steps": w.Array(step)}), rows, engine=engine))
    assert table.row_type.members["Steps"].element.members["Costs"].element.members["Item"] == HANDLE


def test_no_truncation_gives_a_shorter_table(read):
    for length in range(len(SMALL)):
        with pytest.raises(Unavailable):
            read(SMALL[:length])


@pytest.mark.parametrize("count", [-1, 1, 3, 2**31 - 1])
def test_a_wrong_row_count_is_damage(read, count):
    data = w.table("/Game/DT", ROW, {"A_77": {}, "B": {}})
    count_at = data.rindex(w.int32(78)) - 8
    assert data[count_at : count_at + 4] == w.int32(2)
    with pytest.raises(Unavailable, match="damaged"):
        read(data[:count_at] + w.int32(count) + data[count_at + 4 :])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Name,Price\n", "not an Unreal editor asset"),
        (SMALL[:4] + w.int32(-10) + SMALL[8:], "newer than"),
        (SMALL[:16] + w.int32(1019) + SMALL[20:], "newer than"),
        (SMALL[:12] + w.int32(300) + SMALL[16:], "older than"),
        (SMALL[:12] + bytes(12) + SMALL[24:], "cooked"),
        (SMALL.replace(b"/Game/DT\0" + bytes(4), b"/Game/DT\0" + pack("<I", 0x80000000), 1), "cooked"),
        (w.asset("/Game/DT"), "Blueprint, not a DataTable"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(read, data, cause):
    with pytest.raises(Unavailable, match=cause):
        read(data)


def test_too_many_columns(read):
    wide = w.Struct("Wide", {f"F{n}": w.INT for n in range(limits.COLUMNS + 1)})
    with pytest.raises(Unavailable, match="more than 4,096 fields"):
        read(w.table("/Game/DT", wide, {"A": {}}))


@pytest.mark.parametrize("engine", ["4.27", "5.4"])
def test_a_long_column_holds_what_its_rows_would_alone(read, engine):
    fields = {"On": w.BOOL, "Id": w.NAME, "Tag": w.TAG, "Pair": w.Static(w.FLOAT, 2), "Say": w.TEXT, "To": w.HANDLE}
    struct = w.Struct("Row", {"Inner": w.Struct("Inner", fields)})
    values = [
        {"On": n % 3 == 0, "Id": f"N_{n}", "Tag": f"T.{n}", "Pair": [n, 0.5], "Say": str(n), "To": ("/Game/X", f"R{n}")}
        for n in range(150)
    ]
    values[50]["Id"] = w.Raw(pack("<ii", -1, 0))
    values[60]["Say"] = w.Raw(bytes(len(w.fstring("Key") + w.fstring("60")) + 9))
    values[140] = w.Raw(
        lambda package: (
            struct.fields["Inner"].encode(package, values[139]).replace(package.name("Id"), package.name("Ix"))
        )
    )

    def column(values):
        rows = {f"R{n}": {"Inner": value} for n, value in enumerate(values)}
        return read(w.table("/Game/DT", struct, rows, engine=engine)).column("Inner")

    together = column(values)
    assert together == [column([value])[0] for value in values]
    assert [type(together[50]["Id"]), type(together[60]["Say"]), "Ix" in together[140]] == [Unknown, Unknown, True]
