"""`waive` turns the gate green, and hides no later fault."""

import json
from datetime import date, timedelta

import pytest
import yaml

from pytest_rowtether import limits
from pytest_rowtether.errors import UsageError
from pytest_rowtether.mending import waiving
from tests.support.asset_games import AssetGame
from tests.support.projects import column_rule, game_rule

ITEMS, LOOT = "/Game/DT_Items", "/Game/DT_Loot"
SOON = str(date.today() + timedelta(30))
LOOT_ROWS = '---,Drops,Bonus\nwolf,"(fang,axe,fang)",axe\nb*t,"(wing)",axe\nboat,"(axe)",axe\n'
PROFILE = {
    "tablePaths": ["/Game/*"],
    "rules": [column_rule(LOOT, "Drops", ITEMS), column_rule(LOOT, "Bonus", ITEMS)],
    "gameRules": [game_rule(ITEMS, "Price min 1", id="priced")],
}


@pytest.fixture
def old(game):
    """A game with four Errors."""
    game.write("Content/DT_Items.csv", "---,Price\naxe,0\nbow,5\n")
    game.write("Content/DT_Loot.csv", LOOT_ROWS)
    game.profile(**PROFILE)
    return game


def waive(cli, game, *names):
    ran = cli("waive", *names, "-C", game.root, "--reason", "From before the gate.", "--expires", SOON)
    assert ran.code == 0, ran.err
    return ran.out


def errors(game):
    return sorted((each.row, each.value) for each in game.review().findings if each.is_error)


def test_an_old_game_is_green_in_one_step(old, cli):
    assert cli("gate", old.root).code == 1
    assert f"Waived 4 failures in rowtether.json, until {SOON}" in waive(cli, old)
    assert (cli("gate", old.root).code, old.review().notes) == (0, [])
    before = (old.root / "rowtether.json").read_bytes()
    assert b'{"row": "axe", "field": "Price", "value": "0", "kind": ' in before
    assert "nothing to waive" in waive(cli, old)
    assert (old.root / "rowtether.json").read_bytes() == before


@pytest.mark.parametrize(
    ("file", "was", "now", "fails"),
    [
        ("Loot", "(fang,axe,fang)", "(fang,axe,fang,claw)", [("wolf", "claw")]),
        ("Loot", "(fang,axe,fang)", "(fang,axe,claw)", [("wolf", "claw")]),
        ("Loot", "(fang,axe,fang)", "(fang,fang,fang)", [("wolf", "fang")] * 3),
        ("Loot", 'fang)",axe', 'fang)",fang', [("wolf", "fang")]),
        ("Loot", '"(wing)",axe\nboat,"(axe)"', '"(axe)",axe\nboat,"(wing)"', [("boat", "wing")]),
        ("Items", "axe,0", "axe,-500", [("axe", "-500")]),
        ("Items", "bow,5", "bow,0", [("bow", "0")]),
    ],
)
def test_a_later_fault_still_fails(old, cli, file, was, now, fails):
    waive(cli, old)
    old.commit()
    old.edit(f"Content/DT_{file}.csv", was, now)
    assert errors(old) == fails
    assert cli("compare", old.root, "--base", "HEAD").code == 1


def test_rows_and_elements_may_move(old, cli):
    waive(cli, old)
    old.write("Content/DT_Loot.csv", '---,Drops,Bonus\nb*t,"(bow,wing)",axe\nwolf,"(axe,fang,fang)",axe\n')
    assert cli("check", old.root).code == 0


def test_waiving_again_lists_only_what_is_new(old, cli):
    waive(cli, old)
    old.edit("Content/DT_Loot.csv", "(fang,axe,fang)", "(fang,fang,fang)")
    waive(cli, old)
    assert (errors(old), old.review().notes) == ([], [])
    assert len(old.workspace().profile.waivers[-1].only) == 1


def test_a_failure_that_is_fixed_is_named_in_a_note(old, cli):
    waive(cli, old)
    old.edit("Content/DT_Loot.csv", "(wing)", "(axe)")
    [note] = old.review().notes
    assert "no longer fails: b*t" in note


def test_a_finding_or_a_rule_can_be_named(old, cli):
    [wing] = [each.id for each in old.review().findings if each.value == "wing"]
    assert "Not waived: 3 Errors" in waive(cli, old, wing)
    waive(cli, old, "dt_loot.drops")
    assert errors(old) == [("axe", "0")]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["pricd", "--reason", "x"], '"priced"'),
        (["--reason", " "], "blank"),
        (["--reason", "x", "--expires", "2001-01-01"], "has passed"),
        (["--reason", "x", "--expires", "soon"], "soon"),
    ],
)
def test_a_bad_request_writes_nothing(old, cli, arguments, says):
    ran = cli("waive", *arguments, old.root)
    assert (ran.code, says in ran.err, old.workspace().profile.waivers) == (2, True, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_yaml_profile_keeps_its_bytes(old, cli, encoding):
    (old.root / "rowtether.json").unlink()
    before = f"# Ours.\n{yaml.dump(PROFILE)}".replace("\n", "\r\n").encode(encoding)
    file = old.write("rowtether.yaml", before)
    waive(cli, old)
    assert file.read_bytes().startswith(before)
    assert "- {row: wolf, field: Drops, value: fang, kind: missing-row}\r\n" in file.read_bytes().decode(encoding)
    assert errors(old) == []


@pytest.mark.parametrize("name", ["null", "No", "007", "*", "?", "{a}:#", "~", "!x", "é\u2028", "1e3"])
@pytest.mark.parametrize("profile", ["rowtether.yaml", "rowtether.json"])
def test_any_name_can_be_waived(old, cli, name, profile):
    (old.root / "rowtether.json").unlink()
    old.write(profile, json.dumps(PROFILE) if profile.endswith("json") else yaml.dump(PROFILE))
    old.write("Content/DT_Loot.csv", f"---,Drops,Bonus\n{name},(axe),{name}\nwolf,(axe),axe\n")
    waive(cli, old)
    assert errors(old) == []
    old.edit("Content/DT_Loot.csv", "wolf,(axe),axe", f"wolf,(axe),{name}")
    assert [row for row, _ in errors(old)] == ["wolf"]


def test_a_new_profile_selects_what_was_selected_without_one(tmp_path, cli):
    game = AssetGame(tmp_path).build()
    game.blueprint("sword")
    game.write("Content/Notes.csv", "---,Price\naxe,1\n")
    game.commit()
    tables = game.review().tables
    waive(cli, game)
    assert "does not select" not in cli("compare", game.root, "--base", "HEAD").out
    assert (game.review().tables, cli("gate", game.root).code) == (tables, 0)
    game.blueprint("sword", package="/Game/BP_Gate")
    game.blueprint("spear")
    assert errors(game) == [(None, "spear"), (None, "sword")]


@pytest.mark.parametrize("most_bytes", [100, 1000])
def test_more_failures_than_a_profile_can_hold_are_refused(old, monkeypatch, most_bytes):
    review = old.review()
    workspace = old.workspace()
    monkeypatch.setattr(limits, "PROFILE_BYTES", most_bytes)
    with pytest.raises(UsageError, match="4 failures are too many"):
        waiving.waive(workspace, review, [], "Old.", None)


def test_it_says_what_no_waiver_can_cover(old, cli):
    old.write("Content/DT_Cut.json", '[{"Name": "a", ')
    assert "still stands in the way" in waive(cli, old)
    assert cli("gate", old.root).code == 3


@pytest.mark.parametrize("only", ["", " []", " null", " [{rwo: axe}]"])
def test_a_list_of_failures_that_is_blank_or_misspelt_is_refused(game, cli, only):
    game.write("rowtether.yaml", f"waivers:\n  - reason: Old.\n    only:{only}\n")
    assert cli("check", game.root).code == 2


def test_a_comparison_does_not_call_such_waivers_a_blanket(old, cli):
    old.commit()
    waive(cli, old)
    ran = cli("compare", old.root, "--base", "HEAD")
    assert (ran.code, "every row" in ran.out) == (0, False)


def test_a_long_value_that_changes_at_its_end_fails_again(old, cli):
    long = "x" * 150
    old.edit("Content/DT_Loot.csv", "wing", f"{long}a")
    waive(cli, old)
    assert errors(old) == []
    old.edit("Content/DT_Loot.csv", f"{long}a", f"{long}b")
    assert errors(old) == [("b*t", f"{long}b")]
