"""Merges three versions of a CSV or JSON file by editing ours in place."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.spelling import quoted
from pytest_rowtether.tables.merging.columns import edits_of_deleted_columns, follow_renames, merge_columns
from pytest_rowtether.tables.merging.markers import Choice, with_markers
from pytest_rowtether.tables.merging.three_way import Merge, Spot, merge_tables, merged_order
from pytest_rowtether.tables.table import ROW_NAME
from pytest_rowtether.tables.text.editing import open_text
from pytest_rowtether.tables.text.editing.csv_text import HEADER, CsvText
from pytest_rowtether.tables.text.editing.part import Part
from pytest_rowtether.tables.text.editing.table_text import Row, TableText
from pytest_rowtether.tables.text.layout import KEY_HEADERS
from pytest_rowtether.tables.text.sheet import Hints

_EMPTY_TABLES = {".csv": b"---\n", ".json": b"[]"}


class MergedText(NamedTuple):
    data: bytes
    conflicts: list[Spot[Part]]


def merge_text(base: bytes, ours: bytes, theirs: bytes, suffix: str, marker_size: int = 7) -> MergedText:
    """Raises Unavailable if they cannot be merged as tables.

    An empty `base` means that both sides added the file. With a `marker_size` of 0, ours wins each conflict.
    """
    if theirs in (base, ours) or base == ours:
        return MergedText(theirs if base == ours else ours, [])
    try:
        return _TextMerge(*_open(base or _EMPTY_TABLES.get(suffix, b""), ours, theirs, suffix)).result(marker_size)
    except RecursionError:
        raise Unavailable(f"it is nested more than {limits.NESTING} deep") from None
    except UnicodeError:
        raise Unavailable("one side has characters that the other's encoding cannot hold") from None


def _open(base: bytes, ours: bytes, theirs: bytes, suffix: str) -> list[TableText]:
    """Rows are named as by the engine or, if that leaves most of them alike, by a field such as `ID`."""
    for key_field in ("", *sorted(KEY_HEADERS)):
        old = open_text(base, suffix, Hints(key_field=key_field))
        header = old.headers[old.fields.index(ROW_NAME)] if isinstance(old, CsvText) else key_field
        sides = [open_text(data, suffix, Hints(key_field=header)) for data in (ours, theirs)]
        if any(isinstance(side, CsvText) and len(side.fields) == 1 for side in sides):
            raise Unavailable("it has only one column")
        if len({side.is_legacy for side in sides if not side.written.isascii()}) > 1:
            raise Unavailable("one side is in a legacy code page, and the other is not")
        if all(map(_has_row_names, (old, *sides))):
            return [old, *sides]
    raise Unavailable("its rows have no names of their own")


def _has_row_names(table: TableText) -> bool:
    names = [row.name for key, row in table.members.items() if key != HEADER and row.written.strip(",;| \t")]
    return len(set(names) - {""}) * 2 >= len(names)


def _check_namesakes(*versions: TableText) -> None:
    """Rows of one name are matched in order, by which two deletions of different ones would look like the same one."""

    def by_name(table: TableText) -> defaultdict[str, list[Row]]:
        found = defaultdict(list)
        for row in table.rows:
            found[table.key_of(row)].append(row)
        return found

    if not any(row.is_ambiguous for row in versions[0].members.values()):
        return
    base, ours, theirs = map(by_name, versions)
    for name, rows in base.items():
        own, other = ours[name], theirs[name]
        is_same = len(own) == len(other) and all(one.equals(two) for one, two in zip(own, other, strict=True))
        if name and not is_same and all(0 < len(side) < len(rows) for side in (own, other)):
            raise Unavailable(f"several rows are named {quoted(rows[0].name)}, and each side deleted others of them")


def _pair_rival_renames(base: TableText, ours: TableText, theirs: TableText) -> None:
    """A row that the sides gave two new names keeps its old key, so that the names conflict and it is not doubled."""

    def values(row: Row) -> frozenset[tuple[str, str]]:
        return frozenset((field, cell.text) for field, cell in row.cells.items() if cell.text not in ("", row.name))

    gone = [key for key in base.members if key not in ours.members and key not in theirs.members]
    if not gone:
        return
    fresh = [
        {
            values(side.members[key]): key
            for key in sorted(side.members.keys() - base.members.keys() - other.members.keys())
        }
        for side, other in ((ours, theirs), (theirs, ours))
    ]
    renamed = {old: key for key in gone if (old := values(base.members[key])) and all(old in each for each in fresh)}
    for side, new in zip((ours, theirs), fresh, strict=True):
        old_keys = {new[old]: key for old, key in renamed.items()}
        side.members = {old_keys.get(key, key): row for key, row in side.members.items()}


class _TextMerge:
    def __init__(self, base: TableText, ours: TableText, theirs: TableText) -> None:
        self.base, self.ours, self.theirs = base, ours, theirs
        self.rows: dict[str, Part] = {}
        """Those of the result, by key."""

    def result(self, marker_size: int) -> MergedText:
        base, ours, theirs = self.base, self.ours, self.theirs
        sheets = [version for version in (base, ours, theirs) if isinstance(version, CsvText)]
        for side in sheets[1:]:
            follow_renames(sheets[0], side)
        _check_namesakes(base, ours, theirs)
        _pair_rival_renames(base, ours, theirs)
        self.rows = dict(ours.members)
        merge: Merge[Part] = merge_tables(base, ours, theirs)
        stranded = list(edits_of_deleted_columns(*sheets)) if sheets else []
        if sheets:
            merge_columns(*sheets)
        for spot in merge.edits:
            self._take(spot)
        conflicts = list({spot.path: spot for spot in (*merge.conflicts, *stranded)}.values())
        choices = dict(self._choices(conflicts, stranded)) if marker_size else {}
        ours.items[:] = map(self.rows.__getitem__, merged_order(base.members, ours.members, theirs.members, self.rows))
        return MergedText(ours.encode(with_markers(ours, choices, marker_size) if choices else str(ours)), conflicts)

    def _take(self, spot: Spot[Part]) -> None:
        """Makes ours as theirs is, in one place."""
        copy = spot.theirs and self.ours.adopt(spot.theirs, self.theirs, spot.ours)
        owner, key = spot.parent and spot.parent.ours, spot.path[-1]
        if owner and owner is not self.ours:
            owner.put(key, copy)
        elif copy:
            copy.gap, self.rows[key] = spot.ours.gap if spot.ours else "", copy
        else:
            del self.rows[key]

    def _choices(self, conflicts: list[Spot[Part]], stranded: list[Spot[Part]]) -> Iterator[tuple[Part, Choice]]:
        """Both versions of a row have all of its edits that do not conflict."""
        by_row, in_deleted_columns = defaultdict(list), {spot.path for spot in stranded}
        for spot in conflicts:
            by_row[spot.path[0]].append(spot)
        for key, spots in by_row.items():
            row = self.rows.get(key)
            ours = str(row) if row else None
            for spot in spots:
                if spot.path not in in_deleted_columns:
                    self._take(spot)
            taken = self.rows.get(key)
            choice = Choice(ours, str(taken) if taken else None)
            for spot in (spot for spot in spots if spot.path in in_deleted_columns):
                # Only the side's own line, with its old columns, can show the value.
                side, table = ("ours", self.ours) if spot.ours else ("theirs", self.theirs)
                choice = choice._replace(**{side: table.members[key].written})
            row = row or taken
            assert row is not None
            self.rows[key] = row
            yield row, choice
