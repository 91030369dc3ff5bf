import pytest

from tests.paths.content import POINTER, put_table, put_text
from tests.support import asset_writer as w

CHECK = "tags"
TAGS_INI = "Config/DefaultGameplayTags.ini"
SECTION = "[/Script/GameplayTags.GameplayTagsSettings]\n"


def declare(game, *tags, more=""):
    game.write(TAGS_INI, SECTION + "".join(f'+GameplayTagList=(Tag="{tag}",DevComment="")\n' for tag in tags) + more)


def test_a_tag_declares_its_parents_and_not_its_children(game, check):
    declare(game, "Boat.Oared.Small")
    put_table(game, w.TAG, "boat.oared", "Boat", "None", "Boat.Oared.Smal", "Water.Deep")
    seen = check()
    assert seen.counts == (2, 2, 1, 0)
    assert seen.each("row", "severity") == [("r3", "Error"), ("r4", "Warning")]
    assert seen.messages[0].endswith('Did you mean "Boat.Oared.Small"?')


def test_a_tag_may_be_declared_by_a_constant_of_another_file(game, check):
    game.write("Source/Names.h", 'const FName Fast(TEXT("Boat.Fast")); const FName Slow = "Boat.Slow";')
    game.write("Source/A.cpp", "M.AddNativeGameplayTag(Names::Fast);")
    put_table(game, w.TAG, "Boat.Fast", "Boat.Slow")
    assert check().each("value") == [("Boat.Slow",)]


def test_text_with_no_types_has_tags_and_containers(game, check):
    declare(game, "Boat.Oared")
    container = '(GameplayTags=((TagName="Boat.Oared"),(TagName="Boat.Gone")),ParentTags=((TagName="Old")))'
    put_text(game, '(TagName="Boat.Lost")', container, '(TagName="Boat.Sign",Size=2)', "Boat.Plain")
    assert check().each("value") == [("Boat.Gone",), ("Boat.Lost",)]


def test_a_tag_in_an_instanced_struct_is_checked(game, check):
    declare(game, "Boat.Oared")
    put_table(game, w.INSTANCED, (w.Struct("Kind", {"Tags": w.TAGS}), {"Tags": ["Boat.Oared", "Boat.Gone"]}))
    assert check().each("field") == [("F.Tags[1]",)]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("Config/Tags/More.ini", '[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag="Boat.Fast")'),
        (
            "Config/Tags/Own.ini",
            '[/Script/GameplayTags.RestrictedGameplayTagsList]\nRestrictedGameplayTagList=(Tag="Boat.Fast")',
        ),
        ("Plugins/Kit/Config/Tags/Kit.ini", '[A]\nGameplayTagList=(Tag="Boat.Fast")'.encode("utf-16")),
        ("Source/A.cpp", 'UE_DEFINE_GAMEPLAY_TAG_COMMENT(Fast, "Boat.Fast", "It is quick.");'),
        ("Source/A.cpp", 'void Add(FName N) { M.AddNativeGameplayTag(N); }\nvoid All() { Add(TEXT("Boat.Fast")); }'),
        ("Source/A.cpp", 'OWN_TAG(Fast, "Boat.Fast")'),
        ("Source/A.cpp", "BOAT_TAG(Fast)"),
        (
            "Source/A.cpp",
            '#define T(N) M.AddNativeGameplayTag(*FString(#N).Replace(TEXT("_"), TEXT(".")));\nT(Boat_Fast)',
        ),
        ("Source/A.cpp", "BOAT_TAGS(UE_DEFINE_GAMEPLAY_TAG)"),
        ("Source/A.cpp", "#define ONE(Name, Text) OWN_TAG(Name, Text)\nALL_TAGS(ONE)"),
        ("Source/A.cpp", '#define X(Name) BOAT_TAG(Name)\n#include "List.inl"\n#undef X'),
        ("Source/A.cpp", '#define TAG UE_DEFINE_GAMEPLAY_TAG\nTAG(Fast, "Boat.Fast");'),
        ("Source/A.cpp", 'void Start() { Fast = Tags::Register(TEXT("Fast")); }'),
        ("Source/A.cpp", 'void F() { auto Add = [&](FName N) { M.AddNativeGameplayTag(N); }; Add("Boat.Fast"); }'),
        ("Source/A.cpp", 'void F() { for (FName N : {"Boat.A", "Boat.Fast"}) M.AddNativeGameplayTag(N); }'),
        (
            "Source/A.cpp",
            'FDef Defs[] = {{1, "Boat.Fast"}}; void F() { for (auto D : Defs) M.AddNativeGameplayTag(D.N); }',
        ),
        ("Source/A.cpp", 'FNativeGameplayTag Fast(UE_PLUGIN_NAME, UE_MODULE_NAME, "Boat.Fast", TEXT(""), Token);'),
        ("Platforms/Mac/Source/A.mm", 'UE_DEFINE_GAMEPLAY_TAG_STATIC(Fast, "Boat." "Fast");'),
        ("Platforms/Mac/Config/MacGameplayTags.ini", SECTION + '+GameplayTagList=(Tag="Boat.Fast")'),
    ],
)
def test_every_way_to_declare_counts(game, check, file, text):
    declare(game, "Boat.Oared")
    game.write("Plugins/Kit/Kit.uplugin", "{}")
    game.write(
        "Source/Macros.h",
        "#define OWN_TAG(Name, Text) \\\n  UE_DEFINE_GAMEPLAY_TAG(TAG_##Name, Text);\n"
        '#define BOAT_TAG(Name) OWN_TAG(Name, TEXT("Boat.") TEXT(#Name))\n'
        '#define BOAT_TAGS(X) X(Slow, "Boat.Slow") \\\n X(Fast, "Boat.Fast")\n#define ALL_TAGS(Each) BOAT_TAGS(Each)\n'
        'namespace Tags { void Register(FString N) { M.AddNativeGameplayTag(*(TEXT("Boat.") + N)); } }',
    )
    game.write("Source/List.inl", "X(Slow) X(Fast)")
    put_table(game, w.TAG, "Boat.Fast")
    assert check().counts == (0, 1, 0, 0)
    game.write(file, text)
    assert check().counts == (1, 0, 0, 0)


@pytest.mark.parametrize(
    "code",
    [
        '// UE_DEFINE_GAMEPLAY_TAG(B, "Boat.Fast");',
        'auto B = FGameplayTag::RequestGameplayTag(FName("Boat.Fast"));',
        'auto B = Request(FString::Printf(TEXT("Boat.%s"), *N)); Show("Boat.Fast");',
    ],
)
def test_a_comment_or_a_request_declares_nothing(game, check, code):
    game.write("Source/A.cpp", f'UE_DEFINE_GAMEPLAY_TAG(A, "Boat.Oared");\n{code}')
    put_table(game, w.TAG, "Boat.Fast")
    assert ("Error", "r0") in check().each("severity", "row")


def test_a_tag_table_declares_tags_even_if_it_is_not_selected(game, check):
    declare(game, "Boat.Oared", more="+GameplayTagTableList=/Game/Tags.Tags\n")
    row = w.Struct("/Script/GameplayTags.GameplayTagTableRow", {"Tag": w.NAME})
    game.write("Content/Tags.uasset", w.table("/Game/Tags", row, {"0": {"Tag": "Boat.Fast"}}))
    put_table(game, w.TAG, "Boat.Fast", "Boat.Oared")
    game.profile(tablePaths=["/Game/DT"])
    assert check().counts == (2, 0, 0, 0)
    game.write("Content/Tags.uasset", POINTER)
    assert check().counts == (1, 0, 0, 1)


def test_redirects_are_followed(game, check):
    pairs = [
        ("Old.A", "Old.B"),
        ("Old.B", "Boat.Oared"),
        ("Old.C", "Boat.Gone"),
        ("Boat.X", "Boat.Y"),
        ("Boat.Y", "Boat.X"),
    ]
    declare(
        game,
        "Boat.Oared",
        more="".join(f'+GameplayTagRedirects=(OldTagName="{a}",NewTagName="{b}")\n' for a, b in pairs),
    )
    put_table(game, w.TAG, "Old.A", "Old.C", "Boat.X")
    seen = check()
    assert seen.each("row", "severity") == [("r1", "Error"), ("r2", "Error")]
    assert 'redirected to "Boat.Gone"' in seen.messages[0]


def test_tags_of_the_engine_and_tags_that_code_builds_are_not_checked(game, check):
    declare(game, "UI.Action.Map")
    game.write("Source/A.cpp", 'M.AddNativeGameplayTag(*FString::Printf(TEXT("UI.Slot.%d"), Index));')
    put_table(game, w.TAG, "UI.Action.Cancel", "UI.Slot.3", "UI.Gone")
    seen = check()
    assert seen.counts == (0, 1, 2, 0)
    assert [note.partition(": ")[2] for note in seen.notes] == ["UI.Slot.3.", "UI.Action.Cancel."]


def test_a_tag_under_a_branch_of_the_engine_is_an_error_only_if_the_baseline_declared_it(game, compare):
    declare(game, "UI.Action.Map")
    put_table(game, w.TAG, "UI.Action.Map")
    game.commit()
    declare(game, "Boat.Oared")
    put_table(game, w.TAG, "UI.Action.Map", "UI.Action.Cancel")
    seen = compare()
    assert (seen.code, seen.each("value", "severity")) == (1, [("UI.Action.Map", "Error")])


def test_a_new_tag_of_a_foreign_root_stays_a_warning_in_a_comparison(game, compare):
    declare(game, "Boat.Oared")
    put_table(game, w.TAG, "Boat.Oared")
    game.commit()
    put_table(game, w.TAG, "Boat.Oared", "Water.Deep")
    assert compare().each("value", "severity") == [("Water.Deep", "Warning")]


def test_a_tag_that_the_baseline_declared_through_a_redirect_is_withdrawn_too(game, compare):
    declare(game, "Boat.Oared", more='+GameplayTagRedirects=(OldTagName="Raft.Oared",NewTagName="Boat.Oared")\n')
    put_table(game, w.TAG, "Raft.Oared")
    game.commit()
    declare(game, "Boat.Oared")
    assert compare().each("value", "severity") == [("Raft.Oared", "Error")]


def test_removing_a_declaration_is_an_error_even_with_its_whole_root(game, compare):
    declare(game, "Boat.Oared")
    put_table(game, w.TAGS, ["Boat.Oared", "Water.Deep"])
    game.commit()
    declare(game, "Ship.Oared")
    seen = compare()
    assert (seen.code, seen.each("value", "severity")) == (1, [("Boat.Oared", "Error")])


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({TAGS_INI: SECTION + 'ImportTagsFromConfig=False\n+GameplayTagList=(Tag="Boat.Fast")'}, "Set that to True"),
        ({"Config/Boats.ini": '[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag="Boat.Fast")'}, "Move"),
        (
            {
                "Content/Tags.uasset": w.table(
                    "/Game/Tags",
                    w.Struct("/Script/GameplayTags.GameplayTagTableRow", {"Tag": w.NAME}),
                    {"0": {"Tag": "Boat.Fast"}},
                )
            },
            "GameplayTagTableList",
        ),
    ],
)
def test_a_tag_is_not_declared_where_the_engine_does_not_look(game, check, files, advice):
    for file, content in files.items():
        game.write(file, content)
    put_table(game, w.TAG, "Boat.Fast")
    seen = check()
    assert seen.code == 1
    assert advice in seen.messages[0]
    game.write("Source/A.cpp", "void F() { M.AddTagIniSearchPath(Folder); M.PopulateTreeFromDataTable(Table); }")
    assert check().code == (TAGS_INI in files)


def test_a_redirect_holds_though_its_old_tag_is_declared(game, check):
    declare(game, "Boat.Fast", more='+GameplayTagRedirects=(OldTagName="Boat.Fast",NewTagName="Boat.Quick")')
    put_table(game, w.TAG, "Boat.Fast")
    assert check().each("missing", "severity") == [("Boat.Quick", "Error")]


@pytest.mark.parametrize("name", ["N = Reader->NextLine();", 'N = "Boat_Fast"; N.ReplaceCharInline(A, B);'])
def test_a_declaration_that_cannot_be_followed_leaves_tags_unknown(game, check, name):
    declare(game, "Boat.Oared")
    put_table(game, w.TAG, "Boat.Oared", "Boat.Fast")
    game.write("Source/A.cpp", f"void F() {{ FString {name}\nM.AddNativeGameplayTag(*N); }}")
    seen = check()
    assert seen.counts == (1, 0, 0, 1)
    assert "Source/A.cpp:2" in seen.messages[0]
    game.profile(skipPaths=["Source"])
    assert check().counts == (1, 0, 0, 1)


def test_a_withdrawn_tag_that_code_may_build_is_unknown(game, compare):
    game.write("Source/A.cpp", 'void F() { M.AddNativeGameplayTag(*(TEXT("Boat.") + Reader->NextLine())); }')
    declare(game, "Boat.Fast")
    put_table(game, w.TAG, "Boat.Fast")
    game.commit()
    declare(game, "Boat.Oared")
    seen = compare()
    assert (seen.code, seen.each("state")) == (3, [("NotEvaluable",)])


def test_a_tag_that_code_asks_for_is_an_error_once_a_change_withdraws_it(game, check, compare):
    declare(game, "Boat.Fast", "Boat.Slow")
    put_table(game, w.TAG, "Boat.Slow")
    asks = ['"Boat.Fast"', '"Boat.Typo"', '"Boat.Maybe", false', '*FString::Printf(TEXT("Boat.%d"), Rank)']
    calls = "".join(f"\nFGameplayTag::RequestGameplayTag({each});" for each in asks)
    game.write("Source/A.cpp", f"void F() {{ {calls} }}")
    assert check().each("severity", "value", "line") == [("Warning", "Boat.Typo", 3)]
    game.commit()
    declare(game, "Boat.Slow")
    assert compare().each("severity", "value", "line") == [("Error", "Boat.Fast", 2)]
    declare(game, "Boat.Slow", more='+GameplayTagRedirects=(OldTagName="Boat.Fast",NewTagName="Boat.Slow")')
    assert compare().code == 0
