"""Finds texts that share a key and differ in wording, within a table or across tables."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.checks.texts.wording import KEY_OF_OTHER_TABLE, SHARED_KEY
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.rules.late_faults import fail_rows
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.walk import narrowed
from pytest_rowtether.tables.summaries import summary
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text_keys import KEYED, KeyedText, read_keyed, texts_in

_NAMESPACE_AND_KEY = r'(?s)^[^"]*"([^"]*?)(?:\s*\[[^\]"]*\])?"[^"]*"([^"]+)".*'


class _Column(NamedTuple):
    outcome: Outcome
    table: Table
    cells: Cells


class _Text(NamedTuple):
    column: _Column
    position: int
    text: KeyedText

    @property
    def row(self) -> int:
        return self.column.cells.rows_of([self.position])[0]

    @property
    def row_name(self) -> str:
        return str(self.column.table.names[self.row].as_py())


def check_keys(outcomes: Sequence[Outcome], is_translated: bool) -> None:
    """Adds to outcomes that have counted each row with a key as a pass, and whose `fields_read` tell where to look."""
    columns = list(_with_repeated_keys(outcomes))
    by_key: dict[tuple[str, str], list[_Text]] = {}
    for each in _with_repeated_names(columns):
        by_key.setdefault(each.text[:2], []).append(each)
    faults: dict[int, list[Fault]] = {id(outcome): [] for outcome in outcomes}
    for sharing in by_key.values():
        for own, other in _rivals(sharing):
            faults[id(own.column.outcome)].append(_fault(own, other, is_translated))
    for outcome in outcomes:
        fail_rows(outcome, faults[id(outcome)], "no key is shared")


def _with_repeated_keys(outcomes: Sequence[Outcome]) -> Iterator[_Column]:
    """Sifts by the key alone, so that a column is decoded only if it shares one."""
    fields = [(each, each.table, field) for each in outcomes if each.table for field in sorted(each.fields_read)]
    keys = [keys_in(table, field, outcome.limit) for outcome, table, field in fields]
    repeated = arrays.repeated(_joined(keys))
    for (outcome, table, field), own in zip(fields, keys, strict=True):
        wanted, repeated = repeated[: len(own)], repeated[len(own) :]
        if wanted.true_count:
            texts = (cells for _, cells in texts_in(table, field))
            columns = [_Column(outcome, table, narrowed(cells, _are_keyed(cells, outcome.limit))) for cells in texts]
            yield from _among(columns, wanted)


@summary
def keys_in(table: Table, field: str, limit: int | None) -> Array:
    return _joined([_keys(cells.raw, _are_keyed(cells, limit)) for _, cells in texts_in(table, field)])


def _joined(parts: list[Array]) -> Array:
    return parts[0] if len(parts) == 1 else pa.chunked_array(parts, pa.string()).combine_chunks()


def _are_keyed(cells: Cells, limit: int | None) -> Array:
    wanted = pc.starts_with(cells.trimmed(), KEYED)
    if limit is not None:
        wanted = pc.and_(wanted, pc.less(cells.rows_at(pa.arange(0, len(cells))), arrays.integer(limit)))
    return wanted


def _keys(texts: Array, wanted: Array) -> Array:
    """What stands in each macro's second pair of quotes. It is far quicker than parsing them, and enough to sift."""
    pieces = pc.split_pattern(texts, '"', max_splits=4)
    fourths = pc.add(pieces.offsets[:-1], arrays.integer(3))
    return pc.take(pieces.values, pc.filter(arrays.only_where(fourths, pc.less(fourths, pieces.offsets[1:])), wanted))


def _names(texts: Array) -> Array:
    return pc.replace_substring_regex(texts, _NAMESPACE_AND_KEY, r'\1"\2')


def _with_repeated_names(columns: list[_Column]) -> Iterator[_Text]:
    """Sifts distinct texts by namespace and key, so that few have to be parsed."""
    texts = pc.dictionary_encode(_joined([each.cells.raw for each in columns]))
    for column in _among(columns, pc.take(arrays.repeated(_names(texts.dictionary)), texts.indices)):
        parsed = enumerate(map(read_keyed, column.cells.trimmed().to_pylist()))
        yield from (_Text(column, position, text) for position, text in parsed if text)


def _among(columns: list[_Column], wanted: Array) -> Iterator[_Column]:
    """`wanted` has a truth for each cell of the columns, end to end."""
    for column in columns:
        own, wanted = wanted[: len(column.cells)], wanted[len(column.cells) :]
        if own.true_count:
            yield column._replace(cells=narrowed(column.cells, own))


def _rivals(sharing: list[_Text]) -> Iterator[tuple[_Text, _Text]]:
    """Each text that some other differs from, with one of those, from its own table if there is one."""
    samples: dict[Table | None, dict[str, _Text]] = {}
    for each in sharing:
        for group in (each.column.table, None):
            samples.setdefault(group, {}).setdefault(each.text.wording, each)
    for own in sharing if len(samples[None]) > 1 else ():
        others = chain(samples[own.column.table].values(), samples[None].values())
        yield own, next(other for other in others if other.text.wording != own.text.wording)


def _fault(own: _Text, other: _Text, is_translated: bool) -> Fault:
    _, table, cells = own.column
    [label], [place] = cells.labels([own.position]), table.places([own.row])
    other_table = other.column.table
    told_apart = other_table.package if other_table.name == table.name else other_table.name
    rival = {"other": other.text.wording, "other_row": other.row_name, "other_table": told_apart}
    return Fault(
        SHARED_KEY if other_table is table else KEY_OF_OTHER_TABLE,
        *place,
        own.row_name,
        label,
        own.text.wording,
        about=" ".join(own.text[:2]),
        details={"key": own.text.key, **rival},
        severity=None if is_translated else "Warning",
    )
