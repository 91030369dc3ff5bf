"""Runs Git. Nothing here touches the working tree or the index."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_rowtether.errors import UsageError

if TYPE_CHECKING:
    import subprocess


class GitError(UsageError):
    """Git is missing, or refused. The message is its own."""


def repository_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


class Git:
    def __init__(self, root: Path, environment: Mapping[str, str] | None = None) -> None:
        """`environment` is added to the process's own, for credentials."""
        self.root = root
        self.environment = {**(environment or {}), "GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "0"}

    def start(self, *arguments: str, quiet: bool = False) -> "subprocess.Popen[bytes]":
        """A long-lived process has to be `quiet`: once a pipe that nobody reads is full, it would wait for ever."""
        from subprocess import DEVNULL, PIPE, Popen

        command, environment = ["git", "-C", str(self.root), *arguments], {**os.environ, **self.environment}
        try:
            return Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL if quiet else PIPE, env=environment)
        except OSError as error:
            raise GitError(f"Git cannot be run ({error.strerror})") from None

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        process = self.start(*arguments)
        output, errors = process.communicate(stdin)
        if process.returncode:
            raise GitError(" ".join(errors.decode(errors="replace").strip().splitlines()[:2]) or "Git failed")
        return output

    def commit(self, revision: str) -> str:
        try:
            found = self.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except GitError as error:
            raise GitError(f'"{revision}" names no commit here; in a shallow clone, fetch it first ({error})') from None
        return found.decode().strip()

    @cached_property
    def lfs_store(self) -> Path | None:
        """Where Git LFS keeps its objects, or None if it is not installed."""
        try:
            settings = os.fsdecode(self.run("lfs", "env")).splitlines()
        except GitError:
            return None
        folders = [line.partition("=")[2] for line in settings if line.startswith("LocalMediaDir=")]
        return self.root / folders[0] if folders and folders[0] else None
