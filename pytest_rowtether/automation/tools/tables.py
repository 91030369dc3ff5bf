"""Tools that read the tables as they are now."""

import json
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from pytest_rowtether.automation import bounds
from pytest_rowtether.automation.arguments import Paging, RowQuery, TablePath
from pytest_rowtether.automation.capture import current_table
from pytest_rowtether.automation.codes import OutcomeCode, ToolError
from pytest_rowtether.automation.declaration import CURRENT, tool
from pytest_rowtether.automation.envelope import Json, Reply, as_json
from pytest_rowtether.automation.service import Service
from pytest_rowtether.investigation import inspection, listing, rows
from pytest_rowtether.investigation.window import Window
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.project.loader import digest
from pytest_rowtether.rules.hops import follow
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import count_of

ROWS_SCANNED = 1000
_CODES = (OutcomeCode.PROJECT_UNAVAILABLE, OutcomeCode.PROFILE_INVALID)
_TABLE_CODES = (*_CODES, OutcomeCode.TABLE_NOT_FOUND, OutcomeCode.TABLE_UNAVAILABLE)


@tool(
    "ListTables",
    "tables",
    CURRENT,
    returns="a page of `items`: `tablePath`, `name`, `file`, and whether the saved profile has it `selected`.",
    refs=("tablePath",),
    codes=_CODES,
)
def list_tables(
    service: Service,
    page: Paging,
    filter: Annotated[str, Field(description="Only tables whose path holds this text, in any case.")] = "",
) -> Reply:
    """List the project's tables without reading their rows. Take table paths from here, and never invent one."""
    found = listing.list_tables(service.saved().scope(), filter, page.window)
    data = {"items": [as_json(table) for table in found.tables], **page.position(found.total)}
    warnings = [
        f"{count_of(len(found.unidentified), 'asset')} may be tables but cannot be read, such as {file}."
        for file in found.unidentified[:1]
    ]
    refs = {"tablePath": found.tables[0].table_path} if found.tables else {}
    return Reply(data, refs, ["You can see a table's fields with InspectTable."], warnings)


@tool(
    "InspectTable",
    "schema",
    CURRENT,
    returns="`rows`, and a page of `items`: a field's `path`, `type`, `elementType`, `examples`, `targets` and "
    "`operators`. `truncated` means that there are paths deeper than 8, or more than 256.",
    refs=("tablePath", "targetTablePath", "candidateTablePath"),
    codes=_TABLE_CODES,
)
def inspect_table(service: Service, table_path: TablePath, page: Paging) -> Reply:
    """List a table's field paths with their types and the operators that fit each. Call before writing a rule."""
    workspace = service.saved()
    scope = workspace.scope()
    table = listing.open_table(scope, current_table(workspace, table_path))
    found = inspection.inspect_table(scope, table, page.window)
    data = as_json(found)
    data |= {"items": data.pop("fields"), **page.position(found.total)}
    warnings = [f"Fields that no row changes cannot be seen, since {found.gap}."] if found.gap else []
    refs = dict.fromkeys(("tablePath", "targetTablePath", "candidateTablePath"), table.path)
    return Reply(data, refs, ["You can read its values with QueryRows."], warnings)


@tool(
    "QueryRows",
    "rows",
    CURRENT,
    returns="`revision`, and a page of `items`: a row's `name`, `line` and `values`, each with its `value`, whether "
    "it is `truncated`, and a collection's `count`. `total` and the offsets count the table's rows, not the matches.",
    refs=("tablePath", "revision"),
    codes=(*_TABLE_CODES, OutcomeCode.STALE_REVISION),
)
def query_rows(
    service: Service,
    table_path: TablePath,
    query: Annotated[RowQuery, Field(default_factory=RowQuery, description="The fields to read, and filters.")],
    page: Paging,
) -> Reply:
    """Read rows, scanning up to 1,000 a call. Follow nextOffset and revision while hasMore, even past an empty page."""
    workspace = service.saved()
    package = current_table(workspace, table_path)
    if query.revision:
        workspace = replace(workspace, loader=service.loader_for(package, query.revision))
    # In a project that has read nothing yet, the inputs are this table's files and no other's.
    selected = workspace.scope().selected
    scope = Scope(workspace.project(), workspace.profile, service.extensions.operators, selected, follow=follow)
    table = listing.open_table(scope, package)
    revision = digest(json.dumps([package, sorted(scope.project.inputs.items())]).encode())
    if query.revision not in ("", revision):
        raise ToolError(OutcomeCode.STALE_REVISION, refs={"tablePath": table.path})
    scanned = Window(page.offset, ROWS_SCANNED)
    found = rows.query_rows(
        scope, table, query.fields, query.row_filter, _where(query), within=scanned, window=Window(0, page.limit)
    )
    end = found.rows[-1].index + 1 if found.total > len(found.rows) else page.offset + ROWS_SCANNED
    data = {"tablePath": table.path, "revision": revision, "fields": found.fields, **page.ending_at(end, len(table))}
    data["items"] = [_row(row) for row in found.rows]
    warnings = []
    if undecided := sum(row.undecided for row in found.rows):
        warnings.append(f"The condition is unknown for {count_of(undecided, 'row')}, listed here as undecided.")
    if page.offset and not query.revision:
        warnings.append("With no revision, this page may come from another state of the table than the last.")
    steps = ["You can go on with QueryRows, at nextOffset and with this revision."] if data["hasMore"] else []
    return Reply(data, {"tablePath": table.path, "revision": revision}, steps, warnings)


def _where(query: RowQuery) -> Expression | None:
    used = bool(query.where.field or query.where.operator) if query.use_where is None else query.use_where
    return Expression.model_validate(query.where.model_dump(by_alias=True)) if used else None


def _row(row: rows.Row) -> Json:
    values = {path: bounds.cell(value) for path, value in row.values.items()}
    return {**bounds.evidence(replace(row, values={})), "values": values}
