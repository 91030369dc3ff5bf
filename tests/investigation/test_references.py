"""`relationships`, `impact` and `explain`."""

import csv

import pytest

from pytest_rowtether.extensions import load_extensions
from pytest_rowtether.investigation.explanation import explain_finding
from pytest_rowtether.investigation.impact import analyse_impact
from pytest_rowtether.investigation.relationships import find_references
from pytest_rowtether.investigation.window import Window
from tests.support.projects import column_rule, game_rule


def references(cli, *arguments):
    found = cli(*arguments, "--format", "json").json["references"]
    return [(each["row"], each["field"], each["targetRow"], each["broken"]) for each in found]


def test_each_reference_is_listed_and_can_be_filtered(cli, shop):
    axe, gem = ("rat", "Drops[0].Item", "axe", False), ("rat", "Drops[1].Item", "gem", True)
    everything = [axe, gem, ("bat", "Drops[0].Item", "AXE", False)]
    for field in ("drops", "Drops.Item"):
        assert references(cli, "relationships", "Loot", "--field", field) == everything
    assert references(cli, "relationships", "Loot", "--field", "Drops[1]") == [gem]
    assert references(cli, "relationships", "Loot", "--field", "Costs") == []
    assert references(cli, "relationships", "--broken") == [gem]
    assert "Loot   Drops.Item  Items        column rule  3           1" in cli("relationships").out
    assert "Spare is not selected" in cli("relationships", "Spare").out


def test_an_unavailable_destination_breaks_nothing(cli, shop, pointer):
    shop.write("Content/Items.csv", pointer)
    found = cli("relationships", "--format", "json").json
    assert (found["total"], found["broken"], found["undecided"]) == (3, 0, 3)
    assert {(each["available"], each["broken"]) for each in found["references"]} == {(False, None)}
    assert "Items is unavailable" in found["notSeen"][0]


def test_a_reference_with_two_destinations_is_listed_once(shop):
    shop.write("Content/Spare.csv", "Name,Note\ngem,y\naxe,z\n")
    shop.profile(rules=[column_rule("/Game/Loot", "Drops.Item", targetTablePaths=["/Game/Items", "/Game/Spare"])])
    found = find_references(shop.workspace().scope()).references
    assert [(each.target_row, each.target[-5:]) for each in found] == [
        ("axe", "Items"),
        ("AXE", "Items"),
        ("gem", "Spare"),
    ]


def test_windows_add_up_to_the_whole(armoury):
    scope = armoury.workspace().scope()
    whole, impact = find_references(scope).references, analyse_impact(scope, "/Game/Old")
    assert (len(whole), len(impact.references), len(impact.assets)) == (4, 3, 1)
    for size in (1, 2, 3):
        windows = [Window(offset, size) for offset in range(0, 7, size)]
        assert [each for window in windows for each in find_references(scope, window=window).references] == whole
        pages = [analyse_impact(scope, "/Game/Old", window=window) for window in windows]
        assert [each for page in pages for each in page.references + page.assets] == impact.references + impact.assets


def test_impact_follows_a_composite_to_the_row_that_wins(cli, armoury):
    def consumers(*target):
        found = cli("impact", *target, "--format", "json").json
        return sorted(each["row"] for each in found["references"]) + [each["file"] for each in found["assets"]]

    assert consumers("Old", "BOW") == ["b", "Content/BP_Chest.uasset"]
    assert (consumers("Old", "axe"), consumers("New", "axe")) == (["c"], ["a"])
    assert consumers("All") == ["a", "b", "Content/BP_Chest.uasset"]
    assert consumers("Old", "gem") == ["d"]
    assert "Old has no such row" in cli("impact", "Old", "gem").out


def test_impact_says_what_it_could_not_see(cli, armoury, pointer):
    armoury.write("Content/Cave.umap", pointer)
    armoury.write("Content/Drops.csv", "Name,Gives\nx,axe\ny,bow\n")
    armoury.write("Content/Spare.csv", "Name,Gives\nx,axe\n")
    armoury.write("Content/Packs.csv", "Name,Holds\nx,axe:1|bow:2\ny,bow:3|axe:2\n")
    selected = ["/Game/Old", "/Game/Drops", "/Game/Packs", "/Game/Gone"]
    armoury.profile(tablePaths=selected, skipPaths=["/Game/Art"])
    found = cli("impact", "Old", "axe", "--format", "json").json
    assert [(gap["code"], gap["subject"]) for gap in found["gaps"]] == [("lfs-pointer", "Content/Cave.umap")]
    assert found["likelyFields"] == ["Drops.Gives", "Packs.Holds"]
    starts = [
        "Gone is unavailable",
        "The review does not select Spare,",
        "Content/Cave.umap could not be searched: it is a Git LFS pointer",
        "The profile's `skipPaths` leave out /Game/Art.",
    ]
    assert [sentence[: len(start)] for sentence, start in zip(found["notSeen"], starts, strict=True)] == starts
    assert all(f"Not seen: {start}" in cli("impact", "Old", "axe").out for start in starts)


def test_impact_says_when_the_profile_switches_a_search_off(cli, armoury):
    armoury.write("Source/Game/Shop.cpp", 'auto* Row = Table->FindRow<FItem>("bow", Context);')
    assert "Source/Game/Shop.cpp:1" in cli("impact", "Old", "bow").out
    armoury.profile(builtins=dict.fromkeys(load_extensions().checks, "Off"))
    assert "switch off the search of Blueprints and maps, C++ files, config files" in cli("impact", "Old", "bow").out


@pytest.fixture
def smithy(game, monkeypatch):
    """Recipes name items by plain value, with no column rule, and one of them names none."""
    items = ["iron_ore", "iron_bar", "coal_lump", "oak_log", "oak_plank", "lost_relic"]
    game.write("Content/Items.csv", "Name,Price\n" + "".join(f"{item},1\n" for item in items))
    needs = [*items[:4], "tin_ore"]
    game.write("Content/Recipes.csv", "Name,Item\n" + "".join(f"r{at},{item}\n" for at, item in enumerate(needs)))
    game.write("Source/Game/Shop.cpp", 'void Open() {\n  GiveItem(TEXT("oak_plank"));\n}')
    game.profile(tablePaths=["/Game/*"], gameRules=[game_rule("/Game/Items", "$row referenced", id="used")])
    monkeypatch.chdir(game.root)
    return game


def test_relationships_lists_the_columns_that_are_known_by_their_values(cli, smithy):
    assert "Recipes  Item   Items        its values  5           1" in cli("relationships").out
    assert cli("relationships", "--broken").out.splitlines()[:4] == [
        "Use     Where    Row  Field  Destination  Names    State",
        "likely  Recipes  r4   Item   Items        tin_ore  BROKEN",
        "",
        "1 reference, 1 broken.",
    ]
    pages = [cli("relationships", "Recipes", "--offset", at, "--limit", 2, "--format", "json") for at in (0, 2, 4)]
    assert [use["row"] for page in pages for use in page.json["likely"]["references"]] == ["r0", "r1", "r2", "r3", "r4"]
    assert cli("relationships", "Items", "--format", "json").json["likely"]["total"] == 0


def test_impact_relationships_and_referenced_agree(cli, smithy):
    uses = cli("impact", "Items", "--format", "json").json["names"]
    held = cli("relationships", "--format", "json").json["likely"]["references"]
    assert [use for use in uses if use["tablePath"]] == [use for use in held if not use["broken"]]
    rows = {row["name"] for row in cli("rows", "Items", "--format", "json").json["rows"]}
    unused = {finding.row for finding in smithy.review().findings if finding.rule_id == "used"}
    assert unused == rows - {use["targetRow"] for use in uses} == {"lost_relic"}
    assert cli("impact", "Items", "lost_relic").out.startswith('Items row "lost_relic": no use was found.')
    assert cli("impact", "Items", "oak_plank").out.splitlines()[:4] == [
        'Items row "oak_plank": 1 use (1 likely).',
        "",
        "Use     Where                   Field     Names",
        "likely  Source/Game/Shop.cpp:2  GiveItem  oak_plank",
    ]


def test_text_tables_that_no_profile_selects_are_named_as_unseen(cli, shop):
    (shop.root / "rowtether.json").unlink()
    shop.write("Data/Far.csv", "Name,Item\nx,axe\n")
    for arguments in (["impact", "Items", "axe"], ["relationships"]):
        assert "does not select Items, Loot, Spare, Data/Far.csv" in cli(*arguments).out
    assert "rowtether init" in cli("relationships", "--suggest").err


def test_the_maps_that_use_a_real_row_fail_a_candidate_without_it(cli, corpus, tmp_path):
    project = corpus / "projects/Seok-more__KDT3D"
    maps = ["LV_Stage0.umap", "LV_Stage1.umap", "LV_StageB1.umap"]
    found = cli("impact", "DT_ActorBase", "floor", project, "--format", "json").json
    assert [each["file"].rpartition("/")[2] for each in found["assets"]] == maps

    rows = cli("rows", "DT_ActorBase", project, "--format", "json").json["rows"]
    with (tmp_path / "new.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [["---", "Projectile"], *([row["name"], ""] for row in rows if row["name"] != "floor")]
        )
    ran = cli("compare", project, "--candidate", f"DT_ActorBase={tmp_path / 'new.csv'}", "--format", "json")
    broken = [each for each in ran.json["findings"] if each["ruleId"] == "asset-handles"]
    assert ran.code == 1
    assert [(each["file"].rpartition("/")[2], each["value"], each["classification"]) for each in broken] == [
        (name, "floor", "new") for name in maps
    ]


def test_the_consumers_of_a_real_item(cli, roguey):
    found = references(cli, "impact", "DT_Items", "bronze_axe", roguey.root)
    assert sorted(row for row, *_ in found) == [
        "bog_log", "dead_tree", "forest_troll_bronze_axe", "innkeeper_bronze_axe", "oak_tree", "ranged", "willow_tree",
    ]  # fmt: skip


def finding_on(game, row):
    return next(finding.id for finding in game.review().findings if finding.row == row)


def test_explain_shows_what_each_condition_and_check_saw(cli, shop):
    told = cli("explain", finding_on(shop, "bow")[:12]).out
    assert 'true  Kind eq Weapon  Kind is "Weapon"' in told
    assert 'false  Price min 1  Price is "0"' in told
    assert "- id: priced" in told
    assert 'unknown  Price min 1  Price cannot be read from "12x"' in cli("explain", finding_on(shop, "cap")).out
    assert "Several findings" in cli("explain", finding_on(shop, "bow")[:6]).err
    (check,) = cli("explain", finding_on(shop, "rat"), "--format", "json").json["checks"]
    assert [(each["value"], each["holds"]) for each in check["values"]] == [("axe", True), ("gem", False)]


def test_explain_opens_groups_and_uses_the_tables_that_the_review_read(shop):
    beside = {"field": "Price", "operator": "min", "otherField": "Most"}
    check = {"any": [beside, {"not": {"field": "Kind", "operator": "eq", "value": "Tool"}}]}
    shop.profile(gameRules=[game_rule("/Game/Items", check)])
    run = shop.workspace().review()
    shop.write("Content/Items.csv", "Name,Kind,Price,Most\naxe,Gem,70,1\n")
    (group,) = explain_finding(run, run.review.findings[0].id).checks
    compared, negated = group.parts
    assert (group.holds, compared.values[0].value, compared.other_values) == (False, "5", ["9"])
    assert (negated.holds, negated.parts[0].holds) == (False, True)


def test_explain_keeps_the_value_at_fault_in_a_long_list(cli, shop):
    shop.write("Content/Long.csv", f'Name,Odds\nr,"({"1," * 99}0)"\n')
    shop.profile(gameRules=[game_rule("/Game/Long", "Odds min 1")])
    (check,) = cli("explain", finding_on(shop, "r"), "--format", "json").json["checks"]
    assert (check["totalValues"], len(check["values"]), check["values"][-1]["field"]) == (100, 32, "Odds[99]")


def test_explain_takes_a_finding_with_no_row(cli, shop, pointer):
    shop.write("Content/Items.csv", pointer)
    findings = shop.review().findings
    assert findings
    assert all("Git LFS pointer" in cli("explain", finding.id).out for finding in findings)


def test_a_suggestion_shows_what_its_rule_would_need(cli, shop):
    shop.write("Content/Packs.csv", "Name,Items\nx,axe:1|bow:2\ny,bow:3|cap:2\n")
    shop.profile(tablePaths=["/Game/Items", "/Game/Packs"])
    assert "Items (split '|', extract '^([^:]+)')" in cli("relationships", "Packs", "--suggest").out
