import pytest

from pytest_rowtether.tables.text_keys import key_changes
from tests.paths.content import POINTER, put_table, put_text
from tests.support import asset_writer as w

CHECK = "texts"
STRINGS = "/Game/ST.ST"


@pytest.fixture(autouse=True)
def _strings(game):
    game.write("Content/ST.uasset", w.string_table("/Game/ST", {"Title": "Skiff"}))


def entry(id, key):
    return f'LOCTABLE("{id}", "{key}")'


def test_a_text_needs_its_string_table_and_its_key_in_the_same_case(game, check):
    texts = [
        (STRINGS, "Title"),
        (STRINGS, "title"),
        ("/Game/Gone.Gone", "Title"),
        ("/Game/DT.DT", "r0"),
        ("/Kit/Ui.Ui", "A"),
    ]
    put_table(game, w.Array(w.TEXT), *([text] for text in texts))
    game.profile(tablePaths=["/Game/DT"])
    seen = check()
    assert seen.counts == (1, 3, 1, 0)
    assert seen.each("row", "kind") == [
        ("r1", "missing-key"),
        ("r2", "missing-string-table"),
        ("r3", "missing-string-table"),
    ]


def test_removing_a_key_is_an_error_in_the_table_that_uses_it(game, compare):
    put_table(game, w.TEXT, (STRINGS, "Title"))
    game.commit()
    game.write("Content/ST.uasset", w.string_table("/Game/ST", {"Name": "Skiff"}))
    seen = compare()
    assert (seen.code, seen.each("file", "row")) == (1, [("Content/DT.uasset", "r0")])


def test_an_unreadable_string_table_is_not_evaluable(game, check):
    game.write("Content/ST.uasset", POINTER)
    put_text(game, entry(STRINGS, "Title"))
    assert check().counts == (0, 0, 0, 1)


def test_string_table_redirects_are_followed(game, check):
    game.write(
        "Config/DefaultEngine.ini",
        f'[Core.StringTable]\n+StringTableRedirects=(OldStringTable="Old",NewStringTable="{STRINGS}")\n'
        f'+StringTableRedirects=(StringTable="{STRINGS}",OldKey="Name",NewKey="Title")\n',
    )
    put_text(game, entry("Old", "Name"), f"(Label={entry(STRINGS, 'Name')})")
    assert check().counts == (2, 0, 0, 0)


def test_tables_that_code_registers_have_their_keys(game, check):
    game.write("Content/Text/Ui.csv", 'Key,SourceString\n"Yes","Aye, aye"\n')
    game.write(
        "Source/A.cpp",
        'LOCTABLE_FROMFILE_GAME("Ui", "Ns", "Text/Ui.csv"); LOCTABLE_FROMFILE_GAME("Far", "Ns", "Text/Far.csv");\n'
        'LOCTABLE_NEW("Code", "Ns"); LOCTABLE_SETSTRING("Code", "Hi", "Hello");',
    )
    entries = [("Ui", "Yes"), ("Code", "Hi"), ("Ui", "No"), ("Code", "Hello"), ("Far", "A"), ("Other", "A")]
    put_text(game, *(entry(*each) for each in entries))
    assert check().each("row", "state", "severity") == [
        ("r2", "Fail", "Error"),
        ("r3", "Fail", "Error"),
        ("r4", "NotEvaluable", "Warning"),
        ("r5", "Fail", "Warning"),
    ]


def test_tables_that_are_filled_as_the_game_runs_are_not_checked(game, check):
    game.write("Source/A.cpp", "FStringTableRegistry::Get().RegisterStringTable(Id, Table);")
    put_text(game, entry("Mod", "A"))
    seen = check()
    assert (seen.counts, seen.notes[-1].partition(": ")[2]) == ((0, 0, 1, 0), "Mod.")


def test_a_table_of_the_engines_content_has_keys_that_no_file_shows(game, check):
    game.write("Source/A.cpp", 'LOCTABLE_FROMFILE_ENGINE("Keys", "Ns", "Keys.csv"); LOCTABLE_NEW("Code", "Ns");')
    put_text(game, entry("Keys", "Escape"), entry("Code", "Escape"))
    assert check().counts == (0, 1, 1, 0)


def test_no_longer_registering_a_table_is_an_error(game, compare):
    game.write("Source/A.cpp", 'LOCTABLE_NEW("Code", "Ns"); LOCTABLE_SETSTRING("Code", "Hi", "Hello");')
    put_text(game, entry("Code", "Hi"))
    game.commit()
    game.write("Source/A.cpp", "")
    assert compare().each("severity") == [("Error",)]


def test_two_wordings_under_one_key_are_reported_at_both(game, check, cli):
    put_table(
        game,
        w.TEXT,
        ("Ns", "A", "Axe"),
        ("Ns", "A", "Saw"),
        ("Other", "A", "Bow"),
        ("Ns", "B", "Ore"),
        ("Ns", "B", "Ore"),
    )
    seen = check()
    assert (seen.counts, seen.each("row")) == ((4, 2, 0, 0), [("r0",), ("r1",)])
    assert seen.messages[0].startswith('F is "Axe", under the same key "A" as "Saw" in the row r1.')
    assert seen.code == 0
    assert "false no key is shared" in " ".join(cli("explain", seen.findings[0]["id"], game.root).out.split())
    game.write("Config/Localization/Game_Gather.ini", "[CommonSettings]")
    assert check().code == 1


def test_a_key_is_shared_across_tables_and_formats(game, check):
    game.write("Config/Localization/Game_Gather.ini", "[CommonSettings]")
    put_table(game, w.TEXT, ("Ns [0A1B]", "A", "Axe"), package="/Game/DT_Tools")
    put_text(game, '((Label=NSLOCTEXT("Ns","A","Saw")))', "NSLOCTEXT(broken")
    game.profile(tablePaths=["/Game/DT", "/Game/DT_Tools"])
    assert check().each("field", "value", "severity") == [("F", "Axe", "Warning"), ("F[0].Label", "Saw", "Warning")]


@pytest.mark.parametrize(("copy", "named"), [("/Game/DT_Old", "DT_Old"), ("/Game/Old/DT", "/Game/Old/DT")])
def test_a_table_that_shares_a_key_is_named_by_its_path_if_it_shares_the_name_too(game, check, copy, named):
    put_table(game, w.TEXT, ("Ns", "A", "Axe"))
    put_table(game, w.TEXT, ("Ns", "A", "Saw"), package=copy)
    assert f'"Saw" in the row r0 of {named}.' in dict(check().each("value", "message"))["Axe"]


def test_key_changes_counts_cells_whose_text_stayed(game):
    def table(*texts):
        put_table(game, w.Array(w.TEXT), *texts)
        return game.workspace().review().project.table("/Game/DT")

    a, b, c = ("Ns", "A", "Axe"), ("Ns", "B", "Bow"), ("Ns [1]", "C", "Cap")
    before = table([a, b], [a], [b], [a, b], [c])
    after = table(
        [("Ns", "X", "Axe"), ("Ns", "Y", "Bow")],
        [("New", "A", "Axe")],
        [("Ns", "Z", "Saw")],
        [b, a],
        [("Ns [2]", "C", "Cap")],
    )
    assert key_changes(before, after) == (["F"], 2)
    assert key_changes(before, before) == ([], 0)


def test_keys_that_change_places_are_changed(game):
    def table(*texts):
        put_table(game, w.TEXT, *texts)
        return game.workspace().review().project.table("/Game/DT")

    a, b = ("Ns", "A", "Axe"), ("Ns", "B", "Axe")
    assert key_changes(table(a, b), table(b, a)) == (["F"], 2)


def test_a_table_may_share_the_file_of_another_asset(game, check):
    game.write("Content/Pilot.uasset", w.string_table("/Game/Pilot", {"Hello": "Ahoy"}, name="Lines"))
    put_text(game, entry("/Game/Pilot.Lines", "Hello"), entry("/Game/Pilot.Lines", "Bye"))
    assert check().counts == (1, 1, 0, 0)


def test_a_csv_file_with_no_source_string_column_gives_no_entries(game, check):
    game.write("Content/Ui.csv", "Key,English\nYes,Aye\n")
    game.write("Source/A.cpp", '#define CSV "Ui.csv"\nvoid Start() { LOCTABLE_FROMFILE_GAME("Ui", "Ns", CSV); }')
    put_text(game, entry("Ui", "Yes"))
    seen = check()
    assert seen.code == 1
    assert "no SourceString column" in seen.messages[0]


@pytest.mark.parametrize(
    ("more", "counts"),
    [
        ('FStringTableRegistry::Get().UnregisterStringTable("Ui"); Asset->SetSourceString(K, V);', (1, 2, 0, 0)),
        ('FStringTableRegistry::Get().FindMutableStringTable("Mods");', (1, 2, 0, 0)),
        ('LOCTABLE_SETSTRING("Ui", FString::Printf(TEXT("Slot%d"), Pick()), "A");', (1, 1, 1, 0)),
        ('FStringTableRegistry::Get().FindMutableStringTable("Ui");', (1, 0, 2, 0)),
    ],
)
def test_what_code_adds_as_the_game_runs_hides_only_what_it_could_be(game, check, more, counts):
    helper = 'void Say(FString Key) { LOCTABLE_SETSTRING("Ui", Key, "A"); }'
    game.write("Source/A.cpp", f'{helper} void Start() {{ LOCTABLE_NEW("Ui", "Ns"); Say("Yes"); {more} }}')
    put_text(game, entry("Ui", "Yes"), entry("Ui", "Slot2"), entry("Ui", "Gone"))
    assert check().counts == counts


def test_an_entry_that_code_names_needs_its_key(game, compare):
    game.write("Source/Ids.h", f'const FName Strings(TEXT("{STRINGS}"));')
    game.write("Source/A.cpp", 'void Open() {\nName = FText::FromStringTable(Strings, TEXT("Title")); }')
    put_text(game, "plain")
    game.commit()
    game.write("Content/ST.uasset", w.string_table("/Game/ST", {"Name": "Skiff"}))
    seen = compare()
    assert (seen.code, seen.each("file", "line", "value")) == (1, [("Source/A.cpp", 2, "Title")])
