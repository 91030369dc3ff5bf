"""What a check that spans all tables needs of each, kept so that a table which has not changed need not be decoded.

@summary
def longest_cell(table: Table, field: str) -> int: ...
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple, cast

import pyarrow as pa

from pytest_rowtether.cache import plain
from pytest_rowtether.cache.database import read_pages, write_pages
from pytest_rowtether.cache.functions import name_of
from pytest_rowtether.tables.packed_strings import MOST_STRINGS, packed, unpacked
from pytest_rowtether.tables.table import Table

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class _Page:
    def __init__(self, data: bytes | None = None) -> None:
        self.results: dict[Any, Any] = {}
        with suppress(plain.NotPlain):
            self.results = plain.loads(data) if data else {}
        self.kept = len(self.results)


def summary(compute: Callable[[Table, *Arguments], Result]) -> Callable[[Table, *Arguments], Result]:
    """For a pure function of a table and some plain data. It gives plain data, or an array of strings."""
    name = name_of(compute).partition(".")[2]

    @wraps(compute)
    def recall(table: Table, *arguments: *Arguments) -> Result:
        page, key = _page_of(table), (name, *arguments)
        result = page.results[key] = unpacked(page.results[key]) if key in page.results else compute(table, *arguments)
        return cast(Result, result)

    return recall


def summaries_of(table: Table) -> dict[Any, Any]:
    """Those worked out so far. A forked process sends them back, to be entered here."""
    return _page_of(table).results


def _page_of(table: Table) -> _Page:
    page: _Page = table.memo.get(_Page) or table.memo.setdefault(_Page, _Page())
    return page


def load_summaries(tables: Iterable[Table]) -> None:
    wanted = {_page_name(table): table for table in tables if table.content_key and _Page not in table.memo}
    for name, data in read_pages(wanted).items():
        wanted[name].memo[_Page] = _Page(data)


def save_summaries(tables: Iterable[Table]) -> None:
    pages = {}
    for table in tables:
        if table.content_key and (page := table.memo.get(_Page)) and page.kept < len(page.results):
            page.kept = len(page.results)
            results = {key: packed(result) for key, result in page.results.items() if not _is_too_long(result)}
            pages[_page_name(table)] = plain.dumps(results)
    if pages:
        write_pages(pages)


def _page_name(table: Table) -> str:
    return f"summaries {table.content_key}"


def _is_too_long(result: Any) -> bool:
    return isinstance(result, pa.StringArray) and len(result) > MOST_STRINGS
