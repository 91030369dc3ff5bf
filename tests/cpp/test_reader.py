"""What the reader of code makes of literals, directives and any text at all."""

import random

import pytest

from pytest_rowtether.cache import plain
from pytest_rowtether.checks.tags.native import native_tags
from pytest_rowtether.facts.cpp.reader import read_code
from pytest_rowtether.project.code.index import CodeIndex
from pytest_rowtether.project.code.places import places_in, strings_in
from pytest_rowtether.references.code_lookups import code_lookups

PLAIN = {"call": "", "argument": 0, "template": "", "receiver": "", "variable": "", "is_operand": False, "line": 1}


def index(source, file="Source/A.cpp"):
    return CodeIndex({file: source if isinstance(source, bytes) else source.encode()}), file


def described(source, text="axe", file="Source/A.cpp"):
    """How the one literal with the text differs from a bare one."""
    code, file = index(source, file)
    [(site, context)] = [place for place in places_in(code, file) if place.site.node.text == text]
    call = context.call
    facts = call.name, context.argument, call.type, context.receiver, context.variable, context.is_operand
    return {name: fact for name, fact in zip(PLAIN, (*facts, code.line(site)), strict=True) if fact != PLAIN[name]}


def strings(source):
    return [place.site.node.text for place in strings_in(*index(source))]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('AddItem(TEXT("axe"), 1);', {"call": "AddItem"}),
        ('Bag->Give(Get(a, b), {1, 2}, FName(TEXT("axe")));', {"call": "Give", "argument": 2, "receiver": "Bag"}),
        ('T->FindRow<FItem>("axe", "");', {"call": "FindRow", "template": "FItem", "receiver": "T"}),
        ('Make<A, TArray<B>>(1, "axe");', {"call": "Make", "template": "A TArray B", "argument": 1}),
        ('Log(TEXT("%s"), *Describe("axe"));', {"call": "Describe"}),
        ('const FName Tool = TEXT("axe");', {"variable": "Tool"}),
        ('static const FName Tool(TEXT("axe"));', {"variable": "Tool"}),
        ('void F() { MY_LOG(Error) const FName Tool = "axe"; }', {"variable": "Tool"}),
        ('FName Saw("saw"), Tool{"axe"};', {"variable": "Tool"}),
        ('TArray<FName> Tools = {"saw", FName("axe")};', {"variable": "Tools"}),
        ('TArray<FName> Tools{"saw", "axe"};', {"variable": "Tools"}),
        ('const TCHAR* Tools[] = {TEXT("axe")};', {"variable": "Tools"}),
        ('Slot.Item = bBig ? "saw" : "axe";', {"variable": "Item"}),
        ('if (Slot->Item == FName("axe")) {}', {"variable": "Item"}),
        ('if (A && Item.ToString() != "axe") {}', {"variable": "Item"}),
        ('if ("axe" == Slot.Item) {}', {"variable": "Item"}),
        ('Counts["axe"] = 2;', {"variable": "Counts"}),
        ('A::A() : Count{1}, Tool("axe") {}', {"variable": "Tool"}),
        ('UFUNCTION(Category = "axe") void F(FName Tool = "axe");', {"variable": "Tool"}),
        ('#define TOOL TEXT("axe")\nint a;', {"variable": "TOOL"}),
        ('#define TOOL "saw"\r\nvoid F() { return "axe"; }', {"line": 2}),
        ('Tool = 1; Run([]() { return "axe"; });', {}),
        ('void F() { EACH(Slot) { Give("axe"); } }', {"call": "Give"}),
        ('struct A { bool operator==(const A& B) const { return Has("axe"); } };', {"call": "Has"}),
        ('Name = TEXT("axe") + Suffix;', {"variable": "Name", "is_operand": True}),
        ('/* a\n b */ F(\n"a"\nTEXT("xe"));', {"call": "F", "line": 3}),
        ('F(R"x(axe)x", \'"\');', {"call": "F"}),
        ('F(L"\\u0061xe");', {"call": "F"}),
        ('#if 0\n#if A\n"axe"\n#endif\n#else\nF("axe");\n#endif', {"call": "F", "line": 6}),
        ('void F() {\n#if A\nif (B) {\n#else\nif (C) {\n#endif\n} }\nG("axe");', {"call": "G", "line": 8}),
    ],
)
def test_a_string_knows_where_it_stands(source, expected):
    assert described(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("GiveItem(Player, 1001);", {"call": "GiveItem", "argument": 1}),
        ("switch (Slot.ItemId) { case 7: { break; } case 1001: break; }", {"variable": "ItemId"}),
        ("Find(*FString::FromInt(1001));", {"call": "Find"}),
        ("Id = Base + FString::FromInt(1001);", {"variable": "Id", "is_operand": True}),
        ("Id = -1001;", {"variable": "Id", "is_operand": True}),
    ],
)
def test_an_integer_knows_where_it_stands(source, expected):
    assert described(source, "1001") == expected


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("A.as", 'class A : AActor { UFUNCTION()\nvoid Open() { Bag.Give(n"axe"); } }'),
        (
            "A.cs",
            'namespace Game; [UClass] public class A : AActor { // Give("axe")\nvoid Open() { Bag.Give("axe"); } }',
        ),
        ("A.lua", "--[[ Give('axe') ]] function M:Open() local Count = #Bag -- 'axe'\nself.Bag:Give('axe') end"),
        ("A.ts", "export class A { open(): void { let count = 1 // `axe`\nthis.Bag.Give(`axe`) } }"),
    ],
)
def test_a_script_is_read_like_cpp(file, source):
    assert described(source, file=file) == {"call": "Give", "receiver": "Bag", "line": 2}


def test_what_is_not_compiled_is_left_out():
    assert strings('#include "axe"\n// "axe" \\\n"axe"\n/* "axe" */ float a = 1.5f;\n#if 0\n"axe"\n#endif\n') == []


def test_comment_marks_inside_a_string_are_text():
    assert strings('F("http://a", "/*", "b\\"c");') == ["http://a", "/*", 'b"c']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_literal_knows_its_bytes_in_any_encoding(encoding):
    code, file = index('// 斧\nF(TEXT("도끼"), "a\\tb", "c" "d");'.encode(encoding))
    nodes = [place.site.node for place in strings_in(code, file)]
    assert [code.files[file][node.start : node.end].decode() for node in nodes] == ["도끼", "", ""]


@pytest.mark.parametrize(
    ("file", "source", "expected"),
    [
        ("Source/Game/A.cpp", 'F("a");\n#if WITH_DEV_AUTOMATION_TESTS\nF("b");\n#else\nF("c");\n#endif', [0, 1, 0]),
        ("Source/Game/A.cpp", '#if !WITH_AUTOMATION_TESTS\nF("a");\n#endif', [0]),
        ("Source/Game/A.cpp", 'F("a"); IMPLEMENT_SIMPLE_AUTOMATION_TEST(T, "b", 0)', [1, 1]),
        ("Source/Game/A.cpp", 'F("a"); TEST_CLASS(T, B) { void G() { F("b"); } };', [1, 1]),
        ("Source/Game/Tests/Helpers.cpp", 'F("a");', [1]),
        ("Source/Game/Boat.spec.cpp", 'F("a");', [1]),
        ("Source/Test/Boat.cpp", 'F("a");', [0]),
    ],
)
def test_tests_are_known_by_guard_macro_or_path(file, source, expected):
    code, file = index(source, file)
    assert [code.is_test(place.site) for place in strings_in(code, file)] == expected


def test_facts_are_plain_data():
    facts = read_code(b'namespace A { void F() { Run([](FName Id) { G(Id, "a"); }); } }', "cpp")
    again = plain.loads(plain.dumps(facts))
    assert [(each.body, each.outer and each.outer.name) for each in again.functions] == [
        (each.body, each.outer and each.outer.name) for each in facts.functions
    ]


def test_a_web_of_wrappers_hides_no_direct_caller():
    calls = {level: "".join(f"L{level}x{n}(Id);" for n in range(6)) for level in range(8)} | {-1: "Get(Id);"}
    web = "".join(f"void L{level}x{n}(FName Id) {{ {calls[level - 1]} }}" for level in range(8) for n in range(6))
    code, _ = index(f'void Get(FName Id) {{ T->FindRow<FA>(Id, ""); }} {web} void F() {{ Get("axe"); }}')
    assert [each.value.text for each in code_lookups(code)] == ["axe"]


def test_macros_that_call_each_other_come_to_an_end():
    code, _ = index("#define A(N) M.AddNativeGameplayTag(#N); B(N)\n#define B(N) A(N)\nA(Boat.Fast)")
    assert native_tags(code).tags == {"Boat.Fast"}


def read_all(source, file="Source/A.h"):
    code, file = index(source, file)
    code_lookups(code), native_tags(code)
    return [(code.line(site), site.node.text.encode()) for site, _ in places_in(code, file)]


@pytest.mark.parametrize("file", ["Source/A.h", "A.lua"])
def test_any_text_can_be_read(file):
    pieces = [*"(){}[]<>,;=\"'\\\n*+.#:?!~", "==", "//", "/*", "*/", "TEXT", "FName", "F", "A", "12", '"a"', "::", "()"]
    pieces += [
        "#define ",
        "#if 0\n",
        "#if A\n",
        "#else\n",
        "#endif\n",
        'R"(',
        "->",
        "\\ud800",
        "<A>",
        "{}",
        "F(FName A)",
    ]
    pieces += ["switch", "case", "if", "else", "return", "struct", "enum", "namespace", "template", "using", "typedef"]
    pieces += ["UPROPERTY()", "UMETA", "USTRUCT()", "UENUM()", "UCLASS()", "T->FindRow<FA>", "M.AddNativeGameplayTag"]
    pieces += ["T.GetRowMap()", "M.Add", ".Key"]
    chance = random.Random(13)
    for _ in range(3000):
        source = " ".join(chance.choices(pieces, k=chance.randrange(30)))
        assert all(1 <= line <= source.count("\n") + 1 for line, _ in read_all(source, file))


@pytest.mark.parametrize(
    "piece", ["(", "{", "F(", "[]{", "A<", "if (A) ", "A = ", "A ? B : ", "!", "A.", "namespace A {"]
)
def test_nesting_without_end_hides_no_literal(piece):
    assert (1, b"axe") in read_all(f'void F() {{ {piece * 2000} T->FindRow<FA>("axe")')
