"""Finds old versions that were put in the wrong folder. Each would pass for a deleted file, and its edit go unseen."""

import posixpath
from contextlib import suppress

from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.files.overlay import Overlay
from pytest_rowtether.files.paths import ASSET_SUFFIXES, relative, suffix
from pytest_rowtether.files.site import is_authored
from pytest_rowtether.workspace import Workspace

_SHARE_OF_LINES = 1 / 3


def refuse_misplaced(old: Overlay, head: Workspace) -> None:
    deleted: dict[str, list[str]] = {}
    for file in old.deleted_files():
        deleted.setdefault(posixpath.basename(file).lower(), []).append(file)
    folder = head.site.folder
    for file in head.site.files.walk(folder, is_authored) if deleted else ():
        for stray in deleted.get(posixpath.basename(file).lower(), ()):
            if old.is_untouched(file) and _may_be_version_of(stray, file, old, head):
                raise UsageError(
                    f"{relative(stray, folder)} looks like the old version of {relative(file, folder)}. If it is, lay "
                    "it out at that path. If it was deleted, put a copy of that file among the old versions too"
                )


def _may_be_version_of(stray: str, file: str, old: Overlay, head: Workspace) -> bool:
    with suppress(Unavailable):
        before, now = old.read(stray), head.site.files.read(file)
        if before == now:
            return False
        if suffix(file) in ASSET_SUFFIXES:  # An asset that lies where it was saved holds its own package's name.
            package = head.project().mounts.package_of(stray)
            return not package or f"{package}\0".encode().lower() not in before.lower()
        old_lines, lines = set(before.splitlines()), set(now.splitlines())
        return len(old_lines & lines) >= min(len(old_lines), len(lines)) * _SHARE_OF_LINES
    return True
