"""Guesses which added row or field is a removed one under a new name."""

from collections.abc import Hashable, Sequence
from itertools import product

import pyarrow.compute as pc

from pytest_rowtether.spelling import nearest
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.decoding import decode
from pytest_rowtether.tables.cells.equality import canonical
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.values import Unknown

_MAX_PAIRS = 250_000
_MAX_FIELD_PAIRS, _ROWS_SAMPLED = 2500, 10_000
_ALIKE_VALUES = 0.75
_ALIKE_NAMES = 90

Signature = set[Hashable]


def likely_renames(old: Table, removed: Array, new: Table, added: Array) -> dict[str, str]:
    """New names by old. Every pair is compared, so a table that was rewritten wholesale gets no guesses."""
    if not 0 < len(removed) * len(added) <= _MAX_PAIRS:
        return {}
    shared = {field: name for name in new.fields if (field := old.find_field(name))}
    fresh = _signatures(new, added, list(shared.values()))
    found = {}
    for name, values in _signatures(old, removed, list(shared)).items():
        if choice := _likeliest(name, values, fresh, len(shared)):
            found[name] = choice
            del fresh[choice]
    return found


def likely_field_renames(old: Table, removed: Sequence[str], new: Table, added: Sequence[str]) -> dict[str, str]:
    """New names by old. A field is renamed if most of its values are kept, or if the only new one takes its place."""
    rows = pc.index_in(new.keys(), old.keys())[:_ROWS_SAMPLED]
    if len(removed) * len(added) > _MAX_FIELD_PAIRS or rows.null_count == len(rows):
        return {}
    former = {field: pc.take(old.cells(field).raw, rows) for field in removed}
    later = {field: new.cells(field).raw[:_ROWS_SAMPLED] for field in added}
    is_swap = len(removed) == len(added) == 1 and [*old.fields].index(removed[0]) == [*new.fields].index(added[0])
    scores = []
    for was, now in product(removed, added):
        kept = pc.mean(pc.equal(former[was], later[now]).cast("int8")).as_py()
        if old.fields[was].kind is new.fields[now].kind and (kept > 0.5 or is_swap):
            scores.append((kept, was, now))
    found: dict[str, str] = {}
    for _, was, now in sorted(scores, key=lambda score: -score[0]):
        if was not in found and now not in found.values():
            found[was] = now
    return found


def _likeliest(name: str, values: Signature, fresh: dict[str, Signature], width: int) -> str | None:
    """The row with the same values or, failing that, with nearly the same name."""
    old_name = {(index, name.lower()) for index in range(width)}  # A renamed row may keep it, as a display name.
    shares = {
        other: len(values & theirs) / max(len(values), len(theirs) - len(theirs & old_name), 1)
        for other, theirs in fresh.items()
    }
    best = max(shares.values(), default=0)
    if best < _ALIKE_VALUES:
        return nearest(name, fresh, _ALIKE_NAMES)
    alike = [other for other, share in shares.items() if share == best]
    return alike[0] if len(alike) == 1 else nearest(name, alike, 0)


def _signatures(table: Table, rows: Array, fields: Sequence[str]) -> dict[str, Signature]:
    """A row's values, less the empty ones and those that repeat its name."""
    names = pc.take(table.names, rows).to_pylist()
    found: dict[str, Signature] = {name: set() for name in names}
    for index, field in enumerate(fields):
        for name, value in zip(names, decode(table.cells(field).subset(rows)), strict=True):
            key = None if isinstance(value, Unknown) else canonical(value, ignore_case=True)
            if key and key != name.lower():
                found[name].add((index, key))
    return found
