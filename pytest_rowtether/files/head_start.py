"""Lists and stamps a game's assets in a forked process while the command is still importing, which leaves a core idle.

In a large game that is a quarter of a run. It is a guess at what will be needed, and a wrong one is not waited for.
"""

import marshal
import os
import sys
from contextlib import suppress

from pytest_rowtether.files.stamps import stamps_on_disk

Listing = tuple[list[str], list[str], dict[str, str | None]]
"""A folder's files, its folders, and the stamp of each asset that has one."""

_started: list[tuple[int, int, str]] = []
"""The process, the file in memory that it answers in, and the project's folder."""


def start(project: str) -> None:
    folder = os.path.realpath(project)
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2 or not os.path.isdir(f"{folder}/Content"):
        return
    with suppress(OSError, AttributeError):  # Python lacks `memfd_create` where it was built for an old C library.
        answer = os.memfd_create("listings")
        if process := os.fork():
            _started.append((process, answer, folder))
            return
        try:
            for stream in {0, 1, 2} - {answer}:  # Whoever reads the command's output must not wait for this process.
                os.close(stream)
            with open(answer, "wb") as file:
                marshal.dump(_list_content(folder), file)
        finally:
            os._exit(0)


def _list_content(project: str) -> dict[str, Listing]:
    """By the path from the project's folder. A folder that holds a link or a device is left out."""
    found, pending = {}, [] if os.path.islink(f"{project}/Content") else ["Content"]
    while pending:
        with suppress(OSError):
            os.chdir(f"{project}/{(folder := pending.pop())}")
            entries = list(os.scandir())
            files = sorted([entry.name for entry in entries if entry.is_file(follow_symlinks=False)])
            folders = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
            pending += [f"{folder}/{name}" for name in folders if name != ".git"]
            if len(files) + len(folders) == len(entries):
                assets = [name for name in files if name.endswith((".uasset", ".umap"))]
                stamps = zip(assets, stamps_on_disk(assets), strict=True)
                found[folder] = files, folders, dict[str, str | None](each for each in stamps if each[1])
    return found


def take(root: str) -> dict[str, Listing]:
    """By the path from `root`. Only the first to ask gets them, since they go out of date."""
    if not _started:
        return {}
    process, answer, folder = _started.pop()
    with open(answer, "rb") as file, suppress(OSError, EOFError, ValueError):  # The process may have died.
        if f"{folder}/".startswith(root := os.path.join(root, "")):
            os.waitpid(process, 0)
            file.seek(0)
            inside = f"{folder}/".removeprefix(root)
            return {inside + path: listing for path, listing in marshal.loads(file.read()).items()}
    return {}
