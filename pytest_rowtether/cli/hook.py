"""`hook`, which Git or pre-commit runs."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from pytest_rowtether.cli.options import accept_option, fetch_option, output_options, path_argument, verbose_option
from pytest_rowtether.cli.output import progress_bar, send_report
from pytest_rowtether.comparison.baselines import baseline_in
from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.commits import list_commits, merge_bases
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.revision import Revision, Staged
from pytest_rowtether.files.site import find_site, open_folder
from pytest_rowtether.files.tree import Files
from pytest_rowtether.python_api import GameProject
from pytest_rowtether.render import FORMATS
from pytest_rowtether.results.policy import ExitCode, badness
from pytest_rowtether.workspace import Workspace

Sides = tuple[Files, Files | None]
"""A candidate, and its baseline if it has one."""

_STAGED_CHANGES = ("diff-index", "--cached", "--name-only", "--ita-invisible-in-index")


@click.command()
@path_argument
@click.option("--full", is_flag=True, help="Block unless the whole review is clean, as `check` does.")
@click.option("--push", is_flag=True, help="For Git's own pre-push hook: judge the commits that standard input names.")
@accept_option
@output_options(FORMATS)
@verbose_option
@fetch_option
def hook(
    path: Path,
    full: bool,
    push: bool,
    accept_profile_change: bool,
    format: str | None,
    output: Path | None,
    verbose: bool,
    fetch_lfs: bool,
) -> int:
    """Judge what is being committed, merged or pushed, for a Git hook.

    It compares the staged files with HEAD, or the commits that pre-commit names with the one before them.
    With nothing to compare, as under `pre-commit run --all-files`, it reviews the staged files in full.
    """
    folder, inside = open_folder(path)
    if folder.git is None:
        raise UsageError(f"{path} is not in a Git repository; use `rowtether check`")
    codes = [ExitCode.CLEAN]
    for files, base in _pushed(folder.git) if push else [_named(folder.git) or _committed(folder.git)]:
        workspace = Workspace.at(find_site(files, inside), fetch_lfs=fetch_lfs)
        with progress_bar() as progress:
            project, report = GameProject(workspace, progress), None
            if base and not full:
                report = project.compare(baseline_in(workspace, base), accept_profile_change=accept_profile_change)
            result = report or project.check()
        send_report(result, format, output, verbose)
        codes.append(result.exit_code)
    return min(codes, key=badness)


def _pushed(git: Git) -> Iterator[Sides]:
    """Git gives a line for each ref: its name and commit here, and its name and commit on the remote."""
    for line in sys.stdin.buffer.read().decode(errors="replace").splitlines():
        match line.split():
            case [*_, new, _, _] if not new.strip("0"):  # The push deletes the ref.
                continue
            case [*_, new, _, old] if old.strip("0") and git.has_commit(old):
                yield _from_fork(git, old, new)
            case [*_, new, _, _]:  # A new branch is judged from where it leaves what the remotes have.
                commits = list_commits(git, git.commit(new), "--not", "--remotes", "--")
                own = {commit.id for commit in commits}
                known = (parent for commit in commits for parent in reversed(commit.parents) if parent not in own)
                if commits:
                    yield Revision(git, new), next((Revision(git, parent) for parent in known), None)
            case [_, *_]:
                raise UsageError("--push takes the lines that Git gives a pre-push hook")


def _from_fork(git: Git, start: str, end: str) -> Sides:
    head = Revision(git, end)
    return head, Revision(git, next(iter(merge_bases(git, git.commit(start), head.commit)), start))


def _named(git: Git) -> Sides | None:
    """Those that pre-commit names for a push, or for `pre-commit run --from-ref A --to-ref B`, which means `A...B`."""
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if not (start and end):
        # The first push of a repository has no commit before it.
        branch = os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
        return (Revision(git, branch), None) if branch else None
    return _from_fork(git, start, end)


def _committed(git: Git) -> Sides:
    """The staged files, and HEAD if they are a change to it."""
    staged = Staged(git)
    try:
        head = Revision(git, "HEAD")
    except GitError:  # This is the first commit.
        return staged, None
    # Git names the index to the hooks of a commit, even of one that only rewords the last.
    is_change = "GIT_INDEX_FILE" in os.environ or git.run(*_STAGED_CHANGES, head.commit, "--")
    return staged, head if is_change else None
