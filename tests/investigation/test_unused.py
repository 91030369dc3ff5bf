"""`impact TABLE --unused`."""


def test_it_lists_the_rows_with_no_use_of_any_kind_and_says_where_it_looked(cli, game, monkeypatch):
    monkeypatch.chdir(game.root)
    game.write("Content/Items.csv", "Name,Next\naxe,\nbow,\ncap,cap\nrope,\nwood,\nore,\ngem,\n")
    game.write("Content/Recipes.csv", "Name,Inputs\nraft,wood:2|rope:1\nbar,ore:3\n")
    game.write("Source/Game/Shop.cpp", 'Play("axe");')
    game.profile(tablePaths=["/Game/**"])
    assert cli("impact", "Items", "--unused", "--format", "json").json["unused"] == ["bow", "cap", "gem"]
    told = cli("impact", "Items", "--unused", "--limit", "2")
    assert (told.code, "3 of its 7 rows" in told.out, "gem" in told.out) == (0, True, False)
    assert "Looked in 2 tables, 1 C++ file." in told.out


def test_a_row_that_is_named_by_its_id_is_used(cli, game):
    game.write("Content/Items.csv", "Name,ItemId\na,201\nb,202\nc,203\n")
    game.write("Content/Loot.csv", "Name,ItemId\nrat,201\nbat,203\n")
    game.profile(tablePaths=["/Game/**"])
    assert cli("impact", "Items", game.root, "--unused", "--format", "json").json["unused"] == ["b"]
    assert "Loot.ItemId" in cli("impact", "Items", "a", game.root).out


def test_it_names_what_could_not_be_searched(cli, armoury, pointer):
    armoury.write("Content/BP_Far.uasset", pointer)
    found = cli("impact", "Quests", "--unused", "--format", "json").json
    assert (found["unused"], [gap["subject"] for gap in found["gaps"]]) == (list("abcd"), ["Content/BP_Far.uasset"])
    assert "BP_Far.uasset could not be searched" in cli("impact", "Quests", "--unused").out


def test_a_use_through_a_composite_counts(cli, armoury):
    assert "each of its 2 rows has a use" in cli("impact", "Old", "--unused").out


def test_it_takes_no_row(cli, armoury):
    assert cli("impact", "Old", "axe", "--unused").code == 2
