"""`rename`."""

import json
import random
import stat
from pathlib import Path

import pytest

from pytest_rowtether.mending.renaming.in_cells import slots_at
from pytest_rowtether.tables.text.editing.part import Part
from tests.support import asset_writer as w
from tests.support.asset_games import AssetGame
from tests.support.projects import column_rule
from tests.support.repositories import posix_only

ITEMS, LOOT = "/Game/DT_Items", "/Game/DT_Loot"
HANDLE = f'(DataTable="{ITEMS}.DT_Items",RowName="@")'
ESCAPED_HANDLE = json.dumps(HANDLE).replace("/", "\\/").replace('\\"', "\\u0022")
OTHER_HANDLE = '(DataTable="/Game/DT_Sounds.DT_Sounds",RowName="coins")'


def in_csv(text):
    return '"' + text.replace('"', '""') + '"'


# Each `@` is a place that has to be renamed. Each `coins` has to stay.
FILES = {
    "Content/DT_Items.csv": "---,ItemId,DisplayName,Next\n@,@,coins,\naxe,axe,Axe, @ \nore,ore,Ore,axe\nsaw,saw,Saw,\n",
    "Content/DT_Sounds.csv": "---,Volume\ncoins,1\nbell,2\ngong,3\n",
    "Content/DT_Loot.csv": (
        "---;Drops;Cost;Prices;Reward;SoundId;Inputs\n"
        f"wolf;((Item=@,Note=coins),(Item=axe));@:2|coins_bag:1|@:3;((@,1),(axe,2));{in_csv(HANDLE)};coins;"
        "ore*2+@*1\n"
        f'coins;{in_csv("""((Item="@",Note="é, coins"))""")};axe:1;();{in_csv(OTHER_HANDLE)};bell;axe*1+saw*4\n'
        "bear;();ore:1;();;gong;saw*1+ore*1\n"
    ),
    "Content/DT_Shops.json": (
        '[\n\t{"Name": "inn", "Stock": ["axe", "@"], "ItemPrices": {"@" : 1, "axe": 2.50}, "Title": "coins",\n'
        f'\t "Gift": {{"DataTable": "{ITEMS}.DT_Items", "RowName": "@"}}, "Text": {ESCAPED_HANDLE}}},\n'
        '\t{"Name": "mine", "Stock": ["ore", "saw"], "ItemPrices": {"ore": 1, "saw": 1}, "Title": "caf\\u00e9"}\n]\n'
    ),
    "Source/Game/Shop.cpp": (
        '// Café coins.\nstatic const FName Money(TEXT("@"));\nvoid Buy() {\n'
        '  GrantItem("axe"); GrantItem("@"); UE_LOG(LogTemp, Log, TEXT("coins")); GrantItem(Money);\n'
        '  GrantItem("ore");\n  PlaySound("coins"); PlaySound("bell"); PlaySound("gong");\n}\n'
    ),
    "Config/DefaultGame.ini": (
        "[/Script/Game.Start]\n; coins\n+StartItems=axe\n+StartItems=@ // coins\n+StartItems=ore\n"
        f'Gifts=({OTHER_HANDLE},\\\n  {HANDLE})\nKit=(ItemId="@",Title=coins)\n'
    ),
    "Config/Windows/WindowsGame.ini": "[/Script/Game.Start]\n-StartItems=@\n",
    "rowtether.yaml": f"""\
# coins
tablePaths: [/Game/*]
rules:
  - {{tablePath: {ITEMS}, propertyPath: Next, targetTablePath: {ITEMS}, nullable: true}}
  - {{tablePath: {LOOT}, propertyPath: Drops.Item, targetTablePath: {ITEMS}}}
  - {{tablePath: {LOOT}, propertyPath: Prices.Key, targetTablePath: {ITEMS}}}
  - {{tablePath: {LOOT}, propertyPath: Cost, targetTablePath: {ITEMS}, split: "|", extract: "^([^:]+)"}}
gameRules:
  - id: needed
    tablePath: {ITEMS}
    requiredRows: [axe, "@"]
    conditions: [{{field: $row, operator: oneOf, value: "@, axe"}}]
    checks: [{{field: DisplayName, operator: neq, value: coins}}]
  - id: paid
    tablePath: {LOOT}
    conditions: [{{field: $row, operator: neq, value: coins}}, {{field: Drops.Item, operator: eq, value: "@"}}]
    checks: [{{field: "Prices[@]", operator: present}}]
waivers:
  - {{rule: needed, row: "@", reason: Old.}}
  - {{table: DT_Sounds, row: coins, reason: Old.}}
  - rule: DT_Loot.Cost
    reason: Old.
    only:
      - {{row: wolf, field: Cost, value: coins_bag, kind: missing-row}}
  - table: DT_Items
    reason: Old.
    only:
      - {{row: axe, field: Next, value: "@", kind: check}}
      - {{row: "@", field: DisplayName, value: coins, kind: check}}
""",
}
FORMS = [
    ("utf-8", "\n"),
    ("utf-8-sig", "\r\n"),
    ("utf-16", "\r\n"),
    ("utf-16-be", "\n"),
    ("utf-8", "\r"),
    ("cp1252", "\r\n"),
]


def saved(name, forms=None):
    """The files' bytes, with a name for each `@`."""
    found = {}
    for file, text in FILES.items():
        encoding, line_end = (forms or {}).get(file, FORMS[0])
        text = "\ufeff" * (encoding == "utf-16-be") + text.replace("@", name).replace("\n", line_end)
        found[file] = text.encode(encoding)
    return found


def write(game, files):
    for file, data in files.items():
        game.write(file, data)


def on_disk(game):
    files = (path for path in game.root.rglob("*") if path.is_file() and path.suffix != ".uproject")
    return {path.relative_to(game.root).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def rename(cli, game):
    return lambda *arguments: cli("rename", *arguments, "-C", game.root)


@pytest.fixture
def mint(game):
    write(game, saved("coins"))
    return game


def test_every_sure_use_is_renamed_and_nothing_else(mint, rename):
    ran = rename("DT_Items", "coins", "gold", "--write")
    assert {file: data.decode() for file, data in on_disk(mint).items()} == {
        file: data.decode() for file, data in saved("gold").items()
    }
    assert ran.code == 0, ran.out
    assert "Content/DT_Items.csv:2, row coins, DisplayName" in ran.out


def test_without_write_it_only_shows_the_diff(mint, rename):
    ran = rename("DT_Items", "coins", "gold")
    assert "@@ -2 +2 @@\n-coins,coins,coins,\n+gold,gold,coins,\n" in ran.out
    assert (ran.code, on_disk(mint)) == (0, saved("coins"))


@pytest.mark.parametrize("seed", range(12))
def test_renaming_back_gives_the_same_bytes(game, rename, seed):
    chance = random.Random(seed)
    forms = {file: chance.choice(FORMS) for file in FILES}
    is_legacy = FORMS[-1] in forms.values()
    name = chance.choice(["Coins", "coins_2", "c", "gold.coin", "gold-1", *(["金貨", "pièce"] * (not is_legacy))])
    write(game, saved("coins", forms))
    assert rename("DT_Items", "coins", name, "--write").code == 0
    assert on_disk(game) == saved(name, forms)
    assert rename("DT_Items", name, "coins", "--write").code == 0
    assert on_disk(game) == saved("coins", forms)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("coins", "AXE", "taken"),
        ("coins", "gold coin", '"goldcoin"'),
        ("coins", "None", "empty name"),
        ("coins", "g" * 1024, "1,023"),
        ("coins", "gold\u200b", "invisible"),
        ("coins", "gold:old", "packs the cell"),
        ("coins", "coins", "already"),
        ("conis", "gold", 'Did you mean "coins"'),
        ("nothing", "axe", "has no row"),
    ],
)
def test_a_name_that_would_not_work_is_refused(mint, rename, old, new, says):
    ran = rename("DT_Items", old, new, "--write")
    assert (ran.code, on_disk(mint)) == (2, saved("coins"))
    assert says in ran.err


def test_a_code_page_takes_only_ascii(mint, rename):
    write(mint, saved("coins", {"Source/Game/Shop.cpp": FORMS[-1]}))
    assert "Shop.cpp: the file is in a legacy code page" in rename("DT_Items", "coins", "pièce").err


def test_a_row_that_is_there_twice_is_refused(mint, rename):
    mint.edit("Content/DT_Items.csv", "saw,saw", "Coins,saw")
    assert "several rows" in rename("DT_Items", "coins", "gold").err


def test_a_read_only_file_is_named_before_any_is_written(mint, rename):
    (mint.root / "Source/Game/Shop.cpp").chmod(stat.S_IREAD)
    ran = rename("DT_Items", "coins", "gold", "--write")
    assert (ran.code, "Shop.cpp" in ran.err, on_disk(mint)) == (2, True, saved("coins"))


def test_a_write_that_fails_half_way_loses_nothing(mint, rename, monkeypatch):
    replace = Path.replace

    def failing(draft, target):
        if Path(target).name == "DT_Shops.json":
            raise OSError(28, "No space left on device")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", failing)
    assert (rename("DT_Items", "coins", "gold", "--write").code, on_disk(mint)) == (2, saved("coins"))


def test_the_uses_can_follow_a_row_that_has_its_new_name(mint, rename):
    mint.edit("Content/DT_Items.csv", "coins,coins,", "gold,gold,")
    rename("DT_Items", "coins", "gold", "--write")
    for file in "Content/DT_Items.csv", "Content/DT_Loot.csv":
        assert on_disk(mint)[file] == saved("gold")[file]


def test_a_possible_use_is_renamed_when_it_is_named(mint, rename):
    rename("DT_Items", "coins", "gold", "--also", "DT_Items.csv:2", "--write")
    assert b"gold,gold,gold," in on_disk(mint)["Content/DT_Items.csv"]
    assert rename("DT_Items", "gold", "coins", "--also", "Nowhere").code == 2


def test_a_table_that_cannot_be_read_is_not_passed_over(mint, rename):
    mint.write("Content/DT_Cut.json", '[{"Name": "a", "Item": "coins"')
    ran = rename("DT_Items", "coins", "gold")
    assert (ran.code, "Not seen: DT_Cut" in ran.out) == (3, True)


def test_a_use_that_fits_two_tables_is_left_alone(game, rename):
    for table in "Melee", "Ranged":
        game.write(f"Content/DT_{table}.csv", "---,Damage\nbasic_hit,1\nheavy_hit,2\n")
    moves = game.write("Content/DT_Moves.csv", "---,First,Second\na,basic_hit,basic_hit\nb,heavy_hit,heavy_hit\n")
    both = {"targetTablePaths": ["/Game/DT_Melee", "/Game/DT_Ranged"]}
    game.profile(tablePaths=["/Game/*"], rules=[column_rule("/Game/DT_Moves", "First", **both)])
    out = rename("DT_Melee", "basic_hit", "jab", "--write").out
    assert ("jab" in moves.read_text(), "row a, First" in out, "row a, Second" in out) == (False, True, True)


def test_a_recipe_that_is_named_after_its_item_leaves_the_item(game, rename):
    game.write("Content/DT_Items.csv", "---,Price\naxe,1\nsaw,2\n")
    recipes = game.write("Content/DT_Recipes.csv", "---,RecipeId,ItemId\naxe,axe,axe\nsaw,saw,saw\n")
    game.profile(tablePaths=["/Game/*"])
    rename("DT_Recipes", "axe", "forge", "--write")
    assert "forge,forge,axe" in recipes.read_text()
    rename("DT_Items", "saw", "blade", "--write")
    assert "saw,saw,blade" in recipes.read_text()


@pytest.mark.parametrize(
    ("cell", "steps"),
    [
        ("/Script/Game.Give(Was=coins,Item=@)", ".Item"),
        ('(/Script/Game.Heal(Amount=1),/Script/Game.Give(Item="@"))', "[1].Item"),
        ('(GameplayTags=((TagName="axe"),(TagName="@")))', "[1]"),
        ("((1,coins),(0,(Item=@)))", "[0].Item"),
        ("((ESlot::Hand,@),(ESlot::Head,coins))", "[Hand]"),
        (f"(Item_3_{'A' * 32}=@)", ".Item"),
    ],
)
def test_a_label_leads_to_its_part_of_a_cell(cell, steps):
    part = Part(cell.replace("@", "coins"))
    for slot in list(slots_at(part, steps)):
        slot.set("gold")
    assert str(part) == cell.replace("@", "gold")


def test_a_number_stays_a_number(game, rename):
    items = game.write("Content/DT_Items.json", '[{"Name": 1001, "Price": 1001}, {"Name": 1002, "Price": 5}]')
    loot = game.write("Content/DT_Loot.json", '[{"Name": "wolf", "ItemId": 1001, "Odds": 1001}]')
    game.profile(tablePaths=["/Game/*"], rules=[column_rule(LOOT, "ItemId", ITEMS)])
    assert "holds numbers" in rename("DT_Items", "1001", "axe").err
    rename("DT_Items", "1001", "2001", "--write")
    assert items.read_text().startswith('[{"Name": 2001, "Price": 1001}')
    assert '"ItemId": 2001, "Odds": 1001' in loot.read_text()


def test_assets_are_listed_and_never_written(game, rename):
    AssetGame(game.root).build().blueprint("axe")
    before = on_disk(game)
    out = rename("DT_Items", "axe", "hatchet", "--write").out
    assert on_disk(game) == before
    for line in "DT_Items.uasset, row axe, its name", "DT_Shop.uasset, row stall, Item", "BP_Door.uasset":
        assert line in out.partition("Change in the editor")[2]


def test_a_handle_in_an_asset_is_listed_with_its_object_and_property(game, rename):
    assets = AssetGame(game.root).build()
    chest = w.Struct("Chest", {"Key": w.HANDLE, "Prize": w.HANDLE})
    values = {"Key": (ITEMS, "bow"), "Prize": (ITEMS, "axe")}
    assets.write("Content/DA_Chest.uasset", w.data_asset("/Game/DA_Chest", chest, values))
    out = rename("DT_Items", "axe", "hatchet").out
    assert ("Content/DA_Chest.uasset, DA_Chest.Prize\n" in out, "Key" in out) == (True, False)


def test_an_assets_source_is_edited_and_the_asset_listed_for_reimport(example, cli):
    source, asset = example.root / "Sheets/DT_Enemies.csv", example.root / "Content/Data/DT_Enemies.uasset"
    before, row = asset.read_bytes(), source.read_text("utf-8-sig").splitlines()[1].split(",")[0]
    out = cli("rename", "DT_Enemies", row, "renamed_foe", example.root, "--write").out
    assert source.read_text("utf-8-sig").splitlines()[1].startswith("renamed_foe,")
    assert "Reimport in the editor:\n  /Game/Data/DT_Enemies, from Sheets/DT_Enemies.csv\n" in out
    assert asset.read_bytes() == before


def test_a_row_that_only_the_asset_still_has_is_not_merged_into_another(example, cli):
    source = example.root / "Sheets/DT_Enemies.csv"
    header, first, second, *rest = source.read_bytes().splitlines(keepends=True)
    source.write_bytes(b"".join([header, second, *rest]))
    names = (line.decode().split(",")[0] for line in (first, second))
    assert "taken" in cli("rename", "DT_Enemies", *names, example.root).err


def test_a_workbook_is_listed_and_never_written(game, cli, rename):
    game.write("Content/DT_Items.csv", "---,Price\naxe,1\n")
    game.write("Content/DT_Loot.csv", "---,Item\nwolf,axe\n")
    settings = {"tablePaths": [ITEMS, LOOT], "rules": [column_rule(LOOT, "Item", ITEMS)]}
    game.profile(**settings)
    book = game.root / "Design/Loot.xlsx"
    cli("export", "DT_Loot", "-C", game.root, "-o", book)
    game.profile(**settings, sources={LOOT: "Design/Loot.xlsx"})
    before, ran = book.read_bytes(), rename("DT_Items", "axe", "hatchet", "--write")
    assert (ran.code, book.read_bytes()) == (3, before)
    assert "row wolf, Item: a workbook is never written" in ran.out


def test_a_test_that_names_other_rows_too_follows(tmp_path, cli):
    game = AssetGame(tmp_path / "tested")
    game.profile(tablePaths=[ITEMS])
    game.write("Content/DT_Items.csv", "---,Title\ncoins,Coins\naxe,Axe\n")
    bank = 'void Run() {{ Put("{0}"); Put("axe"); TestEqual("Title", Title(FName("{0}")), "Coins"); }}'.format
    sounds = 'void Run() { Play("coins"); Play("bell"); }'
    files = game.write("Source/Game/Tests/Bank.cpp", bank("coins")), game.write("Source/Game/Tests/Sound.cpp", sounds)
    assert cli("rename", "DT_Items", "coins", "gold", game.root, "--write").code == 0
    assert [file.read_text() for file in files] == [bank("gold"), sounds]


@posix_only
def test_a_table_that_is_linked_from_outside_is_neither_written_nor_passed_over(tmp_path, cli):
    game, outside = AssetGame(tmp_path / "linked"), tmp_path / "DT_Loot.csv"
    game.profile(tablePaths=["/Game/*"])
    game.write("Content/DT_Items.csv", "---,Price\ncoins,1\n")
    outside.write_text("---,ItemId\nwolf,coins\n")
    (game.root / "Content/DT_Loot.csv").symlink_to(outside)
    ran = cli("rename", "DT_Items", "coins", "gold", game.root, "--write")
    assert (ran.code, "Not seen: DT_Loot" in ran.out, "coins" in outside.read_text()) == (3, True, True)
    assert not game.review().is_complete
