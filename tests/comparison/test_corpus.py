"""Real projects and real commits."""

import csv
import io

import pytest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.assets import read_table
from tests.comparison.shop import change_of, classified
from tests.support.projects import copy_writable, git

ROGUEY = "AlejandroHernandez996__Roguey-2"


def test_removing_bronze_axe_from_the_csv_alone(cli, roguey):
    roguey.commit()
    items = roguey.root / "Content/Data/DT_Items.csv"
    lines = items.read_bytes().splitlines(keepends=True)
    items.write_bytes(b"".join(line for line in lines if not line.startswith(b"bronze_axe,")))
    roguey.commit()
    ran = cli("compare", roguey.root, "--base", "HEAD~1", "--head", "HEAD", "--format", "json")
    consumers = [
        "bog_log",
        "dead_tree",
        "forest_troll_bronze_axe",
        "innkeeper_bronze_axe",
        "oak_tree",
        "ranged",
        "willow_tree",
    ]
    new = classified(ran.json, "new")
    assert (ran.code, ran.json["newErrors"]) == (1, 9)
    assert sorted(row for rule, row in new if rule.startswith("ref:")) == consumers
    assert new[0] == ("classes-start-equipped", "ranged")
    assert new[-1] == ("source-drift", "bronze_axe")
    assert ("weapons-have-a-price", "dev_dagger") in classified(ran.json, "unchanged")
    [key] = change_of(ran.json, "/Game/Data/DT_Items")["removedKeys"]
    assert (key["row"], sorted(user["row"] for user in key["consumers"])) == ("bronze_axe", consumers)


def test_a_candidate_that_removes_a_row_that_maps_use(cli, corpus, tmp_path):
    (tmp_path / "actors.csv").write_text("Name\nOther\n")
    project, candidate = corpus / "projects/Seok-more__KDT3D", f"DT_ActorBase={tmp_path / 'actors.csv'}"
    ran = cli("compare", project, "--candidate", candidate, "--format", "json")
    files = [
        each["file"] for each in ran.json["findings"] if (each["ruleId"], each["value"]) == ("asset-handles", "floor")
    ]
    assert (ran.code, [file.rpartition(".")[2] for file in files]) == (1, ["umap"] * 3)


@pytest.fixture
def replay(cli, corpus, tmp_path):
    """Commits a project's `before` and `after`, and compares the two commits."""

    def run(name):
        git(tmp_path, "init", "-q")
        for side in ("before", "after"):
            git(tmp_path, "rm", "-rq", "--ignore-unmatch", ".")
            copy_writable(corpus / "history" / name / side, tmp_path)
            git(tmp_path, "add", "-A")
            git(tmp_path, "commit", "-qm", side)
        return cli("compare", tmp_path, "--base", "HEAD~1", "--head", "HEAD", "--format", "json").json

    return run


def raw_rows(file):
    """Straight from the asset reader, with none of the table or comparison code."""

    def no_types(path):
        raise Unavailable("not needed")

    stored = read_table(file.read_bytes(), f"/Game/{file.stem}", no_types)
    columns = {field: stored.column(field) for field in stored.row_type.members}
    return {row: {field: columns[field][index] for field in columns} for index, row in enumerate(stored.row_names)}


@pytest.mark.parametrize("name", [ROGUEY, "Desi9nerd__UE5_TDRPG", "JHPolarBear__FPS_Template", "Seok-more__KDT3D"])
def test_real_commits_agree_with_the_raw_values(replay, corpus, name):
    changes = {change["file"]: change for change in replay(name)["tables"] if change["change"] == "changed"}
    before, after = (corpus / "history" / name / side for side in ("before", "after"))
    expected = {}
    for file in before.rglob("*.uasset"):
        path = file.relative_to(before).as_posix()
        if (after / path).exists() and b"RowStruct" in file.read_bytes():
            old, new = raw_rows(file), raw_rows(after / path)
            both = ((row, field) for row in new.keys() & old.keys() for field in new[row].keys() & old[row].keys())
            cells = {(row, field) for row, field in both if old[row][field] != new[row][field]}
            if cells or old.keys() != new.keys():
                expected[path] = new.keys() - old.keys(), old.keys() - new.keys(), cells
    assert expected
    assert expected == {
        path: ({*each["addedRows"]}, {*each["removedRows"]}, {(c["row"], c["field"]) for c in each["changedCells"]})
        for path, each in changes.items()
    }


def test_the_cells_of_a_binary_table_are_those_that_its_csv_shows(replay, corpus):
    def sheet(side):
        text = (corpus / "history" / ROGUEY / side / "Content/Data/DT_Objects.csv").read_text(encoding="utf-8-sig")
        return {next(iter(row.values())): row for row in csv.DictReader(io.StringIO(text))}

    def spelled(value):
        return "" if value == "None" else f"{value:g}" if isinstance(value, float) else str(value)

    old, new = sheet("before"), sheet("after")
    fields = list(next(iter(old.values())))[1:]
    both = ((row, field) for row in old.keys() & new.keys() for field in fields)
    expected = {
        (row, field, old[row][field], new[row][field]) for row, field in both if old[row][field] != new[row][field]
    }
    change = change_of(replay(ROGUEY), "/Game/Data/DT_Objects")
    assert change["file"].endswith(".uasset")
    assert {
        (c["row"], c["field"], spelled(c["before"]), spelled(c["after"])) for c in change["changedCells"]
    } == expected


def test_no_real_project_differs_from_itself(cli, corpus):
    for project in sorted((corpus / "projects").iterdir()):
        report = cli("compare", project, "--base", project, "--format", "json").json
        assert (report["tables"], report["inputsChanged"], report["coverageWorse"]) == ([], False, False), project.name
        assert {finding["classification"] for finding in report["findings"]} <= {"unchanged"}, project.name
        assert report["exitCode"] == (0 if report["after"]["coverage"]["tablesRead"] else 3), project.name
