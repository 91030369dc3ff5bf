"""What Git records of commits: their parents, authors and messages, and the files that they change."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from pytest_rowtether.files.git import Git

_FORMAT = "%x00".join(("", "%H", "%P", "%aN", "%aE", "%as", "%B"))


class Commit(NamedTuple):
    id: str
    parents: list[str]
    author: str
    email: str
    date: str
    """When it was authored, as in 2026-03-31."""
    message: str

    @property
    def short(self) -> str:
        return self.id[:10]

    def trailers(self, name: str) -> list[str]:
        """The value of each line `Name: value`. It may stand in any paragraph, since a squash moves trailers up."""
        return [value.strip() for value in re.findall(rf"(?im)^[ \t]*{re.escape(name)}[ \t]*:(.*)", self.message)]


def list_commits(git: Git, *arguments: str) -> list[Commit]:
    """What `git rev-list` selects, each commit before its parents. Paths among the arguments are taken literally."""
    options = ("--topo-order", "--parents", "--encoding=UTF-8", f"--format={_FORMAT}%x00")
    fields = git.run("--literal-pathspecs", "rev-list", *options, *arguments).decode(errors="replace").split("\0")
    records = (fields[start + 1 : start + 7] for start in range(0, len(fields) - 1, 7))
    return [Commit(id, parents.split(), *rest) for id, parents, *rest in records]


def cut_off_commits(git: Git) -> set[str]:
    """The commits whose parents a shallow clone hides."""
    with suppress(OSError):
        file = os.fsdecode(git.run("rev-parse", "--git-path", "shallow")).rstrip("\n")
        return set((git.root / file).read_text("ascii").split())
    return set()


def merge_bases(git: Git, one: str, other: str) -> list[str]:
    """Usually one commit; several after merges that cross, and none if the histories are unrelated or cut off."""
    return git.run("merge-base", "--all", one, other, may_find_nothing=True).decode().split()


def changed_files(git: Git, old: str, new: str) -> list[str]:
    return git.paths("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)


def commits_being_merged(git: Git) -> list[str]:
    """What a merge that has yet to be committed brings into HEAD."""
    with suppress(OSError):
        return (git.directory / "MERGE_HEAD").read_text("ascii", "replace").split()
    # Git runs the hook `pre-merge-commit` before it writes that file, but has already named them in the environment.
    names = (re.fullmatch(r"GITHEAD_([0-9a-f]{40,64})", name, re.IGNORECASE) for name in os.environ)
    return [name[1].lower() for name in names if name]
