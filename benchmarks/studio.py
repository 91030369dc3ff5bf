"""Times a studio's repository against an earlier release: many assets, Git LFS and a partial clone.

python -m benchmarks.studio RELEASED_ROWTETHER [--assets 50000] [--tables 500] [--objects 500] [--only check]
"""

import argparse
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.timing import ROWTETHER, Command, run_once, side_by_side
from tests.support import asset_writer as w
from tests.support.lfs_server import serving_lfs
from tests.support.projects import Game
from tests.support.repositories import clone

ROW = w.Struct("Row", {"Value": w.INT, "Next": w.HANDLE})
ROWS = 20
PARTS = ("check", "compare", "commands", "lfs", "partial")
COMMANDS = (
    *("check --format html", "compare --base HEAD", "gate --baseline HEAD", "impact DT_1 Row1"),
    *("tables", "rows DT_1", "inspect DT_1", "relationships", "impact DT_1 --unused", "rename DT_1 Row1 First"),
)


def table(number: int, tables: int, value: int = 0, size: int = ROWS) -> tuple[str, bytes]:
    following = f"/Game/Data/DT_{(number + 1) % tables}"
    rows = {f"Row{row}": {"Value": row + value, "Next": (following, f"Row{row}")} for row in range(size)}
    return f"Content/Data/DT_{number}.uasset", w.table(f"/Game/Data/DT_{number}", ROW, rows)


def files(assets: int, tables: int) -> Iterator[tuple[str, bytes]]:
    """Tables whose rows point at the next table's, and Blueprints of which one in twenty points at a row."""
    yield from (table(number, tables) for number in range(tables))
    for number in range(assets - tables):
        path = f"Folder{number // 100}/BP_{number}"
        uses = {} if number % 20 else {f"/Game/Data/DT_{number % tables}": ["Row1"]}
        yield f"Content/{path}.uasset", w.asset(f"/Game/{path}", uses)


def make_game(folder: Path, assets: int, tables: int, stored: Callable[[bytes], bytes] = bytes) -> Game:
    """Two commits, of which the second changes one table. A folder that is there already is used as it is."""
    game = Game(folder)
    if not (folder / ".git").exists():
        game.git("init", "-q", "-b", "main")
        game.git("config", "gc.auto", "0")
        for path, data in files(assets, tables):
            game.write(path, stored(data))
        game.commit()
        path, data = table(0, tables, value=1)
        game.write(path, stored(data))
        game.commit()
        game.git("gc", "-q")
    return game


class Bench:
    def __init__(self, released: str, scratch: Path, runs: int) -> None:
        self.released, self.scratch, self.runs = released, scratch, runs
        self.cache = scratch / "cache"

    def row(self, title: str, arguments: list[str], folder: Callable[[], Path], peer: list[str] | None = None) -> None:
        """Times the release, then this version with an empty cache and with the cache that that left, in turns."""
        programs = {"released": [self.released, *arguments], "first": [ROWTETHER, *arguments]}
        programs |= {"after": programs["first"]} | ({" ".join(peer): peer} if peer else {})
        seconds: dict[str, list[float]] = {name: [] for name in programs}
        for _ in range(self.runs):
            shutil.rmtree(self.cache, ignore_errors=True)
            for name, program in programs.items():
                command = Command(program, (0,), folder(), {"ROWTETHER_CACHE_DIR": str(self.cache)})
                seconds[name].append(run_once(command).seconds)
        medians = {name: statistics.median(times) for name, times in seconds.items()}
        cells = [f"{name} {time:.2f} s ({medians['released'] / time:.1f}x)" for name, time in medians.items()]
        print(f"{title}: {', '.join(cells)}", flush=True)

    def commands(self, game: Game, tables: int) -> None:
        """This version alone, with a warm cache, on a working tree in which a table has lost a row that is used."""
        path, data = table(1, tables, size=ROWS - 1)
        game.write(path, data)
        try:
            for line in COMMANDS:
                command = Command(
                    [ROWTETHER, *line.split()], (0, 1), game.root, {"ROWTETHER_CACHE_DIR": str(self.cache)}
                )
                print(f"{line}: {side_by_side({line: command}, self.runs)[line]}", flush=True)
        finally:
            game.write(*table(1, tables))

    def fresh_clone(self, game: Game, *options: str) -> Path:
        shutil.rmtree(self.scratch / "clone", ignore_errors=True)
        return clone(game, self.scratch / "clone", *options).root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released", help="the `rowtether` command of the release to compare with")
    parser.add_argument("--assets", type=int, default=50_000)
    parser.add_argument("--tables", type=int, default=500)
    parser.add_argument("--objects", type=int, default=500, help="assets in the LFS and partial clones")
    parser.add_argument("--latency", type=float, default=0.075, help="seconds that the LFS server takes to answer")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the large game for the next run")
    given = parser.parse_args()
    wanted = set(given.only or PARTS)
    two_revisions = ["compare", "--base", "HEAD~1", "--head", "HEAD"]
    with tempfile.TemporaryDirectory() as name, serving_lfs() as server:
        scratch, server.latency = Path(name), given.latency
        bench = Bench(given.released, scratch, given.runs)
        size, few_tables = f"{given.tables} tables among {given.assets} assets", max(1, given.objects // 50)
        if wanted & {"check", "compare", "commands"}:
            large = make_game((given.keep or scratch) / f"{given.assets}-{given.tables}", given.assets, given.tables)
        if "check" in wanted:
            bench.row(f"check, {size}", ["check"], lambda: large.root)
        if "compare" in wanted:
            bench.row(f"compare of two revisions, {size}", two_revisions, lambda: large.root)
            bench.row(f"compare of the working tree, {size}", two_revisions[:3], lambda: large.root)
        if "commands" in wanted:
            bench.commands(large, given.tables)
        if "lfs" in wanted:
            game = make_game(scratch / "lfs", given.objects, few_tables, server.add)
            options = ("--config", f"lfs.url={server.url}")
            title, peer = f"--fetch-lfs, {given.objects} objects", ["git", "lfs", "fetch"]
            bench.row(title, ["check", "--fetch-lfs"], lambda: bench.fresh_clone(game, *options), peer)
        if "partial" in wanted:
            game = make_game(scratch / "partial", given.objects, few_tables)
            title = f"compare in a partial clone, {given.objects} assets"
            bench.row(title, two_revisions, lambda: bench.fresh_clone(game, "--no-checkout", "--filter=blob:none"))


if __name__ == "__main__":
    main()
