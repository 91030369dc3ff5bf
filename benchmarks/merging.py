"""Runs the merge driver beside `git merge-file` and daff, on the inputs of the property tests, and checks every answer.

usage: python -m benchmarks.merging --daff PROGRAM [--seeds N] [--rows N]
"""

import argparse
import csv
import resource
import statistics
import subprocess
import tempfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from benchmarks.timing import ROWTETHER
from tests.merging.made_up_edits import Case, Maker, filled

KINDS = ("apart", "overlapping", "one side")


def commands(daff: str, suffix: str) -> dict[str, list[str]]:
    files = base, ours, theirs = [name + suffix for name in ("base", "ours", "theirs")]
    tools = {
        "rowtether": [ROWTETHER, "merge", *files, "--path", ours],
        "git merge-file": ["git", "merge-file", ours, base, theirs],
    }
    # daff reads no array of objects.
    return tools | ({"daff": [daff, "merge", "--id", "Name", "--output", ours, *files]} if suffix == ".csv" else {})


def make_case(seed: int, suffix: str, kind: str, rows: int) -> Case:
    """In UTF-8, since neither peer reads UTF-16."""
    maker = Maker(seed, suffix, rows, encodings=["utf-8"])
    case = maker.case(overlapping=kind == "overlapping")
    if kind == "one side":
        case.ours = case.base
    return case


def is_right(case: Case, kind: str, code: int, result: bytes) -> bool:
    if kind == "overlapping":
        return code != 0
    if kind == "one side":
        return (code, result) == (0, case.theirs)
    with suppress(ValueError, KeyError, AttributeError, TypeError, csv.Error):
        return code == 0 and filled(case.style.read(result)) == filled(case.merged.rows)
    return False


def run(command: list[str], case: Case) -> tuple[int, bytes, float]:
    """The exit code, the merged file and the processor's time."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("base", "ours", "theirs"):
            Path(folder, name + case.style.suffix).write_bytes(getattr(case, name))
        start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        code = subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start
        return code, Path(folder, "ours" + case.style.suffix).read_bytes(), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--daff", required=True)
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--rows", type=int, default=8)
    options = parser.parse_args()
    print("| Format | Tool | Edits apart | Overlapping | One side, byte for byte | Wrong with exit 0 | Median CPU |")
    for suffix in (".csv", ".json"):
        for tool, command in commands(options.daff, suffix).items():
            right, silent, times = defaultdict[str, int](int), 0, []
            for kind, seed in ((kind, seed) for kind in KINDS for seed in range(options.seeds)):
                case = make_case(seed, suffix, kind, options.rows)
                code, result, seconds = run(command, case)
                right[kind] += (good := is_right(case, kind, code, result))
                silent += not (good or code or kind == "one side")
                times.append(seconds)
            shares = " | ".join(f"{right[kind] / options.seeds:.0%}" for kind in KINDS)
            print(f"| {suffix} | {tool} | {shares} | {silent} | {statistics.median(times):.3f} s |", flush=True)


if __name__ == "__main__":
    main()
