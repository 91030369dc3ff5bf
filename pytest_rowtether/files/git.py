"""Runs Git. Nothing here changes the working tree or the index."""

import os
import sys
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_rowtether.errors import UsageError

if TYPE_CHECKING:
    import subprocess

# A hook inherits these from the Git that runs it. They would send every call to that repository, even a submodule's.
_INHERITED = {
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_GRAFT_FILE",
    "GIT_ICASE_PATHSPECS",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
}
_SETTINGS = {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "0", "NoDefaultCurrentDirectoryInExePath": "1"}


class GitError(UsageError):
    """Git is missing, or refused. The message is its own."""


def repository_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


def find_program() -> str | None:
    """Git's full path. Given a bare name, Windows would first try the current folder, which holds the project."""
    name = "git.exe" if sys.platform == "win32" else "git"
    for folder in os.get_exec_path():
        program = os.path.join(folder.strip('"'), name)
        if os.path.isabs(program) and os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    return None


class Git:
    def __init__(self, root: Path, environment: Mapping[str, str] | None = None) -> None:
        """`environment` is added to the process's own, for credentials."""
        self.root = root
        self.environment = {**(environment or {}), **_SETTINGS}

    def submodule(self, folder: str) -> "Git":
        """Git for the repository that is checked out in a folder of this one."""
        return Git(
            self.root / folder, {name: value for name, value in self.environment.items() if name not in _INHERITED}
        )

    def start(self, *arguments: str, quiet: bool = False) -> "subprocess.Popen[bytes]":
        """Starts Git. A long-lived process has to be `quiet`, or it would block once its unread errors fill a pipe."""
        from subprocess import DEVNULL, PIPE, Popen

        if (program := find_program()) is None:
            raise GitError("Git cannot be run (it is not on the PATH)")
        command = [program, "-C", str(self.root), *arguments]
        environment = {name: value for name, value in os.environ.items() if name not in _INHERITED} | self.environment
        try:
            return Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL if quiet else PIPE, env=environment)
        except OSError as error:
            raise GitError(f"Git cannot be run ({error.strerror})") from None

    def run(self, *arguments: str, stdin: bytes = b"", may_find_nothing: bool = False) -> bytes:
        """The command's output. A command that `may_find_nothing` says so with exit code 1."""
        return self.finish(self.start(*arguments), stdin, may_find_nothing=may_find_nothing)

    @staticmethod
    def finish(process: "subprocess.Popen[bytes]", stdin: bytes = b"", *, may_find_nothing: bool = False) -> bytes:
        output, errors = process.communicate(stdin)
        if process.returncode not in (0, int(may_find_nothing)):
            raise GitError(" ".join(errors.decode(errors="replace").strip().splitlines()[:2]) or "Git failed")
        return output

    def paths(self, *arguments: str) -> list[str]:
        """The output of a command that ends each path with a zero byte."""
        return os.fsdecode(self.run(*arguments)).split("\0")[:-1]

    def commit(self, revision: str) -> str:
        try:
            found = self.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except GitError as error:
            raise GitError(f'"{revision}" names no commit here; in a shallow clone, fetch it first ({error})') from None
        return found.decode().strip()

    def has_commit(self, revision: str) -> bool:
        arguments = ("--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return bool(self.run("rev-parse", *arguments, may_find_nothing=True))

    @cached_property
    def directory(self) -> Path:
        """The folder of this working tree's index. In a submodule or linked worktree, `.git` is a file naming it."""
        try:
            return self.root / os.fsdecode((self.root / ".git").read_bytes()).removeprefix("gitdir:").strip()
        except OSError:
            return self.root / ".git"

    @cached_property
    def lfs_store(self) -> Path | None:
        """Where Git LFS keeps its objects, or None if it is not installed."""
        try:
            settings = os.fsdecode(self.run("lfs", "env")).splitlines()
        except GitError:
            return None
        folders = [line.partition("=")[2] for line in settings if line.startswith("LocalMediaDir=")]
        return self.root / folders[0] if folders and folders[0] else None


def settings(*assignments: str) -> list[str]:
    """The arguments that override Git's configuration for one command."""
    return [argument for assignment in assignments for argument in ("-c", assignment)]
