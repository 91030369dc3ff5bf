"""What the engine has been seen to do on import. Each asset here is written as the engine would have stored it."""

from typing import NamedTuple

import pytest

from tests.support.asset_writer import (
    BOOL,
    FLOAT,
    INT,
    NAME,
    OBJECT,
    SOFT_OBJECT,
    STRING,
    TEXT,
    VECTOR,
    Array,
    Enum,
    Struct,
)


class Case(NamedTuple):
    struct: Struct
    text: str | bytes
    stored: dict
    found: tuple = ()
    previewed: dict | None = None
    """Where the preview does not hold the stored values, or spells them otherwise."""


def row(defaults=None, **fields):
    return Struct("Item", fields, defaults)


PRICE, ICON, LABEL = row(Price=INT), row(Icon=OBJECT), row(Label=TEXT)
COST = Struct("Cost", {"Id": NAME, "Amount": INT}, {"Amount": 1})
AXE_ICON = {"Axe": {"Icon": "/Game/UI/Axe.Axe"}}

CASES = {
    "the first of two rows wins": Case(
        PRICE, "Name,Price\nAxe,1\nAxe,2\n", {"Axe": {"Price": 1}}, ("import Error duplicate-key Axe",)
    ),
    "the first of two rows wins in JSON": Case(
        PRICE,
        '[{"Name":"Axe","Price":1},{"Name":"Axe","Price":2}]',
        {"Axe": {"Price": 1}},
        ("import Error duplicate-key Axe",),
    ),
    "a row with no key is dropped": Case(
        PRICE, "Name,Price\n,5\nAxe,1\n", {"Axe": {"Price": 1}}, ("import Error empty-key",)
    ),
    "a row with surplus cells is dropped": Case(
        row(Needs=Array(NAME)),
        "Name,Needs\nKiln,(Clay,Wood)\nPit,(Clay)\n",
        {"Pit": {"Needs": ["Clay"]}},
        ("import Error surplus Kiln",),
    ),
    "a row name loses its spaces, and a field called Name keeps them": Case(
        row(Name=STRING),
        '[{"Name":"Iron Axe"}]',
        {"IronAxe": {"Name": "Iron Axe"}},
        ("import Warning renamed IronAxe",),
    ),
    "a comment is taken for the header": Case(
        PRICE, "# notes\nName,Price\nAxe,1\n", {}, ("import Error layout",), {"Axe": {"Price": 1}}
    ),
    "headers ignore case and spaces": Case(row(MaxHp=INT), "Name,Max HP\nAxe,9\n", {"Axe": {"MaxHp": 9}}),
    "columns with no field are ignored": Case(
        PRICE,
        "Name,Price,Colour,\nAxe,1,red,x\n",
        {"Axe": {"Price": 1}},
        ("import Warning unknown-column Colour", "import Warning headless-column"),
    ),
    "a field with no column keeps its default, though the key has its name": Case(
        row({"Id": 7}, Id=INT, Price=INT), "Id,Price\n1,5\n", {"1": {"Id": 7, "Price": 5}}
    ),
    "an empty integer keeps its default": Case(
        row({"Stack": 1}, Stack=INT), "Name,Stack\nAxe,\nOre,5\n", {"Axe": {"Stack": 1}, "Ore": {"Stack": 5}}
    ),
    "other empty cells are zero": Case(
        row(F=FLOAT, B=BOOL, V=VECTOR, A=Array(NAME), O=OBJECT, S=SOFT_OBJECT),
        "Name,F,B,V,A,O,S\nAxe,,,,,,\n",
        {"Axe": {}},
        previewed={"Axe": {"F": 0, "B": False, "V": {"X": 0, "Y": 0, "Z": 0}, "A": [], "O": "None", "S": "None"}},
    ),
    "an empty name is None, whatever the default": Case(
        Struct("/Game/S_Item", {"Next": NAME}, {"Next": "Ore"}), "Name,Next\nAxe,\n", {"Axe": {"Next": "None"}}
    ),
    "bools": Case(row(B=BOOL), "Name,B\na,TRUE\nb,true\nc,True\nd,1\n", {name: {"B": True} for name in "abcd"}),
    "a float has 32 bits": Case(row(F=FLOAT), "Name,F\nAxe,0.1\n", {"Axe": {"F": 0.1}}),
    "an enum goes by its short name": Case(
        row(R=Enum("ERarity", ["Common", "Epic"])), "Name,R\nAxe,Epic\n", {"Axe": {"R": "Epic"}}
    ),
    "a Blueprint enum goes by its display name": Case(
        row(K=Enum("/Game/E_Kind", ["Potion", "Tool"])), "Name,K\nAxe,Tool\n", {"Axe": {"K": "Tool"}}
    ),
    "a member that is left out keeps its default": Case(
        row(Cost=COST), 'Name,Cost\nAxe,"(Id=""Ore"",Amount=2)"\n', {"Axe": {"Cost": {"Id": "Ore", "Amount": 2}}}
    ),
    "an object's name is completed": Case(ICON, "Name,Icon\nAxe,Texture2D'/Game/UI/Axe'\n", AXE_ICON),
    "a class path may stand before an object": Case(
        ICON, "Name,Icon\nAxe,/Script/Engine.Texture2D'/Game/UI/Axe.Axe'\n", AXE_ICON
    ),
    "a reference that does not resolve is null": Case(
        ICON, "Name,Icon\nAxe,/Game/UI/Axe.Axe\n", {"Axe": {}}, ("import Error unresolved Axe Icon",), AXE_ICON
    ),
    "a Blueprint is no class": Case(
        ICON,
        "Name,Icon\nAxe,Blueprint'/Game/UI/Axe.Axe'\n",
        {"Axe": {}},
        ("import Error not-a-class Axe Icon",),
        AXE_ICON,
    ),
    "plain text becomes localisable": Case(LABEL, "Name,Label\nAxe,Sharp axe \n", {"Axe": {"Label": "Sharp axe "}}),
    "text macros": Case(
        LABEL,
        'Name,Label\na,"NSLOCTEXT("""", ""k"", ""Axe"")"\nb,"INVTEXT(""Axe"")"\n',
        {"a": {"Label": "Axe"}, "b": {"Label": "Axe"}},
    ),
    "a code page is garbled": Case(
        LABEL,
        "Name,Label\nAxe,café\n".encode("cp1252"),
        {"Axe": {"Label": "caf?"}},
        ("import Error code-page",),
        {"Axe": {"Label": "caf\ufffd"}},
    ),
    "null for a struct gives its defaults": Case(
        row(Cost=COST), '[{"Name":"Axe","Cost":null}]', {"Axe": {"Cost": {"Id": "None", "Amount": 1}}}
    ),
    "a member that a struct lacks is ignored": Case(
        row(Cost=COST),
        '[{"Name":"Axe","Cost":{"Id":"Ore","Amount":2,"Colour":"red"}}]',
        {"Axe": {"Cost": {"Id": "Ore", "Amount": 2}}},
    ),
    "a Blueprint struct does not store its defaults": Case(
        Struct("/Game/S_Item", {"Price": INT}, {"Price": 3}),
        "Name,Price\nAxe,3\nOre,\n",
        {"Axe": {}, "Ore": {}},
        previewed={"Axe": {"Price": 3}, "Ore": {"Price": 3}},
    ),
    "an edit in the editor leaves the hash alone": Case(
        PRICE,
        "Name,Price\nAxe,1\n",
        {"Axe": {"Price": 2}},
        ("source-drift Warning cell Axe Price",),
        {"Axe": {"Price": 1}},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_preview_is_what_the_engine_stores(items, name):
    case = CASES[name]
    items.write(case.struct, case.stored, case.text)
    assert items.previewed() == (case.previewed or case.stored)
    assert items.found() == list(case.found)


def test_a_member_left_out_is_no_drift_whatever_its_default(items):
    assert items.write(row(Cost=COST), {"Axe": {"Cost": {"Id": "Ore"}}}, "Name,Cost\nAxe,(Id=Ore)\n").found() == []


@pytest.mark.parametrize(("z", "severity"), [(0, "Error"), (40, "Warning")])
def test_a_missing_comma_loses_a_member_unless_someone_put_it_back(items, z, severity):
    items.write(row(At=VECTOR), {"Axe": {"At": (11, -36, z)}}, 'Name,At\nAxe,"(x=11, y=-36 z=40)"\n')
    assert items.found() == [f"import {severity} unreadable-cell Axe At"]
    assert "a comma is missing" in items.findings()[0].message
