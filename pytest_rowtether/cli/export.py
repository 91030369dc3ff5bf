"""`export`."""

from collections.abc import Iterable
from pathlib import Path

import click

from pytest_rowtether.cli.options import candidate_option, project_option, root_option, take_project
from pytest_rowtether.cli.output import progress_bar
from pytest_rowtether.cli.saying import say
from pytest_rowtether.comparison.candidates import parse_candidates, read_candidates
from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.exporting.export import Export, Exporter
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.files.names import is_profile_name
from pytest_rowtether.files.output import check_stay_inside, write_all
from pytest_rowtether.project.sources import Source
from pytest_rowtether.spelling import count_of
from pytest_rowtether.tables import workbook
from pytest_rowtether.workspace import Workspace

_FILE_SUFFIXES = (".json", ".csv", ".xls", ".xlsm", ".ods", ".uasset", ".umap")


@click.command()
@click.argument("arguments", nargs=-1, metavar="[TABLE...] [PATH]")
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="FOLDER|FILE.xlsx",
    type=click.Path(path_type=Path),
    help="A folder for the files that the editor imports, or one workbook.",
)
@candidate_option("Export what FILE holds for TABLE.")
@project_option
@root_option
def export(
    arguments: tuple[str, ...], output: Path, candidates: tuple[str, ...], project: str | None, root: Path | None
) -> None:
    """Write tables as JSON for the editor to import, or as a workbook to edit."""
    if output.suffix.lower() in _FILE_SUFFIXES and not output.is_dir():
        raise UsageError(f"--output takes a folder or FILE.xlsx, not {output}")
    project, names = (project, arguments) if project else take_project(list(arguments), 0, len(arguments))
    workspace = Workspace.open(Path(project), root)
    files, notes = parse_candidates(workspace, candidates)
    candidates_read = read_candidates(workspace, files)
    with progress_bar() as progress:
        exporter = Exporter(workspace, names, candidates_read, progress)
        result = exporter.to_workbook(output) if output.suffix.lower() == ".xlsx" else exporter.to_folder(output)
    _check_not_read(result, workspace, candidates_read.values())
    check_stay_inside(output, result.files)
    write_all(result.files)
    say(f"Wrote {count_of(len(result.tables), 'table')} to {output}.")
    for note in (*notes, *result.notes):
        say(f"note: {note}")
    if result.failures:
        raise Unavailable("\n".join(result.failures))


def _check_not_read(result: Export, workspace: Workspace, candidates: Iterable[Source]) -> None:
    """A file that is read holds more than its export would, such as formulas and notes."""
    tree = workspace.site.files
    assert isinstance(tree, Folder)
    books = [file for file in workspace.project().sources.values() if file.lower().endswith(workbook.SUFFIXES)]
    read = {(tree.root / file).resolve() for file in (*books, *(table.file for table in result.tables))}
    read |= {Path(source.file).resolve() for source in candidates}
    for path in result.files:
        if path.resolve() in read or is_profile_name(path.name):
            raise UsageError(f"{path} would replace a file that is read; export to another place")
