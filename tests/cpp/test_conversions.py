"""What the engine does with stored values when a field is declared otherwise."""

import pytest

from tests.support import asset_writer as w

HEADER = "Source/Game/Rows.h"
CONFIG = "Config/DefaultEngine.ini"
TYPES = """
UENUM() enum class EHull : uint8 { Wood, Iron, Gold = 5 };
UENUM() enum class EOdd : uint8 { One = FIRST };
USTRUCT() struct FCrate { UPROPERTY() int32 Tons; };
USTRUCT() struct FOwn { UPROPERTY() int32 Tons; };
template<> struct TStructOpsTypeTraits<FOwn> : Base { enum { WithStructuredSerializeFromMismatchedTag = true }; };
UCLASS() class AShip : public APawn { GENERATED_BODY() };
"""
HULL = w.Enum("EHull", ["Wood", "Iron"])
CRATE = w.Struct("Crate", {"Tons": w.INT})
BRUSH = w.Struct("/Script/SlateCore.SlateBrush", {"Margin": w.INT})
ICON = "/Engine/Icon.Icon"
LOST, NARROWED, UNSURE = ("field-retyped", "Error"), ("field-narrowed", "Error"), ("field-unsure", "NotEvaluable")


def declare(game, members, base="FTableRowBase"):
    game.write(HEADER, f"{TYPES}USTRUCT() struct FRow : public {base} {{\n{members}\n}};")


def store(game, fields, row, **more):
    game.write("Content/T.uasset", w.table("/Game/T", w.Struct("Row", fields), {"X": row}, **more))


def findings(game):
    return [each for each in game.review().findings if each.rule_id == "row-struct"]


def verdicts(game):
    return [(each.kind, each.severity if each.state == "Fail" else each.state) for each in findings(game)]


def redirect(game, *lines):
    game.write(CONFIG, "\n".join(["[CoreRedirects]", *lines]))


@pytest.fixture
def compare(cli, game):
    def run():
        ran = cli("compare", game.root, "--base", "HEAD", "--format", "json")
        return ran.code, [each["kind"] for each in ran.json["findings"] if each["classification"] == "new"]

    return run


@pytest.mark.parametrize(
    ("stored", "value", "declared", "expected"),
    [
        (w.STRING, ICON, "TSoftObjectPtr<UTexture2D>", LOST),
        (w.STRING, ICON, "FSoftObjectPath", None),
        (w.STRING, "A", "FKey", LOST),
        (w.NAME, "A", "FKey", None),
        (w.OBJECT, ICON, "TSoftObjectPtr<UTexture2D>", None),
        (w.SOFT_OBJECT, ICON, "UTexture2D*", None),
        (w.SOFT_OBJECT, ICON, "FSoftObjectPath", LOST),
        (w.SOFT_OBJECT, ICON, "FSlateBrush", LOST),
        (w.SOFT_OBJECT, "None", "FSlateBrush", None),
        (w.Array(w.OBJECT), [ICON], "TArray<FSlateBrush>", LOST),
        (BRUSH, {"Margin": 1}, "FSlateBrush", None),
        (BRUSH, {"Margin": 1}, "FSlateColor", LOST),
        (w.VECTOR, (1, 2, 3), "FVector3f", None),
        (w.VECTOR, (1, 2, 3), "FIntVector", LOST),
        (w.VECTOR, (1, 2, 3), "FTransform", LOST),
        (w.FLOAT, 1.5, "FScalableFloat", None),
        (w.STRING, "A", "FPerPlatformFloat", LOST),
        (CRATE, {"Tons": 1}, "FInstancedStruct", LOST),
        (w.INSTANCED, (CRATE, {"Tons": 1}), "FCrate", LOST),
        (w.INSTANCED, (CRATE, {"Tons": 1}), "TInstancedStruct<FCrate>", None),
        (w.Map(CRATE, w.INT), [({"Tons": 1}, 1)], "TMap<FVector, int32>", LOST),
        (w.INT, 1, "FOwn", UNSURE),
        (w.INT, 1, "TOptional<int32>", UNSURE),
        (w.Optional(w.INT), 1, "TOptional<int32>", None),
        (w.Optional(w.INT), 1, "TOptional<FName>", LOST),
        (w.INT, 255, "uint8", None),
        (w.INT, 256, "uint8", NARROWED),
        (w.INT, -1, "uint32", NARROWED),
        (w.FLOAT, 300.0, "uint8", NARROWED),
        (w.Array(w.INT64), [1, 2**40], "TArray<int32>", NARROWED),
        (w.Map(w.INT, w.INT), [(300, 1)], "TMap<uint8, int32>", NARROWED),
        (w.INT, 1, "bool", None),
        (w.INT, 2, "bool", ("field-rounded", "Warning")),
        (w.INT, 5, "EHull", None),
        (w.INT, 2, "EHull", NARROWED),
        (w.INT, 1, "EOdd", UNSURE),
        (w.INT, 1, "ECollisionChannel", UNSURE),
        (HULL, "Iron", "ECollisionChannel", UNSURE),
        (HULL, "Iron", "int32", None),
        (w.Enum("EGone", ["A", "B"]), "B", "int32", UNSURE),
    ],
)
def test_only_what_the_engine_is_known_to_convert_passes(game, stored, value, declared, expected):
    declare(game, f"UPROPERTY() {declared} F;")
    store(game, {"F": stored}, {"F": value})
    assert verdicts(game) == ([expected] if expected else [])


@pytest.mark.parametrize(("held", "lost"), [("Wet | Hot", []), ("Wet | Cold", ["Cold"]), ("Cold", ["Cold"])])
def test_a_flag_that_its_enum_has_lost(game, held, lost):
    declare(game, "UPROPERTY() EFlags F;")
    game.write("Source/Game/Flags.h", "UENUM(meta=(Bitflags)) enum class EFlags : uint8 { Wet = 1, Hot = 2 };")
    store(game, {"F": w.Enum("EFlags", [held])}, {"F": held})
    assert [each.value for each in findings(game)] == lost


def test_a_number_loads_as_the_entry_that_has_it(game):
    declare(game, "UPROPERTY() EHull F;")
    store(game, {"F": w.INT}, {"F": 5})
    assert game.workspace().project().table("/Game/T").rows() == {"X": {"F": "Gold"}}


def test_an_old_map_does_not_show_that_its_key_derives_from_a_tag(game):
    declare(game, "UPROPERTY() TMap<FUITag, int32> F;")
    store(game, {"F": w.Map(w.TAG, w.INT)}, {"F": [("A.B", 1)]}, engine="4.27")
    assert verdicts(game) == []


@pytest.mark.parametrize(
    ("saved", "value", "now", "expected"),
    [(w.INT, 300, w.BYTE, NARROWED), (CRATE, {"Tons": 1}, w.Struct("Barrel", {"Tons": w.INT}), LOST)],
)
def test_a_blueprint_member_is_judged_alike(game, saved, value, now, expected):
    game.write("Content/T.uasset", w.table("/Game/T", w.Struct("/Game/S", {"F": saved}), {"X": {"F": value}}))
    game.write("Content/S.uasset", w.blueprint_struct(w.Struct("/Game/S", {"F": now})))
    assert verdicts(game) == [expected]


@pytest.mark.parametrize(
    "added",
    [
        "FTransform New",
        "TArray<FSlateBrush> New",
        "FInstancedStruct New",
        "FDataTableRowHandle New = Pick()",
        "FOwn New",
    ],
)
@pytest.mark.parametrize("has_source", [False, True])
def test_a_new_field_has_lost_nothing_and_holds_nothing(game, compare, added, has_source):
    declare(game, "UPROPERTY() FCrate F;")
    store(game, {"F": CRATE}, {"F": {"Tons": 1}})
    if has_source:
        game.write("Content/T.csv", "Name,F\nX,(Tons=1)\n")
    game.commit()
    declare(game, f"UPROPERTY() FCrate F; UPROPERTY() {added};")
    assert compare() == (0, [])
    game.edit(HEADER, "struct FCrate {", f"struct FCrate {{ UPROPERTY() {added.replace('FOwn', 'FKey')};")
    assert compare() == (0, [])


class TestRedirects:
    @pytest.fixture(autouse=True)
    def _stored(self, game):
        game.write("Source/Game/Game.Build.cs", "")
        store(game, {"Speed": w.INT, "Crew": w.NAME}, {"Speed": 3, "Crew": "Bo"})

    def test_a_chain_is_not_followed_and_the_remedy_names_the_stored_field(self, game):
        declare(game, "UPROPERTY() int32 Pace; UPROPERTY() FName Crew;")
        steps = [("Speed", "Knots"), ("Knots", "Pace")]
        redirect(game, *(f'+PropertyRedirects=(OldName="Row.{old}",NewName="Row.{new}")' for old, new in steps))
        [finding] = findings(game)
        redirect(game, "+" + finding.advice.partition(" +")[2])
        assert (finding.severity, findings(game)) == ("Error", [])

    @pytest.mark.parametrize("engine", ["4.27", "5.4"])
    @pytest.mark.parametrize(("module", "expected"), [("Game", []), ("Gaem", [("field-renamed", "Error")])])
    def test_the_module_counts(self, game, engine, module, expected):
        store(game, {"F": CRATE}, {"F": {"Tons": 1}}, engine=engine)
        declare(game, "UPROPERTY() FCrate F;")
        game.edit(HEADER, "FCrate { UPROPERTY() int32 Tons", "FCrate { UPROPERTY() int32 Weight")
        redirect(game, f'+PropertyRedirects=(OldName="/Script/{module}.Crate.Tons",NewName="Weight")')
        assert verdicts(game) == expected

    def test_a_redirect_left_from_an_undone_rename_applies_only_out_of_order(self, game):
        redirect(game, '+PropertyRedirects=(OldName="Row.Speed",NewName="Knots")')
        declare(game, "UPROPERTY() int32 Speed; UPROPERTY() FName Crew;")
        assert findings(game) == []
        declare(game, "UPROPERTY() FName Crew; UPROPERTY() int32 Speed;")
        assert [each.advice for each in findings(game)] == ["Delete that line."]

    def test_a_second_rename_of_a_struct_names_the_first_redirect(self, game):
        declare(game, "UPROPERTY() int32 Speed; UPROPERTY() FName Crew;")
        game.edit(HEADER, "FRow", "FThird")
        redirect(game, '+StructRedirects=(OldName="Row",NewName="Second")')
        assert "lead the redirect of Row to Third too" in findings(game)[0].advice

    @pytest.mark.parametrize(
        ("changes", "is_lost"),
        [
            ("", False),
            (',ValueChanges=(("Wood","Oak"))', True),
            (',ValueChanges=(("Wood","Oak"),("Iron","Iron"))', False),
        ],
    )
    def test_a_renamed_enum_with_value_changes_must_list_every_entry(self, game, changes, is_lost):
        store(game, {"F": HULL}, {"F": "Iron"})
        declare(game, "UPROPERTY() EHull F;")
        game.edit(HEADER, "EHull", "EKeel")
        redirect(game, f'+EnumRedirects=(OldName="/Script/Game.EHull",NewName="/Script/Game.EKeel"{changes})')
        assert verdicts(game) == [("enumerator-lost", "Error")] * is_lost

    def test_a_struct_in_an_instanced_struct_needs_its_redirect(self, game):
        store(game, {"F": w.INSTANCED}, {"F": (CRATE, {"Tons": 1})})
        declare(game, "UPROPERTY() FInstancedStruct F;")
        game.edit(HEADER, "FCrate", "FBox9")
        assert [(each.kind, each.field) for each in findings(game)] == [("struct-deleted", "F")]
        redirect(game, '+StructRedirects=(OldName="Crate",NewName="Box9")')
        assert findings(game) == []


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", [("field-deprecated", "Warning")]),
        ("FRow() : Speed_DEPRECATED(0) {}", [("field-deprecated", "Warning")]),
        ("UPROPERTY() int32 Knots;", [("field-deprecated", "Error")]),
        ("UPROPERTY() int32 Knots; void PostSerialize(const FArchive& Ar) { Knots = Speed_DEPRECATED; }", []),
    ],
)
def test_a_deprecated_field_is_not_cooked_unless_code_carries_it_over(game, more, expected):
    game.write(HEADER, f"USTRUCT() struct FRow : FTableRowBase {{ UPROPERTY() int32 Speed_DEPRECATED; {more} }};")
    store(game, {"Speed": w.INT}, {"Speed": 3})
    assert verdicts(game) == expected


def test_a_field_that_becomes_editor_only_is_a_warning(game, compare):
    declare(game, "UPROPERTY() int32 F;")
    store(game, {"F": w.INT}, {"F": 3})
    game.commit()
    declare(game, "#if WITH_EDITORONLY_DATA\nUPROPERTY() int32 F;\n#endif")
    assert compare() == (0, ["field-editor-only"])


@pytest.mark.parametrize(
    ("base", "members", "expected"),
    [
        ("FGameplayTagTableRow", "UPROPERTY() int32 Knots;", (1, ["field-renamed"])),
        ("FGameplayTagTableRow", "", (0, ["field-removed"])),
        ("FOtherPluginRow", "", (3, ["field-unsure"])),
    ],
)
def test_the_baseline_shows_that_a_field_was_not_of_an_engine_base(game, compare, base, members, expected):
    declare(game, "UPROPERTY() int32 Speed;", "FGameplayTagTableRow")
    store(game, {"Speed": w.INT, "DevComment": w.STRING}, {"Speed": 3, "DevComment": "Fast"})
    game.commit()
    declare(game, members, base)
    assert compare() == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("UTexture2D*", "TObjectPtr<UTexture2D>", (0, [])),
        ("UTexture2D*", "TSoftObjectPtr<UTexture>", (0, [])),
        ("UPluginThing*", "UObject*", (0, [])),
        ("AShip*", "AActor*", (0, [])),
        ("UTexture2D*", "UPaperSprite*", (1, ["field-retyped"])),
        ("AShip*", "UDataAsset*", (1, ["field-retyped"])),
        ("UTexture*", "UTexture2D*", (0, ["field-repointed"])),
        ("UTexture2D*", "UPluginThing*", (0, ["field-repointed"])),
    ],
)
def test_a_pointer_to_another_class(game, compare, old, new, expected):
    declare(game, f"UPROPERTY() {old} F;")
    store(game, {"F": w.OBJECT}, {"F": ICON})
    game.commit()
    declare(game, f"UPROPERTY() {new} F;")
    assert compare() == expected
    store(game, {"F": w.OBJECT}, {"F": "/Engine/Other.Other"})
    assert compare() == (0, [])


def test_the_last_entry_of_a_blueprint_enum_is_no_deleted_one(game):
    kind = w.Enum("/Game/E_Kind", ["Raft", "Ship"])
    game.write("Content/E_Kind.uasset", w.blueprint_enum(kind))
    kind.stored_name = lambda choice: "E_MAX"
    store(game, {"F": kind}, {"F": "Ship"})
    assert findings(game) == []


@pytest.mark.parametrize(
    ("stored", "value", "old", "new", "expected"),
    [
        (w.Static(w.INT, 3), [1, 2, 3], "int32 F[3]", "int32 F[2]", (1, ["field-narrowed"])),
        (w.Static(w.INT, 3), [1, 2, 0], "int32 F[3]", "int32 F[2]", (0, [])),
        (w.Static(w.INT, 3), [1, 2, 3], "int32 F[3]", "int32 F[4]", (0, [])),
        (w.Static(w.INT, 2), [1, 2], "int32 F[2]", "TArray<int32> F", (3, ["field-unsure"])),
        (w.Map(w.INT, w.VECTOR), {1: (1, 2, 3)}, "TMap<int, FVector> F", "TMap<int, FQuat> F", (3, ["field-unsure"])),
        (w.Map(w.INT, CRATE), {1: {"Tons": 1}}, "TMap<int, FCrate> F", "TMap<int, FKey> F", (3, ["field-unsure"])),
        (w.Map(w.INT, CRATE), {1: {"Tons": 1}}, "TMap<int, FCrate> F", "TMap<int, FOwn> F", (0, [])),
    ],
)
def test_the_baseline_shows_the_shape_that_an_asset_does_not_record(game, compare, stored, value, old, new, expected):
    declare(game, f"UPROPERTY() {old};")
    store(game, {"F": stored}, {"F": value}, engine="4.27")
    game.commit()
    declare(game, f"UPROPERTY() {new};")
    assert compare() == expected
