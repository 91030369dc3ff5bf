"""Runs the command or the Action as a process of its own: its streams, Ctrl+C, and a quick start and end."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import NoReturn

from pytest_rowtether.process import lazy_compute, streams

INTERRUPTED = 130
_FAULT = 2


def run_alone(main: Callable[[], int]) -> NoReturn:
    """Runs `main` and exits with its code. Nothing but `main` itself can give exit code 1, which means Errors.

    `main` imports what it needs. The garbage collector is off, so a `main` that lives long has to switch it on.
    """
    interrupted = False

    def interrupt(*_: object) -> NoReturn:
        nonlocal interrupted
        interrupted = True  # A library that is being imported may turn the exception into another.
        raise KeyboardInterrupt

    code = _FAULT
    try:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A background job ignores it.
            signal.signal(signal.SIGINT, interrupt)
        streams.take_over()
        _tune()
        code = main()
        sys.stdout.flush()
        sys.stderr.flush()
    except SystemExit as leaving:  # as from shell completion
        code = _FAULT if leaving.code else 0
    except BaseException as error:
        if not interrupted:
            sys.excepthook(type(error), error, error.__traceback__)
            print("error: RowTether failed, through a fault of its own or of an extension.", file=sys.stderr)
    finally:
        # Tearing the interpreter down would take as long as a small review.
        os._exit(INTERRUPTED if interrupted else code)


def _tune() -> None:
    gc.disable()  # Importing makes many objects and no garbage.
    # With huge pages, Arrow takes up to a fifth more memory, and a virtual machine can be slow to provide them.
    os.environ.setdefault("MIMALLOC_ALLOW_THP", "0")
    _hide_numpy()
    sys.meta_path.insert(0, lazy_compute.Finder())


def _hide_numpy() -> None:
    """Keeps pyarrow from importing NumPy and pandas, which doubles a small review, unless there are extensions."""
    if find_spec("numpy"):
        from importlib.metadata import entry_points

        if not entry_points(group="rowtether"):
            sys.modules.update(dict.fromkeys(("numpy", "pandas")))  # type: ignore[arg-type]
