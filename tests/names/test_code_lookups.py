"""Rows that code names through constants, wrappers and maps."""

import pytest

from pytest_rowtether.references.mentions import uses_by_value
from tests.names import test_row_names
from tests.names.test_row_names import ITEM, ITEMS, NPC, values

game = test_row_names.game

FIND = 'Items->FindRow<FItemRow>({}, TEXT(""))'
QUIET = 'Items->FindRow<FItemRow>("NAME", TEXT(""), false)'
REGISTRY = "class UShop : public UObject { const FItemRow* FindWare(FName Id) const; TMap<FName, FItemRow*> Cache; };"
SEARCH = "const FItemRow* UShop::FindWare(FName Id) const { auto* Row = Cache.Find(Id); return Row ? *Row : nullptr; }"
FILLS = [
    "for (auto& Pair : Items->GetRowMap()) Cache.Add(Pair.Key, reinterpret_cast<FItemRow*>(Pair.Value));",
    "for (auto& Pair : Items->GetRowMap()) { auto* Row = (FItemRow*)Pair.Value; Cache.Emplace(Pair.Key, Row); }",
    f"TArray<FName> Ids = Items->GetRowNames(); for (FName Id : Ids) Cache.Add(Id, {FIND.format('Id')});",
    'Items->ForeachRow<FItemRow>("", [this](const FName& Id, const FItemRow& Row) { Cache.Add(Id, &Row); });',
]


def write(game, header, source, name):
    game.write("Source/Game/Shop.h", header.replace("NAME", name))
    game.code(source.replace("NAME", name))


def find(argument):
    return f"void UShop::Open() {{ {FIND.format(argument)}; }}"


CERTAIN = [
    ('namespace Ids { inline const FName Tool = TEXT("NAME"); }', find("Ids::Tool")),
    ('#define TOOL TEXT("NAME")', find("FName(TOOL)")),
    ('#define PREFIX ""\nconstexpr auto Tool = PREFIX "NAME";', find("Tool")),
    ("class UShop { static const FName Tool; };", 'const FName UShop::Tool("NAME");' + find("Tool")),
    ('class UBase { FName Tool = "NAME"; }; class UShop : public UBase {};', find("Tool")),
    ("class UShop { FName Tool; };", 'UShop::UShop() : Tool("NAME") {}' + find("this->Tool")),
    ('struct FIds { static FName Tool() { return "NAME"; } };', find("FIds::Tool()")),
    ("", f'void F() {{ for (FName Id : {{"saw", "NAME"}}) {FIND.format("Id")}; }}'),
    (f"inline auto FindWare(FString Id) {{ return {FIND.format('FName(*Id)')}; }}", 'void F() { FindWare("NAME"); }'),
    (f"#define WARE(Id) {FIND.format('#Id')}", "void F() { WARE(NAME); }"),
    (
        'class UShop { template <class T> T* Row(FName Id) { return Items->FindRow<T>(Id, ""); } };',
        "void Sell(UShop* Shop, FName Id) { if (Id.IsNone()) return; Shop->Row<FItemRow>(Id); }"
        'void F() { Sell(S, "NAME"); }',
    ),
    *(
        (REGISTRY, f'void UShop::Fill() {{ {fill} }} {SEARCH} void F() {{ Get()->FindWare("NAME"); }}')
        for fill in FILLS
    ),
    (
        "",
        f'void AShop::Buy_Implementation(FName Id) {{ {FIND.format("Id")}; }} void AShop::F() {{ Buy("NAME"); }}',
    ),
    ("void Show(FName& Id) { Log(Id); }", f'void F() {{ FName Id = "NAME"; Show(Id); {FIND.format("Id")}; }}'),
    ("", f"void F() {{ {QUIET}->Price; }}"),
    ("", f'void F() {{ auto* Row = {QUIET}; if (!Row) {{ UE_LOG(L, Error, TEXT("")); return; }} }}'),
    ("", f"void F() {{ Grid->AddRow(Label); {FIND.format(chr(34) + 'NAME' + chr(34))}; }}"),
]


@pytest.mark.parametrize(("header", "source"), CERTAIN)
def test_a_name_is_followed_to_its_lookup(game, header, source):
    write(game, header, source, "club")
    assert (values(game.check()), game.exit_code) == (["club"], 1)
    write(game, header, source, "axe")
    assert game.check() == []
    assert values(game.remove("axe")) == ["axe"]


@pytest.mark.parametrize(
    "source",
    [
        f"void F() {{ auto* Row = {QUIET}; if (!Row) Row = &Default; }}",
        f"void F() {{ const bool bWarn = false; auto* R = {QUIET.replace('false', 'bWarn')}; if (!R) R = &Default; }}",
        'auto Ware(FName Id, bool bWarn = true) { return Items->FindRow<FItemRow>(Id, "", bWarn); }'
        'void F() { auto* Row = Ware("NAME", false); if (!Row) Row = &Default; }',
        f"int32 F() {{ auto* Row = {QUIET}; return Row ? Row->Price : 5; }}",
        f"void F() {{ if (auto* Row = {QUIET}) Price = Row->Price; }}",
        f"int32 F() {{ auto* Row = {QUIET}; if (Row != nullptr) {{ return Row->Price; }} return 5; }}",
    ],
)
def test_a_quiet_lookup_with_a_fallback_only_warns(game, source):
    write(game, "", source, "axe")
    assert (values(game.remove("axe"), "Warning"), game.exit_code) == (["axe"], 0)


@pytest.mark.parametrize(
    ("header", "source"),
    [
        ('class UShop { UPROPERTY(EditAnywhere) FName Tool = "NAME"; };', find("Tool")),
        ("", f'void F() {{ const TCHAR* Id = TEXT("NAME"); if (B) Id = Pick(); {FIND.format("Id")}; }}'),
        ("", f'void F() {{ FName Id = "NAME"; if (B) Id = Pick(); {FIND.format("Id")}; }}'),
        (
            f"void Give(FName Id) {{ if (Custom.Contains(Id)) return Custom[Id]; {FIND.format('Id')}; }}",
            'void F() { Give("NAME"); }',
        ),
    ],
)
def test_a_lookup_that_may_not_be_made_warns_until_a_change_removes_its_row(game, header, source):
    write(game, header, source, "club")
    assert values(game.check(), "Warning") == ["club"]
    write(game, header, source, "axe")
    assert values(game.remove("axe")) == ["axe"]


@pytest.mark.parametrize(
    "source",
    [
        f'void Give(FName Id) {{ if (Id == "club") {{ Roll(); return; }} {FIND.format("Id")}; }}'
        f'void F() {{ Give("club"); }}',
        f'void Give(FName Id) {{ Id = Alias(Id); {FIND.format("Id")}; }} void F() {{ Give("club"); }}',
        f'void Give(FName Id, FName Why) {{ {FIND.format("Id")}; }} void F() {{ Give("axe", "club"); }}',
        f"void UShop::Give(FName Id) {{ {FIND.format('Id')}; }}"
        f'void F(UBank* Bank) {{ Bank->Give("club"); Give("club"); }}',
        f"void Give(FName Id) {{ {FIND.format('Id')}; }} void Give(int32 Gold) {{}} void F() {{ Give(50); }}",
        f'void F() {{ FString Id = "club"; Id += Level; {FIND.format("*Id")}; }}',
        f'void F() {{ const FName Id = "club"; }} void G() {{ {FIND.format("Id")}; }}',
        f"void F() {{ for (int32 N = 0; N < 3; ++N) {FIND.format('*FString::FromInt(N)')}; }}",
        f'void Any(FName Id) {{ {FIND.format("Id")}; Npcs->FindRow<FNpcRow>(Id, ""); }} void F() {{ Any("troll"); }}',
        f'class UShop {{ UPROPERTY(EditAnywhere) FName Tool = "No Tool"; }}; {find("Tool")}',
        f"{REGISTRY} void UShop::Fill() {{"
        f"for (auto& P : T->GetRowMap()) Cache.Add(Row->Id, (FItemRow*)P.Value); }} {SEARCH}"
        'void F() { Shop->FindWare("club"); }',
    ],
)
def test_what_does_not_reach_the_lookup_is_no_use(game, source):
    game.table("/Game/DT_Npcs", NPC, ["troll"])
    game.code(source)
    assert game.check() == []


@pytest.mark.parametrize(("ids", "broken"), [(["axe", "saw"], ["club"]), (["club", "saw"], [])])
def test_a_map_keyed_by_a_field_counts_if_that_repeats_the_rows_names(game, ids, broken):
    game.table(ITEMS, ITEM, {row: {"Id": id} for row, id in zip(["axe", "saw"], ids, strict=True)})
    fill = 'TArray<FItemRow*> Rows; Items->GetAllRows("", Rows); for (auto* Row : Rows) Cache.Add(Row->Id, Row);'
    write(game, REGISTRY, f'void UShop::Fill() {{ {fill} }} {SEARCH} void F() {{ S->FindWare("NAME"); }}', "club")
    assert values(game.check()) == broken


@pytest.mark.parametrize(
    ("more", "severities"),
    [
        ('\n#if WITH_DEV_AUTOMATION_TESTS\nvoid G() { S->AddFake("club"); }\n#endif', ["Error"]),
        ('void G() { S->AddFake("club"); }', []),
        ("void G() { S->AddFake(Mod->Name()); }", ["Warning"]),
    ],
)
def test_a_map_may_get_keys_that_are_no_rows(game, more, severities):
    fill = f"void UShop::Fill() {{ {FILLS[0]} }} void UShop::AddFake(FName Id) {{ Cache.Add(Id, &Fake); }}"
    write(game, REGISTRY, f'{fill} {SEARCH} void F() {{ S->FindWare("NAME"); }} {more}', "club")
    assert [each["severity"] for each in game.check()] == severities


def test_a_table_that_code_builds_hides_only_the_lookups_beside_it(game):
    built = 'void F() { Made->CreateTableFromCSVString(Text); Made->FindRow<FItemRow>("club", ""); }'
    game.code(built + find('"mace"'))
    game.write("Source/Game/Other.cpp", find('"pike"'))
    assert sorted((each["value"], each["severity"]) for each in game.check()) == [
        ("mace", "Warning"),
        ("pike", "Error"),
    ]


def test_a_lookup_in_a_table_that_the_code_loads_is_judged_against_that_table(game):
    game.table("/Game/DT_More", ITEM, ["net"])
    structs = "".join(f"USTRUCT() struct {name} : FTableRowBase {{}};" for name in ("FItemRow", "FNpcRow"))
    load = f'auto* Items = LoadObject<UDataTable>(nullptr, TEXT("{ITEMS}.DT_Items"));'
    write(
        game,
        structs,
        f'void F() {{ {load} Items->FindRow<FItemRow>("net", ""); Items->FindRow<FNpcRow>(Id, ""); }}',
        "",
    )
    assert sorted((each["kind"], each["value"]) for each in game.check()) == [
        ("missing-row", "net"),
        ("wrong-row-struct", "FNpcRow"),
    ]


def test_a_handle_in_config_needs_its_row(game):
    handles = (
        f'+Kit=(DataTable="/Script/Engine.DataTable\'{ITEMS}.DT_Items\'",RowName="{row}")' for row in ("axe", "club")
    )
    game.write("Platforms/Mac/Config/MacGame.ini", "\n".join(["[/Script/Game.Shop]", *handles]))
    assert [(each["value"], each["line"]) for each in game.check()] == [("club", 3)]


@pytest.mark.parametrize(
    ("before", "warns"),
    [('Grant("axe"); Grant("saw"); Grant("rope");', True), ('Play("axe"); Play("creak"); Play("howl");', False)],
)
def test_a_likely_use_that_becomes_no_row_warns(game, before, warns):
    game.code(before)
    game.commit()
    game.code(before.replace("axe", "axel"))
    assert (values(game.compare(), "Warning"), game.exit_code) == (["axel"] * warns, 0)


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("Script/Shop.as", 'void Open() { AddItem(n"axe"); }'),
        ("Script/Managed/Shop.cs", 'class Shop { void Open() { AddItem("axe"); } }'),
        ("Content/Script/Shop.lua", "function M:Open()\n  self:AddItem('axe')\nend"),
        ("TypeScript/Shop.ts", "export function open() { addItem('axe') }"),
    ],
)
def test_scripts_are_searched_for_removed_rows(game, file, source):
    game.write(file, source)
    game.write("TypeScript/node_modules/kit/index.ts", "addItem('axe')")
    assert [each["file"] for each in game.remove("axe")] == [file]


def test_a_use_gives_the_bytes_of_its_literal_once(game):
    header = 'namespace Ids { const FName Tool(TEXT("axe")); }'
    write(game, header, find("Ids::Tool") + "void F() { AddItem(Ids::Tool); }", "")
    run = game.workspace().review()
    [use] = uses_by_value(run.evaluation.scope, run.project.table(ITEMS), ["axe"]).uses
    assert (use.file, use.certainty, header[slice(*use.span)]) == ("Source/Game/Shop.h", "certain", "axe")


@pytest.mark.parametrize("fill", ["Pick(Id)", 'FParse::Value(Line, TEXT("Item="), Id)'])
def test_a_variable_that_a_call_fills_may_never_ask_for_its_first_value(game, fill):
    source = f'void F() {{ FName Id = "club"; {fill}; {FIND.format("Id")}; }}'
    write(game, "void Pick(FName& Out) { Out = Next(); }", source, "")
    assert (values(game.check(), "Warning"), game.exit_code) == (["club"], 0)


def test_a_script_that_reads_a_row_by_the_engines_function_likely_uses_it(game):
    game.write("Content/Script/Shop.lua", "local row = Library.GetRowDataStructure(self.Wares, 'axe')")
    assert values(game.remove("axe")) == ["axe"]


@pytest.mark.parametrize(("is_copied", "new"), [(False, []), (True, ["club"])])
def test_a_broken_literal_keeps_its_fault_when_it_moves_to_another_file(game, is_copied, new):
    game.code(lookup := find('"club"'))
    game.commit()
    game.code(lookup * is_copied)
    game.write("Source/Game/Private/Till.cpp", lookup)
    assert (values(game.compare()), game.exit_code) == (new, len(new))


def test_a_misspelt_use_gives_its_former_row_as_the_table_spells_it(game):
    game.items(more=["Tar_Kiln"])
    game.code('void F() { Build("Tar_Kiln"); }')
    game.commit()
    game.code('void F() { Build("Tar_Kilm"); }')
    [finding] = game.compare()
    assert 'the row "Tar_Kiln"' in finding["message"]
