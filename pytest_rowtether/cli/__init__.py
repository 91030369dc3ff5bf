"""The `rowtether` command."""

import sys

from pytest_rowtether.files import head_start
from pytest_rowtether.process import run_alone


def run() -> None:
    """Runs the command as a process of its own. Tests and other programs call `cli.main.main`."""
    run_alone(_main)


def _main() -> int:
    command, *others = sys.argv[1:] or [""]
    if command in ("check", "compare", "gate") and not {"--watch", "--head", "--staged"}.intersection(others):
        head_start.start(others[0] if others and not others[0].startswith("-") else ".")
    from pytest_rowtether.cli.main import main

    return main(sys.argv[1:])
