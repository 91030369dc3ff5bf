"""The string tables that C++ registers, from CSV files or entry by entry."""

import csv
import io
import re
from dataclasses import dataclass, field

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.tree import join
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.unreal.literals import decode_source, read_literals
from pytest_rowtether.unreal.syntax import unescape

_AT_RUN_TIME = re.compile(
    rb"RegisterStringTable|Internal_\w*LocTable|SetSourceString|ImportStrings|define[^\n]*LOCTABLE_"
)


@dataclass
class Registered:
    keys: set[str] = field(default_factory=set)
    is_open: bool = False
    """It has keys that no file of the project shows."""
    error: str = ""
    """Why its CSV file cannot be read."""


@dataclass
class Registry:
    tables: dict[str, Registered] = field(default_factory=dict)
    """By id, in lower case."""
    is_open: bool = False
    """Code makes tables or entries without the macros, so there may be more of both."""

    def may_have_more_keys(self, id: str) -> bool:
        return self.is_open or self.tables[id.lower()].is_open


@remembered
def registry_of(project: Project) -> Registry:
    registry = Registry()
    for source in project.inventory.texts(Part.CODE).files.values():
        source = decode_source(source).encode(errors="replace") if b"\0" in source[:4] else source
        if b"Table" in source or b"LOCTABLE_" in source:
            registry.is_open |= bool(_AT_RUN_TIME.search(source))
        table = Registered()
        for literal in read_literals(source) if b"LOCTABLE_" in source else ():
            match literal.call, literal.argument:
                case ("LOCTABLE_NEW" | "LOCTABLE_FROMFILE_GAME" | "LOCTABLE_FROMFILE_ENGINE" | "LOCTABLE_SETSTRING", 0):
                    table = registry.tables.setdefault(literal.text.lower(), Registered())
                    table.is_open |= literal.call.endswith("ENGINE")
                case "LOCTABLE_SETSTRING", 1:
                    table.keys.add(literal.text)
                case "LOCTABLE_FROMFILE_GAME", 2:
                    _read_csv(project, literal.text, table)
    return registry


def _read_csv(project: Project, path: str, table: Registered) -> None:
    file = join(project.mounts.folders.get("Game", ""), path.lstrip("/"))
    try:
        text = decode_source(project.files.read(file))
        header, *rows = csv.reader(io.StringIO(text, newline=""))
        column = [name.lower() for name in header].index("key")
    except Unavailable as error:
        table.error = f"{file} cannot be read: {error}"
    except (ValueError, csv.Error):
        table.error = f"{file} is no CSV file with a Key column"
    else:
        table.keys |= {unescape(row[column]) for row in rows if len(row) > column}
