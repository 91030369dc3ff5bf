"""Times `rowtether check` on inputs of other shapes, each at one size and at ten times that.

usage: python -m benchmarks.shapes [--runs N] [--seed S] [SHAPE ...]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.inputs import make
from benchmarks.timing import ROWTETHER, Command, side_by_side

SIZES = {
    "json_sources": 10_000,
    "non_ascii": 10_000,
    "many_columns": 10_000,
    "all_failing": 10_000,
    "binary": 10_000,
    "nested": 10_000,
    "with_source": 10_000,
    "blueprints": 2_000,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SIZES))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=12)
    options = parser.parse_args()
    for shape in options.shapes:
        with tempfile.TemporaryDirectory() as scratch:
            folders = {
                size: make(shape, Path(scratch, str(size)), size, options.seed)
                for size in (SIZES[shape], SIZES[shape] * 10)
            }
            commands = {
                f"{size:,}": Command([ROWTETHER, "check", folder, "--format", "json"], (0, 1))
                for size, folder in folders.items()
            }
            print(
                f"{shape}:",
                "; ".join(f"{size}: {timing}" for size, timing in side_by_side(commands, options.runs).items()),
            )


if __name__ == "__main__":
    main()
