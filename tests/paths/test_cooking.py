"""Tables that are not in the packaged game, or that point at what is not."""

import pytest

from tests.paths.content import POINTER, put_art, put_table
from tests.support import asset_writer as w
from tests.support.asset_games import file_of

CHECK = "cooking"
TABLE, BAY, DOOR, SAIL = "/Game/Data/DT_Boats", "/Game/Maps/L_Bay", "/Game/BP_Door", "/Game/Art/T_Sail"
WORLD = "/Script/Engine.World"
PACKAGING = "[/Script/UnrealEd.ProjectPackagingSettings]\n"
LISTS_BAY = f'{PACKAGING}+MapsToCook=(FilePath="{BAY}")\n'
NEVER_ART = '+DirectoriesToNeverCook=(Path="/Game/Art")\n'
PATH = f'TEXT("{TABLE}.DT_Boats")'
LOADS = f"void UHarbour::Open() {{ Boats = LoadObject<UDataTable>(nullptr, {PATH}); }}"


def put_map(game, package, references=None, **more):
    game.write(file_of(package).replace(".uasset", ".umap"), w.asset(package, references, class_path=WORLD, **more))


def scan_rule(base, folder, rule):
    return (
        f'[/Script/Engine.AssetManagerSettings]\n+PrimaryAssetTypesToScan=(PrimaryAssetType="Kind",'
        f'AssetBaseClass="/Script/Engine.{base}",Directories=((Path="{folder}")),Rules=(CookRule={rule}))\n'
    )


@pytest.fixture(autouse=True)
def _harbour(game):
    put_art(game, SAIL)
    put_table(game, w.SOFT_OBJECT, SAIL, package=TABLE)
    put_map(game, BAY)
    game.write("Source/Game/Harbour.cpp", LOADS)
    game.write("Config/DefaultGame.ini", LISTS_BAY)


def test_a_table_that_only_code_names_is_a_warning_whose_line_mends_it(game, check):
    [finding] = check().findings
    assert (finding["severity"], finding["file"], finding["line"]) == ("Warning", "Source/Game/Harbour.cpp", 1)
    game.write("Config/DefaultGame.ini", LISTS_BAY + finding["advice"].rpartition(" ")[2])
    assert check().counts == (1, 0, 0, 0)


@pytest.mark.parametrize(
    ("settings", "is_cooked"),
    [
        (PACKAGING + "bCookAll=False", True),
        (PACKAGING + '+DirectoriesToAlwaysCook=(Path="/NNEDenoiser")', True),
        (PACKAGING + '+DirectoriesToAlwaysCook=(Path="/Game/Art")', False),
        (PACKAGING + "bCookMapsOnly=True", False),
        (LISTS_BAY + "bCookAll=True", True),
        (LISTS_BAY + '+DirectoriesToAlwaysCook=(Path="data/")', True),
        (LISTS_BAY + '+DirectoriesToAlwaysCook=(Path="/Game/Dat")', False),
        (LISTS_BAY + f"[/Script/Game.Settings]\nBoats={TABLE}.DT_Boats", True),
        (LISTS_BAY + scan_rule("DataTable", "/Game", "AlwaysCook"), True),
        (LISTS_BAY + scan_rule("DataTable", "/Game", "Unknown"), False),
        (LISTS_BAY + scan_rule("PrimaryDataAsset", "/Game", "AlwaysCook"), False),
        (
            LISTS_BAY + scan_rule("DataTable", "/Game", "Unknown") + "+PrimaryAssetRules=(Id=Kind,CookRule=AlwaysCook)",
            True,
        ),
        (PACKAGING + '+DirectoriesToNeverCook=(Path="/Game/Data")', False),
    ],
)
def test_the_settings_decide_what_is_cooked(game, check, settings, is_cooked):
    game.write("Config/DefaultGame.ini", settings)
    assert check().each("severity") == [("Warning",)] * (not is_cooked)


@pytest.mark.parametrize("engine", ["4.15", "4.27", "5.6"])
def test_references_are_followed_from_the_listed_maps(game, check, engine):
    game.write(file_of(DOOR), w.asset(DOOR, soft=[TABLE], engine=engine))
    assert check().counts == (0, 1, 0, 0)
    game.write(file_of("/Game/BP_Old"), w.redirector("/Game/BP_Old", DOOR, engine=engine))
    actor = "/Game/__ExternalActors__/Maps/L_Bay/0/AB/CDEF"
    game.write(file_of(actor), w.asset(actor, {"/Game/BP_Old": []}, classes={"/Game/BP_Old": WORLD}, engine=engine))
    assert check().counts == (1, 0, 0, 0)


def test_a_label_may_cook_its_folder(game, check):
    game.write("Content/Data/Label.uasset", w.asset("/Game/Data/Label", class_path="/Script/Engine.PrimaryAssetLabel"))
    assert not check().findings


def test_an_unread_asset_on_the_way_may_cook_the_table(game, check):
    put_map(game, BAY, soft=[DOOR])
    game.write(file_of(DOOR), POINTER)
    seen = check()
    assert (seen.findings, seen.notes[0].partition(": ")[2]) == ([], "DT_Boats.")


@pytest.mark.parametrize(
    ("code", "is_reported"),
    [
        (f"A::A() {{ static ConstructorHelpers::FObjectFinder<UDataTable> Found({PATH}); }}", False),
        (f"const TCHAR* Path = {PATH};\nA::A() {{ Boats = LoadObject<UDataTable>(nullptr, Path); }}", False),
        (f"A::A() {{ Helpers::GetAsset(&Boats, {PATH}); }}", False),
        (LOADS + "\nUHarbour::UHarbour() { Open(); }", False),
        (LOADS + "\nvoid UManager::ModifyCook(TArray<FName>& Packages) {}", False),
        (f"void A::Log() {{ UE_LOG(LogGame, Log, {PATH}); }}", False),
        (f"const TCHAR* Path = {PATH};\nvoid A::Open() {{ Boats = LoadObject<UDataTable>(nullptr, Path); }}", True),
        (LOADS.replace(PATH, '*(FString(TEXT("/Game/Data/")) + TEXT("DT_Boats"))'), True),
        (f"A::A() {{ Boats = FSoftObjectPath({PATH}); }}", True),
    ],
)
def test_what_code_loads_as_it_starts_is_cooked(game, check, code, is_reported):
    game.write("Source/Game/Harbour.cpp", code)
    assert len(check().findings) == is_reported


@pytest.mark.parametrize(
    ("type", "value", "severity"),
    [
        (w.OBJECT, SAIL, "Error"),
        (w.SOFT_OBJECT, SAIL, "Error"),
        (w.HANDLE, ("/Game/Art/DT_Sails", "r0"), "Error"),
        (w.STRING, SAIL, "Warning"),
    ],
)
def test_a_cooked_table_must_not_point_at_what_is_never_cooked(game, check, type, value, severity):
    put_table(game, w.INT, 1, package="/Game/Art/DT_Sails")
    put_table(game, type, value, package=TABLE)
    game.write("Source/Game/Harbour.cpp", "")
    game.write("Config/DefaultGame.ini", LISTS_BAY + NEVER_ART)
    assert not check().findings
    put_map(game, BAY, {TABLE: []})
    assert check().each("row", "severity") == [("r0", severity)]


def test_a_row_struct_that_is_never_cooked_is_an_error_of_its_table(game, check):
    struct = w.Struct("/Game/Art/S_Row", {"F": w.INT})
    game.write("Content/Art/S_Row.uasset", w.blueprint_struct(struct))
    game.write(file_of(TABLE), w.table(TABLE, struct, {"a": {}}))
    game.write("Config/DefaultGame.ini", PACKAGING + NEVER_ART)
    assert check().each("row", "severity", "missing") == [(None, "Error", "/Game/Art/S_Row")]


@pytest.mark.parametrize("type", [w.OBJECT, w.SOFT_OBJECT])
def test_a_field_that_only_the_editor_has_may_point_at_what_is_never_cooked(game, check, type):
    rows = {"a": {"F": SAIL}, "b": {"F": "/Game/Art/T_Oar"}}
    game.write(file_of(TABLE), w.table(TABLE, w.Struct("Row", {"F": type}), rows, editor_only=[SAIL]))
    game.write("Config/DefaultGame.ini", PACKAGING + NEVER_ART)
    assert check().each("row") == [("b",)]


def test_a_table_that_can_no_longer_be_read_has_not_been_mended(game, compare):
    game.write("Config/DefaultGame.ini", PACKAGING + NEVER_ART)
    game.profile(tablePaths=[TABLE])
    game.commit()
    game.write(file_of(TABLE), POINTER)
    old = [each for each in compare().report["findings"] if each["kind"] == "never-cooked"]
    assert [each["classification"] for each in old] == ["not_observed"]


def test_a_path_as_the_editor_copies_it_names_its_table(game, check):
    game.write("Source/Game/Harbour.cpp", LOADS.replace(PATH, f"\"/Script/Engine.DataTable'{TABLE}.DT_Boats'\""))
    assert check().each("kind") == [("not-cooked",)]


@pytest.mark.parametrize(
    ("file", "settings", "named"),
    [
        ("Android/AndroidGame", PACKAGING + NEVER_ART, ["T_Sail"]),
        ("Android/AndroidGame", PACKAGING + NEVER_ART + NEVER_ART.replace("Art", "Data"), ["DT_Boats"]),
        ("DefaultGame", scan_rule("Texture2D", "/Game/Art", "NeverCook"), ["T_Sail"]),
        ("DefaultGame", scan_rule("World", "/Game/Art", "NeverCook"), []),
        ("DefaultGame", scan_rule("DataTable", "/Game", "NeverCook"), ["DT_Boats"]),
    ],
)
def test_a_platforms_list_and_a_rule_that_never_cooks_are_warnings(game, check, file, settings, named):
    game.write("Config/DefaultGame.ini", "")
    game.write(f"Config/{file}.ini", settings)
    seen = check()
    assert seen.each("severity", "kind") == [("Warning", "maybe-never-cooked")] * len(named)
    assert all(name in message and file in message for name, message in zip(named, seen.messages, strict=True))


def test_a_cooked_map_that_needs_a_never_cooked_table_is_a_warning(game, check):
    game.write("Source/Game/Harbour.cpp", "")
    game.write("Config/DefaultGame.ini", LISTS_BAY + NEVER_ART.replace("Art", "Data"))
    put_map(game, BAY, {TABLE: []})
    put_map(game, "/Game/Maps/L_Demo", {TABLE: []})
    assert check().each("severity", "kind", "file") == [("Warning", "never-cooked", "Content/Maps/L_Bay.umap")]
