"""Files on disk."""

import os
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_rowtether.files import head_start
from pytest_rowtether.files.checkout import Checkout
from pytest_rowtether.files.git import Git
from pytest_rowtether.files.paths import ancestors, are_all_assets, child, join, long_path, real_path, relative
from pytest_rowtether.files.reader import Reader, open_file
from pytest_rowtether.files.refusals import OutsideSparseCheckout, Unlistable, not_checked_out
from pytest_rowtether.files.stamps import size_if_settled, stamps_on_disk
from pytest_rowtether.files.tree import Files, PathKind

if TYPE_CHECKING:
    from pytest_rowtether.files.stored import Stored

_WINDOWS_JUNCTION = 0xA0000003


class Folder(Files):
    """What a sparse checkout leaves out is read from Git's objects. A submodule that is not checked out is refused."""

    def __init__(self, root: Path, git: Git | None = None, label: str = "working tree") -> None:
        super().__init__(label, git)
        self.root = real_path(root)
        self._prefix = os.path.join(long_path(self.root), "")
        self._carried: dict[str, dict[str, PathKind]] = {}
        """Listings that were made before they were asked for."""
        self._opened_at = time.time_ns()
        """An index that is written later may speak of a later version of a file than its stamp does."""
        self._checkouts: dict[str, tuple[Checkout, str]] = {}
        """For each folder that has been listed: the repository or submodule that it is in, and its path there."""
        self._sparse: dict[str, tuple[Stored, str]] = {}
        """The paths that are not on disk, each with the tree that has it and its path there."""

    def carry_on_from(self, earlier: "Folder", changed: Iterable[Path]) -> None:
        """For a caller that has watched the folder since: a folder of assets with no change is not looked at again."""
        if earlier.root != self.root or earlier._sparse:
            return
        paths = [
            join(path.relative_to(self.root).as_posix()).lower() for path in changed if path.is_relative_to(self.root)
        ]
        above, below = (
            {folder for path in paths for folder in ancestors(path)},
            tuple(child(path, "") for path in paths),
        )
        for folder, listing in earlier._listings.items():
            is_untouched = folder.lower() not in above and not f"{folder.lower()}/".startswith(below)
            walked = earlier._walked.get(key := (folder, id(listing)))
            # A watcher passes over hidden folders, and over files of kinds that no review reads.
            if walked and is_untouched and "/." not in folder and are_all_assets(listing):
                self._carried[folder], self._walked[key] = listing, walked
                # A link has the stamp of its target, which may lie in a folder that has changed.
                stamps = earlier._first_stamps.get(folder, {})
                if all(stamps.values()) and PathKind.LINK not in listing.values():
                    self._first_stamps[folder] = stamps

    def expect_sweep(self) -> None:
        for folder, (files, folders, stamps) in head_start.take(os.fspath(self.root)).items():
            if folder not in self._listings:
                self._carried[folder] = dict.fromkeys(files, PathKind.FILE) | dict.fromkeys(folders, PathKind.FOLDER)
            self._first_stamps[folder] = stamps | self._first_stamps.get(folder, {})

    def _on_disk(self, path: str) -> str:
        return self._prefix + (path.replace("/", "\\") if sys.platform == "win32" else path)

    def size_hint(self, file: str) -> int:
        try:
            return os.lstat(self._on_disk(file)).st_size
        except (OSError, ValueError):
            return 0

    # Listing

    def _list(self, folder: str) -> dict[str, PathKind]:
        entries = self._carried.get(folder) or self._scan(folder)
        parent, _, name = folder.rpartition("/")
        if folder:
            checkout, above = self._checkouts[parent]
            inside = child(above, name)
            # Git leaves an empty folder for a submodule, also for one that `.gitmodules` does not declare.
            if all(name.startswith(".") for name in entries) and inside in checkout.submodules:
                raise not_checked_out(folder, checkout.submodules[inside])
            if ".git" in entries:
                checkout, inside = self._nested(folder), ""
        elif self.git and self.root.is_relative_to(self.git.root):
            checkout, inside = Checkout(self.git.root, self.git), join(self.root.relative_to(self.git.root).as_posix())
        else:
            checkout, inside = Checkout(self.root, None), ""
        self._checkouts[folder] = checkout, inside
        if (sparse := checkout.sparse) and sparse.has_folder(inside):
            for name, entry in sparse._listing(inside).items():
                if name not in entries:
                    entries[name] = entry
                    self._sparse[child(folder, name)] = sparse, child(inside, name)
        for name in checkout.ways_to_submodules.get(inside, ()):
            entries.setdefault(name, PathKind.FOLDER)
        return entries

    def _scan(self, folder: str) -> dict[str, PathKind]:
        file = PathKind.FILE
        try:
            with os.scandir(self._on_disk(folder)) as items:
                found = ((item.name, file if item.is_file(follow_symlinks=False) else _entry(item)) for item in items)
                return {name: entry for name, entry in found if entry is not None}
        except OSError as error:
            if folder and isinstance(error, FileNotFoundError):  # Git named it, or it has just been deleted.
                return {}
            raise Unlistable(f"the folder {folder or '.'} cannot be listed ({error.strerror})") from None

    def _nested(self, folder: str) -> Checkout:
        root = self.root / folder
        return Checkout(root, self.git.submodule(os.fspath(root)) if self.git else Git(root))

    def _link_target(self, link: str) -> str:
        if link in self._sparse:
            stored, inside = self._sparse[link]
            return join(link.rpartition("/")[0], relative(stored._link_target(inside), inside.rpartition("/")[0]))
        target = real_path(self._on_disk(link))
        return join(target.relative_to(self.root).as_posix()) if target.is_relative_to(self.root) else ".."

    # Reading

    def _open_at_hand(self, file: str) -> Reader:
        if file in self._sparse:
            stored, inside = self._sparse[file]
            if not stored.is_fetched(inside):
                raise OutsideSparseCheckout(
                    "it is outside the sparse checkout, and this partial clone lacks its content; "
                    "add its folder with `git sparse-checkout add`",
                    stored._content_id(inside) or "",
                )
        return self._open(file)

    def _open(self, file: str) -> Reader:
        if file in self._sparse:
            stored, inside = self._sparse[file]
            return stored._open(inside)
        return open_file(self._on_disk(file))

    def _fetch(self, files: Iterable[str], download: bool) -> None:
        for stored, paths in self._not_on_disk(files if download else ()).items():
            stored._fetch(paths, download)

    def _expect(self, files: Iterable[str]) -> None:
        for stored, paths in self._not_on_disk(files).items():
            stored._expect(paths)

    def _not_on_disk(self, files: Iterable[str]) -> dict["Stored", list[str]]:
        batches: dict[Stored, list[str]] = {}
        for stored, inside in filter(None, map(self._sparse.get, files)) if self._sparse else ():
            batches.setdefault(stored, []).append(inside)
        return batches

    def _repository(self, file: str) -> Git | None:
        return self._checkouts[file.rpartition("/")[0]][0].git or self.git

    # Knowing content without reading it

    def _content_id(self, path: str) -> str | None:
        if path in self._sparse:
            stored, inside = self._sparse[path]
            return stored._content_id(inside)
        folder, _, name = path.rpartition("/")
        checkout, inside = self._checkouts.get(folder, (None, ""))
        index = checkout and checkout.index
        if not (index and (oid := index.unchanged.get(child(inside, name)))):
            return None
        if self._listings[folder].get(name) is PathKind.FOLDER:  # A submodule that is checked out may hold anything.
            return None if path in self._listings else oid
        # Most builds of Git compare times in whole seconds.
        with suppress(OSError):
            status = os.lstat(self._on_disk(path))
            return oid if max(status.st_mtime_ns, status.st_ctime_ns) <= index.written_at else None
        return None

    def _stamps(self, folder: str, names: Sequence[str]) -> list[str | None]:
        found = stamps_on_disk(map(self._on_disk(child(folder, "")).__add__, names))
        for index, name in enumerate(names) if self._sparse else ():
            stored, inside = self._sparse.get(child(folder, name), (None, ""))
            if stored and stored.is_fetched(inside):
                found[index] = stored.stamp(inside)
        return found

    def blob_stamps(self, folder: str, names: Sequence[str]) -> list[str | None]:
        listing, (checkout, inside) = self._listing_if_real(folder), self._checkouts.get(folder, (None, ""))
        if not (checkout and (index := checkout.index) and index.unchanged) or index.written_at > self._opened_at:
            return [None] * len(names)
        oids, file = map(index.unchanged.get, map(child(inside, "").__add__, names)), PathKind.FILE
        # A link's blob says where it leads, and nothing of what is there. Git overlooks what is not on disk.
        return [
            f"{oid} {size}"
            if oid and stamp and listing.get(name) is file and (size := size_if_settled(stamp, index.written_at))
            else None
            for name, stamp, oid in zip(names, self.stamps(folder, names), oids, strict=True)
        ]


def _entry(item: os.DirEntry[str]) -> PathKind | None:
    """Pipes and devices are left out: reading one could block for ever."""
    if item.is_symlink():
        return PathKind.LINK
    if not item.is_dir():
        return None
    is_junction = sys.platform == "win32" and item.stat(follow_symlinks=False).st_reparse_tag == _WINDOWS_JUNCTION
    return PathKind.LINK if is_junction else PathKind.FOLDER
