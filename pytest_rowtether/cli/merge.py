"""`merge` and `setup-git`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pytest_rowtether.cli.options import path_argument, project_option, take_project
from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.files.drivers import install_drivers, is_tracked, merge_lines
from pytest_rowtether.files.git import Git, GitError, repository_root
from pytest_rowtether.files.lfs import POINTER_BYTES, LfsStore, parse_pointer
from pytest_rowtether.files.output import write_all
from pytest_rowtether.files.paths import ASSET_SUFFIXES, suffix
from pytest_rowtether.files.reader import open_file
from pytest_rowtether.render.inert import log_line
from pytest_rowtether.spelling import count_of, listing, shorten

if TYPE_CHECKING:
    from pytest_rowtether.exporting.merged import MergedTable, MergedTables
    from pytest_rowtether.tables.merging.three_way import Spot

_CLEAN, _CONFLICTS, _REFUSED = 0, 1, 3
_MOST_LISTED = 50


@click.command()
@click.argument("arguments", nargs=-1, metavar="BASE OURS THEIRS | [MERGE] [PATH]")
@click.option(
    "--path", metavar="PATH", help="For the driver: the file's path in the repository, which gives its format."
)
@click.option("--marker-size", type=click.IntRange(1, 1000), default=7, help="For the driver: the markers' length.")
@click.option(
    "--output",
    "-o",
    metavar="FOLDER",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write a file to import for each table asset in conflict, or for each table whose edits MERGE lost.",
)
@project_option
def merge(
    arguments: tuple[str, ...], path: str | None, marker_size: int, output: Path | None, project: str | None
) -> int:
    """Merge tables by row, cell and struct member.

    Given BASE OURS THEIRS, it is a Git merge driver for CSV and JSON, and writes OURS. With --output it helps to
    merge table assets, which only the editor can write. Exit code 1 means that conflicts are left.
    """
    if output is None and len(arguments) == 3:
        base, ours, theirs = map(Path, arguments)
        return _drive(base, ours, theirs, path or arguments[1], marker_size)
    project, rest = (project, list(arguments)) if project else take_project(list(arguments), 0, 1)
    if output is None or path or len(rest) > 1:
        raise click.UsageError("Give either BASE OURS THEIRS --path PATH, or --output FOLDER and perhaps a merge.")
    from pytest_rowtether.exporting.merged import merged_tables
    from pytest_rowtether.workspace import Workspace

    workspace = Workspace.open(Path(project))
    if (git := workspace.site.files.git) is None:
        raise UsageError("The project is not in a Git repository, so it has no merge")
    return _write_merged(merged_tables(git, workspace, rest[0] if rest else None), output, git)


@click.command("setup-git")
@path_argument
def setup_git(path: Path) -> None:
    """Have this clone show table assets as text, and merge CSV and JSON tables by cell."""
    from pytest_rowtether.workspace import Workspace

    project = Workspace.open(path).project()
    if project.files.git is None:
        raise UsageError(f"{path} is not in a Git repository")
    assets = (project.mounts.find(package, [".uasset"]) for package in project.survey().tables)
    file = install_drivers(project.files.git, filter(None, assets))
    _say(f"Set up this clone's configuration, and {file}.")
    _say("`git diff` and `git log -p` now show table assets as text, and `git blame` shows who changed a cell.")
    _say(
        "`git merge` merges CSV and JSON tables by cell. For assets in conflict, run `rowtether merge --output FOLDER`."
    )


def _drive(base: Path, ours: Path, theirs: Path, path: str, marker_size: int) -> int:
    from pytest_rowtether.tables.merging.text import merge_text

    if {suffix(path), suffix(ours.name)} & {*ASSET_SUFFIXES}:
        _say(f"{path} is an asset, which only the editor can write. Run `rowtether merge --output FOLDER`.", err=True)
        return _CONFLICTS
    git = Git(repository_root(Path.cwd()) or Path.cwd())
    stored = list(map(_read, (base, ours, theirs)))
    try:
        old, own, other = (_content(git, data) for data in stored)
        merged = merge_text(old, own, other, suffix(path), marker_size)
    except Unavailable as error:
        return _merge_as_git_does(git, (base, ours, theirs), marker_size, f"{path} was merged by line, since {error}.")
    # Git stores what a driver writes as it is, so a file that is kept in Git LFS has to become a pointer again.
    write_all({ours: merged.data if own is stored[1] else git.run("lfs", "clean", "--", path, stdin=merged.data)})
    for line in _conflict_lines(merged.conflicts):
        _say(f"{path}: {line}", err=True)
    return _CONFLICTS if merged.conflicts else _CLEAN


def _read(file: Path) -> bytes:
    try:
        with open_file(file) as reader:
            return reader.read_all()
    except Unavailable as error:
        raise UsageError(f"{file} is unavailable: {error}") from None


def _content(git: Git, stored: bytes) -> bytes:
    if pointer := parse_pointer(stored[:POINTER_BYTES]):
        with LfsStore(git).open(pointer, download=True) as reader:
            return reader.read_all()
    return stored


def _merge_as_git_does(git: Git, files: tuple[Path, Path, Path], marker_size: int, why: str) -> int:
    try:
        if merge_lines(git, *files, marker_size):
            return _CLEAN
        _say(why, err=True)
    except GitError as error:  # as for a binary file, which Git too leaves in conflict
        _say(f"{why} That failed: {error}", err=True)
    return _CONFLICTS


def _write_merged(result: "MergedTables", folder: Path, git: Git) -> int:
    from pytest_rowtether.exporting.export import places_in_folder

    places = places_in_folder({merged.table.package for merged in result.tables})
    # If an asset and its JSON source would share a file, the source's serves both.
    tables = sorted(result.tables, key=lambda merged: suffix(merged.table.file) != ".uasset")
    files = {folder / (places[merged.table.package] + merged.content.suffix): merged for merged in tables}
    for file in files:
        if is_tracked(git, file):
            raise UsageError(f"{file} is a file of the project; name another folder")
    write_all({file: merged.content.data for file, merged in files.items()})
    for line in _account(result, files):
        _say(line)
    for asset, error in result.refused.items():
        _say(f"error: {asset} cannot be merged: {error}.", err=True)
    return _REFUSED if result.refused else _CONFLICTS if any(each.conflicts for each in result.tables) else _CLEAN


def _account(result: "MergedTables", files: "dict[Path, MergedTable]") -> Iterator[str]:
    for file, merged in files.items():
        edits = count_of(len(merged.edits), "edit")
        added = f"ours, with {edits} of theirs" if result.is_stopped else f"as it is now, with {edits} brought back"
        yield f"Wrote {file}: {merged.table.file}, {added}."
        yield from (f"  {line}" for line in _conflict_lines(merged.conflicts))
        if merged.content.why_csv:
            yield f"  It is CSV, since {merged.content.why_csv}."
    if not (files or result.refused):
        yield "No table asset is in conflict." if result.is_stopped else "The merge lost no edit that is still missing."
    if result.others:
        yield f"Also in conflict, and no table asset: {listing(result.others)}."
    if files:
        yield from ("", "Next:", *(f"  {index}. {step}" for index, step in enumerate(_steps(result), 1)))


def _steps(result: "MergedTables") -> Iterator[str]:
    kinds = {suffix(merged.table.file) == ".uasset" for merged in result.tables}
    if any(merged.conflicts for merged in result.tables):
        yield "The files have our value for each conflict. Edit those where theirs should win."
    if result.is_stopped:
        yield "Run `git checkout --ours -- ASSET` for each of these assets, so that the editor can open it."
    if True in kinds:
        yield "In the editor, right-click each table, choose Reimport With New File, pick its file, and save."
    if False in kinds:
        yield "Copy each CSV or JSON table over the file that it was made from."
    yield "Run `git add` on the tables, and " + ("continue the merge or rebase." if result.is_stopped else "commit.")


def _conflict_lines(conflicts: "Sequence[Spot[Any]]") -> Iterator[str]:
    for spot in conflicts[:_MOST_LISTED]:
        base, ours, theirs = (shorten(part.text, 80) if part else None for part in (spot.base, spot.ours, spot.theirs))
        if len(spot.path) == 1:
            what = [
                "deleted it" if side is None else "changed it" if spot.base else "added it" for side in (ours, theirs)
            ]
        else:
            what = ["deleted it" if side is None else f"has {side or 'nothing'}" for side in (ours, theirs)]
        was = f" It was {base}." if base and len(spot.path) > 1 else ""
        yield f"conflict in {'.'.join(spot.names)}: ours {what[0]}, and theirs {what[1]}.{was}"
    if len(conflicts) > _MOST_LISTED:
        yield f"and {count_of(len(conflicts) - _MOST_LISTED, 'more conflict')}."


def _say(line: str, err: bool = False) -> None:
    click.echo(log_line(line), err=err)
