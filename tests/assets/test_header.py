import pytest

from pytest_rowtether.unreal.assets import AssetHeader, scan_header
from tests.support import asset_writer as w

ROW = w.Struct("Row", {"Next": w.HANDLE})


@pytest.mark.parametrize("engine", w.ENGINES)
def test_classes(scan, engine):
    assert scan(w.table("/Game/A", ROW, {}, engine=engine)) == AssetHeader("DataTable", True, None, {})
    assert scan(w.table("/Game/A", ROW, {}, engine=engine, class_path="/Script/Game.ItemList")).is_table
    assert not scan(w.table("/Game/A", ROW, {}, engine=engine, class_path="/Script/Engine.CurveTable")).is_table
    moved = scan(w.redirector("/Game/A", "/Game/New/B", engine=engine))
    assert moved == AssetHeader("ObjectRedirector", False, "/Game/New/B", {})


@pytest.mark.parametrize("engine", ["4.15", "4.27", "5.3", "5.8"])
def test_only_tables_count_as_row_references(scan, engine):
    classes = {
        "/Game/Own": "/Script/Game.ItemList",
        "/Game/Curves": "/Script/Engine.CurveTable",
        "/Game/Words": "/Script/Engine.StringTable",
        "/Script/GameplayTags.GameplayTag": "/Script/CoreUObject.ScriptStruct",
    }
    references = {"/Game/DT": ["Row_1", "None"], "/Game/Unset": ["None"]} | {path: ["X"] for path in classes}
    header = scan(w.asset("/Game/A", references, classes=classes, engine=engine))
    assert header.row_references == {"/Game/DT": ("Row_1",), "/Game/Own": ("X",)}


def test_a_table_that_refers_to_itself(scan):
    assert scan(w.table("/Game/A", ROW, {"R": {"Next": ("/Game/A", "R")}})).row_references == {"/Game/A": ("R",)}


def test_the_body_of_a_map_is_not_read():
    data = w.asset("/Game/A", {"/Game/DT": ["R"]}, class_path="/Script/Engine.World", size=1 << 20)
    lengths = []

    def read_at(offset, length):
        lengths.append(length)
        return data[offset : offset + length]

    assert scan_header(read_at, len(data), "/Game/A").row_references == {"/Game/DT": ("R",)}
    assert sum(lengths) < 16_384
