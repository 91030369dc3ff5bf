"""`merge --output`: writes the files to import, and says what to do with them."""

from collections.abc import Iterator
from pathlib import Path

from pytest_rowtether.cli.merging.telling import CLEAN, CONFLICTS, REFUSED, conflict_lines
from pytest_rowtether.cli.saying import say
from pytest_rowtether.errors import UsageError
from pytest_rowtether.exporting.export import places_in_folder
from pytest_rowtether.exporting.merged import MergedTable, MergedTables
from pytest_rowtether.files.drivers import is_tracked
from pytest_rowtether.files.git import Git
from pytest_rowtether.files.output import check_stay_inside, write_all
from pytest_rowtether.files.paths import suffix
from pytest_rowtether.spelling import count_of, listing


def write_merged(result: MergedTables, folder: Path, git: Git) -> int:
    places = places_in_folder({merged.table.package for merged in result.tables})
    # If an asset and its JSON source would share a file, the source's serves both.
    tables = sorted(result.tables, key=lambda merged: suffix(merged.table.file) != ".uasset")
    files = {folder / (places[merged.table.package] + merged.content.suffix): merged for merged in tables}
    for file in files:
        if is_tracked(git, file):
            raise UsageError(f"{file} is a file of the project; name another folder")
    check_stay_inside(folder, files)
    write_all({file: merged.content.data for file, merged in files.items()})
    for line in _account(result, files):
        say(line)
    for asset, error in result.refused.items():
        say(f"error: {asset} cannot be merged: {error}.", err=True)
    return REFUSED if result.refused else CONFLICTS if any(each.conflicts for each in result.tables) else CLEAN


def _account(result: MergedTables, files: dict[Path, MergedTable]) -> Iterator[str]:
    for file, merged in files.items():
        edits = count_of(len(merged.edits), "edit")
        added = f"ours, with {edits} of theirs" if result.is_stopped else f"as it is now, with {edits} brought back"
        yield f"Wrote {file}: {merged.table.file}, {added}."
        yield from (f"  {line}" for line in conflict_lines(merged.conflicts))
        if merged.content.why_csv:
            yield f"  It is CSV, since {merged.content.why_csv}."
    if not (files or result.refused):
        yield "No table asset is in conflict." if result.is_stopped else "The merge lost no edit that is still missing."
    if result.others:
        yield f"Also in conflict, and no table asset: {listing(result.others)}."
    if files:
        yield from ("", "Next:", *(f"  {index}. {step}" for index, step in enumerate(_steps(result), 1)))


def _steps(result: MergedTables) -> Iterator[str]:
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
