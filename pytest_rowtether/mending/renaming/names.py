"""A row's old and new name, and the names that cannot be given."""

from collections.abc import Iterable
from typing import NamedTuple

from pytest_rowtether.errors import UsageError
from pytest_rowtether.spelling import quoted
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.encoding import GARBLED
from pytest_rowtether.tables.text.row_names import row_name

_LONGEST_NAME = 1023


class Names(NamedTuple):
    old: str
    new: str

    def is_old(self, text: str) -> bool:
        """Names ignore case."""
        return fold_word(text.strip()) == fold_word(self.old)

    def renamed(self, text: str) -> str:
        return self.new if self.is_old(text) else text

    def misfit(self, place: str, why: str) -> UsageError:
        return UsageError(f"{quoted(self.new)} cannot be written in {place}: {why}.")

    def check_encodable(self, file: str, is_legacy: bool) -> None:
        if is_legacy and not self.new.isascii():
            raise self.misfit(file, "the file is in a legacy code page; save it as UTF-8")


def check_spelling(name: str) -> None:
    """Refuses a name that the engine would not keep as it is."""
    if (kept := row_name(name)) != name:
        raise UsageError(f"The engine removes spaces, quotes and commas, so {quoted(name)} would be {quoted(kept)}.")
    if name.lower() in ("", "none"):
        raise UsageError(f"{quoted(name)} is the empty name to the engine, which drops such a row.")
    if len(name) > _LONGEST_NAME:
        raise UsageError(f"The engine allows a name {_LONGEST_NAME:,} characters at most.")
    if not name.isprintable() or GARBLED in name:
        raise UsageError(f"{name!a} holds an invisible or garbled character.")


def check_free(names: Names, tables: Iterable[Table]) -> None:
    """A row may take another letter case of its own name."""
    if names.is_old(names.new):
        return
    for table in tables:
        if (position := table.find_row(names.new)) is not None:
            raise UsageError(f"The name is taken: {table.name} has a row {quoted(table.names[position].as_py())}.")
