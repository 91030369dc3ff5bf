"""Runs a front end as a process of its own, which can do without much of what a long-lived one needs."""

import gc
import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import NoReturn

_LARGEST_REUSED = 31 << 20
_BROKEN_PIPE = 141
_SETTINGS = {
    "PYDANTIC_DISABLE_PLUGINS": "1",  # Looking for them reads every installed package.
    "MIMALLOC_ALLOW_THP": "0",  # With huge pages, Arrow's allocator takes some 35 MB more and is no quicker.
    "MIMALLOC_PURGE_DELAY": "10000",  # In milliseconds. A review would only ask for the same pages again.
}


def run_alone(main: Callable[[], int]) -> NoReturn:
    """`main` imports what it needs, and returns the exit code. If it lives long, it has to collect its garbage."""
    gc.disable()  # Importing makes many objects and no garbage.
    bytes(_LARGEST_REUSED)  # Freeing this teaches glibc to reuse large blocks, rather than map fresh pages for each.
    for name, value in _SETTINGS.items():
        os.environ.setdefault(name, value)
    _hide_numpy()
    try:
        code = main()
        sys.stdout.flush()
        sys.stderr.flush()
    except BrokenPipeError:  # as from `| head`
        code = _BROKEN_PIPE
    # Tearing the interpreter down would take as long as a small review.
    os._exit(code)


def _hide_numpy() -> None:
    """pyarrow imports NumPy and pandas if it can, which doubles a small review. Only an extension could need them."""
    if find_spec("numpy"):
        from importlib.metadata import entry_points

        if not entry_points(group="rowtether"):
            sys.modules.update(dict.fromkeys(("numpy", "pandas")))  # type: ignore[arg-type]
