"""Advice that a designer can follow without making things worse."""

import hashlib

import pytest

from tests.support import asset_writer as w
from tests.support.asset_games import ITEMS, AssetGame, file_of
from tests.support.projects import column_rule

TEXT = "Name,Price\naxe,5\nbow,5\n"


@pytest.fixture
def game(tmp_path):
    return AssetGame(tmp_path / "game").build()


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ("CoperPickaxe", 'Did you mean "CopperPickaxe"?'),
        ("Pickaxe", 'Did you mean "CopperPickaxe"?'),
        ("CopperWire", "Add it there, or correct the name."),
        ("AdvShield3", "Add it there, or correct the name."),
        ("Nuke", "Add it there, or correct the name."),
        ("axe", "It is a row of DT_Items. If that is meant, add that table to the rule; else correct the name."),
    ],
)
def test_only_a_plausible_slip_gets_a_guess(game, value, advice):
    game.write("Content/DT_Tools.csv", "Name,Price\nCopperPickaxe,1\nMusket,1\nAdShield1,1\n")
    game.write("Content/DT_Kits.csv", f"Name,Tool\nkit,{value}\n")
    game.profile(tablePaths=["/Game/DT_*"], rules=[column_rule("/Game/DT_Kits", "Tool", "/Game/DT_Tools")])
    [finding] = game.review().findings
    assert finding.message.endswith(advice)


def test_a_column_beside_an_unfilled_field_may_need_renaming(game):
    game.table(ITEMS, w.Struct("ItemRow", {"Cost": w.INT}), {"axe": {}, "bow": {}}, source="DT_Items.csv", md5="1" * 32)
    game.write("Content/DT_Items.csv", TEXT)
    [message] = [finding.message for finding in game.review().findings if finding.kind == "unknown-column"]
    assert "No column fills Cost: if a field was renamed, rename its column." in message


def test_a_redirector_to_nothing_is_not_offered_as_the_new_place(game):
    game.table(ITEMS, w.Struct("ItemRow", {"Kind": w.Enum("/Game/E_Kind", ["Tool"])}), {"axe": {}, "bow": {}})
    game.write(file_of("/Game/Old/E_Kind"), w.redirector("/Game/Old/E_Kind", "/Game/Gone/E_Kind"))
    messages = [finding.message for finding in game.review().findings]
    assert [message.endswith("restore that asset, or commit it.") for message in messages] == [True]


def test_an_edit_to_a_file_that_may_be_the_source_is_said_to_be_unchecked(cli, game):
    game.items("axe", "bow", source="C:/Lost/DT_Items.csv", md5=hashlib.md5(TEXT.encode()).hexdigest())
    game.write("Sheets/DT_Items.csv", TEXT.replace("5", "6"))
    game.commit()
    assert len(cli("compare", game.root, "--base", "HEAD").out.splitlines()) == 1
    game.write("Sheets/DT_Items.csv", "Name,Price\naxe,6\n")
    assert "Sheets/DT_Items.csv has changed, and was not checked." in cli("compare", game.root, "--base", "HEAD").out


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        ({"waivers": [{"reason": "Later"}]}, "This change waives failures in every row: Later."),
        ({"skipPaths": ["/Game/Art"]}, "This change stops checking 1 path: /Game/Art."),
        ({"waivers": [{"row": "axe", "reason": "Later"}]}, "nothing got worse"),
    ],
)
def test_a_new_blanket_excuse_stands_beside_the_verdict(cli, game, setting, says):
    game.profile()
    game.commit()
    game.profile(**setting)
    assert says in cli("compare", game.root, "--base", "HEAD").out.splitlines()[0]


def test_a_field_that_the_json_key_overwrites_cannot_be_mended_in_the_file(game):
    text = '[{"Name": "axe"}]'
    rows, md5 = {"axe": {"Name": "Old Axe"}}, hashlib.md5(text.encode()).hexdigest()
    game.table(ITEMS, w.Struct("ItemRow", {"Name": w.STRING}), rows, source="DT_Items.json", md5=md5)
    game.write("Content/DT_Items.json", text)
    [finding] = game.review().findings
    assert finding.message.endswith("rename the field, or set another Import Key Field.")


def test_a_table_that_an_asset_holds_is_missed_even_with_no_baseline(game):
    game.write(file_of("/Game/BP_Forge"), w.asset("/Game/BP_Forge", {"/Game/DT_Ores": []}))
    [finding] = game.review().findings
    assert (finding.severity, finding.file) == ("Warning", "Content/BP_Forge.uasset")
    assert "there is no /Game/DT_Ores" in finding.message


@pytest.mark.parametrize(
    ("name", "meant"), [("Holdable_Rock", None), ("Holdable_Torh", "Holdable_Torch"), ("Holdable_Bot", None)]
)
def test_a_row_is_offered_only_if_it_alone_is_a_slip_away(game, name, meant):
    game.items("Holdable_Torch", "Holdable_Bow", "Holdable_Box")
    game.blueprint(name)
    assert [each.replacement for each in game.review().findings if each.missing == name] == [meant]
