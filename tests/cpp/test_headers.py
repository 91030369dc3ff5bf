import random

import pytest

from pytest_rowtether.project.code.index import CodeIndex
from pytest_rowtether.unreal.cpp.code import Unreadable
from pytest_rowtether.unreal.cpp.definitions import Definitions
from pytest_rowtether.unreal.redirects import Redirects
from pytest_rowtether.unreal.values import Pairs

FILE = "Source/Game/Row.h"
TYPES = """
UENUM(BlueprintType) enum class EHull : uint8 {
    Iron = 2 UMETA(DisplayName = "Cast, (iron)"), Wood = 0, OakBark, MAX UMETA(Hidden) };
UENUM() namespace EOld { enum Type : int { First, Second }; } UENUM() enum EPlain { EP_One, EP_Two };
USTRUCT() struct FCost { GENERATED_BODY() UPROPERTY() int32 Gold = 3; };
using FCount = int32;
typedef TArray<FName> FNames;
"""


def header(body, base="FTableRowBase"):
    return f"{TYPES}\nUSTRUCT(BlueprintType)\nstruct GAME_API FRow : public {base}\n{{\nGENERATED_BODY()\n{body}\n}};\n"


def define(files, name="FRow"):
    code = CodeIndex({file: text if isinstance(text, bytes) else text.encode() for file, text in files.items()}).types
    return Definitions(code, Redirects()).struct(code.struct(name))


def fields(body, **more):
    return define({FILE: header(body), **more}).type.members


def defaults(body, **more):
    return {name: type.default for name, type in fields(body, **more).items()}


@pytest.mark.parametrize(
    ("declaration", "type", "default"),
    [
        ("int32 X", "int", 0),
        ("int64 X = -1'000LL", "int", -1000),
        ("uint8 X{0x1F}", "int", 31),
        ("int32 X = 010", "int", 8),
        ("int32 X = INDEX_NONE", "int", -1),
        ("int32 X = 2.9f", "int", 2),
        ("int32 X = 2 * Base", "int", None),
        ("FCount X = 4", "int", 4),
        ("float X = 1", "float", 1.0),
        ("double X = (.5e1)", "double", 5.0),
        ("bool X = true", "bool", True),
        ("uint8 X : 1", "bool", False),
        ("uint32 X:1 = 1", "bool", True),
        ("FName X", "name", "None"),
        ('FName X = FName(TEXT("a;b"))', "name", "a;b"),
        ("FName X = NAME_None", "name", "None"),
        ("FName X = NAME_Default", "name", None),
        (r'FString X = "say \"hi\" // }"', "string", 'say "hi" // }'),
        ('FText X = NSLOCTEXT("a", "b", "Hello")', "text", "Hello"),
        ("FText X = FText::GetEmpty()", "text", ""),
        ("class UTexture2D* X = nullptr", "object", "None"),
        ("TObjectPtr<const UTexture2D> X", "object", "None"),
        ("TSubclassOf<class AActor> X = AActor::StaticClass()", "object", None),
        ("TSoftClassPtr<AActor> X", "softObject", "None"),
        ("FGameplayTag X", "tag", "None"),
        ("EHull X", "enum EHull", "Wood"),
        ("EHull X = EHull::Iron", "enum EHull", "Iron"),
        ("EHull X = DefaultHull", "enum EHull", None),
        ("TEnumAsByte<EOld::Type> X{EOld::Second}", "enum EOld", "Second"),
        ("TEnumAsByte<enum EPlain> X = EP_Two", "enum EPlain", "EP_Two"),
        ("ESlateVisibility X", "enum ESlateVisibility", None),
        ("ESlateVisibility X = ESlateVisibility::Hidden", "enum ESlateVisibility", "Hidden"),
        ("FNames X", "array of name", []),
        ("TArray<int32> X = {1}", "array of int", None),
        ("TMap<EHull, TSoftObjectPtr<UObject>> X", "map of enum EHull to softObject", Pairs([])),
        ("float X[EHull::MAX]", "array of float", None),
        ("FCost X", "struct Cost", {"Gold": 3}),
        ("FCost X = FCost(7)", "struct Cost", None),
        ("FVector X = FVector(1.f)", "struct Vector", {"X": 1.0, "Y": 1.0, "Z": 1.0}),
        ("FColor X = FColor(1, 2, 3)", "struct Color", {"R": 1, "G": 2, "B": 3, "A": 255}),
        ("FDataTableRowHandle X", "row handle", {"DataTable": "None", "RowName": "None"}),
        ("FSlateBrush X", "struct SlateBrush", None),
    ],
)
def test_a_declaration_gives_a_type_and_a_default(declaration, type, default):
    [found] = fields(f"UPROPERTY(EditAnywhere)\n{declaration};").values()
    assert (str(found), repr(found.default)) == (type, repr(default))


def test_only_saved_properties_are_fields():
    body = """
        int32 Plain; // UPROPERTY() int32 Commented;
        /* UPROPERTY() int32 Blocked; */
        UPROPERTY(EditAnywhere, Transient) int32 Cache;
        UPROPERTY(meta = (ToolTip = "Not Transient)")) int32 Kept;
        UPROPERTY() int32 Old_DEPRECATED;
        #if WITH_EDITORONLY_DATA
        UPROPERTY() FString Note;
        #endif
        #if 0
          #if WITH_EDITOR
          UPROPERTY() int32 Nested;
          #endif
        UPROPERTY() int32 Off;
        #else
        UPROPERTY() int32 On;
        #endif
        FORCEINLINE int32 Odd() const { STUDIO_MACRO(for) { @ } return 0; }
    """
    definition = define({FILE: header(body)})
    assert (list(definition.type.members), definition.deprecated) == (["Kept", "Note", "On"], {"Old"})


def test_a_property_knows_whether_only_the_editor_has_it():
    body = "#if WITH_EDITORONLY_DATA\nUPROPERTY() int32 A;\n#endif\n#pragma region\nUPROPERTY() int32 B;"
    properties = define({FILE: header(body)}).owners[0].properties
    assert [(each.name, each.is_editor_only) for each in properties] == [("A", True), ("B", False)]


def test_a_call_in_a_method_is_no_method_and_only_traits_give_a_format():
    body = "bool Serialize(FArchive& Ar); void Show() const { PostSerialize(); }"
    traits = "template<> struct TStructOpsTypeTraits<FRow> : B { enum { WithCopy = false, WithSerializer = true }; };"
    assert define({FILE: header(body)}).owners[0].methods == {"Serialize", "Show"}
    assert define({FILE: header(body) + traits}).owners[0].traits == {"WithSerializer"}


def test_a_region_leaves_an_enum_closed():
    enum = "UENUM() enum class EX : uint8 {\n#pragma region Hulls\nA,\n#pragma endregion\nB };"
    assert set(fields("UPROPERTY() EX X;", **{"Source/Game/X.h": enum})["X"].choices) == {"A", "B"}


def test_a_class_is_declared_by_its_name_and_not_by_its_metadata():
    text = 'UCLASS(meta=(DisplayName="Skiff")) class G_API ABoat final : public APawn { UPROPERTY() int32 Oars = 2; };'
    code = CodeIndex({FILE: text.encode()}).types
    assert code.class_("/Script/Game.Boat") == ("ABoat", "APawn", ["Oars"])
    assert not any(map(code.declares, ["/Script/Game.Skiff", "/Script/Game.Pawn", "/Script/Other.Boat"]))


def test_metadata_gives_a_display_name():
    found = fields('UPROPERTY(meta=(DisplayName="Hit points", DataTableImportOptional=true)) int32 HP;')["HP"]
    assert found.display_name == "Hit points"


PAIR = "UPROPERTY() int32 A = 1; UPROPERTY() int32 B = 2;"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("FRow() : A(5) {}", [5, 2]),
        ("FRow() { A = 5; this->B = 6; }", [5, 6]),
        ("FRow() = default; FRow(int32 In) : A(In) {}", [1, 2]),
        ("explicit FRow(int32 In = 9) : A(In) {}", [9, 2]),
        ("FRow() { A += 1; }", [None, 2]),
        ("FRow() { A = B = 7; }", [None, None]),
        ("FRow() { Reset(); }", [None, None]),
        ("FRow() : FRow(3) {} FRow(int32 In) : A(In) {}", [None, None]),
        ("FRow() STUDIO_MACRO(?) : A(5) {}", [5, 2]),
        ("FRow();", [None, None]),
        ("void PostSerialize(const FArchive& Ar);", [None, None]),
    ],
)
def test_a_constructor_settles_defaults_only_where_it_is_plain(code, expected):
    assert list(defaults(f"{code}\n{PAIR}").values()) == expected


def test_a_constructor_is_found_in_another_file():
    other = {"Source/Game/Row.cpp": "FRow::FRow(int32 In) : A(0) {}\nFRow::FRow() : A{8}, B(9) {}\nvoid Later() {}"}
    assert defaults(f"FRow(); {PAIR}", **other) == {"A": 8, "B": 9}


def test_a_base_gives_its_fields_after_the_structs_own():
    found = define({FILE: header("FRow() { Gold = 9; } UPROPERTY() bool Own;", base="FCost")})
    assert (found.type.default, found.is_whole) == ({"Own": False, "Gold": 9}, True)
    assert list(found.type.members) == ["Own", "Gold"]
    assert not define({FILE: header("", base="FRichTextStyleRow")}).is_whole


def test_an_enum_lists_its_choices_with_their_display_names():
    enum = CodeIndex({FILE: TYPES.encode()}).types.enum("/Script/Game.EHull")
    assert [(each.name, each.display_name, each.value) for each in enum.choices] == [
        ("Iron", "Cast, (iron)", 2),
        ("Wood", "", 0),
        ("OakBark", "", 1),
    ]
    choices = fields("UPROPERTY() EHull X;")["X"].choices
    assert (choices["Cast, (iron)"], choices["Oak Bark"], choices["Iron"]) == ("Iron", "OakBark", "Iron")


@pytest.mark.parametrize(
    "enum", ["UENUM(meta=(Bitflags)) enum class EX { A = 1 };", "UENUM() enum class EX { A,\n#if B\nC\n#endif\n};"]
)
def test_an_enum_with_further_values_has_no_choices(enum):
    assert not fields("UPROPERTY() EX X;", **{"Source/Game/X.h": enum})["X"].choices


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp932"])
def test_a_header_is_read_in_any_encoding(encoding):
    text = header('// 表\r\nUPROPERTY(meta=(DisplayName="表")) int32 X = 2;')  # In Shift JIS it ends in a backslash.
    assert define({FILE: text.encode(encoding)}).type.default == {"X": 2}


def test_the_module_tells_two_structs_of_one_name_apart():
    def files(module, gold):
        return {f"Source/{module}/Public/Row.h": header("UPROPERTY() FCost Cost;").replace("= 3", f"= {gold}")}

    both = files("Game", 1) | files("Tools", 2)
    assert define(both, "/Script/Tools.Row").type.default == {"Cost": {"Gold": 2}}
    assert define(both, "/Script/Game.Row").type.default == {"Cost": {"Gold": 1}}
    with pytest.raises(Unreadable, match="both"):
        define(both, "/Script/Other.Row")


def test_a_broken_declaration_spoils_only_its_own_struct():
    files = {FILE: header("UPROPERTY() int32 Two Names = ;")}
    with pytest.raises(Unreadable, match=f"line 13 of {FILE}"):
        define(files)
    assert define(files, "FCost").type.default == {"Gold": 3}


@pytest.mark.parametrize("broken", ["UPROPERTY( int32 Gold", "UPROPERTY() int32 Gold {"])
def test_an_open_bracket_hides_no_later_struct(broken):
    files = {FILE: header("UPROPERTY() int32 X;").replace("UPROPERTY() int32 Gold", broken)}
    assert define(files).type.default == {"X": 0}
    with pytest.raises(Unreadable):
        define(files, "FCost")


def test_structs_that_multiply_without_end_are_refused():
    text = "USTRUCT() struct F0 { UPROPERTY() int32 X; };" + "".join(
        f"USTRUCT() struct F{n + 1} {{ UPROPERTY() F{n} A; UPROPERTY() F{n} B; }};" for n in range(25)
    )
    assert define({FILE: text}, "F25").size < 10**6
    with pytest.raises(Unreadable, match="nested fields"):
        [define({FILE: text}, f"F{number}") for number in range(25)]


@pytest.mark.parametrize("seed", range(4))
def test_a_garbled_header_is_read_or_refused(seed):
    chance = random.Random(seed)
    body = f'FRow() : A(1), V{{1, 2, 3}} {{ B = 2; }} {PAIR} UPROPERTY(meta=(A="b")) TMap<FName, FCost> M;'
    whole = header(body + "UPROPERTY() EHull H = EHull::Iron; UPROPERTY() FVector V; UPROPERTY() FRow Self;").encode()
    pieces = [*(bytes([byte]) for byte in b"(){}<>;:,=\"'#*/\\\n\0\xff"), b"\n#if 0\n", b"/*", b"UPROPERTY(", b"9" * 30]
    outcomes = set()
    for _ in range(150):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data))
            data[at : at + chance.choice([0, 1, 9])] = chance.choice([b"", *pieces])
        code = CodeIndex({FILE: bytes(data)}).types
        try:
            list(code.row_structs())
            struct = code.struct("FRow")
            outcomes.add("read" if struct and Definitions(code, Redirects()).struct(struct) else "absent")
        except Unreadable:
            outcomes.add("refused")
    assert {"read", "refused"} <= outcomes
