"""A report's numbers add up, and it says in plain words what was checked."""

from pytest_rowtether.render import markdown, render_report, wording
from pytest_rowtether.render.entries import listing
from tests.render.made_up import ITEMS, LOOT, against_head, example, shop
from tests.support.projects import game_rule


def test_a_comment_on_two_cells_has_one_line_on_what_was_not_checked(tmp_path):
    game = shop(tmp_path)
    game.commit()
    game.edit(ITEMS, "Sharp", "Blunt")
    game.edit(ITEMS, "bow,7", "bow,8")
    comparison = against_head(game)
    comment, summary = markdown.render(comparison), markdown.render(comparison, in_full=True)
    assert "Not checked: 2 fields of 4 that no rule looks at." in comment
    assert [words in comment for words in ("Totals", "Stats", "Coverage")] == [False] * 3
    assert [words in summary for words in ("Totals", "Stats", "Rules look at 2 of 4 fields")] == [True] * 3


def test_a_renamed_column_shows_its_changed_values(tmp_path):
    game = shop(tmp_path)
    game.write(ITEMS, "---,Price,Speed,Crew,Note\naxe,1,31,1,a\nbow,1,12,4,b\ncog,1,20,6,c\n")
    game.commit()
    game.write(ITEMS, "---,Price,Hands,Knots,Age\naxe,1,1,9001,7\nbow,1,4,12,8\ncog,1,6,20,9\n")
    [table] = (comparison := against_head(game)).tables
    assert table.renamed_fields == {"Crew": "Hands", "Speed": "Knots"}
    assert [(cell.row, cell.field, str(cell.after)) for cell in table.changed_cells] == [("axe", "Knots", "9001")]
    assert b"2 fields renamed, 1 field added, 1 field removed" in render_report(comparison, "text")


def test_an_entry_accounts_for_a_place_that_two_rules_report(tmp_path):
    game = shop(tmp_path, gameRules=[game_rule("/Game/Loot", "Item exists")])
    game.commit()
    game.edit(ITEMS, "axe,", "hatchet,")
    [entry] = listing(against_head(game)).problems
    assert (entry.label, len(entry.spots)) == ("2 Errors", 1)
    assert "1 finding is of a place that two rules report" in entry.advice


def test_drift_counts_no_more_rows_than_the_table_has(tmp_path):
    game = example(tmp_path)

    def counts():
        return next(rule.counts for rule in game.review().rules if rule.id == "source-drift")

    rows = counts().total
    game.edit("Sheets/DT_Enemies.csv", "\ndrowned_warden,", "\nsunken_warden,")
    assert (counts().total, counts().fail) == (rows, 1)


def test_the_verdict_says_how_many_tables_have_errors(tmp_path):
    game = shop(tmp_path)
    game.write(LOOT, "---,Item\nchest,ghost\nbarrel,wraith\n")
    assert wording.grounds(game.review()).startswith("2 Errors in 1 of 2 tables (")
    game.edit(ITEMS, "axe,5", "axe,0")
    assert wording.grounds(game.review()).startswith("3 Errors in 2 tables (")
