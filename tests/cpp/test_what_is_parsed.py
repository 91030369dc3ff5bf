"""A file is parsed only if it may declare what is asked for, however that is spelled."""

import pytest

from pytest_rowtether.project.code.calls import definitions
from pytest_rowtether.project.code.index import CodeIndex
from pytest_rowtether.project.code.variables import with_bases
from pytest_rowtether.references.code_lookups import code_lookups


def index(**files):
    return CodeIndex({f"Source/{name}.cpp": text.encode() for name, text in files.items()})


@pytest.fixture
def parsed(monkeypatch):
    files, read = [], CodeIndex._read
    monkeypatch.setattr(CodeIndex, "_read", lambda code, file: files.append(file) or read(code, file))
    return files


@pytest.mark.parametrize(
    "source",
    [
        "FName Pick() { return A; }",
        "FName\nUShop::Pick(int32 A = Max(1, Min(2, F(3)))) const\n{ return A; }",
        "const FName&Pick(const TCHAR* A = TEXT(\":)\"), char B = ')', FVector C = {}) noexcept(true) { return A; }",
        "FName Pick(int32 A, // 1) the first\n int32 B /* 2) the other; */) // Picks.\n{ return A; }",
        "// It picks.\nPick(int32 A) : B(A) {}",
        "void F() { auto Pick = [&](int32 A) { return A; }; }",
        "#define Pick(A) B(A)",
        'FName Pick(FText A = F(G(H(I(J(TEXT("x"))))))) { return A; }',
        "FName Pick(FName A = TEXT(\"\\\"(\"), char B = '\\'') { return A; }",
        "FString&& Pick(FName A) noexcept(noexcept(F(A))) { return A; }",
        "template <class T> FName Pick(T A) requires (TIsName<T>::Value) { return A; }",
        "auto Pick(FName A) -> decltype(A) { return A; }",
        "struct FShop { FName Pick() const& { return A; } };",
        "struct FShop { FName Pick() && { return A; } };",
    ],
)
def test_a_definition_is_found(source):
    assert [each.function.name for each in definitions(index(A=source), "Pick")] == ["Pick"]


@pytest.mark.parametrize(
    "statement",
    [
        "if (Pick(A)) { }",
        "if (A &&\n Pick(B) && C) { }",
        "return Pick(A) ? F(B) : C;",
        "for (auto& A : Shop->Pick()) { }",
    ],
)
def test_a_call_is_no_reason_to_parse_a_file(statement, parsed):
    assert (definitions(index(A=f"void F() {{ {statement} }}"), "Pick"), parsed) == ([], [])


@pytest.mark.parametrize(
    "declaration",
    [
        'namespace Ids { const FName Axe = "axe"; }',
        'namespace Game::Ids // of rows\n{ const FName Axe("axe"); }',
        'struct GAME_API Ids final : FBase { static inline const FName Axe{"axe"}; };',
        'const FName Ids::Axe = "axe";',
        'namespace Ids [[deprecated]] { const FName Axe = "axe"; }',
    ],
)
def test_a_constant_is_found_in_its_scope_and_its_other_users_are_not_parsed(declaration, parsed):
    code = index(A='void F() { T->FindRow<FA>(Ids::Axe, ""); }', B=declaration, C="void G() { Ids::Saw(Axe); }")
    assert ([each.value.text for each in code_lookups(code)], parsed) == (["axe"], ["Source/A.cpp", "Source/B.cpp"])


def test_a_base_is_found_after_a_comment_of_any_length_about_a_class():
    for length in range(0, 600, 7):
        code = index(A=f"/** Base class for {'x' * length} */ UCLASS() class GAME_API APier : public ADock {{ }};")
        assert with_bases(code, "APier") == ["APier", "ADock"]


def test_a_search_gives_the_same_after_many_others():
    code = index(A="UShop::~UShop() {}")
    assert [code.files_with(f"Word{number}") for number in range(100)] == [[]] * 100
    assert code.files_with("~UShop") == code.files_with("UShop") == ["Source/A.cpp"]
