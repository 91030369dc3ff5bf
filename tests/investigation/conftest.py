import pytest

from tests.support import asset_writer as w
from tests.support.projects import column_rule, game_rule

ITEM = w.Struct("Item", {"Price": w.INT})
QUEST = w.Struct("Quest", {"Prize": w.HANDLE})


@pytest.fixture
def shop(game, monkeypatch):
    """Text tables under a profile, in the current folder."""
    game.write("Content/Items.csv", "Name,Kind,Price,Most\naxe,Tool,5,9\nbow,Weapon,0,9\ncap,Weapon,12x,9\n")
    game.write(
        "Content/Loot.csv",
        'Name,Drops,Costs\nrat,"((Item=axe,Count=1),(Item=gem,Count=2))","((axe,1),(bow,2))"\nbat,"((Item=AXE,Count=3))",\n',
    )
    game.write("Content/Spare.csv", "Name,Note\nx,y\n")
    game.profile(
        tablePaths=["/Game/Items", "/Game/Loot"],
        rules=[column_rule("/Game/Loot", "Drops.Item", "/Game/Items")],
        gameRules=[game_rule("/Game/Items", "Price min 1", when=["Kind eq Weapon"], id="priced")],
    )
    monkeypatch.chdir(game.root)
    return game


@pytest.fixture
def armoury(game, monkeypatch):
    """Assets with no profile, in the current folder. In the composite All, New overrides the axe of Old."""
    game.write("Content/Old.uasset", w.table("/Game/Old", ITEM, {"axe": {"Price": 1}, "bow": {"Price": 2}}))
    game.write("Content/New.uasset", w.table("/Game/New", ITEM, {"axe": {"Price": 3}}))
    game.write("Content/All.uasset", w.composite("/Game/All", ITEM, ["/Game/Old", "/Game/New"]))
    prizes = {
        "a": ("/Game/All", "axe"),
        "b": ("/Game/All", "bow"),
        "c": ("/Game/Old", "axe"),
        "d": ("/Game/Old", "gem"),
    }
    game.write("Content/Quests.uasset", w.table("/Game/Quests", QUEST, {k: {"Prize": v} for k, v in prizes.items()}))
    game.write("Content/BP_Chest.uasset", w.asset("/Game/BP_Chest", {"/Game/All": ["bow"]}))
    monkeypatch.chdir(game.root)
    return game


@pytest.fixture
def pointer():
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 5000\n"
