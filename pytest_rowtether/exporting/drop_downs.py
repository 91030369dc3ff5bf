"""What a workbook offers in the cells that name a row."""

from pytest_rowtether.rules.destinations import Destination
from pytest_rowtether.rules.handles import all_links
from pytest_rowtether.rules.links import Links
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.writing.cell_text import cell_text
from pytest_rowtether.unreal.values import HANDLE


def reference_choices(scope: Scope, table: Table) -> dict[str, list[str]]:
    """By field, for each whose whole cell is one row handle, or one name that a column rule leads to a table."""
    found: dict[str, list[str]] = {}
    for links in all_links(scope, table)[0]:
        field = table.find_field(links.path)
        if field and not (links.cells.many or any(rule.extract for rule in scope.column_rules(table.package, field))):
            found[field] = [cell for destination in links.destinations for cell in _cells_naming(destination, links)]
    return found


def _cells_naming(destination: Destination, links: Links) -> list[str]:
    target = destination.table
    if target is None or destination.pattern:
        return []
    if destination.field:
        field = target.find_field(destination.field)
        return list(filter(None, scalars.words(compound.each(target.cells(field))).to_pylist())) if field else []
    names: list[str] = target.names.to_pylist()
    if links.tables is None:
        return names
    handles = ({links.cells.type.table_member: target.path, "RowName": name} for name in names)
    return [cell_text(dict(handle), HANDLE) for handle in handles]
