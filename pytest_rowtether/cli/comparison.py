"""`compare` and `gate`."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from pytest_rowtether.cli.judging import Judging
from pytest_rowtether.cli.options import (
    accept_option,
    candidate_option,
    fetch_option,
    output_options,
    path_argument,
    root_option,
    staged_option,
    verbose_option,
    watch_option,
)
from pytest_rowtether.comparison.candidates import parse_candidates
from pytest_rowtether.python_api import ChangedFiles, GameProject, open_project
from pytest_rowtether.render import FORMATS
from pytest_rowtether.results.comparison import Comparison
from pytest_rowtether.tables.workbook import split_sheet


@click.command()
@path_argument
@click.option("--base", metavar="REF", help="The baseline: a Git revision, a folder or a saved JSON report.")
@click.option("--head", metavar="REF", help="The candidate, if it is a revision and not the working tree.")
@staged_option
@click.option(
    "--base-files",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    help="The baseline: this workspace, with the old versions of some files, which this folder holds.",
)
@click.option("--added", metavar="FILE", multiple=True, help="With --base-files: a file that the change adds.")
@click.option(
    "--added-from",
    metavar="LIST",
    type=click.File("rb"),
    help="The same, from a file with one path on each line.",
)
@candidate_option("Preview importing FILE over TABLE.")
@click.option("--profile", type=click.Path(path_type=Path), help="Review both sides under this profile.")
@accept_option
@watch_option
@output_options(FORMATS)
@verbose_option
@fetch_option
@root_option
def compare(
    path: Path,
    base: str | None,
    head: str | None,
    staged: bool,
    base_files: Path | None,
    added: tuple[str, ...],
    added_from: BinaryIO | None,
    candidates: tuple[str, ...],
    profile: Path | None,
    accept_profile_change: bool,
    watch: bool,
    format: str | None,
    output: Path | None,
    verbose: bool,
    fetch_lfs: bool,
    root: Path | None,
) -> int:
    """Show what changed and what it breaks. Only what is new fails."""
    if sum(map(bool, (base, base_files, candidates))) != 1 or ((head or staged) and not base) or (head and staged):
        raise click.UsageError("Give either --base, perhaps with --head or --staged, or --base-files, or --candidate.")
    if (added or added_from) and not base_files:
        raise click.UsageError("--added and --added-from go with --base-files.")
    if watch and (head or staged):
        raise click.UsageError("--watch follows the working tree, so it cannot go with --head or --staged.")
    baseline = ChangedFiles(base_files, [*added, *(_lines(added_from) if added_from else ())]) if base_files else base
    opener = partial(
        open_project,
        path,
        revision=head,
        staged=staged,
        profile=profile,
        root=root,
        fetch_lfs=fetch_lfs,
        must_exist=not base,
    )

    def judge(project: GameProject) -> Comparison:
        files, notes = parse_candidates(project.workspace, candidates)
        comparison = project.compare(baseline, candidates=files, accept_profile_change=accept_profile_change)
        comparison.notes += notes
        return comparison

    judging = Judging(opener, judge, format, output, verbose)
    if not watch:
        return judging.once()
    files = (split_sheet(text)[0] for argument in candidates for text in (argument, argument.partition("=")[2]))
    return judging.watch(
        path, root, [Path(each) for each in (*files, base_files, profile) if each and Path(each).exists()]
    )


@click.command()
@path_argument
@click.option(
    "--baseline", metavar="REF|FILE", help="The last release: a Git revision, a folder or a saved JSON report."
)
@click.option(
    "--evidence",
    metavar="FILE",
    type=click.Path(path_type=Path),
    multiple=True,
    help="Results of the project's own tests: JUnit XML, or the index.json of Unreal's test runner.",
)
@accept_option
@output_options(FORMATS)
@verbose_option
@fetch_option
@root_option
def gate(
    path: Path,
    baseline: str | None,
    evidence: tuple[Path, ...],
    accept_profile_change: bool,
    format: str | None,
    output: Path | None,
    verbose: bool,
    fetch_lfs: bool,
    root: Path | None,
) -> int:
    """Say whether the tables are ready to release, and what was not checked."""
    opener = partial(open_project, path, root=root, fetch_lfs=fetch_lfs)
    judge = partial(GameProject.gate, baseline=baseline, evidence=evidence, accept_profile_change=accept_profile_change)
    return Judging(opener, judge, format, output, verbose).once()


def _lines(file: BinaryIO) -> list[str]:
    """PowerShell's `>` writes UTF-16."""
    import webencodings

    text, _ = webencodings.decode(file.read(), webencodings.UTF8)
    return list(filter(None, map(str.strip, text.splitlines())))
