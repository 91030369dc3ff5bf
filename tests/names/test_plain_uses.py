"""`uses_by_value`, and the spelling rules behind it."""

import random

import pytest

from pytest_rowtether.references import words
from pytest_rowtether.references.mentions import in_assets, uses_by_value
from pytest_rowtether.run.engine import open_scope
from tests.support.asset_writer import NAME, Array, Struct, asset, composite, table
from tests.support.graph_writer import Object, Pin, call, get_row, objects
from tests.support.projects import Game

ITEM = Struct("ItemRow", {})
CHEST = Struct("Chest", {"Contents": Array(NAME)})


@pytest.fixture
def game(tmp_path):
    game = Game(tmp_path)
    game.write("Content/DT_Items.uasset", table("/Game/DT_Items", ITEM, {"axe": {}, "saw": {}}))
    game.write("Content/DT_All.uasset", composite("/Game/DT_All", ITEM, ["/Game/DT_Items"]))
    game.write("Source/Game/Shop.cpp", 'AddItem("Axe");\nPlay("axe");\nAddItem("net");')
    chest = Object("Chest", CHEST, {"Contents": ["axe", "saw"]})
    game.write("Content/BP_Chest.uasset", objects("/Game/BP_Chest", chest, get_row("/Game/DT_All", "axe")))
    return game


def scope_of(game):
    workspace = game.workspace()
    return open_scope(workspace.project(), workspace.extensions)[0]


def uses(scope, path, *rows):
    found = uses_by_value(scope, scope.project.table(path), rows).uses
    return sorted((use.origin, use.certainty, use.line or use.field, use.target_row, use.broken) for use in found)


@pytest.mark.parametrize("path", ["/Game/DT_Items", "/Game/DT_All"])
def test_all_three_strengths(game, path):
    assert uses(scope_of(game), path, "axe", "net") == [
        ("code", "likely", 1, "Axe", False),
        ("code", "likely", 3, "net", True),
        ("code", "possible", 2, "axe", False),
        ("pin", "certain", "EventGraph.K2Node_GetDataTableRow_0.RowName", "axe", False),
        ("property", "likely", "Chest.Contents[0]", "axe", False),
    ]


def test_only_the_parts_in_scope_are_searched(game):
    scope = scope_of(game)
    scope.parts = ()
    assert uses(scope, "/Game/DT_Items", "axe") == []


def test_an_asset_is_decoded_once_and_only_if_it_holds_a_name(game, monkeypatch):
    game.write(
        "Content/BP_Door.uasset", objects("/Game/BP_Door", Object("Door", Struct("Door", {"Key": NAME}), {"Key": "x"}))
    )
    game.write("Content/T_Axe.uasset", asset("/Game/T_Axe", class_path="/Script/Engine.Texture2D"))
    decoded, decode = [], in_assets.Assets.decode
    monkeypatch.setattr(in_assets.Assets, "decode", lambda self, file: decoded.append(file) or decode(self, file))
    scope = scope_of(game)
    for row in ("axe", "saw"):
        assert uses(scope, "/Game/DT_Items", row)
    assert decoded == ["Content/BP_Chest.uasset"]


@pytest.mark.parametrize("engine", ["4.15", "5.8"])
def test_a_garbled_asset_never_stops_the_search(game, engine):
    nodes = get_row("/Game/DT_All", "axe"), call("Give", Pin("Reward", '(Item="axe")', "struct"))
    whole = objects("/Game/BP_Chest", Object("Chest", CHEST, {"Contents": ["axe", "saw"]}), *nodes, engine=engine)
    chance, gaps = random.Random(5), 0
    for _ in range(120):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.choice([0, 1, 127, 255, chance.randrange(256)])
        game.write("Content/BP_Chest.uasset", bytes(data))
        scope = scope_of(game)
        found = uses_by_value(scope, scope.project.table("/Game/DT_Items"), ["axe"])
        assert any(use.line == 1 for use in found.uses)
        gaps += len(found.gaps)
    assert gaps


@pytest.mark.parametrize("name", ["forest_boss", "IronSword", "Skiff1", "T4CombatNPC", "겁쟁이"])
def test_distinctive_names(name):
    assert words.is_distinctive(name)


@pytest.mark.parametrize("name", ["Sword", "WEAPON", "NewRow_3", "Default", "10001", "A1", "검"])
def test_names_that_stand_anywhere_by_chance(name):
    assert not words.is_distinctive(name)


@pytest.mark.parametrize(
    ("label", "topic"),
    [
        ("RewardItemIDs", "item"),
        ("NPCDataRowName", "npc"),
        ("DT_Abilities", "ability"),
        ("Bosses", "boss"),
        ("DT_Heroes", "hero"),
        ("RowName", ""),
    ],
)
def test_topics(label, topic):
    assert words.topic_of(label) == topic
