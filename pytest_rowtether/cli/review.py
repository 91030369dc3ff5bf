"""`check` and `validate`."""

from functools import partial
from pathlib import Path

import click

from pytest_rowtether.cli.judging import Judging
from pytest_rowtether.cli.options import (
    fetch_option,
    output_options,
    path_argument,
    root_option,
    staged_option,
    verbose_option,
    watch_option,
)
from pytest_rowtether.cli.output import send_result
from pytest_rowtether.errors import ProfileError, UsageError
from pytest_rowtether.python_api import GameProject, open_project
from pytest_rowtether.render import FORMATS
from pytest_rowtether.render.inert import log_text
from pytest_rowtether.spelling import count_of
from pytest_rowtether.workspace import Workspace


@click.command()
@path_argument
@staged_option
@watch_option
@output_options(FORMATS)
@verbose_option
@fetch_option
@root_option
def check(
    path: Path,
    staged: bool,
    watch: bool,
    format: str | None,
    output: Path | None,
    verbose: bool,
    fetch_lfs: bool,
    root: Path | None,
) -> int:
    """Review the tables of a project.

    PATH is a project's folder or a profile. With no profile, the built-in checks review every table asset.
    """
    if watch and staged:
        raise click.UsageError("--watch follows the working tree, so it cannot go with --staged.")
    opener = partial(open_project, path, staged=staged, root=root, fetch_lfs=fetch_lfs)
    judging = Judging(opener, GameProject.check, format, output, verbose)
    return judging.watch(path, root) if watch else judging.once()


@click.command()
@path_argument
@click.option("--editor-plugin", is_flag=True, help="Also name what the RowTether editor plugin would not know.")
@output_options()
@root_option
def validate(path: Path, editor_plugin: bool, format: str | None, output: Path | None, root: Path | None) -> int:
    """Check a profile's syntax, fields and operators. It does not judge the data."""
    from pytest_rowtether import validation

    try:
        workspace = Workspace.open(path, root)
        if workspace.document is None:
            raise UsageError(f"There is no profile in {path}. `rowtether init` writes one.")
        result = validation.validate(workspace, for_editor_plugin=editor_plugin)
    except ProfileError as error:
        result = validation.Validation.refused(error)

    def as_text() -> str:
        counted = f"{count_of(result.tables, 'table')}, {count_of(result.rules, 'rule')}"
        verdict = f"The profile is valid: {counted}. `rowtether check` reviews the data."
        if not result.valid:
            verdict = "The profile is not valid." if result.errors else "The profile could not be fully validated."
        return log_text((*result.errors, *result.unverified, *result.notes, verdict))

    send_result(result, as_text, format, output)
    return result.exit_code
