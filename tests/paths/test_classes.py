"""Paths that name the project's C++ classes."""

import pytest

from tests.paths.content import put_table
from tests.support import asset_writer as w
from tests.support.asset_writer.properties import Type
from tests.support.projects import game_rule

CHECK = "asset-paths"
HEADER = "Source/Game/Public/Boat.h"
BOAT = "UCLASS(Blueprintable) class GAME_API ABoat : public APawn {};"


@pytest.fixture(autouse=True)
def module(game):
    game.write("Source/Game/Game.Build.cs", "")
    game.write("Source/Game/Game.cpp", "")
    game.write(HEADER, BOAT)
    put_table(game, w.SOFT_OBJECT, "/Script/Game.Boat")


def test_a_declared_class_passes_with_no_note(check):
    seen = check()
    assert (seen.counts, seen.notes) == ((1, 0, 0, 0), [])


@pytest.mark.parametrize("header", [BOAT.replace("ABoat", "AShip"), f"/* {BOAT} */", "class ABoat;"])
def test_losing_the_class_is_an_error(game, compare, header):
    game.commit()
    game.write(HEADER, header)
    seen = compare()
    assert (seen.code, seen.each("row", "severity")) == (1, [("r0", "Error")])


def test_a_redirect_mends_a_rename(game, check):
    game.write(HEADER, BOAT.replace("ABoat", "AShip"))
    redirect = '+ClassRedirects=(OldName="/Script/Game.Boat",NewName="/Script/Game.Ship")'
    game.write("Config/DefaultEngine.ini", f"[CoreRedirects]\n{redirect}")
    assert check().counts == (1, 0, 0, 0)


def test_a_class_of_another_module_is_not_checked(game, check):
    put_table(game, w.SOFT_OBJECT, "/Script/Engine.Pawn")
    seen = check()
    assert (seen.counts, seen.notes[0].partition(": ")[2]) == ((0, 0, 1, 0), "/Script.")


@pytest.mark.parametrize(
    ("skipped", "counts"),
    [("/Game/Art", (0, 1, 0, 0)), ("Source/Other", (0, 1, 0, 0)), ("Source/Game/Legacy", (0, 0, 1, 0))],
)
def test_only_skipping_headers_of_its_own_module_may_hide_a_class(game, check, skipped, counts):
    game.write(HEADER, "")
    game.write("Source/Other/Other.h", "")
    game.write("Source/Game/Legacy/Old.h", "")
    game.profile(skipPaths=[skipped])
    assert check().counts == counts


BLUEPRINT = "/Game/BP_Boat.BP_Boat"


@pytest.mark.parametrize(
    ("declared", "stored", "is_class"),
    [
        ("TSoftClassPtr<AActor>", w.SOFT_OBJECT, True),
        ("TSubclassOf<AActor>", w.OBJECT, True),
        ("UClass*", w.OBJECT, True),
        ("TSoftObjectPtr<UBlueprint>", w.SOFT_OBJECT, False),
    ],
)
def test_a_field_that_holds_a_class_must_not_name_the_blueprint(game, check, declared, stored, is_class):
    game.write("Content/BP_Boat.uasset", w.asset("/Game/BP_Boat"))
    game.write("Source/Game/Row.h", f"USTRUCT() struct FRow : FTableRowBase {{ UPROPERTY() TArray<{declared}> F; }};")
    put_table(game, w.Array(stored), [f"{BLUEPRINT}_C", "/Script/Game.Boat"], [BLUEPRINT])
    assert check().each("row", "severity", "replacement") == [("r1", "Error", f"{BLUEPRINT}_C")] * is_class


def test_a_blueprint_struct_shows_that_a_field_holds_a_class_to_rules_too(game, check):
    game.write("Content/BP_Boat.uasset", w.asset("/Game/BP_Boat"))
    declared = w.Struct("/Game/S_Row", {"F": w.Array(Type("SoftClass", "None", None))})
    game.write("Content/S_Row.uasset", w.blueprint_struct(declared))
    stored = w.Struct("/Game/S_Row", {"F": w.Array(w.SOFT_OBJECT)})
    rows = {"a": {"F": [f"{BLUEPRINT}_C"]}, "b": {"F": [BLUEPRINT]}}
    game.write("Content/DT.uasset", w.table("/Game/DT", stored, rows))
    assert check().each("row", "kind") == [("b", "not-a-class")]
    game.profile(gameRules=[game_rule("/Game/DT", "F assetExists")])
    assert [(each["ruleId"], each["row"]) for each in check().report["findings"]] == [("rule", "b")]


@pytest.mark.parametrize(
    ("declared", "found", "is_wrong"),
    [
        ("TSoftObjectPtr<UTexture2D>", "Paper2D.PaperSprite", True),
        ("class UStaticMesh*", "Engine.SkeletalMesh", True),
        ("TSoftObjectPtr<UTexture>", "Engine.Texture2D", False),
        ("TSoftObjectPtr<UObject>", "Engine.Texture2D", False),
        ("TSoftObjectPtr<UTexture2D>", "Game.FancyTexture", False),
    ],
)
def test_an_asset_must_be_of_the_class_that_its_field_holds(game, check, declared, found, is_wrong):
    game.write("Content/Sail.uasset", w.asset("/Game/Sail", class_path=f"/Script/{found}"))
    game.write("Source/Game/Row.h", f"USTRUCT() struct FRow : FTableRowBase {{ UPROPERTY() {declared} F; }};")
    put_table(game, w.OBJECT if "*" in declared else w.SOFT_OBJECT, "/Game/Sail")
    assert check().each("kind", "severity") == [("wrong-class", "Error")] * is_wrong


def test_a_file_that_holds_no_object_of_its_name_shows_no_class(game, check):
    game.write("Content/Hull.uasset", w.asset("/Game/Sail", class_path="/Script/Engine.Texture2D"))
    game.write("Source/Game/Row.h", "USTRUCT() struct FRow : FTableRowBase { UPROPERTY() UStaticMesh* F; };")
    put_table(game, w.OBJECT, "/Game/Hull")
    assert not check().findings
