"""Times rowtether beside its fastest peers, and checks every answer.

usage: python -m benchmarks.versus --peers PYTHON [--differ PYTHON] [--runs N] [--seed S] [CASE ...]

The first Python has `pandera[polars]` and `dataframely`; the second has `datacompy` and `dataframely`.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from benchmarks.inputs import make
from benchmarks.timing import ROWTETHER, Command, Timing, side_by_side

PEERS = Path(__file__).parent / "peers"
CHECKS = {
    "small": ("planted", 1_000),
    "wide": ("many_tables", 100_000),
    "tall": ("planted", 100_000),
    "huge": ("planted", 1_000_000),
}
FRAME_PEERS = ("pandera", "dataframely")
SHAPES = {**CHECKS, "asset": ("binary", 100_000), "compare": ("changed", 100_000)}


def build(case: str, folder: Path, seed: int) -> Path:
    shape, rows = SHAPES[case]
    return make(shape, folder, rows, seed)


def _ours(arguments: list[str | Path], exit_code: int, released: str | None) -> dict[str, Command]:
    programs = {"this": ROWTETHER} | ({"release": released} if released else {})
    return {
        name: Command([program, *arguments, "--format", "json"], (exit_code,), None, {"ROWTETHER_NO_CACHE": "1"})
        for name, program in programs.items()
    }


def check(folder: Path, options: argparse.Namespace, released: str | None = None) -> dict[str, Timing]:
    commands = {peer: Command([options.peers, PEERS / f"with_{peer}.py", folder]) for peer in FRAME_PEERS}
    timings = side_by_side(_ours(["check", folder], 1, released) | commands, options.runs)
    expected = json.loads((folder / "expected.json").read_bytes())
    findings = json.loads(timings["this"].output)["findings"]
    found = {(f["state"], f["ruleId"], f["row"]) for f in findings if f["ruleId"] in expected["Fail"]}
    assert found == {
        (state, rule, row) for state in expected for rule, names in expected[state].items() for row in names
    }
    for peer in commands:
        assert json.loads(timings[peer].output) == {rule: len(names) for rule, names in expected["Fail"].items()}, peer
    return timings


def compare(folder: Path, options: argparse.Namespace) -> dict[str, Timing]:
    commands = {
        **_ours(["compare", folder, "--base", "HEAD~"], 0, None),
        "datacompy + dataframely": Command(
            [options.differ, PEERS / "with_datacompy.py", folder.parent / "base", folder]
        ),
    }
    timings = side_by_side(commands, options.runs)
    ours, theirs = (json.loads(timing.output) for timing in timings.values())
    assert len(ours["tables"][0]["changedCells"]) == theirs == 400
    return timings


def asset(folder: Path, options: argparse.Namespace, released: str | None = None) -> dict[str, Timing]:
    commands = {
        **_ours(["check", folder], 0, released),
        "tag by tag": Command([sys.executable, PEERS / "tag_by_tag.py", folder]),
    }
    timings = side_by_side(commands, options.runs)
    assert json.loads(timings["this"].output)["coverage"]["rows"] == 100_000
    assert timings["tag by tag"].output.split() == [b"0", b"100000"]
    return timings


def main() -> None:
    cases = {**dict.fromkeys(CHECKS, check), "asset": asset, "compare": compare}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--peers", required=True)
    parser.add_argument("--differ", help="without it, `compare` is left out")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=11)
    options = parser.parse_args()
    for case in options.cases or [case for case in cases if options.differ or case != "compare"]:
        with tempfile.TemporaryDirectory() as scratch:
            timings = cases[case](build(case, Path(scratch, "game"), options.seed), options)
        ours, *peers = (timing.seconds for timing in timings.values())
        print(f"{case}: {min(peers) / ours:.2f}x;", "; ".join(f"{name} {timing}" for name, timing in timings.items()))


if __name__ == "__main__":
    main()
