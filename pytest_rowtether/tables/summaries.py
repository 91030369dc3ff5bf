"""What a check that spans all tables needs of each, kept so that a table which has not changed need not be decoded.

@summary
def longest_cell(table: Table, field: str) -> int: ...
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from typing import Any, NamedTuple, TypeVar, TypeVarTuple, cast

import pyarrow as pa

from pytest_rowtether.cache import plain
from pytest_rowtether.cache.database import read_pages, write_pages
from pytest_rowtether.cache.functions import name_of
from pytest_rowtether.tables.table import Table

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_MOST_STRINGS = 200_000
"""More are worked out again about as quickly as they are read back."""


class _Strings(NamedTuple):
    """An array of strings as plain data."""

    length: int
    offset: int
    buffers: list[bytes | None]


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
        if key not in page.results:
            page.results[key] = compute(table, *arguments)
        elif type(packed := page.results[key]) is _Strings:
            buffers = [None if each is None else pa.py_buffer(each) for each in packed.buffers]
            page.results[key] = strings = pa.Array.from_buffers(
                pa.string(), packed.length, buffers, offset=packed.offset
            )
            strings.validate(full=True)
        return cast(Result, page.results[key])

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
            results = {key: _as_plain(result) for key, result in page.results.items() if not _is_too_long(result)}
            pages[_page_name(table)] = plain.dumps(results)
    if pages:
        write_pages(pages)


def _page_name(table: Table) -> str:
    return f"summaries {table.content_key}"


def _is_too_long(result: Any) -> bool:
    return isinstance(result, pa.StringArray) and len(result) > _MOST_STRINGS


def _as_plain(result: Any) -> Any:
    if isinstance(result, pa.StringArray):
        buffers = [None if each is None else each.to_pybytes() for each in result.buffers()]
        return _Strings(len(result), result.offset, buffers)
    return result
