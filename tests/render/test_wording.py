from dataclasses import replace

import pytest

from pytest_rowtether.comparison.gate import decide
from pytest_rowtether.render import render_report
from pytest_rowtether.render.wording import verdict
from tests.render.made_up import ITEMS, LFS_POINTER, LOOT, NO_RULES, against_head, renamed_axe, shop
from tests.support.projects import game_rule


def every_report(game):
    game.commit()
    review = game.review()
    return review, against_head(game), decide(review)


def test_a_clean_project(tmp_path):
    assert [*map(verdict, every_report(shop(tmp_path)))] == [
        "Clean: no Errors in 2 tables (4 rows, 3 rules applied).",
        "OK to merge: nothing got worse; no change seen in 2 tables.",
        "Ready to ship: no Errors in 2 tables (4 rows, 3 rules applied).",
    ]


def test_errors_lead(tmp_path):
    review, comparison = renamed_axe(tmp_path)
    assert verdict(review) == "Fix before shipping: 1 Error in 1 of 2 tables (4 rows, 3 rules applied)."
    assert verdict(comparison) == "Do not merge: 1 new Error; 1 table changed."
    assert verdict(decide(review)).startswith("Not ready to ship: 1 Error in ")


@pytest.mark.parametrize("format", ["text", "markdown", "junit", "csv"])
@pytest.mark.parametrize(
    ("profile", "files", "caveat"),
    [
        ({}, {"Content/L_Town.umap": LFS_POINTER}, "1 asset could not be read"),
        ({}, {LOOT: '---,Item\nchest,"axe\n'}, "Not everything was checked: 1 table could not be read"),
        (NO_RULES, {}, "`rowtether init`"),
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
    reports = every_report(shop(tmp_path, **NO_RULES))
    assert [verdict(report).partition(":")[0] for report in reports] == [
        "Not checked",
        "OK to merge",
        "Not ready to ship",
    ]
    assert all("Nothing was checked" in verdict(report) for report in reports)


def test_old_errors_are_still_mentioned(tmp_path):
    game = shop(tmp_path)
    game.edit(ITEMS, "axe,5", "axe,0")
    assert verdict(every_report(game)[1]).endswith("; 1 Error was already there.")


def test_a_change_that_switches_off_its_own_check(tmp_path):
    game = shop(tmp_path)
    game.commit()
    shop(tmp_path, gameRules=[game_rule("/Game/Items", "Price min 1", id="priced", enabled=False)])
    game.edit(ITEMS, "axe,5", "axe,0")
    comparison = against_head(game)
    assert verdict(comparison).startswith("Do not merge yet: the profile change hides 1 new finding;")
    accepted = replace(comparison, profile_change_accepted=True, concerns=[], exit_code=0)
    assert verdict(accepted).startswith("OK to merge: the accepted profile change hides 1 new finding;")
    for format in ("text", "markdown", "csv", "junit"):
        assert "Price is 0, below the minimum" in render_report(comparison, format).decode()


@pytest.mark.parametrize(
    ("profile", "caveat"),
    [
        (
            {"gameRules": [game_rule("/Game/Items", "Price min 1", id="priced", enabled=False)]},
            "switches off 1 rule: priced",
        ),
        ({"gameRules": []}, "removes 1 rule: priced"),
        (
            {"gameRules": [game_rule("/Game/Items", "Price min 1", id="priced", severity="Warning")]},
            "lowers 1 rule to Warning: priced",
        ),
        ({"builtins": {"handles": "Off", "tags": "Off"}}, "switches off 2 rules: handles, tags"),
    ],
)
def test_a_green_verdict_names_the_rules_that_the_change_weakens(tmp_path, profile, caveat):
    game = shop(tmp_path)
    game.commit()
    shop(tmp_path, **profile)
    comparison = against_head(game)
    assert verdict(comparison).startswith("OK to merge: no new Errors;")
    for format in ("text", "markdown", "csv"):
        start = render_report(comparison, format).decode().splitlines()[:3]
        assert f"This change {caveat}." in " ".join(start)


@pytest.mark.parametrize("format", ["text", "markdown", "csv"])
def test_a_gap_is_named_with_its_remedy(tmp_path, format):
    game = shop(tmp_path)
    game.commit()
    game.write("Content/L_Town.umap", LFS_POINTER)
    for report in game.review(), against_head(game), decide(game.review()):
        assert "git lfs pull" in render_report(report, format).decode().partition("L_Town.umap")[2]


@pytest.mark.parametrize("format", ["text", "markdown", "csv"])
def test_notes_are_shown(tmp_path, format):
    review = replace(shop(tmp_path).review(), notes=["Paths under MarketPack were not checked."])
    assert b"MarketPack were not checked" in render_report(review, format)
