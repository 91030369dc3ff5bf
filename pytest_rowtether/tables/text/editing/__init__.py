"""Edits the text of a CSV or JSON table in place. Whatever is not edited keeps its bytes.

    table = open_text(data, ".csv")
    table.members["axe"].cells["stats"].members["damage"].set("12")
    table.items.remove(table.members["bow"])
    data = table.to_bytes()

A file is a tree of `Part`s: rows, their cells, and the members and elements in those.
"""

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.tables.text.editing.csv_text import CsvText
from pytest_rowtether.tables.text.editing.json_text import JsonText
from pytest_rowtether.tables.text.editing.table_text import TableText
from pytest_rowtether.tables.text.sheet import Hints

_FORMATS = {".csv": CsvText, ".json": JsonText}


def open_text(data: bytes, suffix: str, hints: Hints | None = None) -> TableText:
    """Raises Unavailable if the file is no table."""
    if suffix not in _FORMATS:
        raise Unavailable("it is neither CSV nor JSON")
    return _FORMATS[suffix](data, hints or Hints())
