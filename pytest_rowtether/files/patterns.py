"""Asks Git what `.gitignore` and `.gitattributes` files say, in a scratch repository that holds nothing else.

So the answer is the same for a checkout and a revision, and on every machine.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pytest_rowtether.cache.functions import stored
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.git import Git, GitError, find_program, settings


def ignored(rules: dict[str, bytes], paths: list[str]) -> set[str]:
    """The paths that are ignored, in any letter case. `rules` holds the `.gitignore` files, by path."""
    return _ignored(rules, paths, find_program())


@stored
def _ignored(rules: dict[str, bytes], paths: list[str], program: str | None) -> set[str]:
    """The program is part of the key, so that no kept answer stands in for a Git that is not there."""
    # Git folds only ASCII letters, as `bytes.lower` does. "./" keeps a leading colon from being read as magic.
    asked = {path: b"./" + _encoded(path).lower() for path in paths if path and "\0" not in path}
    with _scratch({os.fsdecode(_encoded(file).lower()): text for file, text in rules.items()}) as git:
        command = [*settings("core.ignoreCase=true", "core.excludesFile="), "check-ignore", "--no-index"]
        stdin = b"".join(path + b"\0" for path in asked.values())
        found = set(git.run(*command, "--stdin", "-z", stdin=stdin, may_find_nothing=True).split(b"\0"))
    return {path for path, spelling in asked.items() if spelling in found}


def attributes(rules: Mapping[str, bytes], paths: Iterable[str]) -> dict[str, dict[str, str]]:
    """The attributes of each path that has any. `rules` holds the `.gitattributes` files, by path."""
    with _scratch(rules) as git:
        command = [*settings("core.ignoreCase=false", "core.attributesFile="), "check-attr", "--all", "--stdin", "-z"]
        fields = os.fsdecode(git.run(*command, stdin=b"".join(_encoded(path) + b"\0" for path in paths))).split("\0")
    found: dict[str, dict[str, str]] = {}
    for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        found.setdefault(path, {})[name] = value
    return found


def _encoded(path: str) -> bytes:
    try:
        return os.fsencode(path)
    except UnicodeError:  # A path from a cell may hold half of a surrogate pair.
        return path.encode(errors="replace")


@contextmanager
def _scratch(files: Mapping[str, bytes]) -> Iterator[Git]:
    try:
        with TemporaryDirectory(prefix="rowtether-", ignore_cleanup_errors=True) as folder:
            git = Git(Path(folder).resolve(), {"GIT_ATTR_NOSYSTEM": "1"})
            git.run("init", "--quiet", "--template=")
            for file, content in files.items():
                # A revision can hold names that Windows reads as a drive, a parent folder or `.git`.
                target = (git.root / file).resolve()
                if target.is_relative_to(git.root) and not target.is_relative_to(git.directory):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(content)
            yield git
    except (GitError, OSError) as error:
        raise Unavailable(f"Git could not be asked what {next(iter(files))} says ({error})") from None
