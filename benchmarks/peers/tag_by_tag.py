"""Reads the benchmark's asset the usual way, every tag of every row, and prints the failures of its three rules.

It borrows our header parser, and knows only the 5.4 layout and the few types that the benchmark has.
"""

import sys
from io import BytesIO
from pathlib import Path
from struct import unpack

from pytest_rowtether.unreal.assets.package import Package

data = Path(sys.argv[1], "Content/T.uasset").read_bytes()
package, stream = Package.from_bytes(data, "/Game/T"), BytesIO(data)
read = stream.read


def integer():
    return unpack("<i", read(4))[0]


def name():
    index, number = unpack("<ii", read(8))
    return f"{package.names[index]}_{number - 1}" if number else package.names[index]


def string():
    return read(integer())[:-1].decode("latin-1")


def type_tree():
    return name(), [type_tree() for _ in range(integer())]


READERS = {
    "IntProperty": integer,
    "FloatProperty": lambda: unpack("<f", read(4))[0],
    "NameProperty": name,
    "StrProperty": string,
    "ArrayProperty": lambda: [name() for _ in range(integer())],
}


def tags():
    values = {}
    while (field := name()) != "None":
        (kind, _), size, flags = type_tree(), integer(), read(1)[0]
        values[field] = READERS[kind]() if kind in READERS else read(size) or bool(flags & 0x10)
    return values


stream.seek(next(export.offset for export in package.exports if export.name == "T") + 1)
tags()
read(4)
rows = {name(): tags() for _ in range(integer())}
print(sum(row["Int0"] < 0 or row["Float0"] > 1 or row["Name0"] not in rows for row in rows.values()), len(rows))
