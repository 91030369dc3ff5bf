"""Git's side of merging and comparing tables: its own merge of lines, and the settings that call ours."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.output import write_all

_DRIVER = "rowtether"
_NO_CHOICE = ("unspecified", "set", "unset", "text", "binary", "lfs", _DRIVER)
_MOST_CONFLICTS = 127
"""`git merge-file` exits with the number of conflicts, up to this, and with more if it fails."""


def merge_lines(git: Git, base: Path, ours: Path, theirs: Path, marker_size: int) -> bool:
    """Merges into `ours` as Git does with no driver. Says whether that was clean."""
    labels = ("-L", "ours", "-L", "base", "-L", "theirs")
    files = (os.path.abspath(file) for file in (ours, base, theirs))
    process = git.start("merge-file", f"--marker-size={marker_size}", *labels, *files)
    errors = process.communicate()[1]
    if not 0 <= process.returncode <= _MOST_CONFLICTS:
        raise GitError(errors.decode(errors="replace").strip() or "Git failed")
    return process.returncode == 0


def install_drivers(git: Git, assets: Iterable[str]) -> Path:
    """Sets up one clone, and gives its file of attributes. `assets` are the table assets' files."""
    # By its full path, since a Git client with a window may have another PATH. `-P` keeps the game off sys.path.
    command = f"{shlex.quote(Path(sys.executable).as_posix())} -P -m pytest_rowtether"
    others = (f"{_pattern(asset)} diff={_DRIVER}" for asset in assets if not re.search(r"(^|/)DT_[^/]*$", asset))
    wanted = [f"*.csv merge={_DRIVER}", f"*.json merge={_DRIVER}", f"DT_*.uasset diff={_DRIVER}", *others]
    wanted += _own_merge_choices(git)
    file = git.root / os.fsdecode(git.run("rev-parse", "--git-path", "info/attributes")).rstrip("\n")
    old = file.read_bytes() if file.exists() else b""
    if missing := [line for line in map(os.fsencode, wanted) if line not in old.splitlines()]:
        # First, so that the user's own lines still have the last word.
        write_all({file: b"\n".join([*missing, old])})
    git.run("config", "--local", f"diff.{_DRIVER}.textconv", f"{command} dump --textconv")
    git.run("config", "--local", f"merge.{_DRIVER}.name", "Merge tables by row and cell")
    driver = f"{command.replace('%', '%%')} merge %O %A %B --path %P --marker-size %L"
    git.run("config", "--local", f"merge.{_DRIVER}.driver", driver)
    return file


def _own_merge_choices(git: Git) -> list[str]:
    """Lines that repeat a choice such as `merge=union`, since the clone's attributes outrank `.gitattributes`."""
    files = git.run("ls-files", "-z", "--", "*.csv", "*.json")
    fields = os.fsdecode(git.run("check-attr", "-z", "--stdin", "merge", stdin=files)).split("\0")
    choices = zip(fields[::3], fields[2::3], strict=False)
    return [f"{_pattern(file)} merge={choice}" for file, choice in choices if choice not in _NO_CHOICE]


def is_tracked(git: Git, file: Path) -> bool:
    is_inside = file.resolve().is_relative_to(git.root)
    return is_inside and bool(git.run("--literal-pathspecs", "ls-files", "--", os.fspath(file.resolve())))


def _pattern(file: str) -> str:
    """A pattern of attributes ends at white space, so `?` stands for that, and for what a glob would read."""
    return "/" + re.sub(r"[\s*\[\]\\]", "?", file)
