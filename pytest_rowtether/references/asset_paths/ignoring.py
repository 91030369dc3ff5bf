"""Which absent assets are meant to be absent, going by what Git ignores."""

import posixpath
from collections.abc import Iterable

from pytest_rowtether.rules.subject import Scope


def kept_out(scope: Scope, files: Iterable[str]) -> set[str]:
    """Those of some files that Git ignores. Raises Unavailable if that cannot be told.

    A team that ignores all its content, and adds tables and art by force, tells nothing by ignoring a file.
    """
    project = scope.project
    tables = set(filter(None, map(project.file_of, scope.selected)))
    ignored = project.files.ignored([*files, *tables])
    if not tables or not tables <= ignored:
        return ignored
    folders = set(map(posixpath.dirname, tables))
    art = [file for file, _ in project.inventory.content().assets if posixpath.dirname(file) not in folders]
    return set() if art and len(project.files.ignored(art)) == len(art) else ignored
