from hashlib import md5

import pytest

from tests.support.asset_writer import blueprint_enum, blueprint_struct, table

ITEMS = "/Game/Items"


class Items:
    """An asset, and the text beside it."""

    def __init__(self, game):
        self.game = game

    def write(self, struct, stored, text, *, imported=True, **settings):
        """`imported` is the text whose hash the asset records: True for this one, or None for no record."""
        data = text if isinstance(text, bytes) else text.encode()
        self.file = "Items.json" if data.startswith(b"[") else "Items.csv"
        if imported is not None:
            settings |= {"source": self.file, "md5": md5(data if imported is True else imported.encode()).hexdigest()}
        self.game.write(f"Content/{self.file}", data)
        self.game.write("Content/Items.uasset", table(ITEMS, struct, stored, **settings))
        for declared in (struct, *struct.fields.values()):
            if getattr(declared, "is_blueprint", False):
                writer = blueprint_enum if hasattr(declared, "choices") else blueprint_struct
                self.game.write(f"Content/{declared.name}.uasset", writer(declared))
        return self

    def as_source(self, **profile):
        """Review the text in place of the asset."""
        self.game.profile(tablePaths=[ITEMS], sources={ITEMS: f"Content/{self.file}"}, **profile)
        return self

    def previewed(self):
        project = self.game.workspace().project()
        return project.imported(ITEMS, project.source_of(project.asset(ITEMS))).rows()

    def findings(self):
        return [finding for finding in self.game.review().findings if finding.rule_id in ("import", "source-drift")]

    def found(self):
        """Each finding as "import Error surplus Kiln"."""
        return [
            " ".join(filter(None, (f.rule_id, f.severity if f.state == "Fail" else f.state, f.kind, f.row, f.field)))
            for f in self.findings()
        ]


@pytest.fixture
def items(game):
    return Items(game)
