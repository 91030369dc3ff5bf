"""One entry for each row that a change removes or renames, with all that it breaks."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from pytest_rowtether.render.entries.entry import Entry, Occurrence, joined
from pytest_rowtether.render.wording import standing
from pytest_rowtether.results.comparison import Classification, ComparedFinding, Comparison, RemovedKey, TableChange
from pytest_rowtether.results.review import Finding, State
from pytest_rowtether.results.use import Use
from pytest_rowtether.spelling import count_of, listing, quoted
from pytest_rowtether.tables.workbook import with_table
from pytest_rowtether.unreal.paths import short_name

_MANY_ROWS = 10
_UNUSED = "referenced"
"""The kind of finding on a row that nothing uses, as a renamed row is until its users follow."""
_NOT_IMPORTED = ("row-added", "row-removed")
"""The kinds of finding on a row that only the source, or only the asset, has."""


@dataclass
class _Removal:
    """One removed row, or several that went together."""

    table: TableChange
    keys: list[RemovedKey]
    broken: list[Finding] = field(default_factory=list)
    not_imported: list[Finding] = field(default_factory=list)
    unused: list[Finding] = field(default_factory=list)


def _by_cause(table: TableChange) -> list[list[RemovedKey]]:
    """Each removed row is a cause of its own, unless many went at once, or their table did."""
    gone = [key for key in table.removed_keys if not key.renamed_to]
    if gone and (table.change == "removed" or len(gone) > _MANY_ROWS):
        return [gone, *([key] for key in table.removed_keys if key.renamed_to)]
    return [[key] for key in table.removed_keys]


class Removals:
    """The rows that a change removes, which gather the findings that they cause."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._all: list[_Removal] = []
        self._by_row: dict[tuple[str | None, str], _Removal] = {}
        self._by_new_name: dict[tuple[str | None, str], _Removal] = {}
        for table in comparison.tables:
            for keys in _by_cause(table):
                self._index(_Removal(table, keys))

    def _index(self, removal: _Removal) -> None:
        self._all.append(removal)
        for key in removal.keys:
            # A use can reach the row through a composite.
            for path in {removal.table.table_path, *(use.target for use in key.consumers)}:
                self._by_row.setdefault((path, key.row.lower()), removal)
            if key.renamed_to:
                self._by_new_name[removal.table.table_path, key.renamed_to.lower()] = removal

    def claim(self, findings: Iterable[Finding]) -> list[Finding]:
        """Take the new findings that a removal causes, and return the others."""
        return [finding for finding in findings if not (self._all and self._take(finding))]

    def _take(self, finding: Finding) -> bool:
        is_new = isinstance(finding, ComparedFinding) and finding.classification is Classification.NEW
        if not is_new or finding.state is not State.FAIL:
            return False
        if finding.kind in _NOT_IMPORTED:
            row = finding.table_path, (finding.row or "").lower()
            if removal := self._by_row.get(row) or self._by_new_name.get(row):
                removal.not_imported.append(finding)
        elif finding.kind == _UNUSED:
            removal = self._by_new_name.get((finding.table_path, (finding.row or "").lower()))
            if removal := removal if removal and removal.keys[0].consumers else None:
                removal.unused.append(finding)
        elif removal := self._by_row.get((finding.target, (finding.value or "").lower())):
            removal.broken.append(finding)
        return removal is not None

    def entries(self) -> Iterator[Entry]:
        no_use, told = no_use_found(self._comparison), set()
        for removal in self._all:
            spots, findings = _spots(removal), [*removal.broken, *removal.not_imported, *removal.unused]
            possible = [Occurrence.of_use(use) for key in removal.keys for use in key.possible]
            if spots or findings or possible or removal.keys[0].note:
                path = removal.table.table_path
                told |= {(path, key.row) for key in removal.keys}
                title = joined(_title(removal, len(spots)), None if spots or possible else no_use)
                yield Entry(title, _advice(removal, len(spots)), findings, spots, path, possible)
        for table in self._comparison.tables:
            rows = [row for row in table.removed_rows if (table.table_path, row) not in told]
            if rows and (table.change != "removed" or len(rows) == len(table.removed_rows)):
                no_use_of_rows = no_use_found(self._comparison, of=" of those rows" * (table.change == "removed"))
                yield Entry(joined(*_about_unused(table, rows), no_use_of_rows), "", [], [], table.table_path)


def _about_unused(table: TableChange, rows: list[str]) -> Iterator[str]:
    """Sentences on a table's removed rows that nothing was seen to use."""
    name, new_names = short_name(table.table_path), {key.row: key.renamed_to for key in table.removed_keys}
    if table.change == "removed":
        yield f"{name} was deleted, with its {count_of(len(rows), 'row')}."
        return
    if gone := [quoted(row) for row in rows if not new_names.get(row)]:
        yield f"{name} loses {count_of(len(gone), 'row')}: {listing(gone)}."
    if renamed := [f"{quoted(row)} to {quoted(new)}" for row in rows if (new := new_names.get(row))]:
        yield f"{name} seems to have {count_of(len(renamed), 'row')} renamed: {listing(renamed, 5)}."


def no_use_found(comparison: Comparison, of: str = "") -> str:
    *others, last = comparison.looked_in or ["what was read"]
    unread = sum(gap.hides_uses for gap in comparison.gaps)
    rest = f", but {count_of(unread, 'file')} could not be read" if unread else ""
    return f"No use{of} was found in {', '.join(others)}{' or ' if others else ''}{last}{rest}."


def _spots(removal: _Removal) -> list[Occurrence]:
    """Each place once, however many rules object to it. A use that no rule looks at is listed too."""
    spots: dict[Hashable, Occurrence] = {}
    is_mixed = len(set(map(standing, [*removal.broken, *removal.not_imported]))) > 1

    def detail(row: str | None, note: str) -> str:
        return joined(f"Uses {quoted(row or '')}." if len(removal.keys) > 1 else None, note)

    for finding in removal.broken:
        level = standing(finding)
        note = f"Waived: {finding.waiver}" if level == "Waived" else f"{level}." if is_mixed else ""
        spot = Occurrence.of_finding(finding, finding.field, detail(finding.value, "" if level == "Error" else note))
        known = spots.setdefault(place := _place(spot, finding.value or ""), spot)
        if known is not spot:
            spots[place] = (spot if finding.is_error else known)._replace(findings=(*known.findings, finding))
    for use in (use for key in removal.keys for use in key.consumers):
        if (place := _place(use, use.target_row)) not in spots:
            spots[place] = Occurrence.of_use(use, detail(use.target_row, "No rule fails here." * bool(removal.broken)))
    return list(spots.values())


def _place(spot: Occurrence | Use, row: str) -> Hashable:
    return (with_table(spot.file, spot.table_path), spot.row, spot.field if spot.row else spot.line, row.lower())


def _title(removal: _Removal, uses: int) -> str:
    table, key = short_name(removal.table.table_path), removal.keys[0]
    still = f"still {'used' if removal.broken else 'named'} in {count_of(uses, 'place')}"
    if removal.table.change == "removed":
        return f"{table} was deleted" + (f", but its rows are {still}." if uses else ".")
    if removal.keys[1:]:
        rows = listing([quoted(key.row) for key in removal.keys], 3)
        return f"The rows {rows} of {table} were removed" + (f", but are {still}." if uses else ".")
    row = f"The row {quoted(key.row)} of {table}"
    if key.renamed_to:
        end = f", but is {still}." if uses else "."
        return f"{row} seems to be renamed to {quoted(key.renamed_to)}{end}"
    return f"{row} was removed" + (f", but is {still}." if uses else ".")


def _advice(removal: _Removal, uses: int) -> str:
    key, there, steps = removal.keys[0], "there" if uses == 1 else "in each", []
    if key.note:
        steps.append(f"The new name is suspect: {key.note}.")
    if uses and not removal.broken:
        steps.append("No rule fails there, as when a row has moved to another table. Make sure that this is meant.")
    elif uses and key.renamed_to:
        steps.append(f"Use {quoted(key.renamed_to)} {there}, or undo the rename.")
    elif uses:
        gone = "table" if removal.table.change == "removed" else "rows" if removal.keys[1:] else "row"
        steps.append(f"Restore the {gone}, or pick another row {there}.")
    steps += dict.fromkeys(finding.excuse for finding in removal.broken if finding.excuse)
    if repeats := len(removal.broken) - len(
        {_place(Occurrence.of_finding(f, f.field), f.value or "") for f in removal.broken}
    ):
        steps.append(
            f"{count_of(repeats, 'finding')} {'is' if repeats == 1 else 'are'} of a place that two rules report."
        )
    if removal.not_imported:
        source = (removal.not_imported[0].file or "the source").rpartition("/")[2]
        if removal.table.change == "previewed":
            steps.append(f"Only {source} has changed so far: reimport it and commit the asset, which is what ships.")
        else:
            steps.append(f"Only the asset has changed: make the same change in {source}, or a reimport will undo it.")
        if removal.broken:
            steps.append(f"That accounts for {len(removal.not_imported):,} of these findings.")
    return joined(*steps)
