"""The C++ of a game is respelled at random, in ways that mean the same, and every verdict has to stay."""

import random
from itertools import count

import pytest

from tests.support import asset_writer as w

HULL = w.Enum("EHull", ["Wood", "Iron"])
BOAT = w.Struct("BoatRow", {"Speed": w.INT, "Hull": HULL, "Trait": w.TAG, "Title": w.TEXT})
ROWS = {
    "Skiff": {"Speed": 3, "Hull": "Iron", "Trait": "Trait.Fast", "Title": ("Ui", "Skiff")},
    "Barge": {"Trait": "Trait.Slow", "Title": ("Ui", "Barge")},
}
CALLS = [
    ('Boats->FindRow<FBoatRow>({}, TEXT(""))', "Skiff"),
    ('Boats->FindRow<FBoatRow>({}, TEXT(""))', "Yacht"),
    ('Boats->FindRow<FBoatRow>({}, TEXT(""))', "Raft"),
    ("Manager.AddNativeGameplayTag({})", "Trait.Fast"),
    ("FGameplayTag::RequestGameplayTag({})", "Trait.Slow"),
    ('LOCTABLE_SETSTRING("Ui", {}, "A boat")', "Skiff"),
    ('FText::FromStringTable("Ui", {})', "Welcome"),
    ("LoadObject<UDataTable>(nullptr, {})", "/Game/DT_Boats.DT_Boats"),
    ("LoadObject<UDataTable>(nullptr, {})", "/Game/Zones.Zones"),
    ('UE_LOG(LogTemp, Log, TEXT("%s"), {})', "Raft"),
]
EXPECTED = [
    ("asset-paths", "assetExists", "/Game/Zones.Zones"),
    ("row-names", "missing-row", "Raft"),
    ("row-names", "missing-row", "Yacht"),
    ("row-struct", "enumerator-lost", "Iron"),
    ("tags", "undeclared-tag", "Trait.Slow"),
    ("tags", "undeclared-tag", "Trait.Slow"),
    ("texts", "missing-key", 'LOCTABLE("Ui", "Barge")'),
    ("texts", "missing-key", "Welcome"),
]


class Speller:
    def __init__(self, seed):
        self.chance, self.numbers, self.header, self.source = random.Random(seed), count(), [], []

    def literal(self, text):
        cut = self.chance.randrange(1, len(text))
        left, right = text[:cut], text[cut:]
        ways = [f'"{text}"', f'TEXT("{text}")', f'FName(TEXT("{text}"))', f'R"({text})"', f'/* "{left}" */ "{text}"']
        return self.chance.choice([*ways, f'TEXT("{left}") TEXT("{right}")', f'"{left}" "{right}"'])

    def value(self, written):
        """The same value by another name."""
        name, scope = f"Name{next(self.numbers)}", f"Names{next(self.numbers)}"
        header, source, use = self.chance.choice(
            [
                (f"const FName {name} = {written};", "", name),
                (f"#define {name.upper()} {written}", "", name.upper()),
                (f"namespace {scope} {{ inline const FName {name}{{{written}}}; }}", "", f"{scope}::{name}"),
                (
                    f"struct F{scope} {{ static const FName {name}; }};",
                    f"const FName F{scope}::{name} = {written};",
                    f"F{scope}::{name}",
                ),
                (f"extern GAME_API const FName {name};", f"const FName {name}({written});", name),
                (f"[[nodiscard]] inline FName {name}() {{ return {written}; }}", "", f"{name}()"),
            ]
        )
        self.header.append(header)
        self.source.append(source)
        return use

    def call(self, template):
        """The same call through a wrapper."""
        name, inner = f"DoIt{next(self.numbers)}", template.format("Id")
        header, use = self.chance.choice(
            [
                (f"inline void {name}(const FName& Id) {{ {inner}; }}", f"{name}({{}})"),
                (f"#define {name.upper()}(Id) {inner}", f"{name.upper()}({{}})"),
                (f"namespace Kit {{ void {name}(int32 N, FName Id) {{ {inner}; }} }}", f"Kit::{name}(1, {{}})"),
                (
                    f"class U{name} {{ public: void Run(FName Id) const {{ {inner}; }} }};",
                    f"GetDefault<U{name}>()->Run({{}})",
                ),
            ]
        )
        self.header.append(header)
        return use

    def region(self, text):
        opening, closing = self.chance.choice(
            [("", ""), ("#pragma region A", "#pragma endregion"), ("// {", "/* } */")]
        )
        return f"\n{opening}\n{text}\n{closing}\n"

    def statement(self, template, text):
        written = self.literal(text)
        for _ in range(self.chance.randrange(3)):
            written = self.value(written)
        for _ in range(self.chance.randrange(3)):
            template = self.call(template)
        return self.region(f"{template.format(written)};")

    def types(self):
        before, after = self.chance.choices(["", "[[nodiscard]]", "GAME_API", "alignas(8)"], k=2)
        fields = ["int32 Speed", "EHull Hull", "FGameplayTag Trait", "FText Title"]
        members = "".join(self.region(f"UPROPERTY(EditAnywhere) {each};") for each in fields)
        enum = f"UENUM() enum class EHull : uint8 {{ {self.region('Wood,')} Reed }};"
        return f"{enum} USTRUCT() struct {before} {after} FBoatRow : public FTableRowBase {{ {members} }};"


@pytest.mark.parametrize("seed", range(20))
def test_verdicts_do_not_depend_on_spelling(game, cli, seed):
    speller = Speller(seed)
    statements = "".join(speller.statement(*call) for call in CALLS)
    game.write("Source/Game/Harbour.cpp", f"void UHarbour::Open() {{ {statements} }}")
    game.write("Source/Game/Names.h", "\n".join(speller.header))
    game.write("Source/Game/Names.cpp", "\n".join(speller.source))
    game.write("Source/Game/Rows.h", speller.types())
    game.write("Content/DT_Boats.uasset", w.table("/Game/DT_Boats", BOAT, ROWS))
    findings = cli("check", game.root, "--format", "json").json["findings"]
    assert sorted((each["ruleId"], each["kind"], each["value"]) for each in findings) == EXPECTED
    assert [(each["ruleId"], each["row"]) for each in findings if each["severity"] != "Error"] == [("tags", None)]
