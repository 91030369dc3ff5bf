"""The `rowtether` command."""

import gc
import os
import sys

_LARGEST_REUSED = 31 << 20


def run() -> None:
    """Runs the command as a process of its own. Tests and other programs call `cli.main.main`."""
    gc.disable()  # Importing makes many objects and no garbage.
    bytes(_LARGEST_REUSED)  # Freeing this teaches glibc to reuse large blocks, rather than map fresh pages for each.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every installed package.
    from pytest_rowtether.cli.main import main

    try:
        code = main(sys.argv[1:])
        sys.stdout.flush()
        sys.stderr.flush()
    except BrokenPipeError:  # as from `| head`
        code = 141
    # Tearing the interpreter down would take as long as a small review.
    os._exit(code)
