import subprocess
import sys

import pytest

from tests.support import asset_writer as w
from tests.support.projects import game_rule

HEADER = "Source/Game/Rows.h"
TABLE = "Content/DT_Boats.uasset"
CONFIG = "Config/DefaultEngine.ini"
HULL = w.Enum("EHull", ["Wood", "Iron"])
CARGO = w.Struct("Cargo", {"Item": w.NAME, "Tons": w.INT, "Crate": HULL})
BOAT = w.Struct("BoatRow", {"Speed": w.INT, "Hull": HULL, "Draft": w.FLOAT, "Motto": w.STRING, "Hold": w.Array(CARGO)})
ROWS = {
    "Skiff": {"Speed": 3, "Draft": 0.5, "Motto": "Go"},
    "Barge": {"Speed": 1, "Hull": "Iron", "Hold": [{"Item": "Coal", "Tons": 9, "Crate": "Iron"}]},
    "Wreck": {},
}
CODE = """UENUM() enum class EHull : uint8 { Wood, Iron };
USTRUCT() struct FCargo { UPROPERTY() FName Item; UPROPERTY() int32 Tons; UPROPERTY() EHull Crate; };
USTRUCT() struct FBoatRow : public FTableRowBase {
    UPROPERTY() int32 Speed;
    UPROPERTY() EHull Hull;
    UPROPERTY() float Draft;
    UPROPERTY() FString Motto;
    UPROPERTY() TArray<FCargo> Hold;
};
"""


@pytest.fixture
def boats(game):
    game.write(HEADER, CODE)
    game.write(TABLE, w.table("/Game/DT_Boats", BOAT, ROWS))
    return game


def findings(game, rule="row-struct"):
    return [finding for finding in game.review().findings if finding.rule_id == rule]


def summary(game):
    return [(each.kind, each.severity, each.field) for each in findings(game)]


def rows(game):
    return game.workspace().project().table("/Game/DT_Boats").rows()


def compare(cli, game):
    ran = cli("compare", game.root, "--base", "HEAD", "--format", "json")
    return ran.code, [each["kind"] for each in ran.json["findings"] if each["classification"] == "new"]


def test_a_table_that_matches_its_struct_passes(boats):
    [rule] = [each for each in boats.review().rules if each.id == "row-struct"]
    assert (rule.counts.pass_, findings(boats)) == (3, [])


@pytest.mark.parametrize("engine", ["4.27", "5.4"])
@pytest.mark.parametrize(
    ("old", "new", "expected", "said"),
    [
        ("Speed", "Knots", [("field-renamed", "Speed")], "2 rows (Skiff, Barge)"),
        ("Tons", "Weight", [("field-renamed", "Hold.Tons")], "1 row (Barge)"),
        ("Iron", "Steel", [("enumerator-lost", "Hull"), ("enumerator-lost", "Hold.Crate")], "1 row (Barge)"),
        ("FCargo", "FLoad", [("field-retyped", "Hold")], "1 row (Barge)"),
        ("FBoatRow", "FShipRow", [("struct-deleted", None)], "FShipRow"),
    ],
)
def test_a_rename_is_an_error_that_its_redirect_mends(boats, cli, engine, old, new, expected, said):
    boats.write(TABLE, w.table("/Game/DT_Boats", BOAT, ROWS, engine=engine))
    boats.write("Source/Game/Game.Build.cs", "")
    boats.commit()
    boats.edit(HEADER, old, new)
    assert summary(boats) == [(kind, "Error", field) for kind, field in expected]
    assert said in findings(boats)[0].message
    ran = cli("compare", boats.root, "--base", "HEAD", "--format", "json")
    assert ran.code == 1
    lines = {each["message"][each["message"].index(" +") + 1 :] for each in ran.json["findings"]}
    boats.write(CONFIG, "\n".join(["[CoreRedirects]", *lines]))
    assert compare(cli, boats) == (0, [])


def test_a_finding_points_at_the_line_of_the_header(boats):
    boats.edit(HEADER, "Draft", "Depth")
    assert [(each.file, each.line) for each in findings(boats)] == [(HEADER, 6)]


def test_a_redirect_on_a_base_struct_is_followed(boats):
    boats.edit(HEADER, "FTableRowBase {\n    UPROPERTY() int32 Speed;", "FCraft {")
    boats.write("Source/Game/Craft.h", "USTRUCT() struct FCraft : public FTableRowBase { UPROPERTY() int32 Knots; };")
    boats.write(CONFIG, '[CoreRedirects]\n+PropertyRedirects=(OldName="Craft.Speed",NewName="Knots")')
    assert (summary(boats), rows(boats)["Skiff"]["Knots"]) == ([], 3)


def test_a_deleted_field_blocks_nothing_and_is_not_loaded(boats, cli):
    boats.write("Content/DT_Boats.csv", "Name,Speed,Motto\nSkiff,3,Go\nBarge,1,\nWreck,0,\n")
    boats.write(TABLE, w.table("/Game/DT_Boats", BOAT, ROWS))
    boats.commit()
    boats.edit(HEADER, "UPROPERTY() FString Motto;", "")
    assert summary(boats) == [("field-in-source", "Error", "Motto")]
    boats.write("Content/DT_Boats.csv", "Name,Speed\nSkiff,3\nBarge,1\nWreck,0\n")
    assert compare(cli, boats) == (0, ["field-removed"])
    assert "Motto" not in rows(boats)["Skiff"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Speed", "speed"),
        ("int32 Speed", "double Speed"),
        ("FString Motto", "FText Motto"),
        ("FString Motto", "FPrimaryAssetId Motto"),
        ("Wood, Iron", "Iron, Bronze, Wood"),
        ("FTableRowBase {\n    UPROPERTY() int32 Speed;", "FEnginesOwnRow {"),
        (
            "UPROPERTY() int32 Tons; UPROPERTY() EHull Crate; };",
            "}; template<> struct TStructOpsTypeTraits<FCargo> : TStructOpsTypeTraitsBase2<FCargo>"
            "{ enum { WithSerializer = true }; };",
        ),
    ],
)
def test_a_change_that_loses_nothing_is_no_finding(boats, old, new):
    boats.edit(HEADER, old, new)
    assert summary(boats) == []


def test_a_field_that_held_only_its_default_loses_nothing(boats):
    boats.write(TABLE, w.table("/Game/DT_Boats", BOAT, {"Skiff": {"Speed": 7}}))
    boats.edit(HEADER, "Speed", "Knots = 7")
    boats.edit(HEADER, "UPROPERTY() FString Motto;", "")
    assert summary(boats) == []


@pytest.mark.parametrize(
    ("old", "new", "expected", "loaded"),
    [
        ("int32 Speed", "FName Speed", ("field-retyped", "Error", "Speed"), {"Speed": "None"}),
        ("int32 Speed", "TArray<int32> Speed", ("field-retyped", "Error", "Speed"), {"Speed": []}),
        ("float Draft", "int32 Draft", ("field-rounded", "Warning", "Draft"), {"Draft": 0}),
        ("TArray<FCargo>", "TSet<FCargo>", ("field-retyped", "Error", "Hold"), {"Hold": []}),
        ("FName Item", "FString Item", ("field-retyped", "Error", "Hold.Item"), {}),
        ("UPROPERTY() int32 Speed", "UPROPERTY(Transient) int32 Speed", ("field-removed", "Warning", "Speed"), {}),
        ("int32 Speed", "FName Captain", ("field-removed", "Warning", "Speed"), {"Captain": "None"}),
    ],
)
def test_a_changed_field_loads_as_in_the_engine(boats, old, new, expected, loaded):
    boats.edit(HEADER, old, new)
    assert summary(boats) == [expected]
    assert loaded.items() <= rows(boats)["Skiff"].items()


@pytest.mark.parametrize(
    ("declaration", "kind"),
    [
        ("FSlateBrush Picture", "field-renamed"),
        ("FSlateColor IconTint", "field-removed"),
        ("bool bIcon", "field-removed"),
    ],
)
def test_only_a_field_that_can_hold_the_values_is_a_successor(game, declaration, kind):
    game.write(HEADER, f"USTRUCT() struct FRow : FTableRowBase {{ UPROPERTY() {declaration}; }};")
    struct = w.Struct("Row", {"Icon": w.Struct("/Script/SlateCore.SlateBrush", {"Margin": w.INT})})
    game.write(TABLE, w.table("/Game/DT_Boats", struct, {"X": {"Icon": {"Margin": 2}}}))
    assert [each.kind for each in findings(game)] == [kind]


def test_a_field_added_after_another_was_deleted_is_no_rename(boats, cli):
    boats.edit(HEADER, "UPROPERTY() int32 Speed;", "//")
    boats.commit()
    boats.edit(HEADER, "//", "UPROPERTY() int32 Crew;")
    assert compare(cli, boats) == (0, [])


def test_new_fields_have_their_defaults_at_any_depth(boats):
    boats.edit(HEADER, "Hold;", "Hold; UPROPERTY() int32 Crew = 0; UPROPERTY() int32 Seed = Roll();")
    boats.edit(HEADER, "Crate;", "Crate; UPROPERTY() bool bWet = true;")
    assert rows(boats)["Barge"]["Hold"] == [{"Item": "Coal", "Tons": 9, "Crate": "Iron", "bWet": True}]
    table = "/Game/DT_Boats"
    boats.profile(gameRules=[game_rule(table, "Crew min 1", id="crew"), game_rule(table, "Seed min 1", id="seed")])
    assert {each.state.value for each in findings(boats, "crew")} == {"Fail"}
    assert {each.state.value for each in findings(boats, "seed")} == {"NotEvaluable"}


def test_drift_tells_an_edit_from_a_default(game):
    game.write(HEADER, "USTRUCT() struct FRow : FTableRowBase { UPROPERTY() int32 A; UPROPERTY() int32 B = 5; };")
    game.write("Content/T.csv", "Name,A\nX,1\nY,1\nZ,1\n")
    held = {name: {"A": 1, "B": value} for name, value in {"X": 5, "Y": 7, "Z": 7}.items()}
    game.write("Content/T.uasset", w.table("/Game/T", w.Struct("Row", {"A": w.INT, "B": w.INT}), held))
    assert [each.row for each in findings(game, "source-drift")] == ["Y", "Z"]


def test_both_sides_share_a_table_until_its_struct_changes(boats):
    def table():
        return type(first).at(boats.workspace().site, loader=first.loader).project().table("/Game/DT_Boats")

    first = boats.workspace()
    before = table()
    boats.edit(HEADER, "UENUM()", "// A comment.\nUENUM()")
    assert table() is before
    boats.edit(HEADER, "Hold;", "Hold; UPROPERTY() int32 Crew;")
    assert "Crew" in table().fields


def test_a_struct_inside_an_instanced_struct_is_checked(game):
    game.write(HEADER, CODE.replace("Tons", "Weight"))
    struct = w.Struct("Outside", {"Any": w.INSTANCED})
    game.write(TABLE, w.table("/Game/DT_Boats", struct, {"Skiff": {"Any": (CARGO, {"Tons": 2})}}))
    assert summary(game) == [("field-renamed", "Error", "Any.Tons")]
    assert rows(game)["Skiff"]["Any"]["Weight"] == 0


def test_a_struct_that_cannot_be_parsed_is_a_gap(boats):
    boats.edit(HEADER, "int32 Tons", "int32 Tons ?")
    [gap] = [gap for outcome in boats.workspace().review().evaluation.all_outcomes() for gap in outcome.gaps]
    assert (gap.code, gap.subject, gap.file) == ("cpp-header", "FCargo", HEADER)


def test_a_struct_outside_the_project_is_not_applicable(game):
    game.write("Source/Game/Boat.cpp", "")
    game.write(TABLE, w.table("/Game/DT_Boats", BOAT, ROWS))
    [rule] = [each for each in game.review().rules if each.id == "row-struct"]
    assert (rule.counts.pass_, rule.counts.not_applicable, findings(game)) == (0, 3, [])


@pytest.mark.parametrize("has_build_file", [True, False])
def test_a_struct_that_moves_to_another_module_needs_a_redirect(boats, cli, has_build_file):
    boats.commit()
    (boats.root / HEADER).unlink()
    boats.write("Source/Sea/Public/Rows.h", CODE)
    if has_build_file:
        boats.write("Source/Sea/Sea.Build.cs", "")
    assert compare(cli, boats) == (1, ["struct-moved"])
    redirect = '+StructRedirects=(OldName="/Script/Game.BoatRow",NewName="/Script/Sea.BoatRow")'
    assert [each.message.endswith(redirect) for each in findings(boats)] == [True] * has_build_file
    boats.write(CONFIG, f"[CoreRedirects]\n{redirect}")
    assert compare(cli, boats) == (0, [])


def test_a_semicolon_after_a_macro_changes_nothing(boats):
    boats.write(HEADER, CODE.replace("()", "();").replace("Speed", "Knots"))
    assert summary(boats) == [("field-renamed", "Error", "Speed")]


def test_a_redirect_that_leads_away_from_the_struct_is_named_as_the_cause(boats):
    boats.write("Source/Game/Game.Build.cs", "")
    boats.write(CONFIG, '[CoreRedirects]\n+StructRedirects=(OldName="BoatRow",NewName="ShipRow")')
    [finding] = findings(boats)
    assert finding.message.endswith("renames FBoatRow, which is declared, to FShipRow. Delete that line.")


def test_deleting_the_header_of_a_struct_in_use_is_an_error(boats, cli):
    boats.commit()
    (boats.root / HEADER).unlink()
    assert compare(cli, boats) == (1, ["struct-deleted"])


def test_a_project_with_no_row_struct_in_its_code_loads_no_parser(boats):
    boats.write(HEADER, "USTRUCT() struct FOther {};")
    boats.write(TABLE, w.table("/Game/DT_Boats", w.Struct("Row", {"A": w.INT}), {"X": {}}))
    script = (
        "import pathlib, sys; from pytest_rowtether.workspace import Workspace;"
        "print(Workspace.open(pathlib.Path()).review().review.coverage.rows,"
        "'pytest_rowtether.facts.cpp.reader' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=boats.root, text=True).split() == ["1", "False"]


class TestTextOnly:
    @pytest.fixture(autouse=True)
    def _selected(self, game):
        game.write(HEADER, CODE)
        game.profile(tablePaths=["/Game/DT_Boats"])

    def types(self, game, text):
        game.write("Content/DT_Boats.csv", text)
        return {name: str(type) for name, type in game.workspace().project().table("/Game/DT_Boats").fields.items()}

    def test_columns_that_fit_one_struct_get_its_types_and_defaults(self, game):
        assert self.types(game, "Name,Speed,Hull,Draft\nSkiff,,Tin,1\n")["Hull"] == "enum EHull"
        assert rows(game)["Skiff"]["Speed"] == 0
        assert [each.field for each in findings(game, "import")] == ["Hull"]

    @pytest.mark.parametrize("header", ["Speed,Hull", "Speed,Hull,Draft,Colour"])
    def test_too_few_columns_or_a_strange_one_get_none(self, game, header):
        assert set(self.types(game, f"Name,{header}\n").values()) == {"untyped"}

    def test_columns_that_fit_two_structs_get_none(self, game):
        game.write("Source/Game/Twin.h", CODE[CODE.index("USTRUCT() struct FBoatRow") :].replace("Boat", "Raft"))
        assert set(self.types(game, "Name,Speed,Hull,Draft\n").values()) == {"untyped"}

    def test_a_comparison_keeps_the_struct_when_a_field_is_renamed(self, game, cli):
        game.write("Content/DT_Boats.csv", "Name,Speed,Hull,Draft\nSkiff,3,Wood,1\n")
        game.commit()
        game.edit(HEADER, "Speed", "Knots")
        assert compare(cli, game) == (1, ["unknown-column"])


class TestBlueprint:
    OLD = w.Struct("/Game/S_Boat", {"Speed": w.INT, "Motto": w.STRING, "Hull": HULL})
    ROWS = (("Skiff", {"Speed": 3, "Hull": "Iron"}), ("Wreck", {}))

    def change(self, game, fields, **more):
        game.write(TABLE, w.table("/Game/DT_Boats", self.OLD, list(self.ROWS)))
        game.write(
            "Content/S_Boat.uasset", w.blueprint_struct(w.Struct("/Game/S_Boat", fields | {"Hull": HULL}, **more))
        )
        return summary(game)

    def test_a_renamed_or_converted_member_keeps_its_values(self, game):
        assert self.change(game, {"Knots": w.INT}, renamed={"Knots": "Speed"}) == []
        assert self.change(game, {"Speed": w.INT64}) == []

    def test_a_deleted_member_is_a_warning(self, game):
        assert self.change(game, {"Motto": w.STRING}) == [("field-removed", "Warning", "Speed")]
        assert "1 row (Skiff)" in findings(game)[0].message

    def test_a_member_that_was_added_again_is_an_error(self, game):
        assert self.change(game, {"Speed": w.INT}, renamed={"Speed": "Other"}) == [("field-replaced", "Error", "Speed")]

    def test_a_type_that_values_cannot_become_is_an_error(self, game):
        assert self.change(game, {"Speed": w.NAME}) == [("field-retyped", "Error", "Speed")]

    def test_a_cpp_enum_in_a_blueprint_struct_is_checked(self, game):
        game.write(HEADER, CODE.replace("Iron", "Steel"))
        assert self.change(game, {"Speed": w.INT}) == [("enumerator-lost", "Error", "Hull")]


def test_a_composite_that_skips_a_parent_is_an_error(boats):
    boats.write("Content/All.uasset", w.composite("/Game/All", CARGO, ["/Game/DT_Boats"]))
    assert summary(boats) == [("skipped-parent", "Error", None)]
