import shutil

import pytest

from tests.paths.content import POINTER, add_absent_submodule, put_art, put_table, put_text
from tests.support import asset_writer as w
from tests.support.asset_games import file_of
from tests.support.projects import game_rule

CHECK = "asset-paths"
AXE, GONE = "/Game/Ui/T_Axe", "/Game/Ui/T_Gone"


@pytest.fixture(autouse=True)
def _axe(game):
    put_art(game, AXE)


@pytest.mark.parametrize(("type", "code"), [(w.OBJECT, 1), (w.SOFT_OBJECT, 1), (w.STRING, 0)])
def test_a_row_passes_fails_or_has_nothing_to_check(game, check, type, code):
    put_table(game, type, AXE, GONE, "None", "/Engine/Cube.Cube")
    seen = check()
    assert (seen.code, seen.counts, seen.each("row", "field")) == (code, (1, 1, 2, 0), [("r1", "F")])
    assert seen.messages == [f'F names "{GONE}", which is no asset of the project. Commit the asset, or pick another.']


def test_paths_are_found_at_any_depth(game, check):
    look = w.Struct("Look", {"Icons": w.Array(w.SOFT_OBJECT)})
    put_table(game, w.Map(w.NAME, look), {"Day": {"Icons": [AXE, GONE]}})
    assert check().each("field") == [("F[Day].Icons[1]",)]


def test_paths_are_found_in_an_instanced_struct(game, check):
    look = w.Struct("Look", {"Icon": w.SOFT_OBJECT})
    put_table(game, w.INSTANCED, (look, {"Icon": AXE}), (look, {"Icon": GONE}), None)
    assert check().counts == (1, 1, 1, 0)


@pytest.mark.parametrize(
    "cell",
    [
        GONE,
        f"{GONE}.T_Gone",
        f"Texture2D'{GONE}.T_Gone'",
        f"/Script/Engine.Texture2D'\"{GONE}.T_Gone\"'",
        f'((Icon="{GONE}.T_Gone",Size=2),(Icon={AXE}))',
        f'(AssetPath=(PackageName="{GONE}",AssetName="T_Gone"),SubPathString="")',
        f"(DataTable={AXE},Icon={GONE},Count=1)",
    ],
)
def test_text_with_no_types_names_assets_in_every_spelling(game, check, cell):
    put_text(game, cell)
    [message] = check().messages
    assert f'"{GONE}"' in message


@pytest.mark.parametrize(
    "cell",
    [
        "/help",
        "/api/v1/users",
        "/Game/Ui",
        "/Game/Ui/",
        "/Game/Ui/T_",
        "/Game/Ui/T_{0}",
        "/Game/Ui/a.png",
        f"See {GONE}",
    ],
)
def test_other_text_with_slashes_is_no_path(game, check, cell):
    put_text(game, cell)
    assert check().counts == (0, 0, 1, 0)


def test_a_moved_asset_is_an_error_that_says_where_it_went(game, compare):
    put_table(game, w.SOFT_OBJECT, AXE)
    game.commit()
    (game.root / file_of(AXE)).unlink()
    assert "This change removes it." in compare().messages[0]
    put_art(game, "/Game/Art/T_Axe")
    seen = compare()
    assert seen.code == 1
    assert "An asset of that name is at /Game/Art/T_Axe." in seen.messages[0]


def test_an_old_fault_stays_old_when_rows_and_elements_move(game, compare):
    struct = w.Struct("Row", {"F": w.Array(w.SOFT_OBJECT)})
    game.write("Content/DT.uasset", w.table("/Game/DT", struct, {"a": {"F": [GONE]}}))
    game.commit()
    game.write("Content/DT.uasset", w.table("/Game/DT", struct, {"b": {"F": [AXE]}, "a": {"F": [AXE, GONE]}}))
    assert compare().code == 0
    game.write("Content/DT.uasset", w.table("/Game/DT", struct, {"a": {"F": ["/Game/Other"]}}))
    assert compare().code == 1


def test_redirectors_are_followed(game, check):
    for name, destination in ("Old", AXE), ("Lost", GONE), ("A", "/Game/B"), ("B", "/Game/A"), ("Null", "None"):
        game.write(f"Content/{name}.uasset", w.redirector(f"/Game/{name}", destination))
    put_table(game, w.SOFT_OBJECT, "/Game/Old", "/Game/Lost", "/Game/A", "/Game/Null")
    lost, circle, null = check().messages
    assert f'"/Game/Lost", which is redirected to "{GONE}", which is no asset' in lost
    assert "leads nowhere" in circle
    assert "leads nowhere" in null


def test_core_redirects_are_followed(game, check):
    game.write(
        "Config/DefaultEngine.ini",
        "[CoreRedirects]\n"
        '+PackageRedirects=(OldName="/Game/Icons/",NewName="/Game/Ui/",MatchSubstring=true)\n'
        f'+ObjectRedirects=(OldName="/Game/DT_Old.DT_Old",NewName="{AXE}.T_Axe")\n'
        '+ClassRedirects=(OldName="/Game/BP.BP_C",NewName="/Script/Game.Boat")\n',
    )
    put_table(game, w.SOFT_OBJECT, "/Game/Icons/T_Axe", "/Game/DT_Old", "/Game/BP.BP_C", "/Game/Icons/T_Gone")
    assert check().counts == (2, 1, 1, 0)


def test_the_package_must_hold_the_object(game, check):
    game.write("Content/BP.uasset", w.asset("/Game/BP"))
    game.write("Content/Empty.uasset", w.empty_package("/Game/Empty", metadata=True))
    game.write("Content/Town.umap", w.asset("/Game/Town", class_path="/Script/Engine.World"))
    right = ["/Game/BP.BP_C", "/game/ui/t_axe.T_AXE", "/Game/Town.Town:PersistentLevel.Door"]
    put_text(game, *right, f"{AXE}.T_Aex", f"{AXE}.T_Axe_C", "/Game/Empty.Empty")
    misspelt, no_class, empty = check().messages
    assert "holds nothing called T_Aex" in misspelt
    assert "holds nothing called T_Axe_C" in no_class
    assert "a file with no asset in it" in empty


def test_pointers_skipped_assets_and_text_tables_exist(game, check):
    game.write("Content/Far.uasset", POINTER)
    game.write("Content/Art/Odd.uasset", w.empty_package("/Game/Art/Odd"))
    put_text(
        game, "/Game/Far.Far", "/Game/Art/Odd", "/Game/DT", "/Game/Art/Gone", "/Game/Far.Near", skipPaths="/Game/Art"
    )
    assert check().each("row", "state") == [("r3", "Fail"), ("r4", "NotEvaluable")]


def test_what_is_outside_the_repository_is_said_once(game, check):
    game.write(".gitignore", "Content/Pack/\n")
    paths = ["/Game/Pack/Icons/A", "/Game/Pack/B", "/Game/Bought/C", "/Niagara/Fx", "/Engine/Cube"]
    put_table(game, w.SOFT_OBJECT, AXE, *paths)
    put_table(game, w.SOFT_OBJECT, *paths, package="/Game/DT_More")
    game.profile(externalPaths=["/Game/Bought"])
    seen = check()
    assert (seen.code, seen.counts) == (0, (1, 0, 10, 0))
    assert [note.partition(": ")[2] for note in seen.notes] == ["/Game/Pack.", "/Game/Bought.", "/Engine, /Niagara."]


def test_ignoring_all_content_excuses_nothing_where_art_is_added_by_force(game, check):
    game.write(".gitignore", "Content/\n")
    put_table(game, w.SOFT_OBJECT, GONE)
    assert check().counts == (0, 1, 0, 0)
    (game.root / file_of(AXE)).unlink()
    assert check().counts == (0, 0, 1, 0)


def test_a_missing_default_of_a_blueprint_struct_is_a_warning(game, check):
    struct = w.Struct("/Game/S_Row", {"F": w.OBJECT}, defaults={"F": GONE})
    game.write("Content/S_Row.uasset", w.blueprint_struct(struct))
    game.write("Content/DT.uasset", w.table("/Game/DT", struct, {"a": {}, "b": {"F": "/Game/Other"}}))
    assert check().each("row", "severity") == [("a", "Warning"), ("b", "Error")]


def test_a_misspelt_or_renamed_mount_is_no_absent_plugin(game, check):
    game.write("Game.uproject", '{"Plugins": [{"Name": "Gate"}]}')
    put_table(game, w.SOFT_OBJECT, "/Gmae/Ui/T_New", "/OldName/Ui/T_Axe", "/Engin/Cube", "/Gate/Ui/T_Axe", "/Water/Sea")
    seen = check()
    assert seen.counts == (0, 3, 2, 0)
    assert seen.messages[1].endswith(f'has no plugin OldName. Did you mean "{AXE}"?')


@pytest.mark.parametrize(
    ("file", "text", "code"),
    [("", "", 1), (".gitignore", "Plugins/Kit/", 1), ("Game.uproject", '{"Plugins": [{"Name": "Kit"}]}', 0)],
)
def test_removing_a_plugin_breaks_paths_unless_the_game_still_asks_for_it(game, compare, file, text, code):
    game.write("Plugins/Kit/Kit.uplugin", "{}")
    game.write("Plugins/Kit/Content/Saw.uasset", w.asset("/Kit/Saw"))
    put_table(game, w.SOFT_OBJECT, AXE, "/Kit/Saw")
    game.commit()
    shutil.rmtree(game.root / "Plugins")
    if file:
        game.write(file, text)
    assert len(compare().findings) == code


@pytest.mark.parametrize(("folder", "path"), [("Content/Art", "/Game/Art/Saw"), ("Plugins/Kit", "/Kit/Saw")])
def test_a_path_into_an_absent_submodule_is_not_evaluable(game, check, folder, path):
    put_table(game, w.SOFT_OBJECT, AXE, path)
    add_absent_submodule(game, folder)
    seen = check()
    assert (seen.code, seen.counts) == (3, (1, 0, 0, 1))


def test_the_table_of_a_handle_is_not_reported_again(game, check):
    put_table(game, w.HANDLE, (GONE, "Ore"), package="/Game/DT_Handles")
    game.profile(tablePaths=["/Game/DT_Handles"])
    assert not check().findings
    put_text(game, f'(DataTable={GONE},RowName="Ore")', f'((Item=(RowName="Ore",DataTable="{GONE}")))')
    assert not check().findings


def test_rows_under_a_rule_are_left_to_it(game, check):
    put_text(game, GONE, GONE, gameRules=[game_rule("/Game/DT", "F assetExists", when=["$row eq r0"])])
    seen = check()
    assert seen.each("row") == [("r1",)]
    assert [finding["row"] for finding in seen.report["findings"] if finding["ruleId"] == "rule"] == ["r0"]


def test_a_rule_on_a_composite_takes_the_rows_of_its_parents(game, check):
    put_table(game, w.SOFT_OBJECT, GONE)
    game.write("Content/All.uasset", w.composite("/Game/All", w.Struct("Row", {"F": w.SOFT_OBJECT}), ["/Game/DT"]))
    game.profile(gameRules=[game_rule("/Game/All", "F assetExists")])
    assert [finding["ruleId"] for finding in check().report["findings"]] == ["rule"]


def test_asset_exists_builds_a_path_from_the_cell(game, check):
    rule = game_rule("/Game/DT", "F assetExists /Game/Ui/T_{}")
    put_text(game, "Axe", "Saw", "", "../../../x", gameRules=[rule])
    saw, outside = (finding["message"] for finding in check().report["findings"])
    assert saw.startswith('F names "/Game/Ui/T_Saw", which is no asset')
    assert "no asset's path" in outside


@pytest.mark.parametrize(
    ("file", "text", "line"),
    [
        ("Config/DefaultGame.ini", "[Registry]\n+ItemTables=/Game/Loot.Loot", 2),
        ("Config/DefaultGame.ini", '[Registry]\n\nAll=((Id=1,Source="/Game/DT_Loot"))', 3),
        ("Source/A.cpp", 'auto T = LoadObject<UDataTable>(nullptr, TEXT("/Game/Loot.Loot"));', 1),
        ("Source/A.cpp", 'FObjectFinder<UDataTable>\n  Loot(TEXT("/Game/Loot"));', 2),
        ("Source/A.h", "\nconst TCHAR* Path = TEXT(\"/Script/Engine.DataTable'/Game/Loot.Loot'\");", 2),
        ("Source/A.cpp", 'Load("/Game/Moved/DT.DT");', 1),
    ],
)
def test_a_missing_table_in_code_or_config_is_an_error_at_its_line(game, check, file, text, line):
    put_table(game, w.SOFT_OBJECT, AXE)
    game.write(file, text)
    assert check().each("file", "line", "severity") == [(file, line, "Error")]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("Config/DefaultGame.ini", "[A]\n;Table=/Game/DT_Loot\nTable=/Game/DT.DT\nIcon=/Game/T_Gone.T_Gone"),
        ("Config/DefaultGame.ini", "[A]\n+Tables=/Game/DT_Loot\n-Tables=/Game/DT_Loot"),
        ("Config/DefaultEngine.ini", '[CoreRedirects]\n+PackageRedirects=(OldName="/Game/DT_Old",NewName="/Game/X")'),
        ("Config/DefaultGame.ini", '[A]\n+PrimaryAssetTypesToScan=(SpecificAssets=("/Game/DT_Loot"))'),
        ("Source/A.cpp", '// LoadObject<UDataTable>(nullptr, TEXT("/Game/DT_Loot"));'),
        ("Source/A.cpp", 'UDataTable* T = Load(TEXT("/Game/DT_Level") + Number);'),
        ("Source/A.cpp", 'UDataTable* T; Load(TEXT("/Game/T_Gone"));'),
        ("Source/A.cpp", 'Table->FindRow<FRow>(Id, TEXT("/Game/DT_Loot"));'),
        ("Source/A.cpp", 'CreatePackage(TEXT("/Game/DT_Made"));'),
        ("Source/Tests/A.cpp", 'Load(TEXT("/Game/DT_Absent"));'),
    ],
)
def test_other_paths_in_code_and_config_are_left_alone(game, check, file, text):
    put_table(game, w.SOFT_OBJECT, AXE)
    game.write(file, text)
    assert check().code == 0


def test_a_path_in_code_is_a_tables_if_the_baseline_has_a_table_there(game, compare):
    put_table(game, w.SOFT_OBJECT, AXE)
    put_table(game, w.INT, 1, package="/Game/Loot")
    game.write("Source/A.cpp", 'Load("/Game/Loot");\nLoad("/Game/DT_Old");')
    game.commit()
    (game.root / "Content/Loot.uasset").unlink()
    game.edit("Source/A.cpp", 'Load("/Game/Loot', '\n\nLoad("/Game/Loot')
    assert compare().each("line", "value") == [(3, "/Game/Loot.Loot")]


def test_listing_a_broken_path_as_external_does_not_resolve_it(game, compare):
    put_table(game, w.SOFT_OBJECT, AXE, GONE)
    game.profile(externalPaths=["/Game/Bought"])
    game.commit()
    game.profile(externalPaths=["/Game/Bought", GONE])
    [finding] = compare().report["findings"]
    assert (finding["row"], finding["classification"]) == ("r1", "not_observed")


def test_a_rule_says_too_that_the_change_removes_an_asset(game, compare):
    put_text(game, "Axe", gameRules=[game_rule("/Game/DT", "F assetExists /Game/Ui/T_{}")])
    game.commit()
    (game.root / file_of(AXE)).unlink()
    [finding] = compare().report["findings"]
    assert (finding["missing"], finding["advice"]) == (AXE, "This change removes it. Restore it, or pick another.")


@pytest.mark.parametrize("rules", [[], [game_rule("/Game/DT", "F assetExists")]])
def test_ignoring_an_asset_does_not_excuse_deleting_it(game, compare, rules):
    put_text(game, AXE, "/Game/Ui/T_NeverCommitted", gameRules=rules)
    game.write(".gitignore", "T_NeverCommitted.uasset\n")
    game.commit()
    (game.root / file_of(AXE)).unlink()
    game.write(".gitignore", "Content/Ui\n")
    seen = compare()
    assert (seen.code, [finding["row"] for finding in seen.report["findings"]]) == (1, ["r0"])


def test_a_rule_says_which_paths_it_could_not_check(game, check):
    put_text(game, "Saw", gameRules=[game_rule("/Game/DT", "F assetExists /Game/Pack/T_{}")])
    game.write(".gitignore", "Content/Pack\n")
    seen = check()
    assert seen.notes == ["Paths into these folders were not checked, since Git ignores them: /Game/Pack."]
    assert "conditions" not in seen.report["rules"][0]["note"]


def test_a_redirector_among_skipped_art_is_followed(game, check):
    for name, destination in ("T_Old", AXE), ("T_Lost", GONE):
        game.write(f"Content/Ui/{name}.uasset", w.redirector(f"/Game/Ui/{name}", destination))
    put_text(game, "/Game/Ui/T_Old", "/Game/Ui/T_Lost", skipPaths=["/Game/Ui"])
    assert check().each("row", "missing") == [("r1", GONE)]


def test_the_fingerprint_is_that_which_saved_reports_hold(game, check):
    put_table(game, w.SOFT_OBJECT, AXE)
    game.profile(externalPaths=["/Game/Bought"])
    assert [rule["fingerprint"] for rule in check().report["rules"] if rule["id"] == CHECK] == ["3d3920944cded647"]
