"""A curve table beside the file that it was imported from."""

from hashlib import md5

import pytest

from tests.support.asset_writer import curve_table

TEXT = "Name,1,2.5\nHealth,0.1,20\nMana,5,\n"
CURVES = {"Health": [(1, 0.1), (2.5, 20)], "Mana": [(1, 5), (2.5, 0)]}


def write(game, text=TEXT, curves=CURVES, imported=TEXT, file="C.csv"):
    game.write(f"Content/{file}", text)
    game.write("Content/C.uasset", curve_table("/Game/C", curves, source=file, md5=md5(imported.encode()).hexdigest()))


def drift(game):
    return [(each.severity, each.kind, each.row) for each in game.review().findings if each.rule_id == "source-drift"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TEXT, []),
        ('Name,2.50,1.0\n"mana",,5\nHealth,20.0,0.100000\n', []),
        (TEXT.replace("20", "21"), [("Error", "cell", "Health")]),
        (TEXT.replace("Mana", "Rage"), [("Error", "row-added", "Rage"), ("Error", "row-removed", "Mana")]),
        (TEXT.replace("Health", "Rage,1,2\nHealth"), [("Error", "row-added", "Rage")]),
        ("Name,1\nHealth,0.1\nMana,5\n", [("Error", "cell", "Health"), ("Error", "cell", "Mana")]),
    ],
)
def test_curves_are_compared_by_value(game, text, expected):
    write(game, text)
    assert drift(game) == expected


def test_a_source_in_json(game):
    write(game, '[{"Name": "Health", "1": 0.1, "2.5": 21}, {"Name": "Mana", "1": 5, "2.5": 0}]', file="C.json")
    assert drift(game) == [("Error", "cell", "Health")]


@pytest.mark.parametrize("imported", [TEXT, "older"])
def test_an_edit_of_the_asset_alone_blocks_nothing(game, cli, imported):
    write(game, imported=imported)
    game.commit()
    write(game, curves=CURVES | {"Mana": [(1, 6)]}, imported=imported)
    ran = cli("compare", game.root, "--base", "HEAD", "--format", "json")
    assert (ran.code, [each["severity"] for each in ran.json["findings"]]) == (0, ["Warning"])


def test_an_edit_of_the_asset_does_not_excuse_another_edit_of_the_source(game, cli):
    write(game)
    game.commit()
    write(game, TEXT.replace("Mana,5", "Mana,7"), CURVES | {"Mana": [(1, 6)]})
    ran = cli("compare", game.root, "--base", "HEAD", "--format", "json")
    assert (ran.code, [each["severity"] for each in ran.json["findings"]]) == (1, ["Error"])
