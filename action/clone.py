"""The job's clone, used only as a store of objects: nothing is checked out, and no branch or tag moves."""

import base64
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from action.settings import Settings
from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.revision import SUBMODULE_MODE
from pytest_rowtether.files.tree import join

_USER_IN_URL = re.compile(r"(?<=://)[^/\s]+@")


@dataclass(frozen=True)
class Clone:
    git: Git
    path: str
    """The input `path`, from the root of the repository."""
    token: str = field(repr=False)

    @classmethod
    def open(cls, settings: Settings, environment: Mapping[str, str]) -> "Clone":
        root, path = _locate(settings)
        token, server = settings.github_token, settings.server_url.rstrip("/") + "/"
        # In a container job the checkout belongs to another user.
        config = {"safe.directory": root.as_posix(), "gc.auto": "0", "maintenance.auto": "false"}
        if token and settings.server_url and not _is_signed_in(Git(root, _as_variables(config, environment)), server):
            credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            config[f"http.{server}.extraheader"] = f"Authorization: Basic {credentials}"
        return cls(Git(root, _as_variables(config, environment)), path, token)

    def obtain(self, revision: str) -> str:
        """The commit, fetched only if it is absent."""
        with suppress(GitError):
            return self.git.commit(revision)
        return self.fetch(revision.removeprefix("origin/"))

    def fetch(self, name: str, *, history: bool = False) -> str:
        """The commit that origin has under a name or an id."""
        if name.startswith(("-", "+", "^")) or ":" in name or "*" in name:
            raise GitError(f'"{name}" is not the name of a branch, a tag or a commit.')
        # A depth would make a full clone shallow.
        shallow = self.git.run("rev-parse", "--is-shallow-repository").strip() == b"true"
        depth = ["--unshallow" if history else "--depth=1"] if shallow else []
        try:
            self.git.run(
                "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--refmap=", *depth, "origin", name
            )
        except GitError as error:
            cause = _USER_IN_URL.sub("", str(error).replace(self.token, "***") if self.token else str(error))
            raise GitError(f"{name} could not be fetched from origin ({cause}).") from None
        return self.git.commit("FETCH_HEAD")

    def obtain_submodules(self, base: str, head: str) -> None:
        """A submodule that is checked out has only one side's commit. If the other stays absent, the review says so."""
        fields = os.fsdecode(self.git.run("diff-tree", "-r", "-z", base, head)).split("\0")
        for change, path in zip(fields[::2], fields[1::2], strict=False):
            old_mode, new_mode, old, new, _ = change.lstrip(":").split()
            for mode, commit in ((old_mode, old), (new_mode, new)):
                if mode == SUBMODULE_MODE and (self.git.root / path / ".git").exists():
                    with suppress(GitError):
                        replace(self, git=Git(self.git.root / path, self.git.environment)).obtain(commit)

    def parents(self, commit: str) -> list[str]:
        """From the object itself, since a shallow clone hides them from every other command."""
        header = self.git.run("cat-file", "commit", commit).partition(b"\n\n")[0]
        return [line.split()[1].decode() for line in header.split(b"\n") if line.startswith(b"parent ")]

    def merge_base(self, commit: str, other: str) -> str:
        tip = self.fetch(other, history=True)
        self.fetch(commit, history=True)
        try:
            return self.git.run("merge-base", tip, commit).decode().strip()
        except GitError:
            raise GitError(
                f"{commit[:10]} has no history in common with {other.removeprefix('refs/heads/')}."
            ) from None


def _is_signed_in(git: Git, server: str) -> bool:
    """actions/checkout may have left its own header, and GitHub rejects a request that has two."""
    with suppress(GitError):
        return b"authorization:" in git.run("config", "--get-urlmatch", "http.extraheader", server).lower()
    return False


def _locate(settings: Settings) -> tuple[Path, str]:
    """The outermost repository on the way to `path`, which may itself be absent from the working tree."""
    workspace = Path(os.path.abspath(settings.workspace))
    target = Path(os.path.abspath(workspace / settings.path.replace("\\", "/")))
    if not target.is_relative_to(workspace):
        raise UsageError(f'The path "{settings.path}" lies outside the workspace.')
    for folder in (*reversed(target.parents), target):
        if folder.is_relative_to(workspace) and (folder / ".git").exists():
            return folder.resolve(), join(target.relative_to(folder).as_posix())
    raise UsageError(f'There is no Git repository at "{settings.path}". Run actions/checkout before this step.')


def _as_variables(config: Mapping[str, str], environment: Mapping[str, str]) -> dict[str, str]:
    """Arguments show in the list of processes, and a file would outlive the step. The job's own entries are kept."""
    count = environment.get("GIT_CONFIG_COUNT", "")
    first = int(count) if count.isdecimal() else 0
    variables = {"GIT_CONFIG_COUNT": str(first + len(config)), "GCM_INTERACTIVE": "never"}
    for index, (key, value) in enumerate(config.items(), first):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return variables
