"""What `init` offers, and how strongly."""

import pytest

from tests.support import asset_writer as w

ITEMS = ["wood", "stone", "iron", "gold", "coal", "clay"]


def table(game, name, rows=None, **columns):
    size = len(rows or next(iter(columns.values())))
    lines = zip(rows or [f"r{n}" for n in range(size)], *(columns or {"N": [1] * size}).values(), strict=True)
    header = ",".join(["---", *(columns or ["N"])])
    game.write(f"Content/{name}.csv", "\n".join([header, *(",".join(map(str, line)) for line in lines), ""]))


@pytest.fixture
def offers(cli, game):
    def run(section):
        found = cli("init", game.root, "--accept", "--format", "json").json["offers"]
        assert cli("validate", game.root).code == 0
        return [offer for offer in found if offer["section"] == section and "example" not in offer["reason"]]

    return run


@pytest.fixture
def rules(offers):
    """By field: the strength, the target's name, and the rule's other keys."""

    def run():
        found = {}
        for offer in offers("rules"):
            rule = dict(offer["entry"])
            targets = rule.pop("targetTablePaths", None) or [rule.pop("targetTablePath")]
            del rule["tablePath"]
            field, names = rule.pop("propertyPath"), " ".join(path.rpartition("/")[2] for path in targets)
            found[field] = ("strong" if offer["strong"] else "weak", names, *([rule] if rule else []))
        return found

    return run


def failing(game):
    own = {rule.id for rule in (*game.workspace().profile.rules, *game.workspace().profile.game_rules)}
    return [(each.row, each.field) for each in game.review().findings if each.rule_id in own and each.is_error]


def test_small_numbers_are_references_only_where_the_name_says_so(game, rules):
    for name in ("DT_Items", "DT_Skills"):
        table(game, name, range(1, 9))
    small = [1, 2, 3, 4, 5]
    counts = dict.fromkeys(["Count", "ItemCount", "MaxItems", "Tier", "OwnerId"], small)
    table(game, "DT_Quests", small, RewardItemId=[2, 3, 4, 5, 77], Skill=small[::-1], NextId=[2, 3, 4, 5, -1], **counts)
    assert rules() == {
        "RewardItemId": ("strong", "DT_Items"),
        "Skill": ("weak", "DT_Skills"),
        "NextId": ("strong", "DT_Quests", {"nullable": True, "emptyValues": ["-1"]}),
    }
    assert failing(game) == [("5", "RewardItemId")]


def test_unusual_numbers_speak_for_themselves_unless_they_are_amounts(game, rules):
    ids = [2001, 2002, 2003, 2004]
    table(game, "Items", ids)
    table(game, "Quests", Gives=ids, Price=ids)
    assert rules() == {"Gives": ("strong", "Items")}


def test_a_reference_can_name_an_id_column_or_a_group(game, rules):
    table(game, "Items", ItemId=[11, 12, 13], Price=[1, 2, 3])
    table(game, "Drops", GroupId=[501, 501, 502, 503], ItemId=[11, 12, 13, 14])
    table(game, "Monsters", DropGroupId=[501, 502, 503], Level=[11, 12, 13])
    assert rules() == {
        "ItemId": ("strong", "Items", {"targetField": "ItemId"}),
        "DropGroupId": ("strong", "Drops", {"targetField": "GroupId"}),
    }
    assert failing(game) == [("r3", "ItemId")]


def test_an_id_that_extends_another_table_points_only_that_way(game, offers):
    for name in ("Monsters", "MonsterStats"):
        table(game, name, ["rat", "bat"], MonsterId=["rat", "bat"], **{f"Of{name}": [1, 2]})
    assert [(each["entry"]["tablePath"], each["entry"]["targetTablePath"]) for each in offers("rules")] == [
        ("/Game/MonsterStats", "/Game/Monsters")
    ]


@pytest.mark.parametrize(
    ("rows", "pattern"),
    [
        (["wolf_1", "wolf_2", "bat_1"], r"^(.*)_\d+$"),
        (["wolf_pelt", "wolf_fang", "bat_wing"], "^(.*)_[^_]+$"),
        (["wolf_grey_pelt", "bat_left_wing"], "^([^_]+)_"),
    ],
)
def test_a_reference_can_name_the_start_of_several_rows(game, rules, rows, pattern):
    table(game, "Loot", rows)
    table(game, "Enemies", LootId=["wolf", "bat", "rat"], Cry=["wolf", "bat", "bat"])
    assert rules() == {"LootId": ("strong", "Loot", {"targetExtract": pattern})}
    assert failing(game) == [("r2", "LootId")]


@pytest.mark.parametrize("empty", ["", "None", "-", "0"])
def test_one_empty_value_is_a_fault_and_several_are_a_habit(game, rules, empty):
    table(game, "Items", ITEMS)
    table(game, "Loot", Item=["wood", empty, *ITEMS[2:]], BonusItem=["wood", empty, empty, *ITEMS[3:]])
    words = {"emptyValues": [empty]} if empty in ("-", "0") else {}
    assert rules() == {"Item": ("strong", "Items"), "BonusItem": ("strong", "Items", {"nullable": True} | words)}
    assert failing(game) == [("r1", "Item")]


def test_the_first_of_a_progression_may_require_nothing(game, rules):
    table(game, "Items", ITEMS)
    table(game, "Areas", RequiredItem=["", *ITEMS[1:]], RewardItem=["", *ITEMS[1:]])
    assert rules() == {"RequiredItem": ("strong", "Items", {"nullable": True}), "RewardItem": ("strong", "Items")}


def test_a_large_table_is_judged_on_all_its_rows(game, rules):
    table(game, "Items", ITEMS)
    values = ITEMS * 1000
    table(game, "Loot", Item=[*values[:-1], ""], BonusItem=["" if n % 300 == 7 else "wood" for n in range(6000)])
    assert rules() == {"Item": ("strong", "Items"), "BonusItem": ("strong", "Items", {"nullable": True})}
    assert failing(game) == [("r5999", "Item")]


def test_a_wrong_name_does_not_widen_a_rule_but_a_split_list_does(game, rules):
    table(game, "Items", ITEMS, Price=[1] * 6)
    table(game, "Npcs", ["rat", "bat"], Health=[1, 2])
    table(game, "Swords", ["sabre", "foil", "epee"], Damage=[1, 2, 3])
    table(game, "Bows", ["longbow"], Damage=[1])
    table(game, "Loot", ItemId=["wood", "stone", "iron", "rat"], Wields=["sabre", "foil", "epee", "longbow"])
    assert rules() == {"ItemId": ("strong", "Items"), "Wields": ("strong", "Swords Bows")}
    assert failing(game) == [("r3", "ItemId")]


def test_doubtful_references_are_weak_and_so_fail_nothing(game, rules):
    table(game, "Items", ITEMS)
    table(
        game,
        "Quests",
        RewardItemId=["a1", "a2", "a3"],
        CostItemId=["wood", "iron", "Any"],
        ToolItem=["", "wood", "iron"],
    )
    assert rules() == dict.fromkeys(["RewardItemId", "CostItemId", "ToolItem"], ("weak", "Items"))
    assert failing(game) == []


def test_the_rows_that_would_fail_are_shown_before_anything_is_accepted(cli, game):
    table(game, "Technologies", ITEMS)
    table(game, "Recipes", Technology=[*ITEMS, "irn", "irn"])
    for text in (cli("init", game.root).out, (game.root / "rowtether.yaml").read_text(encoding="utf-8")):
        assert "fails 2 rows" in text
        assert 'r6: Technology names "irn", which is no row of Technologies. Did you mean "iron"?' in text
    assert failing(game) == []


def test_an_id_that_is_nearly_always_the_row_name_or_unique_gets_a_rule(game, offers):
    table(game, "Items", ITEMS, ItemId=[*ITEMS[:-1], "coal"], DisplayName=ITEMS)
    table(game, "Tools", ITEMS, Id=ITEMS, Name=ITEMS)
    table(game, "Npcs", Id=[*range(100, 111), 100])
    assert {each["entry"]["id"]: (each["strong"], each["failingRows"]) for each in offers("gameRules")} == {
        "itemid-is-row-name": (True, 1),
        "id-is-unique": (True, 2),
        "id-is-row-name": (True, 0),
        "name-is-row-name": (False, 0),
    }
    assert sorted(failing(game)) == [("clay", "ItemId"), ("r0", "Id"), ("r11", "Id")]


def test_only_folders_of_nothing_but_art_are_offered_for_skipping(game, offers, pointer):
    names = ["Art/Rocks/T_Rock", "Art/SM_Tree", "Pack/Textures/Moss", "Mixed/T_A", "Mixed/Textures/BP_Door"]
    names += ["Maps/T_B", "Sheets/T_C", "Tables/T_D", "Named/T_Items", "T_AtTheRoot"]
    for name in names:
        game.write(f"Content/{name}.uasset", pointer)
    game.write("Content/Maps/M_Town.umap", pointer)
    table(game, "Sheets/Items", ITEMS)
    quest = w.Struct("Quest", {"Prize": w.HANDLE})
    game.write(
        "Content/Tables/Q.uasset", w.table("/Game/Tables/Q", quest, {"a": {"Prize": ("/Game/Named/T_Items", "x")}})
    )
    assert {each["entry"]: each["strong"] for each in offers("skipPaths")} == {"/Game/Art": True, "/Game/Pack": False}
    assert game.workspace().profile.skip_paths == ["/Game/Art"]


def test_data_assets_are_a_strong_offer_if_a_reference_leads_to_them(game, offers):
    game.write("Source/Game/Game.Build.cs", "")
    for kind, names in (("ItemData", ITEMS), ("SongData", ["a", "b", "c"])):
        for name in names:
            path = f"/Game/{kind}/{name}"
            game.write(f"Content/{kind}/{name}.uasset", w.data_asset(path, w.Struct(kind, {"N": w.INT}), {"N": 1}))
    table(game, "Loot", ItemId=["wood", "iron", "tin"])
    assert {name: each["accepted"] for each in offers("assetTables") for name in each["entry"]} == {
        "/Game/AssetTables/ItemData": True,
        "/Game/AssetTables/SongData": False,
    }
    assert failing(game) == [("r2", "ItemId")]


def test_string_tables_are_no_destinations(game, rules):
    game.write("Content/ItemNames.uasset", w.string_table("/Game/ItemNames", {name: name for name in ITEMS}))
    table(game, "Loot", ItemId=ITEMS)
    assert rules() == {}


def test_a_long_numbered_table_does_not_attract_other_numbers(game, rules):
    table(game, "Lines", range(1, 400))
    table(game, "Skills", range(1001, 1700))
    table(game, "Npcs", PortraitId=[101, 202, 303, 333], Casts=[1001, 1002, 1003, 1004])
    assert rules() == {"Casts": ("strong", "Skills")}


def test_a_rule_on_data_assets_is_offered_where_table_paths_lists_the_tables(game, cli):
    game.write("Source/Game/Game.Build.cs", "")
    for name in ITEMS:
        asset = w.data_asset(f"/Game/Ores/DA_{name}", w.Struct("OreData", {"ItemId": w.NAME}), {"ItemId": name})
        game.write(f"Content/Ores/DA_{name}.uasset", asset)
    table(game, "Items", ITEMS)
    game.profile(tablePaths=["/Game/Items"])
    found = cli("init", game.root, "--update", "--accept", "--format", "json").json["offers"]
    accepted = [offer["entry"] for offer in found if offer["accepted"] and offer["section"] == "rules"]
    assert [(rule["tablePath"], rule["propertyPath"]) for rule in accepted] == [("/Game/AssetTables/OreData", "ItemId")]
    assert cli("check", game.root).code == 0


def test_an_integer_reference_is_found_although_several_values_are_broken(game, rules):
    table(game, "DT_Items", range(1, 6))
    table(game, "DT_ShopItems", range(1, 30), Price=range(29))
    table(game, "DT_Spells", range(20101, 20109), Cost=range(8))
    casts = [20101, 20102, 20103, 20104, 20106, 20191, 20192, 20193]
    table(game, "DT_Npcs", LootItemId=[1, 2, 3, 4, 11, 12, 13, 14], CastId=casts, Knows=[*casts[2:], 20194, 20196])
    assert rules() == {
        "LootItemId": ("strong", "DT_Items"),
        "CastId": ("strong", "DT_Spells"),
        "Knows": ("weak", "DT_Spells"),
    }
    assert [row for row, field in sorted(failing(game)) if field == "LootItemId"] == ["r4", "r5", "r6", "r7"]


@pytest.mark.parametrize(("values", "strength"), [(["a1", "b2", "c3"], "strong"), (["a1", "b2", "x", "y"], "weak")])
def test_a_reference_can_name_a_type_column(game, rules, values, strength):
    table(game, "Shots", [1, 2, 3, 4], Type=["a1", "b2", "c3", "d4"], Colour=["a1", "b2", "c3", "d4"])
    table(game, "Cannons", ShotType=values)
    assert rules() == {"ShotType": (strength, "Shots", {"targetField": "Type"})}


@pytest.mark.parametrize(
    ("name", "field", "strength"),
    [("ItemStats", "Id", "strong"), ("Wares", "ItemId", "strong"), ("Stock", "ID", "weak")],
)
def test_an_id_that_is_its_own_row_name_may_name_another_table_too(game, rules, name, field, strength):
    table(game, "Items", ITEMS, Id=ITEMS, Price=[1] * 6)
    table(game, name, ITEMS[:4], **{field: ITEMS[:4]})
    assert rules() == {field: (strength, "Items")}


def test_a_bare_id_does_not_point_into_its_own_numbered_table(game, rules):
    table(game, "Items", [1, 2, 3], Price=[1] * 3)
    table(game, "ShopItems", range(1, 9), ItemId=[2, 3, 1, 1, 2, 7, 3, 3])
    assert rules() == {"ItemId": ("strong", "Items")}
    assert failing(game) == [("6", "ItemId")]


def test_a_mode_with_tables_of_its_own_points_into_those(game, rules):
    table(game, "Heroes", ITEMS, Health=[1] * 6)
    table(game, "Arena_Heroes", ITEMS, HeroId=ITEMS)
    table(game, "Arena_Maps", FeaturedHero=ITEMS[:3])
    assert rules() == {"FeaturedHero": ("strong", "Arena_Heroes"), "HeroId": ("weak", "Heroes")}


def test_a_column_that_repeats_its_own_rows_id_is_no_reference(game, rules):
    ids = ["oak_chest", "old_well", "tin_gate"]
    table(game, "Props", PropId=ids, VisualId=ids)
    assert rules() == {}


def test_one_of_several_targets_is_not_mandatory(game, rules):
    table(game, "Items", ITEMS)
    three = ITEMS[:3]
    table(game, "Uses", TargetItemId=three, TargetNpcId=[""] * 3, InputItemId=three, InputStationId=["a", "", ""])
    assert rules() == {"TargetItemId": ("strong", "Items", {"nullable": True}), "InputItemId": ("strong", "Items")}


SKILL = w.Struct("SkillEntry", {"Name": w.NAME, "SkillId": w.INT})
SKILLS = [{"Name": f"n{n}", "SkillId": 100 + n} for n in range(6)]


@pytest.mark.parametrize(
    ("fields", "assets", "setting"),
    [
        ({"Skills": w.Array(SKILL)}, [{"Skills": [*SKILLS, SKILLS[0]]}], {"field": "Skills", "key": "SkillId"}),
        (
            {"Skills": w.Array(SKILL)},
            [{"Skills": SKILLS[n::3]} for n in range(3)],
            {"field": "Skills", "key": "SkillId"},
        ),
        (
            {"Tree": w.Struct("Tree", {"Skills": w.Array(SKILL)})},
            [{"Tree": {"Skills": SKILLS}}],
            {"field": "Tree.Skills", "key": "SkillId"},
        ),
        ({"Skills": w.Array(w.INT)}, [{"Skills": list(range(100, 106))}], {"field": "Skills", "key": "Value"}),
    ],
)
def test_a_reference_can_name_the_elements_of_a_data_assets_array(game, offers, fields, assets, setting):
    game.write("Source/Game/Game.Build.cs", "")
    book = w.Struct("Book", {**fields, "Sounds": w.Array(w.NAME)})
    for number, values in enumerate(assets):
        asset = w.data_asset(f"/Game/Books/DA_{number}", book, {**values, "Sounds": [f"a{number}", f"b{number}"]})
        game.write(f"Content/Books/DA_{number}.uasset", asset)
    table(game, "Npcs", SkillId=[101, 102, 103, 104, 177])
    lists = [entry for each in offers("assetTables") for entry in each["entry"].values() if "field" in entry]
    assert [{key: entry[key] for key in setting} for entry in lists] == [setting]
    assert [row for row, _ in failing(game) if row.startswith("r")] == ["r4"]
    assert len(game.workspace().profile.rules) == 1
