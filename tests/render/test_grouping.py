from pytest_rowtether.render.grouping import group_findings
from tests.render.made_up import ITEMS, LOOT, shop
from tests.support.projects import column_rule, game_rule


def test_findings_that_differ_only_in_row_and_index_are_alike(tmp_path):
    game = shop(tmp_path)
    game.write(LOOT, '---,Item\nchest,"(axe,ghost)"\nbarrel,"(shade,bow,wisp)"\n')
    [group] = group_findings(game.review().findings)
    assert (group.field, [finding.value for finding in group.findings]) == ("Item", ["ghost", "shade", "wisp"])


def test_errors_come_first_and_waived_failures_last(tmp_path):
    rules = [
        game_rule("/Game/Items", "Price min 6", id="waived"),
        game_rule("/Game/Items", "Price min 6", id="soft", severity="Warning"),
        game_rule("/Game/Items", "Note min 1", id="unknown"),
        game_rule("/Game/Items", "Price min 6", id="hard"),
    ]
    review = shop(tmp_path, gameRules=rules, waivers=[{"rule": "waived", "reason": "A gift"}]).review()
    assert [(group.standing, group.rules) for group in group_findings(review.findings)] == [
        ("Error", "hard"),
        ("Not evaluable", "unknown"),
        ("Warning", "soft"),
        ("Waived", "waived"),
    ]


def test_an_unavailable_table_is_shown_once_for_all_the_rules_that_need_it(tmp_path):
    rules = [game_rule("/Game/Items", "Price min 1", id=name) for name in ("one", "two")]
    game = shop(tmp_path, gameRules=rules, rules=[column_rule("/Game/Loot", "Item", "/Game/Items")])
    (game.root / ITEMS).unlink()
    [group] = group_findings(game.review().findings)
    assert {"one", "two", "ref:/Game/Loot:Item"} <= set(group.rule_ids)
    assert [finding.message[:21] for finding in group.findings] == ["Items is unavailable:"]
