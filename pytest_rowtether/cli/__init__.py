"""The `rowtether` command."""

import sys

from pytest_rowtether.process import run_alone


def run() -> None:
    """Runs the command as a process of its own. Tests and other programs call `cli.main.main`."""
    run_alone(_main)


def _main() -> int:
    from pytest_rowtether.cli.main import main

    return main(sys.argv[1:])
