"""The `row-names` check, through real reviews and real Git."""

import json
import sys

import pytest

from pytest_rowtether.cli.main import main
from pytest_rowtether.facts import sweep
from tests.support.asset_games import file_of
from tests.support.asset_writer import HANDLE, INT, NAME, STRING, TAG, Array, Map, Raw, Struct, composite, table
from tests.support.graph_writer import Object, Pin, call, get_row, node, objects
from tests.support.projects import Game, column_rule

ITEM = Struct("ItemRow", {"Id": NAME, "Price": INT})
NPC = Struct("NpcRow", {"Health": INT})
ITEMS = "/Game/DT_Items"
ROWS = ["axe", "saw", "rope", "lamp", "bow", "iron_boots", "wolf_2", "도끼날"]
CHEST = Struct(
    "Chest",
    {"Contents": Array(NAME), "Note": STRING, "ItemId": INT, "Count": INT, "Stock": Map(NAME, INT), "Pick": HANDLE},
)


class Project(Game):
    def table(self, path, struct, rows, **options):
        rows = rows if isinstance(rows, dict) else {row: {} for row in rows}
        self.write(file_of(path), table(path, struct, rows, **options))

    def items(self, *without, more=()):
        self.table(ITEMS, ITEM, [row for row in [*ROWS, *more] if row not in without])

    def column(self, field, declared, values):
        rows = {f"make_{number}": {field: value} for number, value in enumerate(values)}
        self.table("/Game/DT_Recipes", Struct("RecipeRow", {field: declared}), rows)

    def code(self, text):
        self.write("Source/Game/Shop.cpp", text)

    def blueprint(self, *exports, **options):
        self.write("Content/BP_Chest.uasset", objects("/Game/BP_Chest", *exports, **options))

    def run(self, *arguments):
        self.exit_code = main([*arguments, str(self.root), "--format", "json"])
        self.report = json.loads(self.output.readouterr().out)
        own = (each for each in self.report["findings"] if each["ruleId"] == "row-names")
        return [each for each in own if each.get("classification", "new") == "new"]

    def check(self):
        return self.run("check")

    def compare(self):
        return self.run("compare", "--base", "HEAD")

    def remove(self, *rows):
        self.commit()
        self.items(*rows)
        return self.compare()

    @property
    def counts(self):
        [rule] = [rule for rule in self.report.get("after", self.report)["rules"] if rule["id"] == "row-names"]
        return rule["counts"]["pass"], rule["counts"]["fail"]


@pytest.fixture
def game(tmp_path, capsys):
    project = Project(tmp_path)
    project.output = capsys
    project.items()
    return project


def values(findings, severity="Error"):
    assert {each["severity"] for each in findings} <= {severity}
    return [each["value"] for each in findings]


# Certain uses


@pytest.mark.parametrize("engine", ["4.15", "4.27", "5.8"])
def test_a_node_that_asks_for_a_missing_row_fails_check(game, engine):
    game.blueprint(get_row(ITEMS, "AXE"), get_row(ITEMS, "sword", name="K2Node_GetDataTableRow_1"), engine=engine)
    [finding] = game.check()
    assert (game.exit_code, game.counts) == (1, (1, 1))
    assert (finding["file"], finding["field"]) == (
        "Content/BP_Chest.uasset",
        "EventGraph.K2Node_GetDataTableRow_1.RowName",
    )
    assert (finding["kind"], finding["value"], finding["target"]) == ("missing-row", "sword", f"{ITEMS}.DT_Items")


@pytest.mark.parametrize(("path", "broken"), [("/Game/DT_Gone", ["axe"]), ("/Engine/DT_Keys", [])])
def test_a_node_on_a_table_that_is_not_there(game, path, broken):
    game.blueprint(get_row(path, "axe"))
    assert values(game.check()) == broken
    assert any("outside the repository" in note for note in game.report["notes"]) == (not broken)


def test_a_node_follows_a_composite(game):
    game.write("Content/DT_All.uasset", composite("/Game/DT_All", ITEM, [ITEMS]))
    game.blueprint(get_row("/Game/DT_All", "axe"))
    assert values(game.remove("axe")) == ["axe"]


def test_find_row_is_judged_against_every_table_of_its_struct(game):
    game.table("/Game/DT_More", ITEM, ["net"])
    game.table("/Game/DT_Tools", Struct("ToolRow", {**ITEM.fields, "Wear": INT}), ["file"])
    game.table("/Game/DT_Npcs", NPC, ["troll"])
    names = ["axe", "net", "file", "troll"]
    game.code("".join(f'T->FindRow<FItemRow>(TEXT("{name}"), TEXT("context"));\n' for name in names))
    [finding] = game.check()
    assert (finding["value"], finding["line"], game.counts) == ("troll", 4, (3, 1))


def test_find_row_in_a_file_saved_as_utf16(game):
    game.code('T->FindRow<FItemRow>(TEXT("검"), "");'.encode("utf-16"))
    assert values(game.check()) == ["검"]


def test_find_row_knows_tables_that_the_profile_leaves_out(game):
    game.table("/Game/DT_More", ITEM, ["net"])
    game.profile(tablePaths=[ITEMS])
    game.code('T->FindRow<FItemRow>("net", "");')
    assert (game.check(), game.counts) == ([], (1, 0))


@pytest.mark.parametrize(
    "source",
    [
        'T->FindRow<FOtherRow>("sword", "");',
        'T->FindRow<FItemRow>(FName("sword" + Suffix), "");',
        'T->FindRow<FItemRow>(FName(("sword") + Suffix), "");',
        'T->FindRow<FItemRow>(FName(FString{"sword"} + Suffix), "");',
        'T->FindRow<FItemRow>(FName(FString("sword").Append(Suffix)), "");',
        'T->FindRow<FItemRow>(FName(TEXT("sword"), Level), "");',
        'T->AddRow("sword", Row); T->FindRow<FItemRow>("sword", "");',
        'IMPLEMENT_SIMPLE_AUTOMATION_TEST(A, "B", 0) T->FindRow<FItemRow>("sword", "");',
    ],
)
def test_find_row_is_not_judged_where_its_rows_cannot_be_known(game, source):
    game.code(source)
    assert (game.check(), game.counts) == ([], (0, 0))


def test_a_row_that_another_file_adds_is_not_missing(game):
    game.code('T->FindRow<FItemRow>("sword", ""); T->FindRow<FItemRow>(FName{"club"}, ""); Grid->AddRowWidget(W);')
    game.write("Source/Game/Mods.cpp", 'T->AddRow(TEXT("Sword"), Row);')
    assert values(game.check()) == ["club"]


def test_an_old_fault_keeps_its_identity_when_lines_move_and_is_resolved_when_mended(game):
    game.code('T->FindRow<FItemRow>("sword", "");')
    game.commit()
    game.code('\n\nT->FindRow<FItemRow>("sword", "");')
    assert (game.compare(), game.exit_code) == ([], 0)
    game.code("")
    game.compare()
    assert [each["classification"] for each in game.report["findings"]] == ["resolved"]


# Removed rows


@pytest.mark.parametrize(
    ("source", "row"),
    [
        ('Grant("axe"); Grant("saw");', "axe"),
        ('AddItem(TEXT("axe"), 1);', "axe"),
        ('if (Slot.ItemId == "Axe") {}', "axe"),
        ('TArray<FName> Kit = {"axe", "rope"};', "axe"),
        ('Spawn(Tile, TEXT("iron_boots"));', "iron_boots"),
        ('Spawn(TEXT("도끼날"));', "도끼날"),
        ('T->FindRow<FItemRow>("axe", "");', "axe"),
        ('const FName N("axe"); T->FindRow<FItemRow>(N, "");', "axe"),
        ('FString N = TEXT("axe"); T->FindRow<FItemRow>(FName(*N), "");', "axe"),
        ('Game->GetData<FItemRow>("axe");', "axe"),
        ('SpawnItemAt(Tile, "axe");', "axe"),
        ('Spawn("iron_boots"); // See its IMPLEMENT_SIMPLE_AUTOMATION_TEST.', "iron_boots"),
        (
            'Spawn("iron_boots");\n#if WITH_DEV_AUTOMATION_TESTS\nTEST_CLASS(A, "") { Fake("iron_boots"); }',
            "iron_boots",
        ),
    ],
)
def test_removing_a_row_that_code_likely_uses(game, source, row):
    game.code("\n" + source)
    [finding] = game.remove(row)
    assert (game.exit_code, finding["severity"], finding["file"], finding["line"]) == (
        1,
        "Error",
        "Source/Game/Shop.cpp",
        2,
    )


@pytest.mark.parametrize(
    "source",
    [
        '// Grant("iron_boots")\nUE_LOG(LogTemp, Log, TEXT("no iron_boots"));',
        'UE_LOG(LogTemp, Log, TEXT("iron_boots"));',
        'Play("axe");',
        'Play("iron_boots"); Play("door_creak"); Play("wind_howl");',
        'Mesh = CreateDefaultSubobject<UMesh>(TEXT("iron_boots"));',
        'Mesh->GetSocketLocation("iron_boots");',
        'UPROPERTY(Category = "iron_boots") int A;',
        'T->FindRow<FItemRow>(Id, TEXT("iron_boots")); Handle.GetRow<FItemRow>("iron_boots");',
        'Name = TEXT("iron_boots") + Suffix;',
    ],
)
def test_chance_in_code_fails_nothing(game, source):
    game.code(source)
    assert (game.remove("axe", "iron_boots"), game.exit_code) == ([], 0)


@pytest.mark.parametrize(("others", "broken"), [("saw rope red tan", ["axe"]), ("saw rope bow red tan ash sky", [])])
def test_half_of_the_neighbours_must_be_rows(game, others, broken):
    game.code("".join(f'Grant("{name}");' for name in ["axe", *others.split()]))
    assert values(game.remove("axe")) == broken


def test_neighbours_in_other_files_count(game):
    game.code('Grant("axe");')
    game.write("Source/Game/Quest.cpp", 'Grant("saw"); Grant("rope");')
    assert values(game.remove("axe")) == ["axe"]


def test_config(game):
    lines = ["[/Script/Game.Rules]", ";Kit=axe", "+Kit=(Id=axe,Count=1)", '+Kit=(Id="saw")', "-Kit=(Id=axe)"]
    game.write("Config/DefaultGame.ini", "\n".join([*lines, "[/Script/Engine.CollisionProfile]", "Name=iron_boots"]))
    [finding] = game.remove("axe", "iron_boots")
    assert (finding["file"], finding["line"], finding["field"]) == ("Config/DefaultGame.ini", 3, "Kit.Id")


@pytest.mark.parametrize("engine", ["4.15", "4.27", "5.8"])
@pytest.mark.parametrize(
    ("stored", "row", "field"),
    [
        ({"Contents": ["saw", "axe"]}, "axe", "Contents[1]"),
        ({"Contents": ["wolf_2"]}, "wolf_2", "Contents[0]"),
        ({"Note": "도끼날"}, "도끼날", "Note"),
        ({"Stock": {"axe": 1, "saw": 2}}, "axe", "Stock[0].Key"),
    ],
)
def test_a_blueprint_default(game, engine, stored, row, field):
    game.blueprint(Object("Default__BP_Chest_C", CHEST, stored), engine=engine)
    [finding] = game.remove(row)
    assert (finding["value"], finding["field"]) == (row, f"Default__BP_Chest_C.{field}")


def test_a_handle_is_left_to_its_own_check(game):
    game.blueprint(Object("Default__BP_Chest_C", CHEST, {"Pick": (ITEMS, "iron_boots")}))
    assert (game.remove("iron_boots"), game.exit_code) == ([], 1)


def test_pins(game):
    cases = [Pin(name, category="exec", is_output=True, is_linked=True) for name in ("lamp", "bow", "Default")]
    game.blueprint(
        call("Give", Pin("ItemId", "axe")),
        call("Give", Pin("Reward", '(Item="saw",Count=1)', "struct")),
        node("SwitchName", *cases),
        get_row(None, "rope"),
        call("Give", Pin("ItemId", "iron_boots", is_linked=True)),
        call("Give", Pin("ItemId", "iron_boots"), runs=False),
        call("PlaySound", Pin("Which", "iron_boots"), owner="/Script/Engine.GameplayStatics"),
    )
    assert sorted(values(game.remove("axe", "saw", "lamp", "rope", "iron_boots"))) == ["axe", "lamp", "rope", "saw"]


def test_an_object_that_hides_the_name_is_a_gap(game):
    opaque = Struct("Chest", {"Secret": Struct("Packed", {})})
    game.blueprint(Object("Chest", opaque, {"Secret": Raw(lambda package: b"\xff" * 9 + package.name("iron_boots"))}))
    assert (game.remove("axe"), game.exit_code) == ([], 0)
    assert (game.remove("axe", "iron_boots"), game.exit_code) == ([], 3)
    assert "Chest.Secret cannot be decoded" in json.dumps(game.report)


def test_a_cell_at_any_depth(game):
    cost = Array(Struct("Cost", {"What": NAME, "Count": INT}))
    game.column("Costs", cost, [[{"What": "saw"}, {"What": "axe"}], [{"What": "rope"}]])
    [finding] = game.remove("axe")
    assert (finding["severity"], finding["row"], finding["field"]) == ("Error", "make_0", "Costs[1].What")


def test_a_cell_under_a_rule_is_left_to_the_rule(game):
    game.column("Result", NAME, ROWS)
    game.profile(rules=[column_rule("/Game/DT_Recipes", "Result", ITEMS)])
    assert (game.remove("axe"), game.exit_code) == ([], 1)


def test_a_column_of_other_things_fails_nothing(game):
    game.column("Sound", NAME, ["iron_boots", "door_creak", "wind_howl"])
    assert (game.remove("iron_boots"), game.exit_code) == ([], 0)


def test_a_tag_needs_neighbours(game):
    game.items(more=["Item.Axe"])
    game.column("Kind", TAG, ["Item.Axe"])
    assert game.remove() == []


def test_renamed_rows_may_keep_their_own_ids(game):
    game.table(ITEMS, ITEM, {row: {"Id": row} for row in ROWS})
    game.commit()
    game.table(ITEMS, ITEM, {f"new_{row}": {"Id": row} for row in ROWS})
    assert game.compare() == []


def test_rows_may_get_new_keys_and_keep_the_old_in_a_new_column(game):
    game.commit()
    game.table(ITEMS, Struct("ItemRow", {"Item": NAME}), {str(n): {"Item": row} for n, row in enumerate(ROWS)})
    assert game.compare() == []


def test_a_row_may_name_another_of_its_own_table(game):
    upgrade = Struct("ItemRow", {"Next": NAME})
    game.table(ITEMS, upgrade, {"axe": {"Next": "saw"}, "saw": {"Next": "bow"}, "bow": {}})
    game.commit()
    game.table(ITEMS, upgrade, {"axe": {"Next": "saw"}, "saw": {"Next": "bow"}})
    assert values(game.compare()) == ["bow"]


def test_a_row_named_after_what_it_points_at_is_a_use(game):
    game.table("/Game/DT_Recipes", Struct("RecipeRow", {"ItemId": NAME}), {row: {"ItemId": row} for row in ROWS})
    assert values(game.remove("axe")) == ["axe"]


def test_a_rename_gives_the_new_name(game):
    game.table(ITEMS, ITEM, {"axe": {"Price": 7}, "saw": {"Price": 9}})
    game.code('AddItem("axe");')
    game.commit()
    game.table(ITEMS, ITEM, {"hatchet": {"Price": 7}, "saw": {"Price": 9}})
    [finding] = game.compare()
    assert '"hatchet"' in finding["message"]


def test_deleting_the_table(game):
    game.table("/Game/DT_Npcs", NPC, ["troll"])
    game.code('AddItem("axe");\nT->FindRow<FItemRow>("saw", "");')
    game.blueprint(get_row(ITEMS, "rope"))
    game.commit()
    (game.root / "Content/DT_Items.uasset").unlink()
    assert sorted(values(game.compare())) == ["axe", "rope", "saw"]


def test_a_source_that_was_not_reimported_is_previewed(game):
    game.write("Content/Items.csv", "---,Id,Price\naxe,None,0\nsaw,None,0\n")
    game.table(ITEMS, ITEM, ["axe", "saw"], source="Items.csv")
    game.code('AddItem("axe");')
    game.commit()
    game.write("Content/Items.csv", "---,Id,Price\nsaw,None,0\n")
    assert values(game.compare()) == ["axe"]


@pytest.mark.parametrize(("struct", "broken"), [(ITEM, []), (NPC, ["axe"])])
def test_a_row_that_moved_to_a_table_that_the_use_may_mean(game, struct, broken):
    game.column("Result", NAME, ROWS)
    game.commit()
    game.items("axe")
    game.table("/Game/DT_Other", struct, ["axe"])
    assert values(game.compare()) == broken


def test_a_use_that_means_another_table(game):
    game.table("/Game/DT_Npcs", NPC, ["wolf_2", "troll"])
    game.code('SpawnNpc("wolf_2");\nPlace("wolf_2"); Place("troll");\nT->FindRow<FNpcRow>("wolf_2", "");')
    assert game.remove("wolf_2") == []


def test_integer_ids_count_only_where_the_place_says_so(game):
    game.table(ITEMS, ITEM, ["1", "2", "3"])
    game.table(
        "/Game/DT_Drops",
        Struct("DropRow", {"ItemID": INT, "Count": INT}),
        {f"d{n}": {"ItemID": n, "Count": n} for n in (1, 2, 3)},
    )
    game.code("Slot.ItemId = 2;\nAddItem(Id, 2); Level = 2;")
    game.blueprint(Object("Default__BP_Chest_C", CHEST, {"ItemId": 2, "Count": 2}))
    game.commit()
    game.table(ITEMS, ITEM, ["1", "3"])
    assert sorted(each["field"] for each in game.compare()) == ["Default__BP_Chest_C.ItemId", "ItemID", "ItemId"]


@pytest.mark.parametrize(("ids", "broken"), [(range(101, 121), ["102"]), (range(1, 300), [])])
def test_numbers_beside_rows_count_unless_every_small_number_is_a_row(game, ids, broken):
    game.table(ITEMS, ITEM, list(map(str, ids)))
    game.column("Reward", INT, [101, 102, 103, 104])
    game.commit()
    game.table(ITEMS, ITEM, [str(id) for id in ids if id != 102])
    assert values(game.compare()) == broken


def test_a_damaged_asset_is_a_gap_only_if_it_holds_the_name(game):
    data = objects("/Game/BP_Chest", Object("Chest", CHEST, {"Contents": ["wolf_2"]}))
    game.write("Content/BP_Chest.uasset", data[:-10])
    assert (game.remove("axe"), game.exit_code) == ([], 0)
    assert (game.remove("axe", "wolf_2"), game.exit_code) == ([], 3)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")
def test_assets_that_other_processes_skim_are_searched_too(game, monkeypatch):
    monkeypatch.setattr(sweep, "processes_for", lambda work, worth_one: 3)
    for name in "ABC":
        chest = Object("Chest", CHEST, {"Contents": ["iron_boots", "saw", "rope"]})
        game.write(f"Content/BP_{name}.uasset", objects(f"/Game/BP_{name}", chest))
    assert sorted(each["file"] for each in game.remove("iron_boots")) == [f"Content/BP_{name}.uasset" for name in "ABC"]


def test_find_row_cannot_be_judged_while_a_table_is_unread(game):
    game.write("Content/DT_More.uasset", table("/Game/DT_More", ITEM, {"net": {}})[:-10])
    game.code('T->FindRow<FItemRow>("net", "");')
    assert ([each["state"] for each in game.check()], game.exit_code) == (["NotEvaluable"], 3)


def test_skipped_paths_are_not_searched(game):
    game.profile(skipPaths=["Source/**"])
    game.code('AddItem("axe");')
    assert game.remove("axe") == []


# Columns that no rule declares


def test_a_column_of_rows_is_judged_with_no_profile(game):
    game.column("Result", NAME, [*ROWS, "None"])
    assert (game.check(), game.exit_code, game.counts) == ([], 0, (len(ROWS), 0))


def test_a_stray_value_warns_with_a_rule_that_makes_it_an_error(game):
    game.column("Result", NAME, [*ROWS, "iron_bots"])
    [finding] = game.check()
    assert (finding["severity"], finding["row"], game.exit_code, game.counts) == ("Warning", "make_8", 0, (8, 1))
    game.profile(rules=[json.loads(finding["message"][finding["message"].index("{") :])])
    assert (game.check(), game.exit_code) == ([], 1)


@pytest.mark.parametrize(("others", "strays"), [(["cave_troll"], ["cave_troll"]), (["cave_troll", "bog_rat"], [])])
def test_one_row_of_another_table_is_a_stray_and_two_are_a_second_target(game, others, strays):
    game.table("/Game/DT_Npcs", NPC, others)
    game.column("Result", NAME, [*ROWS, *others])
    assert values(game.check(), "Warning") == strays


def test_a_short_column_warns_only_of_a_new_value(game):
    game.column("Result", NAME, ["wolf_2", "iron_boots"])
    game.commit()
    game.column("Result", NAME, ["wolf_2", "iron_boots", "sword"])
    assert (values(game.compare(), "Warning"), game.exit_code) == (["sword"], 0)
    assert game.check() == []


def test_counts_and_free_text_are_no_references(game):
    game.table("/Game/DT_Levels", NPC, ["1", "2", "3", "4", "5"])
    game.table("/Game/DT_Npcs", NPC, {f"npc_{n}": {"Health": n} for n in (1, 2, 3, 4, 5, 9)})
    game.column("Word", NAME, ["axe", "saw", "red", "green", "blue"])
    assert (game.check(), game.counts) == ([], (0, 0))


def test_a_large_table_is_searched_for_a_column_that_few_rows_fill(game):
    game.column("Result", NAME, [*["None"] * 3000, *ROWS, "iron_bots"])
    assert (values(game.check(), "Warning"), game.counts) == (["iron_bots"], (len(ROWS), 1))


PACKED = ["axe:1|saw:2", "rope:3", "lamp:1|bow:1|iron_boots:2"]


def test_a_stray_name_in_a_packed_cell_warns_with_a_rule_that_unpacks_it(game):
    game.column("Inputs", STRING, [*PACKED, "", "saw:1|rop:2"])
    [finding] = game.check()
    assert (finding["severity"], finding["field"], finding["value"]) == ("Warning", "Inputs[1]", "rop")
    game.profile(rules=[json.loads(finding["message"][finding["message"].index("{") :])])
    game.check()
    assert [each["value"] for each in game.report["findings"]] == ["rop"]


@pytest.mark.parametrize("row", ["saw", "rope"])
def test_removing_a_row_that_a_packed_cell_names(game, row):
    game.column("Inputs", STRING, PACKED)
    assert values(game.remove(row)) == [row]


def test_a_row_whose_name_looks_packed_is_still_found(game):
    game.items(more=["axe+1", "saw+1"])
    game.column("Result", NAME, ["axe+1", "saw+1"])
    game.commit()
    game.items(more=["saw+1"])
    assert values(game.compare()) == ["axe+1"]


@pytest.mark.parametrize("edit", [{}, {"3": {"Id": "hatchet"}}])
def test_removing_or_changing_an_id_that_a_column_names(game, edit):
    rows = {str(number): {"Id": id} for number, id in enumerate(["saw", "rope", "bow", "axe"])}
    game.table(ITEMS, ITEM, rows)
    game.column("ItemId", NAME, ["saw", "axe", "rope", "saw"])
    game.commit()
    del rows["3"]
    game.table(ITEMS, ITEM, rows | edit)
    assert (values(game.compare()), game.exit_code) == (["axe"], 1)


def test_a_title_is_no_reference_to_a_twin_table_that_is_keyed_by_it(game):
    game.table(ITEMS, ITEM, {row: {"Id": row} for row in ROWS})
    game.table("/Game/DT_Copies", ITEM, {f"c{n}": {"Id": row} for n, row in enumerate([*ROWS, *ROWS, "tin_cup"])})
    assert game.check() == []


# A saved report as the baseline


@pytest.mark.parametrize(
    ("source", "profile", "code"),
    [
        ('AddItem("axe");', {}, 3),
        ('Play("axe");', {}, 0),
        ('T->FindRow<FItemRow>("axe", "");', {}, 1),
        ('AddItem("axe");', {"builtins": {"row-names": "Warning"}}, 0),
    ],
)
def test_a_saved_report_knows_which_rows_are_gone(game, tmp_path_factory, source, profile, code):
    game.code(source)
    game.column("Result", NAME, ROWS[1:])
    game.profile(**profile)
    saved = str(tmp_path_factory.mktemp("saved") / "report.json")
    main(["check", str(game.root), "--output", saved])
    game.output.readouterr()
    game.items("axe")
    game.run("compare", "--base", saved)
    assert game.exit_code == code
    assert any('"axe" in Source/Game/Shop.cpp:1' in each for each in game.report["concerns"]) == (code == 3)
