"""Column rules that meet at one field."""

import pytest

from tests.support.projects import column_rule, expression


def faults(game):
    return [(each.rule_id, each.row, each.kind) for each in game.review().findings if each.rule_id.startswith("ref:")]


@pytest.mark.parametrize("field", ["$row", "Code"])
def test_a_rule_on_the_destination_does_not_change_what_a_pattern_finds_there(game, field):
    game.write("Content/Loot.csv", "Name,Code\ncrab_claw,crab_claw\ngull_feather,gull_feather\n")
    game.write("Content/Beasts.csv", "Name,LootId\ncrab,crab\ngull,gull\nseal,seal\n")
    game.profile(
        rules=[
            column_rule("/Game/Beasts", "LootId", "/Game/Loot", targetField=field, targetExtract="^(.*)_[^_]+$"),
            column_rule("/Game/Loot", field, "/Game/Beasts", extract="^([^_]+)_.*$"),
        ]
    )
    assert faults(game) == [("ref:/Game/Beasts:LootId", "seal", "missing-row")]


def acts(game, **plain):
    game.write(
        "Content/Act1.csv", "Name,To,In\ndock,inn,Act2\npier,dock,Same\nbay,dock,Act2\ncove,inn,Same\nend,,Same\n"
    )
    game.write("Content/Act2.csv", "Name,To,In\ninn,inn,Act2\n")
    game.profile(
        tablePaths=["/Game/**"],
        rules=[
            column_rule("/Game/Act*", "To", "/Game/Act2", conditions=[expression("In eq Act2")]),
            column_rule("/Game/Act1", "To", "/Game/Act1", nullable=True, **plain),
        ],
    )
    return faults(game)


def test_a_glob_and_a_plain_path_share_a_field_if_each_has_conditions(game):
    assert sorted(acts(game, conditions=[expression("In eq Same")])) == [
        ("ref:/Game/Act*:To", "bay", "missing-row"),
        ("ref:/Game/Act1:To", "cove", "missing-row"),
    ]


@pytest.mark.parametrize("plain", [{}, {"conditions": [expression("In eq Same")], "split": "|"}])
def test_otherwise_the_glob_is_not_applied_there_and_says_so(game, plain):
    assert ("ref:/Game/Act*:To", None, "misfit") in acts(game, **plain)
