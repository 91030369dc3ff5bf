import re

import pytest

from pytest_rowtether.extensions import load_extensions
from pytest_rowtether.operators import OPERATORS
from pytest_rowtether.profile.model import walk
from pytest_rowtether.workspace import Workspace
from tests.support.example_assets import EXAMPLE, assets

BREAKS = re.findall(
    r"^\| \[`(.+?)`\]\S+ \| `(.+?)` \| (?:Delete it|Change `(.+?)` to `(.+?)`) \|$",
    (EXAMPLE / "README.md").read_text("utf-8"),
    re.MULTILINE,
)


def test_it_is_valid_and_clean(cli):
    assert cli("validate", EXAMPLE).code == 0
    ran = cli("check", EXAMPLE, "--format", "json")
    assert (ran.code, ran.json["findings"]) == (0, [])
    assert [note.rpartition(" ")[2] for note in ran.json["notes"]] == ["/Engine."]
    idle = {rule["id"] for rule in ran.json["rules"] if rule["state"] != "Pass"}
    assert idle - load_extensions().checks.keys() == {"legendaries-are-costly"}
    assert idle.isdisjoint(check for check, *_ in BREAKS)


def test_the_readme_breaks_every_built_in_check():
    assert [check for check, *_ in BREAKS] == [
        id for id, check in load_extensions().checks.items() if not check.needs_change
    ]


@pytest.mark.parametrize(("check", "file", "old", "new"), BREAKS, ids=[check for check, *_ in BREAKS])
def test_each_edit_in_the_readme_fails_its_check(example, cli, check, file, old, new):
    if old:
        example.edit(file, old, new)
    else:
        (example.root / file).unlink()
    ran = cli("check", example.root, "--format", "json")
    assert (ran.code, check in [rule["id"] for rule in ran.json["rules"] if rule["state"] == "Fail"]) == (1, True)


def test_every_operator_is_in_a_rule_that_passes():
    workspace = Workspace.open(EXAMPLE)
    passed = {rule.id for rule in workspace.review().review.rules if rule.state == "Pass"}
    rules = [rule for rule in workspace.profile.game_rules if rule.id in passed]
    used = {test.operator for rule in rules for test, _ in walk(rule.conditions + rule.checks) if not test.is_group}
    assert used == {operator.name for operator in OPERATORS}


def test_the_binary_files_are_what_the_writer_makes():
    files = (file for file in EXAMPLE.rglob("*") if file.suffix in (".uasset", ".umap"))
    assert {file.relative_to(EXAMPLE).as_posix(): file.read_bytes() for file in files} == assets()


def test_the_candidate_breaks_what_the_readme_says(cli):
    ran = cli("compare", EXAMPLE, "--candidate", f"DT_Items={EXAMPLE / 'candidates/DT_Items.csv'}", "--format", "json")
    findings = ran.json["findings"]
    assert (ran.code, ran.json["newErrors"], ran.json["coverageWorse"]) == (1, 8, True)
    assert {finding["classification"] for finding in findings} == {"new"}
    assert {
        (f["file"].rpartition("/")[2], f["row"], f["value"], f["severity"] if f["state"] == "Fail" else f["state"])
        for f in findings
    } == {
        ("DT_Loot.csv", "wisp", "lamp_oil", "Error"),
        ("DT_Vendors.uasset", "chandler", "lamp_oil", "Error"),
        ("DT_Recipes.csv", "make_rush_light", "lamp_oil", "Error"),
        ("DT_Recipes.csv", "forge_storm_lantern", "lamp_oil", "Error"),
        ("DT_Quests.json", "eel_season", "lamp_oil", "Error"),
        ("L_Causeway.umap", None, "lamp_oil", "Error"),
        ("DT_Items.csv", "lantern_oil", "lantern_oil", "Warning"),
        ("DT_Items.csv", "iron_gaff", "-75", "Error"),
        ("DT_Items.csv", "iron_gaff", "30", "Error"),
        ("DT_Items.csv", "heron_spear", "2l", "NotEvaluable"),
    }
    (removed,) = ran.json["tables"][0]["removedKeys"]
    assert (removed["row"], removed["renamedTo"], len(removed["consumers"])) == ("lamp_oil", "lantern_oil", 6)
