"""Tells one build of the program from another, since each may work out something else from the same files."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from xxhash import xxh3_128

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


@cache
def program_id() -> bytes:
    """A hash of our own files, which an install from Git changes under one version number, and of what they run on."""
    digest = xxh3_128(repr([sys.platform, sys.version, *_libraries()]).encode())
    for file in _own_files(_PACKAGE):
        with open(file, "rb", buffering=0) as source:
            digest.update(os.fsencode(file[len(_PACKAGE) :]) + b"\0" + source.read() + b"\0")
    return digest.digest()


def _own_files(folder: str) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not entry.is_dir():
            yield entry.path
        elif entry.name != "__pycache__":
            yield from _own_files(entry.path)


def _libraries() -> Iterator[str]:
    """All that are installed, by names such as `pyarrow-27.0.0.dist-info`."""
    for folder in sys.path:
        with suppress(OSError):
            yield from sorted(name for name in os.listdir(folder or ".") if name.endswith((".dist-info", ".egg-info")))
