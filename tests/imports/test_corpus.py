"""Assets that the engine itself imported, beside their sources."""

import csv
import io
import json
import re
from collections import Counter
from functools import cache

import pytest

from pytest_rowtether.project.sources import Hash, Source, hash_state
from pytest_rowtether.tables.diff import difference
from pytest_rowtether.workspace import Workspace

EDITED = "edited in the editor afterwards"
GARBLED = "garbled from a legacy code page"
NOT_A_CLASS = "a Blueprint in a class field, stored as null"
OWN_IMPORTER = "the project has an importer of its own, and the engine's left the asset empty"

# Where the preview of the very file that was imported is not what the asset holds: how many cells or rows, and why.
EXCEPTIONS = {
    ("Desi9nerd__UE5_TDRPG", "DT_InventoryCategory"): {"ItemCategory": (4, EDITED)},
    ("Desi9nerd__UE5_TDRPG", "DT_ItemInfo"): {"Description": (1, GARBLED), "ItemClass": (10, NOT_A_CLASS)},
    ("MikeShatterwell__MolecularUI", "DT_OwnedItems"): {"rows": (14, EDITED)},
    ("arrakh__GentleGhostJam", "DT_Floaty"): {"Delay": (1, EDITED)},
    ("penpro__MO57", "Items"): {"rows": (61, OWN_IMPORTER)},
    ("penpro__MO57", "Recipes"): {"rows": (42, OWN_IMPORTER)},
    ("import-e598d3e", "SpeciesSkillTable"): {
        "Species": (4, EDITED),
        "FirstSkill": (4, EDITED),
        "SecondSkill": (4, EDITED),
        "ThirdSkill": (3, EDITED),
    },
    ("import-795cc07", "DT_InventoryData"): {"Description": (1, GARBLED), "ItemClass": (6, EDITED)},
    ("import-d854b4d", "DT_ItemInfo"): {"Description": (1, GARBLED), "ItemClass": (6, EDITED)},
    ("import-37df574", "ItemTable"): {"ThumbnailPath": (1, EDITED), "rows": (1, EDITED)},
}

# All that the two checks say of the corpus, with no profile.
FINDINGS = {
    "Choewh__ATB_Rogue": {"AnimTableRow cell Error": 1, "SkillTable cell Error": 2},
    "Desi9nerd__UE5_TDRPG": {
        "DT_InventoryCategory misspelt-column Warning": 1,
        "DT_InventoryCategory reset Warning": 4,
        "DT_ItemInfo code-page Error": 1,
        "DT_ItemInfo not-a-class Error": 10,
    },
    "JHPolarBear__FPS_Template": {"ItemTable cell Error": 3, "ItemTable row-removed Error": 1},
    "MikeShatterwell__MolecularUI": {"DT_OwnedItems row-added Warning": 13, "DT_OwnedItems row-removed Warning": 1},
    "arrakh__GentleGhostJam": {"DT_Floaty cell Warning": 1},
    "balnaemsai__AEidos": {"DT_Research surplus Error": 9},
    "ingridwarrior2901__InstancedAttrTest": {"NewCompositeDataTable unavailable Warning": 2},
    "marcusrbrown__MLAS3R": {
        "MLAS3R_Playfield_Spawner_-_Level1 cell Error": 392,
        "MLAS3R_Playfield_Spawner_-_Level1 row-removed Error": 249,
    },
    "penpro__MO57": {
        "Items layout Error": 1,
        "Items comment Warning": 1,
        "Recipes layout Error": 1,
        "Recipes comment Warning": 1,
    },
    "import-e598d3e": {"SpeciesSkillTable cell Warning": 15},
    "import-795cc07": {"DT_InventoryData code-page Error": 1, "DT_InventoryData not-a-class Warning": 6},
    "import-d854b4d": {"DT_ItemInfo code-page Error": 1, "DT_ItemInfo not-a-class Warning": 6},
    "import-37df574": {"ItemTable cell Warning": 1, "ItemTable row-removed Warning": 1},
}


@cache
def workspace(folder):
    return Workspace.open(folder, folder)


@pytest.fixture(scope="module")
def manifest(corpus):
    return json.loads((corpus / "manifest.json").read_bytes())


@pytest.fixture(scope="module")
def pairs(corpus, manifest):
    """The folder's and table's names, the project, the asset and its source."""
    listed = [(project["folder"], table) for project in manifest["projects"] for table in project["tables"]]
    listed += [(entry["folder"], entry | {"md5Match": True}) for entry in manifest["olderImports"]]
    found = []
    for folder, table in listed:
        if table["md5Match"] is not None:
            project = workspace(corpus / folder).project()
            asset = project.asset(project.mounts.package_of(table["uasset"]))
            source = project.source_of(asset)
            assert (hash_state(source.data, asset) is Hash.SAME) == table["md5Match"]
            found.append(((folder.rpartition("/")[2], asset.table.name), project, asset, source))
    return found


def test_each_preview_is_what_the_engine_stored(pairs):
    """By plain equality, with none of the differ's allowances."""
    imported = [pair for pair in pairs if hash_state(pair[3].data, pair[2]) is Hash.SAME]
    differing = {}
    for name, project, asset, source in imported:
        stored, written = asset.table.rows(), project.imported(asset.table.package, source).rows()
        cells = [
            field
            for row in stored.keys() & written
            for field in stored[row]
            if stored[row][field] != written[row][field]
        ]
        if counts := Counter(cells) + Counter(rows=len(stored.keys() ^ written)):
            differing[name] = counts
    assert len(imported) == 39
    assert differing == {
        name: {part: count for part, (count, _) in parts.items()} for name, parts in EXCEPTIONS.items()
    }


def test_a_changed_hash_with_no_finding_means_equal_values(pairs):
    unequal = set()
    for (_, name), project, asset, source in pairs:
        if hash_state(source.data, asset) is Hash.CHANGED:
            stored, written = asset.table.rows(), project.imported(asset.table.package, source).rows()
            if six_decimals(stored) != six_decimals(written):
                unequal.add(name)
    assert unequal == {"AnimTableRow", "SkillTable", "ItemTable", "MLAS3R_Playfield_Spawner_-_Level1"}


def six_decimals(rows):
    return json.loads(json.dumps(rows), parse_float=lambda text: round(float(text), 6))


def test_all_that_is_said_of_the_corpus(corpus, manifest):
    said = {}
    for entry in manifest["projects"] + manifest["olderImports"]:
        findings = workspace(corpus / entry["folder"]).review().review.findings
        ours = [finding for finding in findings if finding.rule_id in ("import", "source-drift")]
        if ours:
            counts = Counter(f"{f.table_path.rpartition('.')[2]} {f.kind} {f.severity}" for f in ours)
            said[entry["folder"].rpartition("/")[2]] = counts
    assert said == FINDINGS


def mutated(cell):
    """Another value of the same type, with its last number or word changed. None if it ends in neither."""
    if cell.lower() in ("true", "false"):
        return str(cell.lower() == "false")
    other = re.sub(r"""\d+(?=(\.\d+)?["') ]*$)""", lambda number: str(int(number[0]) + 1), cell, count=1)
    other = other if other != cell else re.sub(r"""(?<=[a-zA-Z])(?=["') ]*$)""", "q", cell, count=1)
    return other if other != cell else None


def test_every_mutated_cell_is_caught(pairs):
    caught, missed = 0, []
    for name, project, asset, source in pairs:
        if name in EXCEPTIONS or not source.file.endswith(".csv"):
            continue
        text = source.data.decode("utf-16" if source.data.startswith(b"\xff\xfe") else "utf-8-sig")
        header, *rows = csv.reader(io.StringIO(text, newline=""))
        rows, changed = [row for row in rows if len(row) == len(header)], set()
        for row in rows:
            for column, cell in enumerate(row[1:], 1):
                if (other := mutated(cell)) and asset.table.find_row(row[0]) is not None:
                    row[column] = other
                    changed.add((row[0], asset.table.find_field(header[column])))
        buffer = io.StringIO()
        csv.writer(buffer).writerows([header, *rows])
        written = project.imported(asset.table.package, Source(source.file, buffer.getvalue().encode()))
        seen = {(written.names[cell.after_row].as_py(), cell.field) for cell in difference(asset.table, written).cells}
        caught += len(changed & seen)
        missed += [(name, *cell) for cell in changed - seen]
    assert missed == []
    assert caught > 10_000
