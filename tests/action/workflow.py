"""A repository on a server, the shallow clone that actions/checkout makes of it, and a runner's view of a step."""

import io
import itertools
import json
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from action.main import main
from tests.action.hub import BASIC, REPOSITORY, TOKEN
from tests.support.projects import column_rule, game_rule, git

ITEMS, SHOP = "Content/DT_Items.csv", "Content/DT_Shop.csv"
PROFILE = {
    "tablePaths": ["/Game/DT_Items", "/Game/DT_Shop"],
    "rules": [column_rule("/Game/DT_Shop", "Item", "/Game/DT_Items")],
    "gameRules": [game_rule("/Game/DT_Items", "Price min 1", id="priced")],
}


def write_project(game, folder=""):
    game.write(f"{folder}Game.uproject", "{}")
    game.write(folder + ITEMS, "---,Price\naxe,5\nbow,7\n")
    game.write(folder + SHOP, "---,Item\nsmith,axe\n")
    game.write(f"{folder}rowtether.json", json.dumps(PROFILE, indent=1))


class Command(NamedTuple):
    name: str
    properties: dict
    message: str


def obeyed(log):
    """The commands that the runner would act on, by the rules of its ActionCommandManager."""
    commands, resume = [], None
    for line in re.split(r"\r\n|\r|\n", log):
        found = re.match(r"\s*::([^ :]+) ?(.*?)::(.*)", line) or re.search(r"##\[([^ \]]+) ?(.*?)\](.*)", line)
        if found and resume:
            resume = None if found[1] == resume else resume
        elif found and found[1] == "stop-commands":
            resume = found[3]
        elif found:
            pairs = (pair.split("=", 1) for pair in found[2].split(",") if pair)
            commands.append(Command(found[1], {key: unquote(value) for key, value in pairs}, unquote(found[3])))
    assert resume is None
    return commands


def read_outputs(path):
    outputs, lines = {}, iter(path.read_text(encoding="utf-8").splitlines())
    for line in lines:
        name, separator, value = re.fullmatch(r"([\w-]+)(=|<<)(.*)", line).groups()
        outputs[name] = value if separator == "=" else "\n".join(itertools.takewhile(value.__ne__, lines))
    return outputs


class Step(NamedTuple):
    code: int
    log: str
    summary: str
    outputs: dict

    def annotations(self, level):
        return [command for command in obeyed(self.log) if command.name == level]

    def messages(self, level):
        return "\n".join(command.message for command in self.annotations(level))

    @property
    def report(self):
        return json.loads(Path(self.outputs["json-report"]).read_bytes())


class Workflow:
    """`game` is the repository on the server, with main checked out between calls."""

    def __init__(self, game, hub, folder):
        self.game, self.hub, self.folder = game, hub, folder
        self.waits, self.on_wait = [], lambda: None
        self._numbers = itertools.count()

    def open_pull(self, labels=(), **more):
        """Commits the edits made so far to the pull request's branch, and starts its job."""
        self.game.git("checkout", "-q", "-B", "topic")
        head = self.game.commit()
        self.game.git("checkout", "-q", "main")
        self.pull = self.hub.pulls[7] = {
            "number": 7,
            "head": {"sha": head, "repo": {"full_name": REPOSITORY}},
            "base": {"sha": self.game.git("rev-parse", "main"), "ref": "main"},
            "user": {"login": "designer"},
            "labels": [{"name": label} for label in labels],
            **more,
        }
        self.trigger("pull_request", self.test_merge(), pull_request=self.pull)

    def test_merge(self):
        self.game.git("checkout", "-q", "--detach", "main")
        self.game.git("merge", "-q", "--no-ff", "-m", "Test merge", "topic")
        self.game.git("update-ref", "refs/pull/7/merge", "HEAD")
        self.game.git("checkout", "-q", "main")
        return self.game.git("rev-parse", "refs/pull/7/merge")

    def trigger(self, name, sha, **payload):
        self.name, self.sha, self.payload = name, sha, json.dumps(payload)
        self.check_out(sha)

    def check_out(self, commit, depth=("--depth=1",)):
        self.clone = self.workspace = self.folder / f"work space {next(self._numbers)}" / "game"
        self.clone.mkdir(parents=True)
        git(self.clone, "init", "-q")
        git(self.clone, "remote", "add", "origin", self.game.root.as_uri())
        git(self.clone, "fetch", "-q", "--no-tags", *depth, "origin", commit)
        git(self.clone, "checkout", "-q", "--detach", "FETCH_HEAD")

    def variables(self):
        number = next(self._numbers)
        temp = self.folder / f"runner temp {number}"
        temp.mkdir()
        for name, content in {"event": self.payload, "output": "", "summary": ""}.items():
            (temp / name).write_text(content, encoding="utf-8")
        return {
            "GITHUB_API_URL": f"{self.hub.url}/api/v3",
            "GITHUB_GRAPHQL_URL": f"{self.hub.url}/api/graphql",
            "GITHUB_SERVER_URL": self.hub.url,
            "GITHUB_EVENT_NAME": self.name,
            "GITHUB_EVENT_PATH": str(temp / "event"),
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_RUN_ID": str(1000 + number),
            "GITHUB_SHA": self.sha,
            "GITHUB_WORKSPACE": str(self.workspace),
            "RUNNER_TEMP": str(temp),
        }

    def run(self, variables=None, **inputs):
        given = {f"INPUT_{name.upper()}": value for name, value in {"github_token": TOKEN, **inputs}.items()}
        environment, log = self.variables() | given | (variables or {}), io.StringIO()
        return self.finish(main(environment, log, self._sleep), log.getvalue(), environment)

    def finish(self, code, log, environment):
        """Checks what must hold after every step."""
        temp = Path(environment["RUNNER_TEMP"])
        step = Step(code, log, (temp / "summary").read_text(encoding="utf-8"), read_outputs(temp / "output"))
        files = [temp / "output", self.clone / ".git/config", *temp.glob("rowtether-reports-*/*")]
        written = log + step.summary + json.dumps(self.hub.comments)
        written += "".join(file.read_text(encoding="utf-8") for file in files if file.exists())
        assert TOKEN not in written
        assert BASIC.split()[1] not in written
        assert "Traceback" not in log, log
        assert {command.name for command in obeyed(log)} <= {"error", "warning", "notice"}
        assert bool(step.annotations("error")) == bool(code), log
        assert step.outputs["exit-code"] == str(int(code))
        return step

    def _sleep(self, seconds):
        self.waits.append(seconds)
        self.on_wait()
