import pytest

from tests.support import asset_writer as w
from tests.support.asset_games import ITEMS, AssetGame, file_of


class Studio(AssetGame):
    def items_of(self, fields, rows, **settings):
        """Writes DT_Items, and the Blueprint types of its fields."""
        self.table(ITEMS, w.Struct("ItemRow", fields), rows, **settings)
        for declared in fields.values():
            if getattr(declared, "is_blueprint", False):
                writer = w.blueprint_enum if hasattr(declared, "choices") else w.blueprint_struct
                self.write(file_of(f"/Game/{declared.name}"), writer(declared))
        return self

    def read(self, package=ITEMS):
        return self.workspace().project().table(package)


@pytest.fixture
def studio(tmp_path, monkeypatch):
    studio = Studio(tmp_path / "game")
    monkeypatch.chdir(studio.root)
    return studio
