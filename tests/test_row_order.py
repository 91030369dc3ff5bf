"""The order of a table's rows means nothing, so no finding may depend on it."""

import csv
import io
import random

import pytest

from tests.support import asset_writer as w
from tests.support.projects import Game, column_rule, game_rule

ITEMS = ["iron_axe", "iron_saw", "oak_plank", "oak_log", "wolf_pelt", "bat_wing", "rope_1", "rope_2", "tin_ore"]
SPOILS = [*ITEMS, "0", "1.5", "True", "None", "wolf_pelf"]
QUEST = w.Struct(
    "QuestRow",
    {
        "Spoil": w.NAME,
        "Cost": w.NAME,
        "LevelId": w.INT,
        "Next": w.HANDLE,
        "Kind": w.TAG,
        "Icon": w.SOFT_OBJECT,
        "Gold": w.INT,
    },
)
QUESTS = {
    f"q{n}": {
        "Spoil": spoil,
        "Cost": "rope_" if n == 2 else ITEMS[n % 8],
        "LevelId": 77 if n == 3 else n % 6 + 1,
        "Next": ("/Game/Quests", f"q{n + 1}"),
        "Kind": "Quest.Sde" if n == 4 else "Quest.Side",
        "Icon": "/Game/Gone.Gone" if n == 5 else "None",
        "Gold": n % 12,
    }
    for n, spoil in enumerate(SPOILS)
}
SPELLINGS = {"Next": '(DataTable="{0[0]}.Quests",RowName="{0[1]}")', "Kind": '(TagName="{}")'}


def as_asset(game, name, struct, rows):
    game.write(f"Content/{name}.uasset", w.table(f"/Game/{name}", struct, rows))


def as_csv(game, name, struct, rows):
    cells = ([row, *(SPELLINGS.get(key, "{}").format(own[key]) for key in struct.fields)] for row, own in rows.items())
    csv.writer(text := io.StringIO()).writerows([["---", *struct.fields], *cells])
    game.write(f"Content/{name}.csv", text.getvalue())


def findings(folder, write, chance):
    game, sized = Game(folder), w.Struct("Sized", {"Size": w.INT})
    game.write(
        "Config/DefaultGameplayTags.ini",
        '[/Script/GameplayTags.GameplayTagsSettings]\n+GameplayTagList=(Tag="Quest.Side")\n',
    )
    game.profile(
        tablePaths=["/Game/**"],
        rules=[column_rule("/Game/Quests", "Cost", "/Game/Items")],
        gameRules=[game_rule("/Game/Quests", "Gold unique")],
    )
    for name, struct, rows in [
        ("Items", sized, {name: {"Size": 1} for name in ITEMS}),
        ("Levels", w.Struct("LevelRow", {"Xp": w.INT}), {str(n): {"Xp": n} for n in [*range(1, 7), 500]}),
        ("Quests", QUEST, QUESTS),
    ]:
        write(game, name, struct, dict(chance.sample(list(rows.items()), len(rows))))
    return sorted((each.id, each.rule_id, each.severity, each.row, each.message) for each in game.review().findings)


@pytest.mark.parametrize("write", [as_asset, as_csv])
def test_shuffling_rows_changes_no_finding(tmp_path, write):
    first, *others = (findings(tmp_path / str(seed), write, random.Random(seed)) for seed in range(20))
    assert {"row-names", "handles", "tags", "asset-paths", "rule"} <= {rule for _, rule, *_ in first}
    assert {"q3", "q13"} <= {row for _, rule, _, row, _ in first if rule == "row-names"}
    assert all(other == first for other in others)
