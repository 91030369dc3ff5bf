"""A long column is cut out of its asset by Arrow, and has to hold what the tag reader gives."""

import random

import pytest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.tables import asset_table
from pytest_rowtether.unreal.assets import read_table
from tests.support import asset_writer as w

DROP = w.Struct("Drop", {"Item": w.HANDLE, "Count": w.INT})
VALUES = {
    "Count": (w.INT, [0, -1, 2**31 - 1]),
    "Weight": (w.FLOAT, [0.1, 1e9, float("inf")]),
    "Open": (w.BOOL, [True, False]),
    "Kind": (w.NAME, ["None", "Wolf_2", "Épée"]),
    "Note": (w.STRING, ["", "竜", "x" * 300]),
    "Title": (w.TEXT, ["", ("Items", "1", "Axe")]),
    "Drops": (w.Array(DROP), [[], [{"Item": ("/Game/T", "a"), "Count": 1}] * 2]),
    "Pair": (w.Static(w.INT, 2), [[1, 2]]),
}


def no_types(path):
    raise Unavailable("it is absent")


@pytest.mark.parametrize("engine", ["4.27", "5.4"])
@pytest.mark.parametrize("struct", ["Row", "/Game/S_Row"])
def test_a_long_column_holds_what_a_short_one_would(engine, struct, monkeypatch):
    """The rows of a Blueprint struct leave out some fields, so that not all have the same tags."""
    chance = random.Random(0)
    rows = {
        f"row{row}": {name: chance.choice(some) for name, (_, some) in VALUES.items() if name != "Note" or row % 50}
        for row in range(400)
    }
    data = w.table("/Game/T", w.Struct(struct, {name: kind for name, (kind, _) in VALUES.items()}), rows, engine=engine)
    stored, found = read_table(data, "/Game/T", no_types), []
    for long in (1, 1000):
        monkeypatch.setattr(asset_table, "_LONG_COLUMN", long)
        table = asset_table.asset_table(stored, "/Game/T", "T.uasset")
        found.append([(table.load(name).to_pylist(), table.load_keyed(name).to_pylist()) for name in table.fields])
    assert found[0] == found[1]
    assert sum(stored.places(name, False) is not None for name in table.fields) >= len(VALUES) - 2
