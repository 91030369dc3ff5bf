"""`handles` and `asset-handles`: row handles that name a row which is not there."""

from functools import reduce

import pyarrow as pa

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Removed
from pytest_rowtether.project.headers import RowUse
from pytest_rowtether.review.expressions import Trace
from pytest_rowtether.review.findings import conclude
from pytest_rowtether.review.handles import undeclared_handles
from pytest_rowtether.review.judgement import quoted
from pytest_rowtether.review.near_rows import NearRows
from pytest_rowtether.review.outcome import Outcome
from pytest_rowtether.review.results import Counts, Severity, State
from pytest_rowtether.review.rules import implied_check
from pytest_rowtether.review.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables import compute as pc
from pytest_rowtether.tables.arrays import FALSE, TRUE
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path, short_name


def check_handles(scope: Scope, table: Table, outcome: Outcome, limit: int | None) -> None:
    found = undeclared_handles(scope, table)
    judgements = [links.judgement(pc.or_kleene(links.empty, links.found())) for links in found]
    outcome.checks = [
        Trace(implied_check(links.path), each.by_row(), each) for links, each in zip(found, judgements, strict=True)
    ]
    having = (links.cells.any_in_row(pa.repeat(TRUE, len(links.cells))) for links in found)
    conclude(outcome, reduce(pc.or_, having, pa.repeat(FALSE, len(table))), limit)
    if table.gap and len(table):
        message = f"Fields that no row changes cannot be seen, since {table.gap}. Commit that asset."
        outcome.add(State.NOT_EVALUABLE, "row-struct", message, (table.file, None))


def asset_uses(scope: Scope) -> dict[str, list[RowUse]]:
    """What Blueprints, maps and data assets point at, by table: the selected ones, their parents, and deleted ones."""
    project = scope.project
    wanted = {package.lower() for package in scope.selected}
    for table in [project.loaded[package] for package in scope.selected if package in project.loaded]:
        wanted |= {leaf.package.lower() for leaf in table.leaves()}
    found: dict[str, list[RowUse]] = {}
    for use in project.survey().uses:
        package = project.resolve(use.table)
        if package.lower() in wanted or project.is_removed(package):
            found.setdefault(package, []).append(use)
    return dict(sorted(found.items()))


def check_asset_uses(scope: Scope, package: str, uses: list[RowUse], severity: Severity) -> Outcome:
    outcome, name = Outcome("asset-handles", package, severity), short_name(package)
    try:
        table = scope.project.table(package)
    except Removed:
        broken = [
            (use, f"in {name}, and this change deletes that table. Restore it, or open the asset and pick another row.")
            for use in uses
        ]
    except Unavailable as error:
        outcome.unavailable(scope.project, error).counts = Counts(not_evaluable=len(uses))
        return outcome
    else:
        rows = arrays.look_up(arrays.fold(arrays.strings([use.row for use in uses])), table.keys()).to_pylist()
        near, remedy = NearRows(table), "Restore the row, or open the asset and pick another."
        broken = [
            (use, f"of {name}, which has no such row. {near.hint(use.row) or remedy}")
            for use, row in zip(uses, rows, strict=True)
            if row is None
        ]
    for use, phrase in broken:
        asset = use.file.rpartition("/")[2]
        message = f"{asset} points at the row {quoted(use.row)} {phrase}"
        identity = f"{scope.project.mounts.package_of(use.file)} {use.row}"
        outcome.add(
            State.FAIL,
            "missing-row",
            message,
            (use.file, None),
            value=use.row,
            about=identity,
            target=object_path(package),
        )
    outcome.counts = Counts(len(uses) - len(broken), len(broken))
    return outcome
