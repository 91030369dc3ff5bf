"""`tables`, `inspect`, `rows`, `relationships`, `impact` and `explain`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click
from rich.cells import cell_len

from pytest_rowtether.cli.options import fetch_option, output_options, project_option, root_option, take_project
from pytest_rowtether.cli.output import plain_format, progress_bar, send_result
from pytest_rowtether.errors import UsageError
from pytest_rowtether.investigation import suggestions, wording
from pytest_rowtether.investigation.explanation import explain_finding
from pytest_rowtether.investigation.impact import analyse_impact
from pytest_rowtether.investigation.inspection import inspect_table
from pytest_rowtether.investigation.listing import list_tables, open_table
from pytest_rowtether.investigation.relationships import count_by_field, find_references
from pytest_rowtether.investigation.rows import query_rows
from pytest_rowtether.investigation.unused_rows import find_unused_rows
from pytest_rowtether.investigation.window import EVERYTHING, Window
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.render.inert import log_text, visible
from pytest_rowtether.rules.near_rows import NearRows
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.table import Table
from pytest_rowtether.workspace import Run, Workspace

_LINES_FOR_PEOPLE = 100
_SPARE_WIDTH = 40

Answer = tuple[Any, wording.Blocks]


@dataclass(frozen=True)
class _Question:
    workspace: Workspace
    window: Window

    def scope(self) -> Scope:
        with progress_bar() as progress:
            return self.workspace.scope(progress)

    def review(self) -> Run:
        with progress_bar() as progress:
            return self.workspace.review(progress)


def _command(usage: str, *, paged: bool = False) -> Callable[[Callable[..., Answer]], click.Command]:
    """Gives a command the project, its own arguments as `usage` names them, and a way to send the answer."""
    most = len(usage.split())
    least = most - usage.count("[")

    def decorate(ask: Callable[..., Answer]) -> click.Command:
        @click.argument("arguments", nargs=-1, metavar=f"{usage} [PATH]".lstrip())
        @project_option
        @output_options()
        @fetch_option
        @root_option
        @wraps(ask)
        def run(
            arguments: Sequence[str],
            project: str | None,
            format: str | None,
            output: Path | None,
            fetch_lfs: bool,
            root: Path | None,
            offset: int = 0,
            limit: int | None = None,
            **options: Any,
        ) -> None:
            if project is None:
                project, arguments = take_project(list(arguments), least, most)
            if not least <= len(arguments) <= most:
                raise click.UsageError(f"Expected {usage or 'one project'}.", click.get_current_context())
            format = plain_format(format, output)
            window = Window(offset, limit or (_LINES_FOR_PEOPLE if paged and format != "json" else None))
            question = _Question(Workspace.open(Path(project), root, fetch_lfs=fetch_lfs), window)
            result, blocks = ask(question, *arguments, **options)
            send_result(result, lambda: _as_text(blocks), format, output)

        command = click.command()(run)
        if paged:
            limit_help = f"List at most this many. Default: {_LINES_FOR_PEOPLE} as text, all as JSON."
            command.params += [
                click.Option(["--offset"], type=click.IntRange(0, 2**31), default=0, metavar="N", help="Skip N."),
                click.Option(["--limit"], type=click.IntRange(1, 2**31), metavar="N", help=limit_help),
            ]
        return command

    return decorate


def _as_text(blocks: wording.Blocks) -> str:
    lines = (line for block in blocks for line in ([block] if isinstance(block, str) else _aligned(block)))
    return log_text(lines)


def _aligned(grid: wording.Grid) -> list[str]:
    cells = [[visible(cell) for cell in line] for line in grid]
    # One very long cell pushes only its own line to the right.
    lengths = ([*map(cell_len, column)] for column in zip(*cells, strict=True))
    widths = [min(max(column), 2 * sorted(column)[len(column) // 2] + _SPARE_WIDTH) for column in lengths]
    return [
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)).rstrip()
        for line in cells
    ]


@_command("")
@click.option("--filter", "contains", metavar="TEXT", default="", help="Only tables whose path holds this text.")
def tables(question: _Question, contains: str) -> Answer:
    """List a project's tables, and whether the profile selects each."""
    result = list_tables(question.scope(), contains)
    return result, wording.tables(result)


@_command("TABLE")
def inspect(question: _Question, table: str) -> Answer:
    """Show a table's fields, and the operators that fit each."""
    scope = question.scope()
    result = inspect_table(scope, open_table(scope, question.workspace.find_table(table)))
    return result, wording.inspection(result)


@_command("TABLE [ROW]", paged=True)
@click.option("--field", "-f", "fields", metavar="PATH", multiple=True, help="Show this field. Can be repeated.")
@click.option("--name", metavar="TEXT", default="", help="Only rows whose name holds this text.")
@click.option("--where", metavar="CONDITION", multiple=True, help='Only rows that meet all, such as "Value gt 100".')
def rows(
    question: _Question, table: str, row: str = "", *, fields: tuple[str, ...], name: str, where: tuple[str, ...]
) -> Answer:
    """Show the values in a table's rows, or in one of them."""
    scope = question.scope()
    conditions = [_condition(text, list(scope.operators)) for text in where]
    condition = Expression.model_construct(all=conditions) if conditions else None
    opened = open_table(scope, question.workspace.find_table(table))
    within = EVERYTHING
    if row:
        if (position := opened.find_row(visible(row))) is None:
            raise _no_such_row(opened, row)
        within = Window(position, 1)
    result = query_rows(scope, opened, fields, visible(name), condition, within=within, window=question.window)
    return result, wording.rows(result)


def _no_such_row(table: Table, row: str) -> UsageError:
    fix = NearRows(table).fix(visible(row))
    return UsageError(f'{table.name} has no row "{row}". {fix.words() if fix else ""}'.rstrip())


def _condition(text: str, operators: Sequence[str]) -> Expression:
    """Parses FIELD OPERATOR VALUE. It splits at the operator, since the other two can hold spaces."""
    found = re.fullmatch(rf"\s*(.+?)\s+({'|'.join(map(re.escape, operators))})(?:\s+(.*?))?\s*", visible(text))
    if found is None:
        raise UsageError(f"--where takes FIELD OPERATOR [VALUE]. The operators are {', '.join(operators)}.")
    value: str | list[str] = _unquoted(written := found[3] or "")
    if found[2] in ("oneOf", "uniqueWith"):
        value = [_unquoted(part.strip()) for part in written.removeprefix("[").removesuffix("]").split(",") if part]
    return Expression.model_construct(field=_unquoted(found[1]), operator=found[2], value=value)


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text


@_command("[TABLE]", paged=True)
@click.option("--field", "-f", metavar="PATH", default="", help="Only this field, with its members and elements.")
@click.option("--broken", is_flag=True, help="Only references that name no row.")
@click.option("--suggest", is_flag=True, help="Guess where fields with no column rule point, by their values.")
def relationships(question: _Question, table: str = "", *, field: str, broken: bool, suggest: bool) -> Answer:
    """Show the references that a table holds, or an overview of all."""
    package = table and question.workspace.find_table(table)
    if field and not package:
        raise click.UsageError("--field needs a TABLE.")
    scope = question.scope()
    if suggest:
        if not scope.selected:
            raise UsageError("No table is selected. `rowtether init` finds text tables, and suggests references too.")
        likely = suggestions.suggest(scope, package, field)
        return likely, wording.suggestions(likely)
    result = find_references(scope, package, field, broken_only=broken, window=question.window)
    return result, wording.references(result, None if table or broken else count_by_field(scope))


@_command("TABLE [ROW]", paged=True)
@click.option("--unused", is_flag=True, help="List the rows that nothing is seen to use.")
def impact(question: _Question, table: str, row: str = "", *, unused: bool) -> Answer:
    """Show which rows, Blueprints, maps, code and config name a row, or any row of a table."""
    if unused and row:
        raise click.UsageError("--unused is about a whole table, so it takes no ROW.")
    package, scope = question.workspace.find_table(table), question.scope()
    if unused:
        rows = find_unused_rows(scope, package, question.window)
        return rows, wording.unused_rows(rows)
    result = analyse_impact(scope, package, visible(row), question.window)
    if result.row_exists is False and not result.total:
        raise _no_such_row(scope.project.table(package), row)
    return result, wording.impact(result)


@_command("FINDING")
def explain(question: _Question, finding: str) -> Answer:
    """Show each condition and check behind a finding, with the value that it saw.

    FINDING is an id from `rowtether check`, or a start that no other id shares.
    """
    result = explain_finding(question.review(), finding)
    return result, wording.explanation(result)
