"""Broken uses that cannot reach a player are Warnings, whichever check finds them."""

import pytest

from tests.paths.content import POINTER, put_table
from tests.paths.test_cooking import BAY, DOOR, LISTS_BAY, PACKAGING, put_map, scan_rule
from tests.support import asset_writer as w
from tests.support.asset_games import file_of

CHECK = "asset-handles"
TABLE, DEMO, HERO = "/Game/DT", "/Game/Kit/L_Demo", "/Game/DA_Hero"
BROKEN = {TABLE: ["lost"]}
ERROR, WARNING = [("Error",)], [("Warning",)]


@pytest.fixture(autouse=True)
def _harbour(game):
    put_table(game, w.INT, 1)
    put_map(game, BAY)
    game.write("Config/DefaultGame.ini", LISTS_BAY)


@pytest.mark.parametrize(
    ("file", "content", "severities"),
    [
        ("Config/DefaultEngine.ini", f"[Maps]\nEditorStartupMap={DEMO}.L_Demo", WARNING),
        ("Config/DefaultEngine.ini", f"[Maps]\nGameDefaultMap={DEMO}.L_Demo", ERROR),
        ("Config/DefaultEditor.ini", f"[AlwaysCookMaps]\n+Map={DEMO}", ERROR),
        ("Config/Android/AndroidGame.ini", f'{PACKAGING}+MapsToCook=(FilePath="../Content/Kit/L_Demo.umap")', ERROR),
        ("Config/Android/AndroidGame.ini", f"{PACKAGING}!MapsToCook=ClearArray", ERROR),
        ("Config/DefaultGame.ini", PACKAGING, ERROR),
        ("Config/DefaultGame.ini", LISTS_BAY + "bCookAll=True", ERROR),
        ("Config/DefaultGame.ini", LISTS_BAY + scan_rule("World", "/Game/Kit", "AlwaysCook"), ERROR),
        ("Config/DefaultGame.ini", LISTS_BAY + scan_rule("World", "/Game/Kit", "Unknown"), WARNING),
        ("Content/Maps/L_Bay.umap", w.asset(BAY, soft=[DEMO]), ERROR),
        ("Content/Maps/L_Bay.umap", POINTER, ERROR),
        ("Content/BP_Door.uasset", w.asset(DOOR, soft=[DEMO]), WARNING),
        ("rowtether.yaml", "builtins: {cooking: Off}", ERROR),
        ("rowtether.yaml", "builtins: {asset-handles: Error}", ERROR),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_use_in_a_map_that_is_surely_not_cooked_is_a_warning(game, check, file, content, severities):
    put_map(game, DEMO, BROKEN)
    game.write(file, content)
    assert check().each("severity") == severities


def test_a_blueprint_that_nothing_cooks_is_no_map(game, check):
    game.write(file_of(DOOR), w.asset(DOOR, BROKEN))
    assert check().each("severity") == ERROR


def test_a_change_cannot_excuse_itself_by_taking_a_map_off_the_list(game, compare):
    put_map(game, DEMO, {TABLE: ["r0"]})
    game.write("Config/DefaultGame.ini", f'{LISTS_BAY}+MapsToCook=(FilePath="{DEMO}")')
    game.commit()
    game.write("Config/DefaultGame.ini", LISTS_BAY)
    put_map(game, DEMO, BROKEN)
    assert compare().each("severity") == ERROR


def test_listing_a_map_with_an_old_fault_is_a_new_error(game, compare):
    put_map(game, DEMO, BROKEN)
    game.commit()
    game.write("Config/DefaultGame.ini", f'{LISTS_BAY}+MapsToCook=(FilePath="{DEMO}")')
    assert compare().each("severity") == ERROR


@pytest.mark.parametrize(
    ("level", "ignored", "severities"),
    [
        ("Maps/L_Bay", "", ERROR),
        ("Maps/L_Gone", "", WARNING),
        ("Maps/L_Gone", "*Gone.umap", ERROR),
        ("EDL/1F/L", "", ERROR),
    ],
)
def test_a_use_in_an_actor_of_a_deleted_map_is_a_warning(game, check, level, ignored, severities):
    actor = f"/Game/__ExternalActors__/{level}/0/AB/CDEF"
    game.write(file_of(actor), w.asset(actor, BROKEN))
    game.write("Config/DefaultGame.ini", "")
    game.write(".gitignore", ignored)
    assert check().each("severity") == severities


@pytest.mark.parametrize(("level", "severities"), [(BAY, ERROR), (DEMO, WARNING)])
def test_an_actor_of_a_redirected_map_is_excused_only_if_the_new_map_is_not_cooked(game, check, level, severities):
    put_map(game, DEMO)
    game.write(file_of("/Game/Maps/L_Old"), w.redirector("/Game/Maps/L_Old", level))
    actor = "/Game/__ExternalActors__/Maps/L_Old/0/AB/CDEF"
    game.write(file_of(actor), w.asset(actor, BROKEN))
    assert check().each("severity") == severities


def hero_class(members, base="UPrimaryDataAsset"):
    return f"UCLASS() class UHeroData : public {base} {{ GENERATED_BODY() {members} }};"


@pytest.mark.parametrize(
    ("header", "severities"),
    [
        (hero_class(""), WARNING),
        (hero_class("/* UPROPERTY() FDataTableRowHandle Boat; */ UPROPERTY() int32 Health;"), WARNING),
        (hero_class("UPROPERTY() FDataTableRowHandle Boat;"), ERROR),
        (hero_class("UPROPERTY() FDataTableRowHandle Boat_DEPRECATED;"), ERROR),
        (hero_class("", "UBase") + "UCLASS() class UBase : public UObject { UPROPERTY() FName Boat; };", ERROR),
        (hero_class("", "UBoughtData"), ERROR),
        ("", ERROR),
    ],
)
def test_a_use_in_a_property_that_is_no_longer_declared_is_a_warning(game, check, header, severities):
    game.write(file_of(HERO), w.data_asset(HERO, w.Struct("HeroData", {"Boat": w.HANDLE}), {"Boat": (TABLE, "lost")}))
    game.write("Source/Game/Hero.h", header)
    assert check().each("severity") == severities


def test_a_redirected_property_or_a_second_use_is_still_loaded(game, check):
    struct, handle = w.Struct("HeroData", {"Boat": w.HANDLE, "Ship": w.HANDLE}), (TABLE, "lost")
    game.write("Source/Game/Hero.h", hero_class("UPROPERTY() FDataTableRowHandle Ship;"))
    game.write(file_of(HERO), w.data_asset(HERO, struct, {"Boat": handle, "Ship": handle}))
    assert check().each("severity") == ERROR
    game.write(file_of(HERO), w.data_asset(HERO, struct, {"Boat": handle}))
    game.write(
        "Config/DefaultEngine.ini", '[CoreRedirects]\n+PropertyRedirects=(OldName="HeroData.Boat",NewName="Ship")'
    )
    assert check().each("severity") == ERROR


@pytest.mark.parametrize(("variables", "severity"), [(["Cards"], "Error"), ([], "Warning")])
def test_a_plain_name_in_a_variable_that_a_blueprint_has_lost_is_a_warning(game, compare, variables, severity):
    struct = w.Struct("/Game/BP_Hero", {"Cards": w.Array(w.NAME)})
    game.write("Content/BP_Hero.uasset", w.blueprint_class(struct, {}, variables=variables))
    game.write(file_of(HERO), w.data_asset(HERO, struct, {"Cards": ["quick_jab", "slow_hook"]}))
    cards = w.Struct("Card", {"Cost": w.INT})
    game.write("Content/Cards.uasset", w.table("/Game/Cards", cards, {"quick_jab": {}, "slow_hook": {}}))
    game.commit()
    game.write("Content/Cards.uasset", w.table("/Game/Cards", cards, {"slow_hook": {}}))
    assert [(each["ruleId"], each["severity"]) for each in compare().report["findings"]] == [("row-names", severity)]


def test_a_deleted_table_in_a_dropped_property_is_a_warning(game, compare):
    put_table(game, w.INT, 1, package="/Game/DT_Old")
    game.write(file_of(HERO), w.data_asset(HERO, w.Struct("HeroData", {"Boats": w.OBJECT}), {"Boats": "/Game/DT_Old"}))
    game.write("Source/Game/Hero.h", hero_class("UPROPERTY() UDataTable* Boats;"))
    game.commit()
    (game.root / "Content/DT_Old.uasset").unlink()
    assert compare().each("severity") == ERROR
    game.write("Source/Game/Hero.h", hero_class(""))
    assert compare().each("severity") == WARNING


def test_the_entry_of_a_removed_row_says_why_it_is_only_a_warning(game, cli):
    put_table(game, w.INT, 1, 2)
    put_map(game, DEMO, {TABLE: ["r1"]})
    game.commit()
    put_table(game, w.INT, 1)
    ran = cli("compare", game.root, "--base", "HEAD")
    assert (ran.code, ran.out.count("the packaging settings leave that map out")) == (0, 1)
