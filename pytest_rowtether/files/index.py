"""What Git's index says of a working tree. Git is run only when one of these is asked for."""

import os
import re
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from pytest_rowtether.files.git import Git, GitError, settings

# Settings that let Git trust more than a file's size and times are switched off, and so is the filter that writes.
_DISTRUST = settings(
    "core.fsmonitor=",
    "core.trustctime=true",
    "core.checkStat=default",
    "filter.lfs.process=",
    "filter.lfs.clean=",
    "filter.lfs.required=false",
)
_DIFFERING = (*_DISTRUST, "diff-files", "-z", "--name-only", "--ignore-submodules")
_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)


class Record(NamedTuple):
    mode: str
    oid: str
    stage: str
    """Not "0" during a merge conflict."""
    path: str


class Index:
    def __init__(self, git: Git) -> None:
        self.git = git
        self.written_at = 0
        """When the index was written that Git was asked about, in nanoseconds. It knows nothing of later changes."""

    def staged(self) -> list[Record]:
        """What a commit would hold, which leaves out the placeholders of `git add --intent-to-add`."""
        records = self._records()
        if not any(oid in self._listing for oid in _EMPTY_BLOBS):
            return records
        intended = set(self.git.paths(*_DIFFERING, "--diff-filter=A"))
        return [record for record in records if record.path not in intended]

    def unmerged(self) -> list[Record]:
        """The versions of each conflicted file: stage 1 is the merge base's, 2 is ours and 3 is theirs."""
        listing = os.fsdecode(self.git.run(*_DISTRUST, "ls-files", "-z", "--unmerged"))
        return list(map(Record._make, re.findall(r"(\d+) (\w+) (\d)\t([^\0]+)", listing)))

    def outside_sparse_checkout(self) -> list[Record]:
        """The files that a sparse checkout leaves out, with the `.gitattributes` files that say how to read them."""
        if not os.path.exists(self.git.directory / "info/sparse-checkout"):
            return []
        skipped = self._records(tag="[Ss]")
        return skipped and skipped + self._records(path=r"(?:[^\0]*/)?\.gitattributes(?=\0)")

    @cached_property
    def submodules(self) -> dict[str, str]:
        """The commit of each submodule, by path. Raises GitError if Git refuses the repository."""
        return {record.path: record.oid for record in self._records(mode="160000")}

    @cached_property
    def unchanged(self) -> dict[str, str]:
        """The object id of each file that Git finds as it was staged. Files that it overlooks are left out."""
        with suppress(GitError):
            started_at, comparing = self._time_now(), self.git.start(*_DIFFERING)  # It works while the index is parsed.
            try:
                found = dict(map(itemgetter(1, 0), re.findall(r"\0H \d+ (\w+) 0\t([^\0]+)", self._listing)))
            finally:
                differing = self.git.finish(comparing)
            for path in os.fsdecode(differing).split("\0"):
                found.pop(path, None)
            if started_at == self.written_at == self._time_now():  # Or the two answers may not belong together.
                return found
        return {}

    def _time_now(self) -> int:
        with suppress(OSError):
            return os.stat(self.git.directory / "index").st_mtime_ns
        return 0

    def _records(self, tag: str = ".", mode: str = r"\d+", path: str = r"[^\0]+") -> list[Record]:
        return list(map(Record._make, re.findall(rf"\0{tag} ({mode}) (\w+) (\d)\t({path})", self._listing)))

    @cached_property
    def _listing(self) -> str:
        self.written_at = self._time_now()
        return "\0" + os.fsdecode(self.git.run(*_DISTRUST, "ls-files", "-z", "--stage", "-v"))
