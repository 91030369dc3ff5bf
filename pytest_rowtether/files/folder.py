"""Files on disk."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.git import Git
from pytest_rowtether.files.reader import Reader, open_file
from pytest_rowtether.files.tree import Entry, Files, join

_WINDOWS_JUNCTION = 0xA0000003


class Folder(Files):
    def __init__(self, root: Path, git: Git | None = None, label: str = "working tree") -> None:
        super().__init__(label, git)
        self.root = root.resolve()
        self._prefix = os.path.join(self.root, "")

    def size_hint(self, file: str) -> int:
        try:
            return os.lstat(self._prefix + file).st_size
        except OSError:
            return 0

    def _list(self, folder: str) -> dict[str, Entry]:
        try:
            with os.scandir(self.root / folder) as found:
                return {item.name: entry for item in found if (entry := _entry(item))}
        except OSError as error:
            raise Unavailable(f"its folder cannot be listed ({error.strerror})") from None

    def _link_target(self, link: str) -> str:
        target = Path(os.path.realpath(self.root / link))
        return join(target.relative_to(self.root).as_posix()) if target.is_relative_to(self.root) else ".."

    def _open(self, file: str) -> AbstractContextManager[Reader]:
        return open_file(self._prefix + file)


def _entry(item: os.DirEntry[str]) -> Entry | None:
    """Pipes and devices are left out: reading one could block for ever."""
    if item.is_symlink():
        return Entry.LINK
    if item.is_dir():
        reparse_tag = getattr(item.stat(follow_symlinks=False), "st_reparse_tag", 0)
        return Entry.LINK if reparse_tag == _WINDOWS_JUNCTION else Entry.FOLDER
    return Entry.FILE if item.is_file() else None
