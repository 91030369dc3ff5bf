"""Stamps a game's assets in a forked process while the command is still importing, which leaves a core idle.

In a large game that is a quarter of a run. It is only a guess at what will be needed, and a wrong one costs nothing.
"""

import os
import sys
from contextlib import suppress

from pytest_rowtether.files.stamps import stamps_on_disk

_started: list[tuple[int, int, str]] = []
"""The process, the pipe that it answers through, and the project's folder."""


def start(project: str) -> None:
    folder = os.path.realpath(project)
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2 or not os.path.isdir(f"{folder}/Content"):
        return
    with suppress(OSError):
        incoming, outgoing = os.pipe()
        if process := os.fork():
            os.close(outgoing)
            _started.append((process, incoming, folder))
            return
        try:
            for stream in (0, 1, 2, incoming):  # Whoever reads the command's output must not wait for this process.
                os.close(stream)
            with open(outgoing, "wb") as answer:
                answer.write(_stamp_assets(folder))
        finally:
            os._exit(0)


def _stamp_assets(project: str) -> bytes:
    """Each path from the project's folder and its stamp, with a zero after each."""
    os.chdir(project)
    paths, pending = [], ["Content"]
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                elif entry.name.endswith((".uasset", ".umap")) and not entry.is_symlink():
                    paths.append(entry.path)
    pairs = zip(paths, stamps_on_disk(paths), strict=True)
    return os.fsencode("".join([f"{path}\0{stamp}\0" for path, stamp in pairs if stamp]))


def take(root: str) -> dict[str, str]:
    """The stamps by their paths from `root`. Only the first to ask gets them, since they go out of date."""
    if not _started:
        return {}
    process, incoming, folder = _started.pop()
    with open(incoming, "rb") as answer:
        if not f"{folder}/".startswith(root := os.path.join(root, "")):
            return {}
        *words, _ = os.fsdecode(answer.read()).split("\0")  # If the process died, the last may be cut short.
    with suppress(OSError):
        os.waitpid(process, os.WNOHANG)
    inside = f"{folder}/".removeprefix(root)
    return dict(zip(map(inside.__add__, words[::2]), words[1::2], strict=False))
