"""Made-up projects on disk, and ways to run the product on them."""

import json
import os
import subprocess
from pathlib import Path

from pytest_rowtether.workspace import Workspace


class Game:
    """A project folder. Paths are relative to it."""

    def __init__(self, root):
        self.root = Path(root)
        if not any(self.root.glob("*.uproject")):
            self.write("Game.uproject", "{}")

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def edit(self, path, old, new):
        text = (self.root / path).read_bytes().decode()
        assert old in text
        self.write(path, text.replace(old, new))

    def profile(self, **content):
        return self.write("rowtether.json", json.dumps(content, indent=1))

    def workspace(self):
        return Workspace.open(self.root)

    def review(self):
        return self.workspace().review().review

    def git(self, *arguments):
        return git(self.root, *arguments)

    def commit(self, message="Change"):
        """Commits everything, in a repository that is made if need be. Returns the commit."""
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    done = subprocess.run(["git", *identity, "-C", folder, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def copy_writable(source, target):
    """The corpus is read-only, and `shutil.copytree` would copy that too."""
    for folder, _, names in os.walk(source):
        below = Path(target, Path(folder).relative_to(source))
        below.mkdir(parents=True, exist_ok=True)
        for name in names:
            (below / name).write_bytes(Path(folder, name).read_bytes())
    return Path(target)


def game_rule(table, *checks, when=(), id="rule", **more):
    """Each check and condition is a mapping, or text such as "Value min 1"."""
    return {
        "id": id,
        "tablePath": table,
        "checks": [*map(expression, checks)],
        "conditions": [*map(expression, when)],
        **more,
    }


def expression(given):
    return (
        dict(zip(("field", "operator", "value"), given.split(" ", 2), strict=False))
        if isinstance(given, str)
        else given
    )


def column_rule(table, field, target="", **more):
    return {"tablePath": table, "propertyPath": field, "targetTablePath": target, **more}
