"""Prints the failures of each rule, counted by dataframely."""

import json
import sys
from pathlib import Path

import dataframely as dy
from frames import tables


def count_failures(project: Path) -> dict[str, int]:
    counts = {}
    for frame, expressions in tables(project):
        members = {name: dy.Any() for name in frame.columns}
        members |= {name: dy.rule()(lambda cls, holds=holds: holds) for name, holds in expressions.items()}
        counts |= type("Table", (dy.Schema,), members).filter(frame).failure.counts()
    return counts


if __name__ == "__main__":
    print(json.dumps(count_failures(Path(sys.argv[1]))))
