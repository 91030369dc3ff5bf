import os
import random
from collections import Counter

import pytest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.config import read_config
from pytest_rowtether.facts.redirects import read_redirects
from pytest_rowtether.tables.asset_table import asset_table
from pytest_rowtether.tables.data_asset_table import data_asset_table
from pytest_rowtether.unreal.assets import codec
from pytest_rowtether.unreal.assets.data_assets import is_plain_data, read_data_assets
from pytest_rowtether.unreal.assets.structs import NOT_STORED
from pytest_rowtether.unreal.redirects import Redirects
from tests.support import asset_writer as w

ROUNDS = int(os.environ.get("ROWTETHER_FUZZ_ROUNDS", "200"))
NUMBERS = [-(2**31), -2, -1, 0, 1, 2, 3, 8, 255, 4095, 2**31 - 1]


def project(engine, struct_name):
    kind = w.Enum("/Game/E", ["A", "B"])
    cost = w.Struct("Cost", {"Item": w.HANDLE, "Tags": w.TAGS, "At": w.VECTOR})
    fields = {"N": w.INT, "B": w.BOOL, "T": w.TEXT, "P": w.SOFT_OBJECT, "K": kind, "G": w.TAG, "C": cost}
    struct = w.Struct(struct_name, fields | {"L": w.Array(cost), "M": w.Map(w.NAME, cost), "S": w.Set(kind)})
    row = {"N": 1, "T": "é", "K": "B", "C": {"Item": ("/Game/X", "R")}, "L": [{}], "M": {"A": {}}, "S": ["A"]}
    assets = {"DT": w.table("/Game/DT", struct, {"A": row, "B": {}}, engine=engine, source="a.csv")}
    assets |= {"E": w.blueprint_enum(kind, engine=engine), "Old": w.redirector("/Game/Old", "/Game/DT", engine=engine)}
    if struct.is_blueprint:
        texts = {"C": "(At=(X=1),Tags=())", "M": "((A,(At=(X=1))))", "G": "(TagName=A)", "N": "1"}
        assets["S"] = w.blueprint_struct(struct, engine=engine, default_texts=texts)
    return assets


def mutate(data, chance):
    mutant = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, source = chance.randrange(len(data)), chance.randrange(len(data))
        patch = chance.choice([chance.randbytes(1), w.int32(chance.choice(NUMBERS)), data[source : source + 8]])
        mutant[at : at + len(patch)] = patch
    return bytes(mutant)


@pytest.mark.parametrize("struct_name", ["Row", "/Game/S"])
@pytest.mark.parametrize("engine", ["4.15", "4.27", "5.3", "5.8"])
def test_any_bytes_give_a_result_or_unavailable(read, scan, engine, struct_name):
    chance = random.Random(engine + struct_name)
    assets = project(engine, struct_name)
    outcomes = Counter()
    for _ in range(ROUNDS):
        victim = chance.choice(["DT", "DT", *assets])
        mutated = assets | {victim: mutate(assets[victim], chance)}
        try:
            scan(mutated[victim], f"/Game/{victim}")
            table = read(mutated["DT"], **mutated)
        except Unavailable:
            outcomes["refused"] += 1
        else:
            outcomes["read"] += 1
            assert all(len(table.column(field)) == len(table.row_names) == 2 for field in table.row_type.members)
    assert set(outcomes) == {"read", "refused"}


@pytest.mark.parametrize("engine", ["4.15", "4.27", "5.8"])
@pytest.mark.parametrize("kind", ["strings", "curves", "instanced", "data assets", "elements"])
def test_any_bytes_give_a_table_of_another_kind_or_unavailable(read, scan, engine, kind):
    chance = random.Random(engine + kind)
    cost = w.Struct("Cost", {"Id": w.NAME, "Wind": w.CURVE_HANDLE, "Text": w.TEXT})
    item = w.Struct("/Game/C", {"N": w.Optional(w.INT), "L": w.Array(cost), "M": w.Map(w.NAME, cost), "I": w.INSTANCED})
    values = {"N": 1, "L": [{"Id": "A", "Text": "é"}, {"Id": "B"}], "M": {"A": {}}, "I": (cost, {"Id": "A"})}
    sound = {
        "strings": w.string_table("/Game/DT", {"A": "é", "B": "b"}, engine=engine, metadata={"A": {"Note": "n"}}),
        "curves": w.curve_table("/Game/DT", {"A": [(1, 2)], "B": []}, engine=engine),
        "instanced": w.table("/Game/DT", w.Struct("Row", item.fields), {"A": values}, engine=engine),
    }.get(kind) or w.data_asset("/Game/DT", item, values, engine=engine)
    blueprint = w.blueprint_class(item, {"N": 2, "M": {"Z": {}}}, engine=engine)

    def table_of(data):
        if kind in ("strings", "curves", "instanced"):
            return asset_table(read(data), "/Game/DT", "DT")
        class_data = mutate(blueprint, chance) if chance.random() < 0.3 else blueprint
        stored = read_data_assets([("/Game/DT", data)], lambda path: (path, class_data), Redirects())
        return data_asset_table(stored, ["DT"], "/Game/T", "DT", *(("L", "Id") if kind == "elements" else ()))

    outcomes = Counter()
    for _ in range(ROUNDS // 2):
        data = mutate(sound, chance)
        is_plain_data(data, "/Game/DT")
        try:
            scan(data, "/Game/DT")
            table = table_of(data)
        except Unavailable:
            outcomes["refused"] += 1
        else:
            outcomes["read"] += 1
            assert all(len(table.cells(name)) == len(table.keyed_cells(name)) == len(table) for name in table.fields)
    assert set(outcomes) == {"read", "refused"}


def test_any_config_gives_redirects():
    chance = random.Random(1)
    sound = b"""[CoreRedirects]
+PackageRedirects=(OldName="/Game/A...",NewName="/Game/B",MatchWildcard=true)
+EnumRedirects=(OldName="/Script/G.E",NewName="F",ValueChanges=(("A","B"),("E::C","D")))
+PropertyRedirects=(OldName="S.A",NewName="B",MatchSubstring=true)
"""
    renamed = Counter()
    for _ in range(ROUNDS):
        redirects = Redirects(read_redirects(read_config(mutate(sound, chance))))
        renamed.update([redirects.object("/Game/A.A"), redirects.enum_value("E", "C"), redirects.field("S", "A")])
    assert {"/Game/A.A", "/Game/B.A", "C", "D", "A", "B"} <= set(renamed)


@pytest.mark.parametrize("struct_name", ["Drop", "/Game/S"])
@pytest.mark.parametrize("engine", ["4.15", "4.27", "5.8"])
def test_arrays_of_structs_read_together_as_they_do_singly(read, monkeypatch, engine, struct_name):
    chance = random.Random(engine + struct_name)
    drop = w.Struct(struct_name, {"Item": w.HANDLE, "Note": w.STRING, "Tags": w.Array(w.TAG)})

    def drops():
        notes = ("x" * chance.randrange(3) for _ in range(chance.randrange(4)))
        return [{"Item": ("/Game/X", f"R{chance.randrange(99)}"), "Note": note, "Tags": list(note)} for note in notes]

    rows = {f"R{row}": {"Drops": drops()} for row in range(40)}
    sound = w.table("/Game/DT", w.Struct("Row", {"Drops": w.Array(drop)}), rows, engine=engine)
    types = {"S": w.blueprint_struct(drop, engine=engine)} if drop.is_blueprint else {}

    def column(data, worth_batching):
        monkeypatch.setattr(codec, "WORTH_BATCHING", worth_batching)
        try:
            table = read(data, **types)
        except Unavailable:
            return None
        return table.column("Drops") if "Drops" in table.row_type.members else None

    assert [[each["Note"] for each in some] for some in column(sound, 2)] == [
        [each["Note"] for each in row["Drops"]] for row in rows.values()
    ]
    for data in [sound, *(mutate(sound, chance) for _ in range(ROUNDS // 5))]:
        together, singly = column(data, 2), column(data, len(sound))
        # A damaged index makes a member a C-style array from then on, so there the order of decoding shows.
        assert together == singly or NOT_STORED.cause in repr([together, singly])
