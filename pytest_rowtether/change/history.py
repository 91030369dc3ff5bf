"""The commits that lead from the baseline to the candidate, and who last edited what."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.versions import Versions
from pytest_rowtether.files.commits import Commit, commits_being_merged, cut_off_commits, list_commits
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.revision import Revision
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.tables.table import Table


class LastEdit(NamedTuple):
    commit: Commit
    before: str | None
    """A commit that has the table as it was before. None if the edit made the file."""


class History:
    def __init__(self, git: Git, project: Project, base: str, head: str, merging: Sequence[str] = ()) -> None:
        self.git, self.versions = git, Versions(git, project)
        self.base = base
        self.head = head
        """The candidate's commit or, if the candidate is the working tree or the index, HEAD."""
        self.merging = merging
        """The commits that such a candidate merges into HEAD."""
        self.memo: dict[Any, Any] = {}

    @cached_property
    def commits(self) -> list[Commit]:
        """Those of the change, each before its parents."""
        if self.base == self.head and not self.merging:
            return []
        return list_commits(self.git, self.head, *self.merging, f"^{self.base}", "--")

    @cached_property
    def cut_off(self) -> set[str]:
        """The commits whose parents a shallow clone hides."""
        return cut_off_commits(self.git)

    def table_at(self, package: str, commit: str) -> Table | None:
        """From the file that the candidate has for it; None if the commit lacks that file. Raises Unavailable."""
        file = self.versions.today.file_of(package)
        return self.versions.table_in(self.versions.files_at(commit), package, [file] if file else [])

    def last_edit(
        self, files: Sequence[str], start: str, has_value: Callable[[str], bool], since: str | None = None
    ) -> LastEdit | None:
        """As `git blame` does, finds the commit that brought in a value which `start` has in one of the files.

        `has_value` says whether a commit has it. None if it goes back to `since`, or beyond a shallow clone.
        """
        commits = self.commits_touching(tuple(files), start, since)
        commit = next(iter(commits.values()), None)
        while commit and commit.id not in self.cut_off:
            source = next(filter(has_value, commit.parents), None)
            if source is None:
                return LastEdit(commit, next(iter(commit.parents), None))
            commit = commits.get(source)
        return None

    @remembered
    def commits_touching(self, files: tuple[str, ...], start: str, since: str | None = None) -> dict[str, Commit]:
        """By id, from `start` backwards. Git gives as their parents the nearest commits that also touch the files."""
        found = list_commits(self.git, start, *([f"^{since}"] if since else []), "--", *files)
        return {commit.id: commit for commit in found}


@remembered
def history_of(change: Change) -> History | None:
    """None unless the baseline is a revision of the candidate's repository."""
    before, after = change.before.files, change.after.files
    git = after.git
    if before is after or not (isinstance(before, Revision) and git and before.git and before.git.root == git.root):
        return None
    if isinstance(after, Revision):
        return History(git, change.after, before.commit, after.commit)
    with suppress(GitError):  # as on a branch that has no commit yet
        return History(git, change.after, before.commit, git.commit("HEAD"), commits_being_merged(git))
    return None
