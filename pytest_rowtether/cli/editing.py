"""Writes the edits that a command has worked out."""

from collections.abc import Sequence

from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.files.output import write_all
from pytest_rowtether.mending.edit import Edit
from pytest_rowtether.workspace import Workspace


def apply_edits(workspace: Workspace, edits: Sequence[Edit]) -> None:
    """Writes all of the files or none. Each must be on disk as it was read, which a pointer to Git LFS is not."""
    tree = workspace.site.files
    assert isinstance(tree, Folder)
    for file, before, _ in edits:
        path = tree.root / file
        try:
            is_as_read = not (path.exists() or path.is_symlink()) if before is None else path.read_bytes() == before
        except OSError:
            is_as_read = False
        if not is_as_read:
            raise UsageError(f"Nothing was written: {file} was changed meanwhile, or is not checked out in full.")
    write_all({tree.root / edit.file: edit.after for edit in edits})
