"""What names a table's rows, or one of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_rowtether.investigation.listing import open_table
from pytest_rowtether.investigation.relationships import gather, unread_tables, unselected_tables
from pytest_rowtether.investigation.window import EVERYTHING, Window
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.guessing import guessed_references
from pytest_rowtether.references.holders import holders_of_table
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.results.review import Data, Gap
from pytest_rowtether.results.use import NEVER_SEEN, Certainty, Origin, Use
from pytest_rowtether.rules.outcome import file_gap
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import count_of, listing
from pytest_rowtether.unreal.paths import SUBSCRIPT, short_name

_IN_HEADERS = (Origin.ASSET_HANDLE, Origin.HOLDER)
_PARTS = {Part.ASSETS: "Blueprints and maps", Part.CODE: "C++ files", Part.CONFIG: "config files"}


@dataclass(slots=True)
class Impact(Data):
    table_path: str
    row: str | None
    row_exists: bool | None
    """None for a whole table. The uses of a row that is gone are still listed."""
    total_references: int
    total_assets: int
    total_names: int
    by_certainty: dict[str, int]
    """How many of all the uses are certain, likely and possible."""
    references: list[Use]
    """Row handles and declared references in tables."""
    assets: list[Use]
    """Row handles in other assets, and the assets that hold the whole table or one of its data assets."""
    names: list[Use]
    """Uses by plain value, the surest first. A window runs over the three lists in turn."""
    looked_in: list[str]
    gaps: list[Gap]
    """The files that could not be searched."""
    not_seen: list[str]
    """Sentences on all that could not be searched, the gaps included."""
    likely_fields: list[str]
    """Fields with no column rule that hold likely uses, by name or by another key, as `Table.Field`."""
    never_seen: str = NEVER_SEEN

    @property
    def total(self) -> int:
        return self.total_references + self.total_assets + self.total_names

    @property
    def uses(self) -> list[Use]:
        return [*self.references, *self.assets, *self.names]


def analyse_impact(scope: Scope, table: str, row: str = "", window: Window = EVERYTHING) -> Impact:
    """Raises `Unavailable` if the table itself is."""
    target, uses = open_table(scope, table), uses_of(scope)
    position = target.find_row(row) if row else None
    found = uses.find(target.package, [row] if row else None)
    in_cells = gather(found.in_cells, window)
    if not row:
        listed = {use.file for use in found.others} | {route.links.table.file for route, _ in found.in_cells}
        found.others.extend(use for use in holders_of_table(scope, target) if use.file not in listed)
    assets = [use for use in found.others if use.origin in _IN_HEADERS]
    names = [use for use in found.others if use.origin not in _IN_HEADERS]
    names.sort(key=lambda use: list(Certainty).index(use.certainty))
    counts = Counter(use.certainty for use in found.others) + Counter({Certainty.CERTAIN: in_cells.total})
    shown = window.after(in_cells.total).of(assets + names)
    gaps, not_seen = search_limits(scope, target.package, found.gaps)
    if keyed := _keyed_fields(scope, target.package):
        not_seen.append(
            f"Its rows seem to be named by another key than their names in {listing(keyed)}. "
            "Those uses are listed once a column rule declares them, as `rowtether init --update` offers to."
        )
    return Impact(
        table_path=target.path,
        row=None if not row else row if position is None else target.names[position].as_py(),
        row_exists=position is not None if row else None,
        total_references=in_cells.total,
        total_assets=len(assets),
        total_names=len(names),
        by_certainty={each.value: counts[each] for each in Certainty},
        references=in_cells.references,
        assets=[use for use in shown if use.origin in _IN_HEADERS],
        names=[use for use in shown if use.origin not in _IN_HEADERS],
        looked_in=uses.places_searched(),
        gaps=gaps,
        not_seen=not_seen,
        likely_fields=list(dict.fromkeys([*_fields_of(names), *keyed])),
    )


def _fields_of(names: Sequence[Use]) -> Iterator[str]:
    for use in names:
        if use.origin is Origin.CELL and use.certainty is Certainty.LIKELY:
            yield f"{short_name(use.table_path or '')}.{SUBSCRIPT.sub('', use.field or '')}"


def _keyed_fields(scope: Scope, package: str) -> list[str]:
    """Those that seem to name rows of the table by an id column or the like. The index matches only names."""
    made_of = uses_of(scope).made_of
    return [
        f"{match.reading.table.name}.{match.reading.path}"
        for match in guessed_references(scope)
        if not match.is_by_name and any(package.lower() in made_of(each.table.package) for each in match.chosen)
    ]


def search_limits(
    scope: Scope, package: str, undecoded: Sequence[Gap], searched: Sequence[str] = ()
) -> tuple[list[Gap], list[str]]:
    """The files in which a use of the table could not be seen, and sentences on those and all else left out.

    `searched` are tables that are not selected, and were searched all the same.
    """
    gaps = _gaps(scope, undecoded)
    return gaps, [*_tables_not_seen(scope, package, searched), *_files_not_seen(scope, gaps)]


def _gaps(scope: Scope, undecoded: Sequence[Gap]) -> list[Gap]:
    """A selected table that cannot be read is left out, since it has a sentence of its own."""
    project = scope.project
    errors = {}
    if Part.ASSETS in scope.parts:
        errors = {each.file: each.error for each in project.survey().unread}
        tables = (package for package in project.survey().tables if package in project.unavailable)
        errors |= {project.file_of(package) or package: project.unavailable[package] for package in tables}
    for part in (part for part in (Part.CODE, Part.CONFIG) if part in scope.parts):
        errors |= {each.file: each.error for each in project.inventory.texts(part).unread}
    selected = set(map(project.file_of, scope.selected))
    return [*(file_gap(project, file, error) for file, error in errors.items() if file not in selected), *undecoded]


def _tables_not_seen(scope: Scope, package: str, searched: Sequence[str]) -> Iterator[str]:
    uses = uses_of(scope)
    yield from unread_tables(scope, scope.selected)
    leading_here = {route.links for route in uses.routes_to(package)}
    for links in uses.links_in(scope.selected):
        if (links.tables or links in leading_here) and (unknown := links.found().null_count):
            yield f"{count_of(unknown, 'value')} of {links.table.name}.{links.path} could not be followed."
    # Table assets are searched with the other assets, whether or not they are selected.
    yield from unselected_tables(
        scope, [*searched, *(scope.project.survey().tables if Part.ASSETS in scope.parts else [])]
    )


def _files_not_seen(scope: Scope, gaps: Sequence[Gap]) -> Iterator[str]:
    for code, count in Counter(gap.code for gap in gaps).items():
        first = next(gap for gap in gaps if gap.code == code)
        if count == 1:
            yield f"{first.subject} could not be searched: {first.cause}."
        else:
            yield f"{count:,} files could not be searched, such as {first.subject}: {first.cause}."
    if closed := [noun for part, noun in _PARTS.items() if part not in scope.parts]:
        yield f"The profile's `builtins` switch off the search of {listing(closed)}."
    if skipped := scope.profile.skip_paths:
        yield f"The profile's `skipPaths` leave out {listing(skipped)}."
