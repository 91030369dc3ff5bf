"""The files of a commit, and those of the commit that is about to be made."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.git import Git, GitError, repository_root
from pytest_rowtether.files.index import Index
from pytest_rowtether.files.paths import real_path
from pytest_rowtether.files.stored import Stored
from pytest_rowtether.files.tree import Files

_WORTH_A_LOOK = 1 << 18
_SHA1_DIGITS = 40


class Revision(Stored):
    merges_ruled_out = False
    """Set by a caller that knows what a shallow clone cannot show: no merge leads here from the baseline."""

    def __init__(self, git: Git, revision: str, checkout: Files | None = None) -> None:
        """A file that `checkout` holds unchanged is read from there, which is quicker than unpacking it."""
        self.checkout = checkout
        self.commit = git.commit(revision)
        short = self.commit[:10]
        super().__init__(short if self.commit.startswith(revision) else f"{revision} ({short})", git)
        try:
            self._folders[""] = self._objects, self._objects.root(self.commit)
        except Unavailable as error:
            raise GitError(f"{self.label} cannot be read: {error}") from None

    def size_hint(self, file: str) -> int:
        return self.checkout.size_hint(file) if self.checkout else 0

    def read(self, path: str, *, download: bool = True) -> bytes:
        if self.checkout and self.size_hint(path) >= _WORTH_A_LOOK and (oid := self.content_id(path)):
            with suppress(Unavailable):
                if _is_blob(data := self.checkout.read(path, download=False), oid):
                    return data
        return super().read(path, download=download)

    def are_checked_out(
        self, files: Sequence[tuple[str, Sequence[str]]], lfs_sizes: Sequence[Sequence[int]] | None = None
    ) -> list[list[bool]]:
        if not self.checkout:
            return super().are_checked_out(files)
        self.checkout.expect_sweep()
        oids = [self.stamps(*each) for each in files]
        sizes: Sequence[Iterable[object]] | None = lfs_sizes
        if sizes is None:
            of_blobs = self._objects.sizes(filter(None, chain.from_iterable(oids)))
            sizes = [[of_blobs.get(oid or "") for oid in some] for some in oids]
        return [
            [stamp == f"{oid} {size}" for stamp, oid, size in zip(self.checkout.blob_stamps(*each), *own, strict=True)]
            for each, *own in zip(files, oids, sizes, strict=True)
        ]


class Staged(Stored):
    """What is in the index. In a hook, that is the index of the commit in progress, as under `git commit --all`."""

    def __init__(self, git: Git) -> None:
        super().__init__("staged files", git)
        # Git runs a hook at the root of its repository. The variable says nothing of any other repository.
        if (file := os.environ.get("GIT_INDEX_FILE")) and repository_root(real_path(Path.cwd())) == git.root:
            git = Git(git.root, {**git.environment, "GIT_INDEX_FILE": os.fspath(git.root / file)})
        self.add(Index(git).staged())


def _is_blob(data: bytes, oid: str) -> bool:
    """Whether Git would give the content that id."""
    import hashlib

    name = hashlib.new(
        "sha1" if len(oid) == _SHA1_DIGITS else "sha256", b"blob %d\0" % len(data), usedforsecurity=False
    )
    name.update(data)
    return name.hexdigest() == oid
