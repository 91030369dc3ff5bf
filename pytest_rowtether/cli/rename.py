"""`rename`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from pytest_rowtether.cli.editing import apply_edits
from pytest_rowtether.cli.options import fetch_option, project_option, root_option, take_project
from pytest_rowtether.cli.output import progress_bar, send
from pytest_rowtether.mending import renaming
from pytest_rowtether.mending.renaming import Renaming
from pytest_rowtether.render.inert import log_line, log_text
from pytest_rowtether.results.policy import ExitCode
from pytest_rowtether.results.use import NEVER_SEEN, Use
from pytest_rowtether.spelling import count_of, listing, quoted
from pytest_rowtether.tables.table import ROW_NAME
from pytest_rowtether.workspace import Workspace

_MOST_POSSIBLE = 50


@click.command()
@click.argument("arguments", nargs=-1, metavar="TABLE OLD NEW [PATH]")
@click.option("--write", is_flag=True, help="Edit the files. Without it, the diff is only shown.")
@click.option(
    "--also", metavar="FILE[:LINE]", multiple=True, help="Rename the possible uses in this file, folder or line too."
)
@fetch_option
@project_option
@root_option
def rename(
    arguments: tuple[str, ...],
    write: bool,
    also: tuple[str, ...],
    fetch_lfs: bool,
    project: str | None,
    root: Path | None,
) -> int:
    """Rename a row, and its certain and likely uses in CSV, JSON, code, config and the profile.

    Assets and workbooks are listed, and never written. The exit code is 3 if a file could not be searched or edited.
    """
    project, rest = (project, arguments) if project else take_project(list(arguments), 3, 3)
    if len(rest) != 3:
        raise click.UsageError("Give a table, the row's old name and its new one.")
    workspace = Workspace.open(Path(project), root, fetch_lfs=fetch_lfs)
    with progress_bar() as progress:
        result = renaming.rename(workspace, rest[0], rest[1], rest[2], also, progress)
    if write:
        apply_edits(workspace, result.edits)
    diff = ("\t".join(map(log_line, line.split("\t"))) for edit in result.edits for line in edit.diff())
    text = "".join(f"{line}\n" for line in diff) + "\n" * bool(result.edits)
    send((text + log_text(_told(result, workspace.site.profile_file, write))).encode(), None)
    return ExitCode.CLEAN if result.is_complete else ExitCode.NOT_CLEAN


def _told(result: Renaming, profile_file: str | None, is_written: bool) -> Iterator[str]:
    (old, new), table = map(quoted, result.names), result.table.name
    reimports = [
        f"{each.package}, from {each.file}" + ". The two differed already: see `rowtether check` first." * has_drifted
        for each, has_drifted in result.reimports
    ]
    yield from _section("Reimport in the editor", reimports)
    yield from _section("Change in the editor", list(map(_place, result.for_the_editor)))
    yield from _section("Change by hand", [f"{_place(use)}: {cause}" for use, cause in result.by_hand])
    possible = [*(f"{profile_file}:{line}" for line in result.profile_lines), *map(_place, result.possible)]
    if (more := len(possible) - _MOST_POSSIBLE) > 0:
        possible[_MOST_POSSIBLE:] = [f"...and {more:,} more, which `rowtether impact` lists"]
    yield from _section("Possible uses, which are left alone unless --also names them", possible)
    if result.namesakes:
        yield f"A row {old} of {listing([each.name for each in result.namesakes])} keeps its name."
    if not result.has_row:
        yield f"{table} has {new} and no {old}, so only the uses are renamed."
    yield from (f"Not seen: {sentence}" for sentence in result.not_seen)
    yield f"Looked in {', '.join(result.looked_in)}. {NEVER_SEEN}"
    extent = count_of(len(result.edits), "file")
    if not result.edits:
        yield f"No text file names {old} of {table}, so there is nothing to write."
    elif is_written:
        yield f"Renamed {old} to {new} in {extent}."
    else:
        yield f"Nothing was written. With --write, {old} becomes {new} in {extent}."


def _section(title: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield from (f"{title}:", *(f"  {line}" for line in lines), "")


def _place(use: Use) -> str:
    field = "its name" if use.field == ROW_NAME else use.field or "a row handle"
    return ", ".join(filter(None, (use.file + f":{use.line}" * bool(use.line), use.row and f"row {use.row}", field)))
