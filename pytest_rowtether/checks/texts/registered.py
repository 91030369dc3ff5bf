"""The string tables that C++ registers, from CSV files or entry by entry."""

import csv
import io
from dataclasses import dataclass, field
from itertools import product

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.tree import join
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.code.calls import calls_of
from pytest_rowtether.project.code.index import CodeIndex, stored_with_code
from pytest_rowtether.project.code.values import UNKNOWN, Value, reaching
from pytest_rowtether.unreal.encoding import as_text
from pytest_rowtether.unreal.syntax import unescape

_WITH_ANY_KEYS = (
    *("LOCTABLE_FROMFILE_ENGINE", "RegisterStringTable", "FindMutableStringTable"),
    *("Internal_NewLocTable", "Internal_LocTableFromFile", "Internal_SetLocTableEntry"),
)
"""Each takes the id of a table, which then has keys that no file of the project shows."""
_COLUMNS = ("Key", "SourceString")


@dataclass
class Registered:
    keys: set[str] = field(default_factory=set)
    file: str = ""
    """The CSV file that it is read from, if any."""
    error: str = ""
    """Why that cannot be read."""
    lacks_column: str = ""
    """Without it the engine loads no entry from the file."""


@dataclass
class Registry:
    tables: dict[str, Registered] = field(default_factory=dict)
    """By id, in lower case."""
    unfollowed: list[tuple[Value, Value]] = field(default_factory=list)
    """The id and the key of entries of which some part is not known."""

    def may_have(self, id: str, key: str) -> bool:
        return any(table.could_be(id) and entry.could_be(key) for table, entry in self.unfollowed)

    def add(self, id: Value, key: Value | None = None) -> None:
        table = self.tables.setdefault(id.text.lower(), Registered()) if id.is_known else None
        if table and key and key.is_known:
            table.keys.add(key.text)
        elif key:
            self.unfollowed.append((id, key))


@remembered
def registry_of(project: Project) -> Registry:
    registry, code = Registry(), project.inventory.code
    for id, _ in _arguments(code, "LOCTABLE_NEW", 0):
        registry.add(id, None if id.is_known else UNKNOWN)
    for id, key in _arguments(code, "LOCTABLE_SETSTRING", 1):
        registry.add(id, key)
    for id, path in _arguments(code, "LOCTABLE_FROMFILE_GAME", 2):
        registry.add(id, None if id.is_known and path.is_known else UNKNOWN)
        if id.is_known and path.is_known:
            _read_csv(project, path.text, registry.tables[id.text.lower()])
    for name in _WITH_ANY_KEYS:
        for id, _ in _arguments(code, name, 0):
            registry.add(id, UNKNOWN)
    return registry


@stored_with_code
def _arguments(code: CodeIndex, name: str, other: int) -> list[tuple[Value, Value]]:
    """The values of each call's first argument and of one other, in pairs."""
    return [
        (Value(first.text), Value(second.text))
        for call in calls_of(code, name)
        if not (name in _WITH_ANY_KEYS and (code.is_test(call) or code.is_editor_tool(call.file)))
        for reach in reaching(code, call, call.node.argument(0), call.node.argument(other))
        for first, second in product(*reach.values)
    ]


def _read_csv(project: Project, path: str, table: Registered) -> None:
    table.file = join(project.mounts.folders.get("Game", ""), path.lstrip("/"))
    try:
        text = as_text(project.files.read(table.file))
        header, *rows = list(csv.reader(io.StringIO(text, newline=""))) or [[]]
    except (Unavailable, csv.Error) as error:
        table.error = str(error)
        return
    names = [name.lower() for name in header]
    table.lacks_column = next((column for column in _COLUMNS if column.lower() not in names), "")
    if not table.lacks_column:
        key, source = (names.index(column.lower()) for column in _COLUMNS)
        table.keys |= {unescape(row[key]) for row in rows if len(row) > max(key, source)}
