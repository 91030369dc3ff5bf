from dataclasses import replace

import pytest

from pytest_rowtether import open_project
from pytest_rowtether.comparison.gate import decide
from pytest_rowtether.render import render_report
from pytest_rowtether.render.entries import entries, listing
from pytest_rowtether.render.wording import reviewed, verdict
from pytest_rowtether.results.review import State
from tests.render.made_up import ITEMS, LFS_POINTER, LOOT, against_head, example, filled_with, renamed_axe, shop
from tests.support.projects import column_rule, game_rule


def rows_of(entry):
    return [spot.row for spot in entry.spots]


def test_a_rename_is_one_entry_with_its_drift_and_every_user(tmp_path):
    game = example(tmp_path)
    game.edit("Sheets/DT_Enemies.csv", "\ndrowned_warden,", "\nsunken_warden,")
    comparison = against_head(game)
    found = listing(comparison)
    [entry] = found.problems
    assert entry.title.startswith('The row "drowned_warden" of DT_Enemies seems to be renamed to "sunken_warden", but')
    assert {"source-drift", "row-names"} <= set(entry.rule_ids)
    assert "Source/Wickmoor/Sluice.cpp" in [spot.file for spot in entry.spots]
    assert "reimport it" in entry.advice
    assert entry.label == f"{comparison.new_errors} Errors"
    assert found.removed_rows == []


def test_a_cell_that_two_rules_object_to_is_one_place(tmp_path):
    known = game_rule("/Game/Loot", "Item exists", id="known")
    game = shop(tmp_path, gameRules=[known])
    game.commit()
    game.edit(ITEMS, 'axe,5,"(Damage=3,Weight=2)",Sharp\n', "")
    [entry] = listing(against_head(game)).problems
    assert entry.title == 'The row "axe" of Items was removed, but is still used in 1 place.'
    assert (entry.label, rows_of(entry)) == ("2 Errors", ["chest"])


def test_a_row_that_nothing_uses_says_where_uses_were_looked_for(tmp_path):
    game = shop(tmp_path)
    game.write("Source/Game/Empty.cpp", "int x;")
    game.commit()
    game.edit(LOOT, "barrel,bow\n", "")
    [entry] = listing(against_head(game)).removed_rows
    assert entry.title == 'Loot loses 1 row: "barrel". No use was found in 2 tables or 1 C++ file.'
    game.write("Content/L_Town.umap", LFS_POINTER)
    assert listing(against_head(game)).removed_rows[0].title.endswith(", but 1 file could not be read.")


def test_possible_uses_stand_under_the_removed_row(tmp_path):
    game = shop(tmp_path)
    game.write("Source/Game/Log.cpp", 'void F()\n{\n  Print(TEXT("barrel"));\n}\n')
    game.commit()
    game.edit(LOOT, "barrel,bow\n", "")
    comparison = against_head(game)
    [entry] = listing(comparison).removed_rows
    assert [(spot.file, spot.line) for spot in entry.possible] == [("Source/Game/Log.cpp", 3)]
    for format in ("text", "markdown"):
        assert b"Log.cpp:3" in render_report(comparison, format)


def test_a_deleted_asset_is_one_entry_for_all_the_cells_that_name_it(tmp_path):
    game = example(tmp_path)
    (game.root / "Content/Icons/T_Gear.uasset").unlink()
    comparison = against_head(game)
    [entry] = listing(comparison).problems
    assert entry.title.startswith(f'Each of {comparison.new_errors} cells names "/Game/Icons/T_Gear"')
    assert entry.advice.startswith("This change removes it.")


def test_twenty_unknown_columns_are_one_entry(tmp_path):
    game = example(tmp_path)
    header, *rows = (game.root / "Sheets/DT_Enemies.csv").read_text(encoding="utf-8").splitlines()
    extra = [f"Extra{number}" for number in range(20)]
    game.write("Sheets/DT_Enemies.csv", "\n".join([",".join([header, *extra]), *(row + ",1" * 20 for row in rows)]))
    [entry] = listing(game.review()).problems
    assert entry.title.startswith("The same kind of fault is in 20 columns of DT_Enemies.")
    assert [spot.field for spot in entry.spots] == extra


def test_a_missing_row_is_one_entry_whatever_the_index(tmp_path):
    game = shop(tmp_path)
    game.write(LOOT, '---,Item\nchest,"(axe,ghost)"\nbarrel,"(ghost,bow)"\ncrate,"(ghost)"\n')
    [entry] = entries(game.review().findings)
    assert entry.title == 'Each of 3 cells names "ghost", which is no row of Items.'
    assert [spot.field for spot in entry.spots] == ["Item[1]", "Item[0]", "Item[0]"]


def test_a_full_stop_in_a_value_does_not_end_the_sentence(tmp_path):
    game = shop(tmp_path)
    game.edit(LOOT, "chest,axe", "chest,Dr. No")
    [entry] = entries(game.review().findings)
    assert entry.title == 'Loot, row "chest": Item names "Dr. No", which is no row of Items.'


def test_errors_come_first_and_waived_failures_last(tmp_path):
    rules = [
        game_rule("/Game/Items", "Price min 6", id="waived"),
        game_rule("/Game/Items", "Price min 6", id="soft", severity="Warning"),
        game_rule("/Game/Items", "Note min 1", id="unknown"),
        game_rule("/Game/Items", "Price min 6", id="hard"),
    ]
    review = shop(tmp_path, gameRules=rules, waivers=[{"rule": "waived", "reason": "A gift"}]).review()
    assert [(entry.standing, *entry.rule_ids) for entry in entries(review.findings)] == [
        ("Error", "hard"),
        ("Not evaluable", "unknown"),
        ("Warning", "soft"),
        ("Waived", "waived"),
    ]


def test_an_unreadable_table_is_one_entry_for_all_the_rules_that_need_it(tmp_path):
    rules = [game_rule("/Game/Items", "Price min 1", id=name) for name in ("one", "two")]
    game = shop(tmp_path, gameRules=rules, rules=[column_rule("/Game/Loot", "Item", "/Game/Items")])
    (game.root / ITEMS).unlink()
    [entry] = entries(game.review().findings)
    assert {"one", "two", "ref:/Game/Loot:Item"} <= set(entry.rule_ids)
    assert entry.title.startswith("Items is unavailable:")


def test_a_merge_conflict_stays_an_error_beside_the_rules_that_it_stops(tmp_path):
    game = shop(tmp_path)
    game.write(ITEMS, "---,Price\n<<<<<<< ours\naxe,5\n=======\naxe,6\n>>>>>>> theirs\n")
    error, stopped = entries(game.review().findings)
    assert (error.standing, stopped.standing) == ("Error", "Not evaluable")
    assert "merge conflict" in error.title


def test_an_error_that_is_fixed_only_in_the_source_is_not_past(tmp_path):
    comparison = renamed_axe(tmp_path)[1]
    shipping = replace(comparison.findings[0], classification="not_observed", why="x", still_ships=True)
    comparison = replace(comparison, findings=[shipping], new_errors=0)
    found = listing(comparison)
    assert (found.unchecked, found.fixed) == ([], [])
    assert "still ships" in found.still_shipping[0].advice
    assert "1 Error still shipping" in verdict(comparison)


def test_each_finding_is_in_exactly_one_entry(tmp_path):
    comparison = filled_with("word", *renamed_axe(tmp_path), copies=7)[1]
    listed = [id(finding) for some in listing(comparison) for entry in some for finding in entry.findings]
    assert sorted(listed) == sorted(map(id, [*comparison.findings, *comparison.baseline_profile_findings]))


@pytest.mark.parametrize("is_gate", [False, True])
def test_headline_totals_entries_rules_and_blockers_agree_on_a_previewed_import(tmp_path, is_gate):
    game = example(tmp_path)
    game.edit("Sheets/DT_Enemies.csv", "\ndrowned_warden,", "\nsunken_warden,")
    report = open_project(game.root).gate("HEAD") if is_gate else against_head(game)
    review, problems = reviewed(report), listing(report).problems
    errors = [finding for entry in problems for finding in entry.findings if finding.is_error]
    assert any(finding.previewed for finding in errors)
    assert review.totals.errors == len(errors)
    assert f": {len(errors)} " in verdict(report)
    assert {rule.id for rule in review.rules if rule.state is State.FAIL} == {finding.rule_id for finding in errors}
    assert f"What to fix ({len(errors)})".encode() in render_report(report, "markdown")
    if is_gate:
        assert [f"{len(errors)} " in blocker for blocker in report.blockers] == [True, True]


def test_a_gate_says_which_faults_are_new_since_its_baseline(tmp_path):
    [entry] = listing(decide(*renamed_axe(tmp_path))).problems
    assert entry.advice.endswith("It is new since the baseline.")


def test_that_nothing_uses_the_new_name_belongs_to_the_rename(tmp_path):
    game = example(tmp_path)
    game.edit("Content/Data/DT_Items.csv", "\nbog_iron,", "\nmarsh_iron,")
    comparison = against_head(game)
    [entry] = listing(comparison).problems
    assert entry.label == f"{comparison.new_errors} Errors, 1 Warning"
    assert f"What to fix ({comparison.new_errors})".encode() in render_report(comparison, "markdown")


def test_many_rows_that_go_at_once_are_one_entry(tmp_path):
    game = shop(tmp_path)
    game.write(ITEMS, "---,Price\n" + "".join(f"item{number},1\n" for number in range(31)))
    game.write(LOOT, "---,Item\n" + "".join(f"chest{number},item{number}\n" for number in range(31)))
    game.commit()
    game.write(ITEMS, "---,Price\nitem30,1\n")
    [entry] = listing(against_head(game)).problems
    assert entry.title.endswith("and 27 more of Items were removed, but are still used in 30 places.")
    assert (entry.spots[7].row, entry.spots[7].detail) == ("chest7", 'Uses "item7".')
