"""A game whose table of items two people edit on two branches."""

import copy
import subprocess

from tests.support import asset_writer as w
from tests.support.asset_games import ITEMS, AssetGame, file_of

ASSET = file_of(ITEMS)
ITEM = w.Struct("ItemRow", {"Price": w.INT, "Stats": w.Struct("Stats", {"Hp": w.INT, "Mp": w.INT})})
ROWS = {name: {"Price": 5, "Stats": {"Hp": 10, "Mp": 20}} for name in ("axe", "bow", "cap")}


def edited(rows=ROWS, **changes):
    """Each change gives some cells of a row, or None to delete it."""
    rows = copy.deepcopy(rows)
    for name, cells in changes.items():
        rows[name] = cells and rows.get(name, ROWS["axe"]) | cells
    return {name: row for name, row in rows.items() if row}


class Studio(AssetGame):
    def build(self):
        self.table("/Game/DT_Calm", w.Struct("CalmRow", {"Next": w.HANDLE}), {"a": {"Next": ("/Game/DT_Calm", "a")}})
        self.save(ROWS)
        self.start = self.commit()
        self.git("config", "user.name", "Test")
        self.git("config", "user.email", "test@example.invalid")
        return self

    def save(self, rows):
        """A dictionary of rows is the asset's, and one of texts is by file."""
        if any(isinstance(value, str | bytes) for value in rows.values()):
            for file, content in rows.items():
                self.write(file, content)
        else:
            self.table(ITEMS, ITEM, rows)

    def diverge(self, ours, theirs):
        """`theirs` is committed on main by Mara, and `ours` on the branch topic, which is left checked out."""
        self.git("branch", "topic")
        self.save(theirs)
        self.git("add", "-A")
        self.git("commit", "-qm", "Theirs", "--author", "Mara <mara@example.invalid>")
        self.theirs = self.git("rev-parse", "HEAD")
        self.git("switch", "-q", "topic")
        self.save(ours)
        self.ours = self.commit()

    def attempt(self, *arguments):
        return subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True, check=False)

    def merge_as(self, rows, message="Merge"):
        self.attempt("merge", "--no-commit", "--no-ff", "main")
        self.save(rows)
        return self.commit(message)
