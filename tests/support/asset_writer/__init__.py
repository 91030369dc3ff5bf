"""Writes made-up `.uasset` files. It shares no code with the reader, and the editor would not open its output.

    item = Struct("ItemRow", {"Price": INT, "Tags": Array(NAME), "Next": HANDLE})
    rows = {"Sword": {"Price": 5, "Next": ("/Game/DT_Items", "Axe")}, "Axe": {}}
    data = table("/Game/DT_Items", item, rows, engine="4.27")

A struct or enum whose name is a package path, such as `/Game/S_Item`, is a Blueprint one.
"""

from tests.support.asset_writer.assets import asset, blueprint_enum, blueprint_struct, composite, redirector, table
from tests.support.asset_writer.package import ENGINES, fstring, int32
from tests.support.asset_writer.properties import (
    BOOL,
    BYTE,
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
    Native,
    Number,
    Optional,
    Raw,
    Set,
    Static,
    Struct,
)  # fmt: skip

__all__ = [
    "BOOL", "BYTE", "DOUBLE", "ENGINES", "FLOAT", "HANDLE", "INT", "INT64", "NAME", "OBJECT", "SOFT_OBJECT", "STRING",
    "TAG", "TAGS", "TEXT", "VECTOR", "Array", "Enum", "Map", "Native", "Number", "Optional", "Raw", "Set", "Static",
    "Struct", "asset", "blueprint_enum", "blueprint_struct", "composite", "fstring", "int32", "redirector", "table",
]  # fmt: skip
