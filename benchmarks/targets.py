"""Times all that docs/performance.md promises, beside an earlier release and the fastest peers, and checks the answers.

usage: python -m benchmarks.targets [--released ROWTETHER] [--peers PYTHON] [--game REPOSITORY] [PART ...]

"First" has an empty cache. "Later" has a full one, and another table was edited before each run. The release gets a
cache of its own, and the same edits. PYTHON has `pandera[polars]` and `dataframely`. REPOSITORY is a game whose
Blueprints are in Git itself; without it, or without PYTHON, the parts that need it are left out.
"""

import argparse
import compileall
import json
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

import pytest_rowtether
from benchmarks import studio, versus
from benchmarks.inputs import make
from benchmarks.timing import ROWTETHER, Command, run_once
from tests.support import asset_writer as w
from tests.support.projects import Game, git

ASSETS, TABLES = 50_000, 500
_SETTLING_SECONDS = 0.2
"""A file that was written just now has times that cannot vouch for it."""


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch, self.inputs = options, scratch, options.keep or scratch
        self.programs = {"this": ROWTETHER} | ({"release": options.released} if options.released else {})
        self.edits = count(int(time.time()) % 100_000)

    def made(self, name: str, build: Callable[[Path], object]) -> Path:
        if not (folder := self.inputs / name).exists():
            build(folder)
        return folder

    def command(self, program: str, folder: Path, line: str) -> Command:
        cache = {"ROWTETHER_CACHE_DIR": str(self.scratch / "caches" / program)}
        return Command([self.programs[program], *line.split()], (0, 1, 3), folder, cache)

    def empty_caches(self) -> None:
        shutil.rmtree(self.scratch / "caches", ignore_errors=True)

    def row(self, title: str, goal: str, folder: Path, line: str, before: Callable[[], object], runs: int = 0) -> None:
        """Calls `before` for each round. The first is not counted, since it fills the system's own cache of files.

        The last answer of this version has to be what it gives with no cache.
        """
        seconds: dict[str, list[float]] = {program: [] for program in self.programs}
        for _ in range((runs or self.options.runs) + 1):
            before()
            time.sleep(_SETTLING_SECONDS)
            timings = {program: run_once(self.command(program, folder, line)) for program in self.programs}
            for program, timing in timings.items():
                seconds[program].append(timing.seconds)
        afresh = self.command("this", folder, line)._replace(environment={"ROWTETHER_NO_CACHE": "1"})
        assert run_once(afresh).output == timings["this"].output, f"{title}: the cache changed the report"
        show(title, goal, {program: statistics.median(times[1:]) for program, times in seconds.items()})

    def first_and_later(
        self, title: str, goals: tuple[str, str], folder: Path, line: str, edit: Callable[[], object]
    ) -> None:
        self.row(
            f"{title}, first", goals[0], folder, line, lambda: (edit(), self.empty_caches()), self.options.runs // 2 + 1
        )
        self.row(f"{title}, later", goals[1], folder, line, edit)

    def studio(self) -> tuple[Game, Callable[[], None]]:
        """The large game, and a way to leave just one of its tables edited, another each time."""
        game = Game(self.made("studio", lambda folder: studio.make_game(folder, ASSETS, TABLES)))

        def edit() -> None:
            game.git("checkout", "-q", "--", "Content/Data")
            game.write(*studio.table((number := next(self.edits)) % TABLES, TABLES, value=number + 2))

        return game, edit


def show(title: str, goal: str, seconds: dict[str, float]) -> None:
    """The speed-up is over the quickest of the others."""
    others = [time for name, time in seconds.items() if name != "this"]
    ratio = f"{min(others) / seconds['this']:.2f}×" if others else ""
    times = ", ".join(f"{name} {time:.2f} s" for name, time in seconds.items())
    print(f"| {title} | {times} | {ratio} | {goal} |", flush=True)


def removal(bench: Bench) -> None:
    def table(number: int, rows: Sequence[str]) -> tuple[str, bytes]:
        values = {row: {"Value": 1} for row in rows}
        data = w.table(f"/Game/Timed/DT_{number}", w.Struct("Row", {"Value": w.INT}), values)
        return f"Content/Timed/DT_{number}.uasset", data

    def rows(number: int) -> list[str]:
        return [f"Reward{number}_{word}" for word in ("Bronze", "Silver", "Gold")]

    def build(folder: Path) -> None:
        git(bench.scratch, "clone", "-q", "--shared", "--no-checkout", bench.options.game.resolve(), folder)
        git(folder, "config", "lfs.fetchexclude", "*")
        git(folder, "checkout", "-q", bench.options.revision)
        game = Game(folder)
        for file in list(_blueprints(folder)):
            for copy in range(1, 10):  # What follows the end of a package is not read.
                path = file.parent / f"Copy{copy}" / file.name
                game.write(path, file.read_bytes() + bytes([copy]) + file.read_bytes()[-4:])
        for number in range(20):
            game.write(*table(number, rows(number)))
        game.git("config", "gc.auto", "0")
        game.commit()

    def edit() -> None:
        game.git("checkout", "-q", "--", "Content/Timed")
        game.write(*table(number := next(bench.edits) % 20, rows(number)[1:]))

    if bench.options.game:
        game = Game(bench.made("removal", build))
        title = "`compare` that removes a row, among ten times a game's Blueprints"
        bench.first_and_later(title, ("2×", "7×"), game.root, "compare --base HEAD", edit)


def _blueprints(folder: Path) -> Iterator[Path]:
    return (file for file in folder.rglob("*.uasset") if b"BlueprintGeneratedClass\0" in file.read_bytes())


def check(bench: Bench) -> None:
    game, edit = bench.studio()
    bench.first_and_later(f"`check` of {TABLES} tables among {ASSETS:,} assets", ("1×", "3×"), game.root, "check", edit)


def compare(bench: Bench) -> None:
    game, edit = bench.studio()
    bench.first_and_later("`compare` there", ("1.2×", "4×"), game.root, "compare --base HEAD", edit)


def clone(bench: Bench) -> None:
    game, folder = bench.studio()[0], bench.scratch / "clone"

    def fresh() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        git(bench.scratch, "clone", "-q", game.root, folder)

    bench.empty_caches()
    fresh()
    time.sleep(_SETTLING_SECONDS)
    for program in bench.programs:
        run_once(bench.command(program, folder, "check"))
    bench.row(
        "`check` there in a new clone, with a restored cache", "3×", folder, "check", fresh, min(3, bench.options.runs)
    )


def watch(bench: Bench) -> None:
    """Beside the release's whole `check` with a full cache."""
    game, _ = bench.studio()
    game.git("checkout", "-q", "--", "Content/Data")
    command, seconds = bench.command("this", game.root, "check --watch"), {program: [] for program in bench.programs}
    environment = os.environ | command.environment
    with Popen(command.arguments, cwd=game.root, env=environment, stdout=DEVNULL, stderr=PIPE, text=True) as process:
        answers = (line for line in process.stderr if line.startswith("Watching"))
        next(answers)
        for number in islice(bench.edits, bench.options.runs + 1):
            path, data = studio.table(number % TABLES, TABLES, value=number + 2)
            start = time.perf_counter()
            game.write(path, data)
            next(answers)
            seconds["this"].append(time.perf_counter() - start)
            if "release" in seconds:
                seconds["release"].append(run_once(bench.command("release", game.root, "check")).seconds)
        process.terminate()
    medians = {program: statistics.median(times[1:]) for program, times in seconds.items()}
    show("From a save to the answer under `--watch`, there", "5×", medians)


def peers(bench: Bench) -> None:
    """The ratio here is to the best peer."""
    goals = {"small": "1.3×", "wide": "1.6×", "tall": "1.3×", "huge": "1×"}
    for case, goal in goals.items() if bench.options.peers else ():
        folder = bench.made(case, lambda folder, case=case: versus.build(case, folder, bench.options.seed))
        timings = versus.check(folder, bench.options, bench.options.released)
        _show_beside_peers(f"{case}, no cache", goal, {name: timing.seconds for name, timing in timings.items()})
        if case == "wide":
            _wide_later(bench, folder, min(timings[peer].seconds for peer in versus.FRAME_PEERS))


def _wide_later(bench: Bench, original: Path, best_peer: float) -> None:
    folder = Path(shutil.copytree(original, bench.scratch / "edited"))
    tables, seconds = sorted(folder.rglob("*.csv")), {program: [] for program in bench.programs}
    for _ in range(bench.options.runs + 1):
        file = tables[next(bench.edits) % len(tables)]
        header, first, *rows = file.read_bytes().splitlines(keepends=True)
        file.write_bytes(b"".join([header, first, b"Copy", first, *rows]))
        for program, times in seconds.items():
            times.append(run_once(bench.command(program, folder, "check --format json")).seconds)
    medians = {program: statistics.median(times[1:]) for program, times in seconds.items()}
    _show_beside_peers("wide, later", "3×", medians | {"best peer": best_peer})


def _show_beside_peers(title: str, goal: str, seconds: dict[str, float]) -> None:
    release = seconds.pop("release", None)
    show(f"{title} (the release: {release:.2f} s)" if release else title, goal, seconds)


def asset(bench: Bench) -> None:
    folder = bench.made("asset", lambda folder: versus.build("asset", folder, bench.options.seed))
    timings = versus.asset(folder, bench.options, bench.options.released)
    title = "Reading an asset of 100,000 rows, no cache"
    _show_beside_peers(title, "7×", {name: timing.seconds for name, timing in timings.items()})


def config(bench: Bench) -> None:
    """Twice the size may take twice the time at most."""
    for shape, title, size in (
        ("ini_sections", "sections of an ini", 2000),
        ("config_paths", "broken paths in config", 5000),
    ):
        for rows in (size, 2 * size):
            folder = bench.made(f"{shape}-{rows}", lambda folder, shape=shape, rows=rows: make(shape, folder, rows, 0))
            bench.empty_caches()
            programs = bench.programs if rows == size else ["this"]
            timings = {program: run_once(bench.command(program, folder, "check --format json")) for program in programs}
            findings = json.loads(timings["this"].output)["findings"]
            assert len(findings) == (rows if shape == "config_paths" else 1)
            show(f"{rows:,} {title}", "linear", {program: timing.seconds for program, timing in timings.items()})


PARTS = {part.__name__: part for part in (removal, check, compare, clone, watch, peers, asset, config)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--released", help="the `rowtether` command of the release to compare with")
    parser.add_argument("--peers")
    parser.add_argument("--game", type=Path)
    parser.add_argument("--revision", default="HEAD", help="of the game")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the inputs for the next run")
    options = parser.parse_args()
    # An installed package has its bytecode, and each program is timed as it is installed.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(Path(pytest_rowtether.__file__).parent, quiet=1)
    print("| Work | Time | Speed-up | Goal |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for name in options.parts or PARTS:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
