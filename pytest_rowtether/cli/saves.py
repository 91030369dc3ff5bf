"""Waits until a file is saved that a review could read."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import watchfiles

from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.paths import real_path
from pytest_rowtether.files.site import is_authored

_NEVER_READ = (".log", ".txt", ".md", ".html", ".xml", ".tmp", ".temp", ".bak", ".swp", ".swx", ".out", "~")
"""Endings of logs, reports and editors' scratch files. A report that is piped into one must not start another run."""
_AUTHORED_BELOW = {"content", "config", "source"}
"""Below these, a folder called `Saved` or `Build` is people's work too."""
_GIT_SETTINGS = (".gitignore", ".gitattributes", ".gitmodules")
_QUIET_MS, _LONGEST_BURST_MS, _TIMEOUT_MS = 20, 2000, 200


class Saves:
    """It notices every save from the moment that it is made, so none is missed while a review runs."""

    def __init__(self, root: Path, folder: Path, inputs: Iterable[Path], output: Path | None) -> None:
        """`folder` is the one that was asked about. It counts whatever the folders above it are called."""
        self._folder = folder
        self._root, self._inputs = root, [path.resolve() for path in inputs]
        self._output = output and output.resolve()
        self._reviewed: set[Path] = set()
        self._never_read: tuple[str, ...] = _NEVER_READ
        self.are_all_known = True
        """Whether the last `wait` gave all that changed. It may not have, if Git was at work."""
        # An editor saves by replacing a file, so it is the file's folder that has to be watched.
        outside = {path if path.is_dir() else path.parent for path in self._inputs if not path.is_relative_to(root)}
        self._batches = watchfiles.watch(
            root,
            *filter(Path.is_dir, outside),
            watch_filter=None,
            step=_QUIET_MS,
            debounce=_LONGEST_BURST_MS,
            rust_timeout=_TIMEOUT_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        self._next_batch()  # The library starts to watch only now.

    def follow(self, reviewed: Iterable[str], table_suffixes: Iterable[str]) -> None:
        """Minds the files that were reviewed wherever they lie, and the formats that extensions read."""
        self._reviewed = {self._root / file for file in reviewed}
        self._never_read = tuple(set(_NEVER_READ).difference(table_suffixes))

    def wait(self) -> set[Path]:
        """The paths that have been written, made or deleted since the last call, once one of them matters."""
        self.are_all_known = True
        while True:
            batch = self._next_batch()
            self.are_all_known &= not any(".git" in path.parts for path in batch)
            if changed := set(filter(self._matters, batch)):
                return changed

    def close(self) -> None:
        self._batches.close()

    def _next_batch(self) -> set[Path]:
        try:
            changes = next(self._batches)
        except (OSError, RuntimeError) as error:
            remedy = "With WATCHFILES_FORCE_POLLING=1, it is polled instead."
            raise UsageError(f"{self._root} cannot be watched ({error}). {remedy}") from None
        # Windows reports a folder as modified whenever anything in it is.
        paths = {Path(path) for kind, path in changes if kind != watchfiles.Change.modified or not os.path.isdir(path)}
        # A save in a folder that a link also leads to is reported once, under either name.
        return paths | {real_path(path.parent) / path.name for path in paths}

    def _matters(self, path: Path) -> bool:
        if _is_own_stream(path) or (self._output and self._output.is_relative_to(path)):
            return False
        if path in self._reviewed or any(map(path.is_relative_to, self._inputs)):
            return True
        if not path.is_relative_to(self._root) or path.name.startswith("~$"):  # That is Excel's lock.
            return False
        steps = path.relative_to(self._folder if path.is_relative_to(self._folder) else self._root).parts
        if path.name in _GIT_SETTINGS:
            steps = steps[:-1]
        return not (path.name.lower().endswith(self._never_read) or _is_scratch(steps))


def _is_scratch(steps: Iterable[str]) -> bool:
    """Whether a path leads through a folder that Git, an IDE or the engine writes to."""
    is_peoples = False
    for step in steps:
        if step.startswith(".") or not (is_peoples or is_authored(step)):
            return True
        is_peoples |= step.lower() in _AUTHORED_BELOW
    return False


def _is_own_stream(path: Path) -> bool:
    """Whether the output of this process is redirected to the file."""
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError, ValueError):
            if os.path.samestat(os.fstat(stream.fileno()), path.stat()):
                return True
    return False
