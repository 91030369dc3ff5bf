"""`merge BASE OURS THEIRS`, which Git calls for a text table."""

from pathlib import Path

from pytest_rowtether.cli.merging.telling import CLEAN, CONFLICTS, conflict_lines
from pytest_rowtether.cli.saying import say
from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.files.drivers import merge_lines
from pytest_rowtether.files.git import Git, GitError, repository_root
from pytest_rowtether.files.lfs import POINTER_BYTES, LfsStore, parse_pointer
from pytest_rowtether.files.output import write_all
from pytest_rowtether.files.paths import ASSET_SUFFIXES, suffix
from pytest_rowtether.files.reader import open_file
from pytest_rowtether.tables.merging.text import merge_text


def drive(base: Path, ours: Path, theirs: Path, path: str, marker_size: int) -> int:
    if {suffix(path), suffix(ours.name)} & {*ASSET_SUFFIXES}:
        say(f"{path} is an asset, which only the editor can write. Run `rowtether merge --output FOLDER`.", err=True)
        return CONFLICTS
    git = Git(repository_root(Path.cwd()) or Path.cwd())
    stored = list(map(_read, (base, ours, theirs)))
    try:
        old, own, other = (_content(git, data) for data in stored)
        merged = merge_text(old, own, other, suffix(path), marker_size)
    except Unavailable as error:
        return _merge_as_git_does(git, (base, ours, theirs), marker_size, f"{path} was merged by line, since {error}.")
    # Git stores what a driver writes as it is, so a file that is kept in Git LFS has to become a pointer again.
    write_all({ours: merged.data if own is stored[1] else git.run("lfs", "clean", "--", path, stdin=merged.data)})
    for line in conflict_lines(merged.conflicts):
        say(f"{path}: {line}", err=True)
    return CONFLICTS if merged.conflicts else CLEAN


def _read(file: Path) -> bytes:
    try:
        with open_file(file) as reader:
            return reader.read_all()
    except Unavailable as error:
        raise UsageError(f"{file} is unavailable: {error}") from None


def _content(git: Git, stored: bytes) -> bytes:
    if pointer := parse_pointer(stored[:POINTER_BYTES]):
        with LfsStore(git).open(pointer, download=True) as reader:
            return reader.read_all()
    return stored


def _merge_as_git_does(git: Git, files: tuple[Path, Path, Path], marker_size: int, why: str) -> int:
    try:
        if merge_lines(git, *files, marker_size):
            return CLEAN
        say(why, err=True)
    except GitError as error:  # as for a binary file, which Git too leaves in conflict
        say(f"{why} That failed: {error}", err=True)
    return CONFLICTS
