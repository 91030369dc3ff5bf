"""A rule's fingerprint changes when what it demands does, so that a finding which then vanishes is not called fixed."""

import pytest

from tests.support.projects import column_rule, game_rule

T, U, V = "/Game/T", "/Game/U", "/Game/V"


def fingerprints(game, rule, *rules):
    game.write("Content/T.csv", "---,Item\na,b\n")
    game.profile(rules=rules, gameRules=[rule])
    review = game.review()
    return next(each.fingerprint for each in review.rules if each.id == "rule"), review.profile_fingerprint


@pytest.mark.parametrize(
    ("rule", "table", "field"),
    [
        (game_rule(T, "Item exists"), T, "Item"),
        (game_rule(T, "Item present", when=["Other exists"]), T, "Other"),
        (game_rule(T, "Item exists", each="Drops"), T, "Drops.Item"),
        (game_rule(T, {"field": "Price", "operator": "min", "otherField": "Item->Value"}), T, "Item"),
        (game_rule(T, "Item->Next->Value min 1"), U, "Next"),
        (game_rule("/Game/T*", "Item exists"), T, "Item"),
    ],
)
def test_it_follows_the_column_rules_behind_its_fields_and_no_others(game, rule, table, field):
    own = column_rule(table, field, U)
    before, _ = fingerprints(game, rule, own)
    assert fingerprints(game, rule, column_rule(table, field, V))[0] != before
    assert fingerprints(game, rule, own, column_rule(T, "Unrelated", V))[0] == before


def test_those_of_a_released_profile_stay_as_saved_reports_have_them(game):
    rule = game_rule(T, "Item exists", when=["Item neq c"])
    assert fingerprints(game, rule, column_rule(T, "Item", U, nullable=True)) == (
        "7be84f22fd86d7a8",
        "cbc5815337bdde77fd5a3abb173ec372",
    )


def test_those_of_the_released_checks_stay_as_saved_reports_have_them(game):
    game.write("Content/T.csv", "---,Item\na,b\n")
    game.profile(tablePaths=[T], externalPaths=["/Game/Bought"])
    released = {"handles": "d98321e82d2e7700", "import": "6eff47c1b4b394ce", "asset-paths": "3d3920944cded647"}
    assert {rule.id: rule.fingerprint for rule in game.review().rules if rule.id in released} == released
