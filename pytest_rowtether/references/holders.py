"""Assets that refer to a whole table, or to a data asset that is a row of an asset table."""

from collections.abc import Sequence

from pytest_rowtether.project.dependencies import holders_of
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.results.use import Origin, Use
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.values import TableKind


def rows_by_asset(scope: Scope, table: Table) -> dict[str, str]:
    """The row that each package is. It is empty unless the table has a row for each of some data assets."""
    setting = scope.project.asset_table_setting(table.package)
    if table.kind is not TableKind.ASSETS or setting is None or setting.field:
        return {}
    packages = (scope.project.mounts.package_of(file) or "" for file, _ in table.places(list(range(len(table)))))
    return dict(zip(packages, table.names.to_pylist(), strict=True))


def holders_of_rows(scope: Scope, table: Table, rows: Sequence[str] | None) -> list[Use]:
    """`table` may be an earlier version, which still has the rows. With no `rows`, all are meant."""
    keys = None if rows is None else set(map(fold_word, rows))
    wanted = {
        package: row for package, row in rows_by_asset(scope, table).items() if not keys or fold_word(row) in keys
    }
    return _holders(scope, table, wanted if keys != set() else {})


def holders_of_table(scope: Scope, table: Table) -> list[Use]:
    return _holders(scope, table, {table.package: ""})


def _holders(scope: Scope, table: Table, rows: dict[str, str]) -> list[Use]:
    project = scope.project
    return [
        Use(
            target=table.path,
            target_row=rows[package],
            origin=Origin.HOLDER,
            broken=project.file_of(project.resolve(package)) is None,
            file=file,
        )
        for (file, _), package in (holders_of(project, rows.keys()) if rows and Part.ASSETS in scope.parts else ())
    ]
