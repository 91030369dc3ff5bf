"""`compare` and `gate`."""

from collections.abc import Sequence
from pathlib import Path

import click

from pytest_rowtether.cli.options import fetch_option, output_options, path_argument, root_option
from pytest_rowtether.cli.output import progress_bar, send_report
from pytest_rowtether.comparison import compare as comparing
from pytest_rowtether.comparison.baselines import open_baseline, open_revision
from pytest_rowtether.comparison.gate import decide, read_evidence
from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.files.lfs import POINTER_BYTES, NotFetched, parse_pointer
from pytest_rowtether.files.reader import open_file
from pytest_rowtether.files.site import find_site, open_folder
from pytest_rowtether.files.tree import Files, suffix
from pytest_rowtether.project.sources import Source
from pytest_rowtether.render import FORMATS
from pytest_rowtether.review.results import Review
from pytest_rowtether.workspace import Workspace

accept_option = click.option(
    "--accept-profile-change", is_flag=True, help="Accept a change to the profile that hides new Errors."
)


@click.command()
@path_argument
@click.option("--base", metavar="REF", help="The baseline: a Git revision, a folder or a saved JSON report.")
@click.option("--head", metavar="REF", help="The candidate, if it is a revision and not the working tree.")
@click.option(
    "--candidate", "candidates", metavar="TABLE=FILE", multiple=True, help="Preview importing FILE over TABLE."
)
@accept_option
@output_options(FORMATS)
@fetch_option
@root_option
def compare(
    path: Path,
    base: str | None,
    head: str | None,
    candidates: tuple[str, ...],
    accept_profile_change: bool,
    format: str | None,
    output: Path | None,
    fetch_lfs: bool,
    root: Path | None,
) -> int:
    """Show what changed and what it breaks. Only what is new fails."""
    if bool(base) == bool(candidates) or (head and not base):
        raise click.UsageError("Give either --base, perhaps with --head, or --candidate.")
    with progress_bar() as progress:
        if base:
            workspace, baseline = _open_sides(path, root, base, head, fetch_lfs)
            comparison, _ = comparing.compare(
                baseline, workspace, accept_profile_change=accept_profile_change, progress=progress
            )
        else:
            workspace = Workspace.open(path, root, fetch_lfs=fetch_lfs)
            comparison, _ = comparing.preview(workspace, _read_candidates(workspace, candidates), progress)
    send_report(comparison, format, output)
    return comparison.exit_code


def _open_sides(
    path: Path, root: Path | None, base: str, head: str | None, fetch_lfs: bool
) -> tuple[Workspace, Workspace | Review]:
    """`path` need be on one side only, since the change may add or delete it."""
    files: Files
    files, inside = open_folder(path, root, must_exist=False)
    if head is not None:
        if files.git is None:
            raise UsageError(f"{path} is not in a Git repository, so --head cannot be used")
        files = open_revision(files.git, head, files)
    workspace = Workspace.at(find_site(files, inside), fetch_lfs=fetch_lfs)
    baseline = open_baseline(workspace, base)
    if not files.exists(inside) and not (isinstance(baseline, Workspace) and baseline.site.files.exists(inside)):
        raise UsageError(f"{path} does not exist")
    return workspace, baseline


def _read_candidates(workspace: Workspace, arguments: Sequence[str]) -> dict[str, Source]:
    candidates = {}
    for argument in arguments:
        name, _, file = argument.partition("=")
        if not (name and file):
            raise UsageError(f'--candidate takes TABLE=FILE, not "{argument}"')
        package = workspace.find_table(name)
        if package in candidates:
            raise UsageError(f"--candidate names {package} twice")
        if suffix(file) not in workspace.loader.formats and Path(file).is_file():
            raise UsageError(
                f"A candidate is a text file to import ({', '.join(workspace.loader.formats)}), not {file}"
            )
        candidates[package] = _read_source(file)
    return candidates


def _read_source(file: str) -> Source:
    try:
        with open_file(file) as reader:
            data = reader.read_all()
        if pointer := parse_pointer(data[:POINTER_BYTES]):
            raise NotFetched(pointer.oid)
    except Unavailable as error:
        raise UsageError(f"The candidate {file} is unavailable: {error}") from None
    return Source(Path(file).as_posix(), data)


@click.command()
@path_argument
@click.option(
    "--baseline", metavar="REF|FILE", help="The last release: a Git revision, a folder or a saved JSON report."
)
@click.option(
    "--evidence",
    metavar="JUNIT",
    type=click.Path(path_type=Path),
    multiple=True,
    help="Results of the project's own tests.",
)
@accept_option
@output_options(FORMATS)
@fetch_option
@root_option
def gate(
    path: Path,
    baseline: str | None,
    evidence: tuple[Path, ...],
    accept_profile_change: bool,
    format: str | None,
    output: Path | None,
    fetch_lfs: bool,
    root: Path | None,
) -> int:
    """Say whether the tables are ready to release, and what was not checked."""
    tests = [read_evidence(file) for file in evidence]
    with progress_bar() as progress:
        workspace = Workspace.open(path, root, fetch_lfs=fetch_lfs)
        if baseline is None:
            verdict = decide(workspace.check(progress), None, tests)
        else:
            base = open_baseline(workspace, baseline)
            comparison, run = comparing.compare(
                base, workspace, accept_profile_change=accept_profile_change, progress=progress
            )
            verdict = decide(run.review, comparison, tests)
    send_report(verdict, format, output)
    return verdict.exit_code
