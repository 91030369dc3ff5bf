"""`merge` and `setup-git`."""

from pathlib import Path

import click

from pytest_rowtether.cli.options import path_argument, project_option, take_project
from pytest_rowtether.cli.saying import say
from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.drivers import install_drivers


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
        from pytest_rowtether.cli.merging.driver import drive

        base, ours, theirs = map(Path, arguments)
        return drive(base, ours, theirs, path or arguments[1], marker_size)
    project, rest = (project, list(arguments)) if project else take_project(list(arguments), 0, 1)
    if output is None or path or len(rest) > 1:
        raise click.UsageError("Give either BASE OURS THEIRS --path PATH, or --output FOLDER and perhaps a merge.")
    from pytest_rowtether.cli.merging.import_files import write_merged
    from pytest_rowtether.exporting.merged import merged_tables
    from pytest_rowtether.workspace import Workspace

    workspace = Workspace.open(Path(project))
    if (git := workspace.site.files.git) is None:
        raise UsageError("The project is not in a Git repository, so it has no merge")
    return write_merged(merged_tables(git, workspace, rest[0] if rest else None), output, git)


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
    say(f"Set up this clone's configuration, and {file}.")
    say("`git diff` and `git log -p` now show table assets as text, and `git blame` shows who changed a cell.")
    say(
        "`git merge` merges CSV and JSON tables by cell. For assets in conflict, run `rowtether merge --output FOLDER`."
    )
