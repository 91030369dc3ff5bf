"""The job's clone, used only as a store of objects: nothing is checked out, and no branch or tag moves."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from action.git_config import checked_out_submodules, git_variables
from action.repository import outermost_repository
from action.settings import Settings
from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.tree import join

_QUEUE_DEPTHS = (4, 16, 128)
_USER_IN_URL = re.compile(r"(?<=://)[^/\s]+@")
_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_REVISION = re.compile(r"(?P<origin>(?:refs/)?(?:remotes/)?origin/)?(?P<name>.*?)(?P<steps>[~^][~^\d]*)?", re.DOTALL)


@dataclass(frozen=True)
class Clone:
    git: Git
    path: str
    """The input `path`, from the root of the repository."""
    token: str = field(repr=False)
    over_ssh: Mapping[str, str] = field(repr=False)
    """Git's variables, less the rewriting of SSH addresses."""

    @classmethod
    def open(cls, settings: Settings, environment: Mapping[str, str]) -> "Clone":
        root, path = _locate(settings)
        variables, over_ssh = git_variables(root, settings, environment)
        return cls(Git(root, variables), path, settings.github_token, over_ssh)

    def obtain(self, commit: str) -> str:
        """The commit with that id, fetched only if it is absent."""
        with suppress(GitError):
            return self.git.commit(commit)
        return self.fetch(commit)

    def is_shallow(self) -> bool:
        return self.git.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def resolve(self, revision: str) -> str:
        """The commit that a user's revision names now. A runner that is used again keeps old copies of branches."""
        parts = _REVISION.fullmatch(revision)
        assert parts
        origin, name, steps = parts["origin"], parts["name"], parts["steps"] or ""
        if _COMMIT_ID.fullmatch(revision):
            return self.obtain(revision)
        if not origin and name in ("HEAD", "@", "FETCH_HEAD"):
            return self.git.commit(revision)
        try:
            tip = self.fetch(f"refs/heads/{name}" if origin and name != "HEAD" else name, depth=None if steps else 1)
        except GitError:
            if origin or not self._is_local_and_no_branch(name):
                raise
            tip = name
        return self.git.commit(tip + steps)

    def fetch(self, name: str, *, depth: int | None = 1, excluding: str = "") -> str:
        """The commit that origin has under a name or an id.

        With no `depth`, all its history is fetched too; with `excluding`, as much of it as that branch lacks.
        """
        if not name or name.startswith(("-", "+", "^")) or ":" in name or "*" in name:
            raise GitError(f'"{name}" is not the name of a branch, a tag or a commit.')
        # A depth would make a full clone shallow.
        shallow = self.is_shallow()
        history = f"--shallow-exclude={excluding}" if excluding else f"--depth={depth}" if depth else "--unshallow"
        options = ["--quiet", "--no-tags", "--no-recurse-submodules", "--refmap=", *([history] if shallow else [])]
        try:
            self.git.run("fetch", *options, "origin", name)
        except GitError as error:
            cause = _USER_IN_URL.sub("", str(error).replace(self.token, "***") if self.token else str(error))
            raise GitError(f"{name} could not be fetched from origin ({cause}).") from None
        return self.git.commit("FETCH_HEAD")

    def obtain_submodules(self, commits: Sequence[str]) -> None:
        """Fetches what the commits need of each submodule that is checked out. The review reports any left absent."""
        for path in checked_out_submodules(self.git):
            root, obtained = self.git.root / path, []
            inner = replace(self, git=self.git.submodule(path))
            for commit in dict.fromkeys(filter(None, (self._submodule_commit(each, path) for each in commits))):
                # The job may have an SSH key for a submodule that the token cannot read.
                for attempt in (inner, replace(self, git=Git(root, self.over_ssh))):
                    with suppress(GitError):
                        obtained.append(attempt.obtain(commit))
                        break
            inner.obtain_submodules(obtained)

    def parents(self, commit: str) -> list[str]:
        """Read from the object itself, since a shallow clone hides parents from every other command."""
        header = self.git.run("cat-file", "commit", commit).partition(b"\n\n")[0]
        return [line.split()[1].decode() for line in header.split(b"\n") if line.startswith(b"parent ")]

    def signature(self, commit: str) -> str:
        """The committer's address and the subject."""
        return self.git.run("rev-list", "-1", "--format=%ce %s", commit).decode(errors="replace").partition("\n")[2]

    def merge_base(self, commit: str, other: str) -> str:
        """Fetches the whole history of both."""
        tip = self.fetch(other, depth=None)
        self.fetch(commit, depth=None)
        try:
            return self.git.run("merge-base", tip, commit).decode().strip()
        except GitError:
            raise GitError(
                f"{commit[:10]} has no history in common with {other.removeprefix('refs/heads/')}."
            ) from None

    def fork_point(self, commit: str, branch: str) -> str:
        """As `merge_base`, but with little history fetched if the commit is built on the branch's tip."""
        tip = self.fetch(branch)
        if tip in self.parents(commit):
            return tip
        for depth in _QUEUE_DEPTHS:
            self.fetch(commit, depth=depth)
            if any(tip in self.parents(oldest) for oldest in self._between(tip, commit)[-1:]):
                return tip
        return self.merge_base(commit, branch)

    def branches_between(self, base: str, head: str, pattern: str) -> list[str]:
        """Origin's branches that match the pattern and point at a commit on the way from `base` to `head`."""
        commits = set(self._between(base, head))
        lines = os.fsdecode(self.git.run("ls-remote", "origin", f"refs/heads/{pattern}")).splitlines()
        return [ref for commit, _, ref in (line.partition("\t") for line in lines) if commit in commits]

    def _between(self, base: str, head: str) -> list[str]:
        return self.git.run("rev-list", "--first-parent", f"{base}..{head}").decode().split()

    def _submodule_commit(self, commit: str, path: str) -> str | None:
        entry = self.git.run("--literal-pathspecs", "ls-tree", commit, "--", path).split()
        return entry[2].decode() if entry[1:2] == [b"commit"] else None

    def _is_local_and_no_branch(self, name: str) -> bool:
        """True of a tag, a short id or another remote's branch that an earlier step provided."""
        with suppress(GitError):
            ref = self.git.run("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", name)
            return not ref.startswith((b"refs/heads/", b"refs/remotes/origin/"))
        return False


def _locate(settings: Settings) -> tuple[Path, str]:
    """The repository's root, and the input `path` from there."""
    workspace = Path(os.path.abspath(settings.workspace))
    target = Path(os.path.abspath(workspace / settings.path.replace("\\", "/")))
    if not target.is_relative_to(workspace):
        raise UsageError(f'The path "{settings.path}" lies outside the workspace.')
    if root := outermost_repository(target, workspace):
        return root.resolve(), join(target.relative_to(root).as_posix())
    raise UsageError(f'There is no Git repository at "{settings.path}". Run actions/checkout before this step.')
