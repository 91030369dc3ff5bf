from dataclasses import replace

import pytest

from pytest_rowtether.comparison.gate import decide
from pytest_rowtether.render import render_report
from pytest_rowtether.render.wording import verdict
from tests.render.made_up import ITEMS, LFS_POINTER, LOOT, against_head, renamed_axe, shop
from tests.support.projects import game_rule


def every_report(game):
    game.commit()
    review = game.review()
    return review, against_head(game), decide(review)


def test_a_clean_project(tmp_path):
    assert [*map(verdict, every_report(shop(tmp_path)))] == [
        "Clean: no Errors in 2 tables (4 rows, 3 of 6 rules applied).",
        "Nothing got worse: no change seen in 2 tables.",
        "Ready: no Errors in 2 tables (4 rows, 3 of 6 rules applied).",
    ]


def test_errors_lead(tmp_path):
    review, comparison = renamed_axe(tmp_path)
    assert verdict(review) == "1 Error: reviewed 2 tables (4 rows, 3 of 6 rules applied)."
    assert verdict(comparison) == "1 new Error: 1 table changed."
    assert verdict(decide(review)).startswith("Not ready: 1 blocker; ")


@pytest.mark.parametrize("format", ["text", "markdown", "junit", "csv"])
@pytest.mark.parametrize(
    ("profile", "files", "caveat"),
    [
        ({}, {"Content/L_Town.umap": LFS_POINTER}, "1 asset was not scanned"),
        ({}, {LOOT: '---,Item\nchest,"axe\n'}, "The review is Partial: 1 table could not be read"),
        ({"rules": [], "gameRules": []}, {}, "`rowtether init`"),
    ],
)
def test_every_report_says_what_limits_its_verdict(tmp_path, profile, files, caveat, format):
    game = shop(tmp_path, **profile)
    for path, content in files.items():
        game.write(path, content)
    for report in every_report(game):
        assert caveat in verdict(report)
        assert caveat in render_report(report, format).decode()
        assert "✅" not in render_report(report, format).decode()


def test_nothing_checked_does_not_sound_like_a_pass(tmp_path):
    reports = every_report(shop(tmp_path, rules=[], gameRules=[]))
    assert [verdict(report).partition(":")[0] for report in reports] == ["Not clean", "Not checked", "Not ready"]


def test_old_errors_are_still_mentioned(tmp_path):
    game = shop(tmp_path)
    game.edit(ITEMS, "axe,5", "axe,0")
    assert verdict(every_report(game)[1]).endswith("; 1 Error already in the baseline.")


def test_a_change_that_switches_off_its_own_check(tmp_path):
    game = shop(tmp_path)
    game.commit()
    shop(tmp_path, gameRules=[game_rule("/Game/Items", "Price min 1", id="priced", enabled=False)])
    game.edit(ITEMS, "axe,5", "axe,0")
    comparison = against_head(game)
    assert verdict(comparison).startswith("Needs attention: the profile change hides 1 new finding;")
    accepted = replace(comparison, profile_change_accepted=True, concerns=[])
    assert verdict(accepted).startswith("Nothing got worse: the accepted profile change hides 1 new finding;")
    for format in ("text", "markdown", "csv", "junit"):
        assert "Price" in render_report(comparison, format).decode().partition("below the minimum")[0][-40:]
