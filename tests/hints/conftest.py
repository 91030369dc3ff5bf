import csv
import io
import json

import pytest

from tests.support import asset_writer as w
from tests.support.projects import Game

PACKAGE = "/Game/DT_Units"


def as_cell(value, is_inner=False):
    if isinstance(value, tuple):
        table, row = value
        return as_cell({"DataTable": f"{table}.{table.rpartition('/')[2]}" if table else "None", "RowName": row})
    if isinstance(value, dict):
        return "(" + ",".join(f"{name}={as_cell(member, True)}" for name, member in value.items()) + ")"
    if isinstance(value, list):
        return "(" + ",".join(as_cell(element, True) for element in value) + ")"
    return f'"{value}"' if is_inner and isinstance(value, str) else str(value)


class Units(Game):
    """A game whose table is kept as an asset, or as text with no types."""

    def __init__(self, root, form, cli):
        super().__init__(root)
        self.form, self.cli = form, cli
        self.settings()

    def settings(self, **more):
        self.profile(tablePaths=["/Game/**/DT_*"], externalPaths=["/Game/Art"], **more)

    def save(self, fields, rows, package=PACKAGE):
        file = f"Content{package.removeprefix('/Game')}.{self.form}"
        if self.form == "uasset":
            self.write(file, w.table(package, w.Struct("UnitRow", fields), rows))
        elif self.form == "csv":
            text = io.StringIO()
            lines = ([name, *(as_cell(row[field]) for field in fields)] for name, row in rows.items())
            csv.writer(text).writerows([["---", *fields], *lines])
            self.write(file, text.getvalue())
        else:
            cells = [
                {key: as_cell(v) if isinstance(v, tuple) else v for key, v in row.items()} for row in rows.values()
            ]
            self.write(file, json.dumps([{"Name": name, **row} for name, row in zip(rows, cells, strict=True)]))

    def compare(self, *more, base="HEAD"):
        return self.cli("compare", self.root, "--base", base, *(more or ("--format", "json")))

    def hints(self, fields, before, after, package=PACKAGE):
        """`before` is None for a new table."""
        if before is not None:
            self.save(fields, before, package)
        self.commit()
        self.save(fields, after, package)
        return self.compare().json["hints"]

    def hints_on(self, field, type, before, after):
        """For a table of one field, whose values are given by row. Each hint comes as its kind and message."""
        tables = (side and {row: {field: value} for row, value in side.items()} for side in (before, after))
        return [(hint["kind"], hint["message"]) for hint in self.hints({field: type}, *tables)]


@pytest.fixture(params=["uasset", "csv", "json"])
def units(request, tmp_path, cli):
    return Units(tmp_path / "game", request.param, cli)


@pytest.fixture
def assets(tmp_path, cli):
    return Units(tmp_path / "game", "uasset", cli)


@pytest.fixture
def text(tmp_path, cli):
    return Units(tmp_path / "game", "csv", cli)
