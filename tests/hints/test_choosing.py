"""Which slips become hints, how a profile switches them off, and how reports show them."""

import json
import re
from typing import get_args

import pytest

from pytest_rowtether.hints.kinds import KINDS
from pytest_rowtether.profile.model import HintKindName
from tests.automation.support import Client
from tests.conftest import REPOSITORY
from tests.support import asset_writer as w
from tests.support.projects import game_rule

FIELDS = {"Health": w.INT, "Icon": w.OBJECT, "Tip": w.STRING}
UNITS = {
    name: {"Health": 80 + number, "Icon": f"/Game/Art/T_{number}.T_{number}", "Tip": f"A fine {name}"}
    for number, name in enumerate(["Archer", "Knight", "Mage", "Rogue", "Priest", "Golem", "Scout", "Bard"])
}
PIKE = {"Health": 90, "Icon": "None", "Tip": "Keeps horses off"}
SLIPS = UNITS | {"Mage": UNITS["Mage"] | {"Health": 9999}, "Pike": PIKE}


def kinds(hints):
    return [hint["kind"] for hint in hints]


@pytest.fixture
def slipped(text):
    assert kinds(text.hints(FIELDS, UNITS, SLIPS)) == ["number-jump", "empty-value"]
    return text


def test_the_profile_and_the_manual_know_every_kind():
    names = sorted(kind.name for kind in KINDS)
    assert names == sorted(get_args(HintKindName))
    assert names == sorted(
        re.findall(r"(?m)^\| `([a-z-]+)` \| [A-Z]", (REPOSITORY / "docs/hints.md").read_text("utf-8"))
    )


def test_a_hint_is_data_and_fails_nothing(slipped):
    ran = slipped.compare()
    assert (ran.code, ran.json["findings"], ran.json["concerns"]) == (0, [], [])
    assert ran.json["hints"][1] == {
        "kind": "empty-value",
        "tablePath": "/Game/DT_Units.DT_Units",
        "rows": ["Pike"],
        "field": "Icon",
        "message": "Pike is the only one of 9 rows with no Icon.",
        "file": "Content/DT_Units.csv",
        "line": 10,
        "rule": {
            "id": "dt-units-icon-empty-value",
            "tablePath": "/Game/DT_Units",
            "checks": [{"field": "Icon", "operator": "present"}],
        },
    }


@pytest.mark.parametrize(
    "pike", [PIKE, PIKE | {"Icon": UNITS["Mage"]["Icon"]}, PIKE | {"Icon": "/Game/Art/T.T", "Health": 0}], ids=str
)
def test_the_offered_rule_fails_that_row_and_takes_the_hints_place(units, pike):
    [hint] = units.hints(FIELDS, UNITS, UNITS | {"Pike": pike})
    units.settings(gameRules=[hint["rule"]])
    ran = units.compare()
    assert "Pike" in [finding["row"] for finding in ran.json["findings"]]
    assert (ran.code, ran.json["hints"]) == (1, [])


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_reports_show_hints_above_the_changes(slipped, form):
    slipped.settings(gameRules=[game_rule("/Game/DT_Units", "Health min 1")])
    out = slipped.compare("--format", form).out
    assert out.index("OK to merge, but take a look") < out.index("Worth a look") < out.index("is the only one of 9")
    assert out.index("is the only one of 9") < out.index("<h2>Changes" if form == "html" else "Changed tables")
    assert "Icon present" in out
    assert "✅" not in out


def test_there_are_at_most_five_and_the_best_come_first(text):
    fields = {f"Stat{letter}": w.INT for letter in "ABCDEFG"} | FIELDS
    before = {name: dict.fromkeys(fields, 5) | row for name, row in UNITS.items()}
    after = before | {name: before[name] | {field: 9999} for name, field in zip(UNITS, list(fields)[:7], strict=False)}
    after["Bard"] = before["Bard"] | {"Icon": "None"}
    assert kinds(text.hints(fields, before, after)) == ["number-jump"] * 5


@pytest.mark.parametrize(
    ("setting", "wanted"),
    [
        ("Off", []),
        (False, []),
        ({"number-jump": "Off"}, ["empty-value"]),
        ({"all": "Off", "number-jump": "On"}, ["number-jump"]),
    ],
    ids=str,
)
def test_switching_hints_off_is_no_change_to_the_rules(slipped, setting, wanted):
    slipped.settings(hints=setting)
    ran = slipped.compare()
    assert (ran.code, kinds(ran.json["hints"]), ran.json["profileChanged"]) == (0, wanted, False)


def test_a_misspelt_kind_is_refused(slipped):
    slipped.settings(hints={"outliar": "Off"})
    ran = slipped.compare()
    assert ran.code == 2
    assert 'a key of "hints" should be' in ran.err
    assert 'Did you mean "outlier"?' in ran.err


@pytest.mark.parametrize(
    ("name", "row"),
    [("NewRow_3", PIKE), ("TestPike", PIKE), ("Nothing", PIKE), ("Pike", {"Health": 0, "Icon": "None", "Tip": ""})],
)
def test_an_unfinished_row_gets_none(units, name, row):
    assert units.hints(FIELDS, UNITS, UNITS | {name: row}) == []


@pytest.mark.parametrize("package", ["/Game/DT_TestUnits", "/Game/Developers/Ana/DT_Units"])
def test_a_scratch_table_gets_none(text, package):
    assert text.hints(FIELDS, UNITS, SLIPS, package) == []


def test_a_new_table_is_held_to_its_own_habits(units):
    units.save(FIELDS, UNITS, "/Game/DT_Other")
    assert kinds(units.hints(FIELDS, None, UNITS | {"Pike": PIKE})) == ["empty-value"]


def test_a_table_that_only_moves_gets_none(units):
    units.save(FIELDS, SLIPS)
    units.commit()
    (units.root / f"Content/DT_Units.{units.form}").unlink()
    units.save(FIELDS, SLIPS, "/Game/Army/DT_Units")
    assert units.compare().json["hints"] == []


def test_saving_text_in_another_form_gets_none(slipped):
    slipped.commit()
    slipped.edit("Content/DT_Units.csv", ",9999,", ",9999.000000,")
    slipped.edit("Content/DT_Units.csv", ",None,", ",,")
    assert slipped.compare().json["hints"] == []


def test_text_that_is_about_to_be_imported(assets, cli, tmp_path):
    assets.save(FIELDS, UNITS)
    lines = [",".join(map(str, [name, *row.values()])) for name, row in SLIPS.items()]
    (file := tmp_path / "DT_Units.csv").write_text("\n".join(["---,Health,Icon,Tip", *lines]))
    ran = cli("compare", assets.root, "--candidate", f"DT_Units={file}", "--format", "json")
    assert kinds(ran.json["hints"]) == ["number-jump", "empty-value"]


def test_a_saved_report_has_no_cells_to_go_by(text, cli, tmp_path):
    text.save(FIELDS, UNITS)
    (saved := tmp_path / "saved.json").write_text(json.dumps(cli("check", text.root, "--format", "json").json))
    text.save(FIELDS, SLIPS)
    assert text.compare(base=saved).json["hints"] == []


def test_the_tools_give_hints(text):
    text.save(FIELDS, SLIPS)
    slips = (text.root / "Content/DT_Units.csv").read_text()
    text.save(FIELDS, UNITS)
    data = Client(text).data("PreviewCSV", candidateTablePath="/Game/DT_Units", candidateCSV=slips)
    assert (data["clean"], kinds(data["hints"])) == (True, ["number-jump", "empty-value"])


def test_a_renamed_column_brings_up_no_old_slip(slipped):
    slipped.commit()
    slipped.edit("Content/DT_Units.csv", ",Icon,", ",Picture,")
    assert slipped.compare().json["hints"] == []


def test_a_built_in_checks_finding_does_not_stand_for_a_hint(assets):
    missing = UNITS["Mage"] | {"Icon": "/Game/Gone/T_Mage.T_Mage"}
    [hint] = assets.hints(
        FIELDS, UNITS | {"Mage": missing}, UNITS | {"Mage": missing, "Pike": PIKE | {"Icon": missing["Icon"]}}
    )
    assert (hint["kind"], assets.compare().code) == ("copied-value", 1)
