"""Paths within a tree, which start at its root and use forward slashes, and their forms on disk."""

import os
import posixpath
import sys
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from pytest_rowtether.errors import Unavailable

ASSET_SUFFIXES = (".uasset", ".umap")
_MAX_DEPTH = 128
_EXTENDED, _EXTENDED_SHARE = "\\\\?\\", "\\\\?\\UNC\\"


def suffix(path: str) -> str:
    """In lower case. It is asked of every file of a project, and `splitext` takes four times as long."""
    stem, dot, end = path.rpartition("/")[2].lstrip(".").rpartition(".")
    return dot + end.lower() if stem else ""


def are_all_assets(files: Collection[str]) -> bool:
    """Whether each ends with `.uasset`, as in most of a game's folders. It takes no Python step for each."""
    return "\0".join([*files, ""]).count(".uasset\0") == len(files)


def without_suffix(path: str) -> str:
    return posixpath.splitext(path)[0]


@lru_cache(maxsize=4096)
def join(*parts: str) -> str:
    """A normal path from the root, which is the empty string."""
    path = posixpath.normpath(posixpath.join(*(part.replace("\\", "/") for part in parts)))
    return "" if path == "." else path


def relative(path: str, folder: str) -> str:
    """The way from a folder to a path. Both are given from the root."""
    if not folder or path.startswith(f"{folder}/"):
        return join(path[len(folder) :].lstrip("/"))
    return join(posixpath.relpath(f"/{path}", f"/{folder}"))


def child(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def ancestors(folder: str) -> list[str]:
    """The folder itself, then each one above it."""
    return [folder, *ancestors(posixpath.dirname(folder))] if folder else [""]


def check_bounds(path: str) -> None:
    """Raises Unavailable if a normal path leaves the tree or enters `.git`."""
    steps = path.lower().split("/")
    if path.startswith("/") or path[1:2] == ":" or ".." in steps:
        raise Unavailable("it lies outside the repository; move it inside or, without Git, widen --root")
    if ".git" in steps:
        raise Unavailable("it lies inside .git")
    if len(steps) > _MAX_DEPTH:
        raise Unavailable(f"it lies more than {_MAX_DEPTH} folders deep")


def is_in_bounds(path: str) -> bool:
    try:
        check_bounds(path)
    except Unavailable:
        return False
    return True


def real_path(path: str | Path) -> Path:
    """With links followed, and without Windows' `\\\\?\\`, which Git rejects and which makes equal paths unequal."""
    real = os.path.realpath(path)
    return Path(real.replace(_EXTENDED_SHARE, "\\\\", 1).removeprefix(_EXTENDED) if sys.platform == "win32" else real)


def long_path(path: Path) -> str:
    """The form of a real path below which Windows opens paths of more than 260 characters."""
    text = str(path)
    if sys.platform != "win32":
        return text
    return _EXTENDED_SHARE + text[2:] if text.startswith("\\\\") else _EXTENDED + text
