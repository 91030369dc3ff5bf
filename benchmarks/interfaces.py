"""Times the commands, report formats, the plugin, the Action's command and the tools, on a small and a large project.

usage: python -m benchmarks.interfaces [--runs N] [--seed S]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from subprocess import PIPE

from benchmarks.inputs import ITEMS, make
from benchmarks.timing import ROWTETHER, Command, run_once, side_by_side
from tests.action.hub import Hub
from tests.support.projects import Game

SIZES = (1_000, 100_000)
ANY_VERDICT = (0, 1, 3)
PYTEST = (sys.executable, "-m", "pytest", "-p", "no:cacheprovider")


def _output(*arguments: str | Path) -> str:
    return subprocess.run(arguments, capture_output=True, text=True, check=False).stdout


def _action(game: Path, hub: Hub) -> Command:
    """A push, which writes no comment, so that no server is timed."""
    base, head = _output("git", "-C", game, "rev-parse", "HEAD~", "HEAD").split()
    event = game.with_name("event.json")
    event.write_text(json.dumps({"before": base, "after": head}))
    environment = {"GITHUB_EVENT_NAME": "push", "GITHUB_SHA": head, "GITHUB_API_URL": hub.url}
    paths = {"GITHUB_EVENT_PATH": event, "GITHUB_WORKSPACE": game, "RUNNER_TEMP": game.parent}
    paths |= {name: game.with_name(name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    environment |= {name: str(path) for name, path in paths.items()}
    return Command([sys.executable, "-P", "-m", "action"], (0,), game, environment)


def _draft(saved: dict) -> dict:
    """The arguments of a proposal, from the saved configuration."""
    profile, fingerprint = saved["profile"] | {"externalPaths": ["/Game/Art"]}, saved["configurationFingerprint"]
    return {"profile": profile, "title": "Art is elsewhere", "expectedConfigurationFingerprint": fingerprint}


def _automation(game: Path) -> dict[str, Command]:
    """Each server starts, answers one request and ends."""
    state = {"ROWTETHER_STATE_DIR": str(game.with_name("state"))}

    def serving(server: str, **request: object) -> Command:
        line = ["sh", "-c", 'printf "%s\\n" "$2" | "$0" "$1"', ROWTETHER, server, json.dumps(request)]
        return Command(line, folder=game, environment=state)

    def ask(**request: object) -> dict:
        return json.loads(run_once(serving("api", **request)).output)["data"]

    proposal = ask(method="propose", **_draft(ask(method="configuration")))["proposalId"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "0"}}
    return {
        "api": serving("api", method="configuration"),
        "mcp": serving("mcp", jsonrpc="2.0", id=1, method="initialize", params=hello),
        **{
            f"proposals {words[0]}": Command([ROWTETHER, "proposals", *words], ANY_VERDICT, game, state)
            for words in (["list"], ["show", proposal], ["preview", proposal])
        },
    }


def commands(game: Path, hub: Hub) -> dict[str, Command]:
    finding = json.loads(_output(ROWTETHER, "check", game, "--format", "json"))["findings"][0]["id"]
    lines = [
        *(f"check --format {name}" for name in ("text", "json", "markdown", "html", "junit", "csv", "lines")),
        *("validate", "compare --base HEAD~", f"compare --candidate Items={ITEMS}", "gate --baseline HEAD~"),
        *(f"dump {ITEMS}", "tables", "inspect Enemies", "rows Items", "relationships", "impact Items Item_1"),
        *("impact Items --unused", "rename Items Item_1 Item_One", "export -o ../exported", "export -o ../tables.xlsx"),
    ]
    found = {line.replace(ITEMS, "FILE"): Command([ROWTETHER, *line.split()], ANY_VERDICT, game) for line in lines}
    found["explain"] = Command([ROWTETHER, "explain", finding], folder=game)
    again = 'rm -f rowtether.*; "$0" init'
    found["init"] = Command(["sh", "-c", again, ROWTETHER], folder=game.with_name("base"))
    found["pytest"] = Command(PYTEST, (1,), game)
    return found | _automation(game) | {"the Action's command": _action(game, hub)}


def time_headers(scratch: Path, hub: Hub, options: argparse.Namespace) -> None:
    """A push that changes no asset, in a project of 20,000."""
    game = Game(make("blueprints", scratch / "headers" / "game", 20_000, options.seed))
    game.commit()
    game.commit()
    compare = Command([ROWTETHER, "compare", "--base", "HEAD~"], folder=game.root)
    timed = {"compare --base": compare, "the Action's command": _action(game.root, hub)}
    for name, timing in side_by_side(timed, options.runs).items():
        print(f"{name}, 20,000 assets: {timing}")


def time_plugin(scratch: Path, options: argparse.Namespace) -> None:
    game, empty = make("many_tables", scratch / "wide", 100_000, options.seed), scratch / "empty"
    empty.mkdir()
    timed = {
        "check": Command([ROWTETHER, "check"], (1,), game),
        "empty pytest": Command(PYTEST, (5,), empty),
        "pytest": Command(PYTEST, (1,), game),
        "pytest --tb=no": Command([*PYTEST, "--tb=no"], (1,), game),
    }
    timings = side_by_side(timed, options.runs)
    floor = timings["check"].seconds + timings["empty pytest"].seconds
    rules = len(json.loads(_output(ROWTETHER, "check", game, "--format", "json"))["rules"])
    for name, timing in timings.items():
        extra = f"; {(timing.seconds - floor) / rules * 1000:.2f} ms more for each of {rules:,} rules"
        print(f"{name}: {timing}{extra if name.startswith('pytest') else ''}")


def time_tools(game: Path, runs: int) -> None:
    """Through `rowtether api`, on a review with a finding in every row."""
    environment = {**os.environ, "ROWTETHER_STATE_DIR": str(game.with_name("state"))}
    with subprocess.Popen([ROWTETHER, "api", game], stdin=PIPE, stdout=PIPE, env=environment) as server:

        def ask(method: str, **arguments: object) -> tuple[float, dict]:
            start = time.perf_counter()
            server.stdin.write(json.dumps({"method": method, **arguments}).encode() + b"\n")
            server.stdin.flush()
            answer = json.loads(server.stdout.readline())
            assert answer["ok"], answer
            return time.perf_counter() - start, answer

        def report(label: str, method: str, **arguments: object) -> dict:
            (first, answer), *later = (ask(method, **arguments) for _ in range(runs + 1))
            print(f"{label}: first {first * 1000:.0f} ms, then {statistics.median(t for t, _ in later) * 1000:.1f} ms")
            return answer

        saved = report("configuration", "configuration")["data"]
        for method in "connection", "tables", "jobs":
            report(method, method)
        report("validate", "validate", profile=saved["profile"])
        report("schema", "schema", tablePath="/Game/T")
        report("rows", "rows", tablePath="/Game/T", fields=["Next"])
        jobs = []
        for _ in range(2):
            started, answer = ask("review")
            jobs.append(answer["refs"]["jobId"])
            print(f"review: {(started + ask('status', jobId=jobs[-1], waitSeconds=30)[0]) * 1000:.0f} ms")
        page = report("results, first page", "results", jobId=jobs[0], section="findings", limit=100)
        report("results, last page", "results", jobId=jobs[0], section="findings", limit=100, offset=99_900)
        report("explain", "explain", jobId=jobs[0], findingId=page["refs"]["findingId"])
        report("relationships", "relationships", jobId=jobs[0], tablePath="/Game/T")
        report("impact", "impact", jobId=jobs[0], targetTablePath="/Game/T")
        report("compare", "compare", beforeJobId=jobs[0], afterJobId=jobs[1])
        report("cancel", "cancel", jobId=jobs[1])
        text = (game / "Content/T.csv").read_text(encoding="utf-8")
        report("preview", "preview", candidateTablePath="/Game/T", candidateCSV=text.replace("Row1,", "Row_1,"))
        report("propose", "propose", **_draft(saved))
        report("skill", "skill", skillPaths=[item["path"] for item in report("skills", "skills")["data"]["items"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["commands", "headers", "plugin", "tools"])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=13)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, closing(Hub()) as hub:
        scratch = Path(folder)
        if "commands" in options.parts:
            games = (make("changed", scratch / str(size) / "game", size, options.seed) for size in SIZES)
            small, large = (side_by_side(commands(game, hub), options.runs) for game in games)
            for name in small:
                print(f"| `{name}` | {small[name].seconds:.2f} | {large[name].seconds:.2f} |")
        if "headers" in options.parts:
            time_headers(scratch, hub, options)
        if "plugin" in options.parts:
            time_plugin(scratch, options)
        if "tools" in options.parts:
            time_tools(make("all_failing", scratch / "failing", SIZES[-1], options.seed), options.runs)
        assert not hub.requests, "The Action's time includes a server's."


if __name__ == "__main__":
    main()
