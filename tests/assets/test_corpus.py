"""Files saved by real editors. They are other people's work, so they are not in this repository."""

import json
import os
from pathlib import Path

import pytest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.assets import read_table

CORPUS = os.environ.get("ROWTETHER_CORPUS", "")
pytestmark = pytest.mark.skipif(not CORPUS, reason="ROWTETHER_CORPUS is not set")


def open_table(file):
    root, _, name = file.as_posix().rpartition("/Content/")

    def load(package):
        found = Path(root, "Content", package.split("/", 2)[2] + ".uasset")
        if not found.exists():
            raise Unavailable("it is absent")
        return package, found.read_bytes()

    return read_table(file.read_bytes(), "/Game/" + name.removesuffix(".uasset"), load)


def test_every_table_reads_in_full():
    projects = json.loads(Path(CORPUS, "manifest.json").read_bytes())["projects"]
    tables = {Path(CORPUS, p["folder"], t["uasset"]): t["storedRows"] for p in projects for t in p["tables"]}
    assert tables
    for file, stored_rows in tables.items():
        table = open_table(file)
        assert len(table.row_names) == stored_rows, file
        for field in table.row_type.members:
            causes = syntax.write_cell(table.column(field)).split(syntax.UNKNOWN)[1::2]
            assert all(cause.endswith("it is absent") for cause in causes), (file, field)


def test_row_references_in_maps_and_a_montage(scan):
    files = Path(CORPUS, "projects/Seok-more__KDT3D").rglob("*")
    headers = [scan(file.read_bytes(), f"/Game/{file.stem}") for file in files if file.suffix in (".uasset", ".umap")]
    assert sum(len(rows) for header in headers if not header.is_table for rows in header.row_references.values()) == 18
