"""`rowtether merge BASE OURS THEIRS`, by itself and under Git."""

import json

import pytest

from tests.merging.branches import ASSET, ITEM, ROWS, edited
from tests.merging.made_up_edits import keep_side
from tests.support.repositories import needs_lfs

HEAD = "Name,Price,Note\n"
CSV = "Content/DT_Loot.csv"


@pytest.fixture
def merge(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*versions, path="DT_Items.csv", options=()):
        for name, text in zip("bot", versions, strict=True):
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        ran = cli("merge", "b", "o", "t", "--path", path, *options)
        data, run.err = (tmp_path / "o").read_bytes(), ran.err
        return ran.code, data if isinstance(versions[1], bytes) else data.decode()

    return run


def marked(ours, theirs):
    return f"<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n"


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a,1,x\n", 'a,2,"x"\n', "a,1,y\n", 'a,2,"y"\n'),
        ("a,1,x", "a,1,x\nb,2,x", "a,1,x\nc,3,x", "a,1,x\nb,2,x\nc,3,x"),
        ("a,1,x\n\n\n", "a,2,x\n\n\n", "a,1,x\nb,1,x\n", "a,2,x\nb,1,x\n\n\n"),
        ("a,1,x\nb,1,x\n", "a,2,x\nb,1,x\n", "b,1,x\na,1,x\n", "b,1,x\na,2,x\n"),
        ("a,1\n", "a,2\n", 'a,1,"p, q"\n', 'a,2,"p, q"\n'),
        ("a,1,x\n", "a,2,x\n", "A,1,x\n", "A,2,x\n"),
        ("a,1,(X=1)\n", "a,1,(X=2)\n", 'a,1,"(X=1,Y=""q"")"\n', 'a,1,"(X=2,Y=""q"")"\n'),
        ('a,1,"( X = 1, Y = 1 )"\n', 'a,1,"( X = 2, Y = 1 )"\n', 'a,1,"(Y=3,X=1)"\n', 'a,1,"( X = 2, Y = 3 )"\n'),
        ("# Ore\na,1,x\n\nb,1,x\n", "# Ore\na,2,x\n\nb,1,x\n", "# Ores\na,1,x\n\nb,3,x\n", "# Ores\na,2,x\n\nb,3,x\n"),
        ("a,1,x\na,2,x\n", "a,1,y\na,2,x\n", "a,1,x\na,3,x\n", "a,1,y\na,3,x\n"),
    ],
)
def test_rows_of_a_csv_file(merge, base, ours, theirs, merged):
    assert merge(HEAD + base, HEAD + ours, HEAD + theirs) == (0, HEAD + merged)


@pytest.mark.parametrize(
    ("theirs", "merged"),
    [
        ("Name,Note,Price\na,y,1\n", "Name,Note,Price\na,y,2\nb,z,3\n"),
        ("Name,Price,Mass,Note\na,1,9,x\n", "Name,Price,Mass,Note\na,2,9,x\nb,3,,z\n"),
        ("Name,Price\na,1\n", "Name,Price\na,2\nb,3\n"),
        ("Name,Cost,Note\na,1,x\n", "Name,Cost,Note\na,2,x\nb,3,z\n"),
        ("Price,Name,Note\n1,a,y\n", "Price,Name,Note\n2,a,y\n3,b,z\n"),
        ("---,Price,Note\na,1,x\n", "---,Price,Note\na,2,x\nb,3,z\n"),
        ('"Name";"Price";"Note"\r\n"a";"1";"p, q"\r\n"c";"4";"w"\r\n', f'{HEAD}a,2,"p, q"\nb,3,z\nc,4,w\n'),
    ],
)
def test_columns_of_a_csv_file(merge, theirs, merged):
    assert merge(f"{HEAD}a,1,x\n", f"{HEAD}a,2,x\nb,3,z\n", theirs) == (0, merged)


@pytest.mark.parametrize(
    ("ours", "theirs", "block"),
    [
        ("a,2,x\n", "a,3,y\n", marked("a,2,y\n", "a,3,y\n")),
        ("a,2,x\n", "", marked("a,2,x\n", "")),
        ("", "a,2,x\n", marked("", "a,2,x\n")),
        ("a,1,x\nn,1,x\n", "a,1,x\nn,2,x\n", "a,1,x\n" + marked("n,1,x\n", "n,2,x\n")),
        ("p,1,x\n", "q,1,x\n", marked("p,1,x\n", "q,1,x\n")),
    ],
)
def test_markers_stand_around_the_conflicting_row_alone(merge, ours, theirs, block):
    versions = (f"{HEAD}u,7,u\n{rows}z,{price},z\n" for rows, price in (("a,1,x\n", 8), (ours, 8), (theirs, 9)))
    assert merge(*versions) == (1, f"{HEAD}u,7,u\n{block}z,9,z\n")
    assert "DT_Items.csv: conflict in " in merge.err


@pytest.mark.parametrize(
    "cells",
    [
        ("(1,2)", "(3,2)", "(1,4)"),
        ("(DataTable=A,RowName=a)", "(DataTable=B,RowName=a)", "(DataTable=A,RowName=b)"),
        ("(_StructType=A,X=1)", "(_StructType=B,X=1)", "(_StructType=A,X=2)"),
    ],
)
def test_a_list_a_handle_and_a_struct_of_another_type_are_one_value(merge, cells):
    assert merge(*(f'{HEAD}a,1,"{cell}"\n' for cell in cells))[0] == 1


def test_an_edit_in_a_column_that_the_other_side_deleted_is_shown(merge):
    base, edit, deletion = f"{HEAD}a,1,x\nb,2,\n", f"{HEAD}a,1,x\nb,2,new\n", "Name,Price\na,1\nb,2\n"
    assert merge(base, edit, deletion) == (1, "Name,Price\na,1\n" + marked("b,2,new\n", "b,2\n"))
    assert merge(base, deletion, edit) == (1, "Name,Price\na,1\n" + marked("b,2\n", "b,2,new\n"))


def test_a_file_that_both_sides_added(merge):
    assert merge("", "Name,A\na,1\n", "Name,B\nb,2\n") == (0, "Name,A,B\na,1,\nb,,2\n")


def test_a_code_page_is_kept(merge):
    versions = (f"{HEAD}a,{price},{note}\n".encode("cp1252") for price, note in ((1, "é"), (2, "é"), (1, "ü")))
    assert merge(*versions) == (0, f"{HEAD}a,2,ü\n".encode("cp1252"))


def test_json_keeps_our_layout(merge):
    base = '[ {"Name":"a", "P":1.0, "S":{"X":1, "Y":1}, "V":"(X=1,Y=1)"} ]'
    ours = '[ {"Name":"a", "P":1.0, "S":{"X":2, "Y":1}, "V":"(X=2,Y=1)"} ]'
    theirs = json.dumps([{"V": "(X=1,Y=3)", "S": {"Y": 3, "X": 1}, "P": 1, "Name": "a"}], indent=4)
    assert merge(base, ours, theirs, path="T.json") == (0, ours.replace("1}", "3}").replace("1)", "3)"))


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("names", ["a", "ab", "ba", "bac"])
def test_either_side_of_a_json_conflict_is_valid(merge, indent, names):
    def table(price):
        return [{"Name": name, "P": price if name == "a" else 0} for name in names if price or name != "a"]

    code, text = merge(*(json.dumps(table(price), indent=indent) for price in (1, 2, None)), path="T.json")
    assert (code, [json.loads(keep_side(text.encode(), side)) for side in (1, 2)]) == (1, [table(2), table(None)])


def test_a_struct_in_a_string_is_not_mixed_with_an_object(merge):
    cells = {"X": "a", "Y": "a"}, {"X": "b", "Y": "a"}, "(X=a,Y=b)"
    assert merge(*(json.dumps([{"Name": "a", "S": cell}]) for cell in cells), path="T.json")[0] == 1


def test_rows_may_be_named_by_another_field(merge):
    versions = (json.dumps([{"ID": 1, "A": a, "B": b}]) for a, b in ((1, 1), (2, 1), (1, 2)))
    assert merge(*versions, path="T.json") == (0, '[{"ID": 1, "A": 2, "B": 2}]')


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("settings.json", '{\n"a": %d,\n"b": 0,\n"c": %d\n}\n'),
        ("broken.json", "[%d,\n\n\n%d\n"),
        ("words.csv", "w%d\nb\nc\nw%d\n"),
        ("log.csv", "Level,N\nx,%d\nx,0\nx,0\nx,0\nx,%d\n"),
        ("notes.txt", "a,%d\nb,0\nc,%d\n"),
    ],
)
def test_what_is_no_table_is_merged_by_line(merge, path, form):
    assert merge(form % (1, 1), form % (2, 1), form % (1, 2), path=path) == (0, form % (2, 2))
    code, text = merge(form % (1, 1), form % (2, 1), form % (3, 1), path=path, options=["--marker-size", 9])
    assert (code, "<<<<<<<<< ours" in text, "by line" in merge.err) == (1, True, True)


@pytest.mark.parametrize("path", ["DT_Items.uasset", "DT_Items.csv"])
def test_a_binary_file_is_left_as_it_is(merge, path):
    assert merge(b"\0base", b"\0ours", b"\0theirs", path=path) == (1, b"\0ours")


def test_a_missing_file_is_a_usage_error(cli, tmp_path):
    assert cli("merge", *[tmp_path / "absent"] * 3, "--path", "T.csv").code == 2


def test_one_command_sets_up_git(studio, cli):
    studio.table("/Game/My Loot [2]", ITEM, ROWS)
    studio.write(CSV, f"{HEAD}a,1,x\n")
    studio.commit()
    assert cli("setup-git").code == 0
    attributes = (studio.root / ".git/info/attributes").read_bytes()
    assert "git blame" in cli("setup-git").out
    assert (studio.root / ".git/info/attributes").read_bytes() == attributes
    assert studio.git("check-attr", "diff", "Content/My Loot [2].uasset").endswith("rowtether")
    studio.save(edited(bow={"Price": 70}))
    studio.git("commit", "-qam", "Dearer", "--author", "Mara <mara@example.invalid>")
    [line] = [line for line in studio.git("blame", ASSET).splitlines() if "Mara" in line]
    assert line.endswith("bow.Price = 70")
    studio.diverge({CSV: f"{HEAD}a,2,x\n"}, {CSV: f"{HEAD}a,1,y\n"})
    studio.git("merge", "main", "-m", "Merge")
    assert (studio.root / CSV).read_text() == f"{HEAD}a,2,y\n"


@needs_lfs
def test_a_text_table_in_git_lfs_stays_there(studio, cli):
    studio.git("lfs", "install", "--local")
    studio.git("lfs", "track", "*.csv")
    studio.write(CSV, f"{HEAD}a,1,x\n")
    studio.commit()
    cli("setup-git")
    studio.diverge({CSV: f"{HEAD}a,2,x\n"}, {CSV: f"{HEAD}a,1,y\n"})
    studio.git("merge", "main", "-m", "Merge")
    assert (studio.root / CSV).read_text() == f"{HEAD}a,2,y\n"
    assert studio.git("show", f"HEAD:{CSV}").startswith("version https://git-lfs")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"Max HP": 1', '"MaxHP": 1'),
        ('"Max HP": {"X": 1}', '"MaxHP": {"X": 1}'),
        ('"Costs": {"IronOre": 1}', '"Costs": {"Iron Ore": 1}'),
    ],
)
def test_a_json_member_that_is_spelled_anew_is_an_edit(merge, old, new):
    row = '[{{"Name": "a", "Price": {}, {}}}]'.format
    assert merge(row(1, old), row(2, old), row(1, new), path="DT_Items.json") == (0, row(2, new))


def test_deletions_of_two_rows_of_one_name_are_not_taken_for_one(merge):
    first, middle, last = "a,1,x\n", "a,2,x\nb,1,x\nc,1,x\n", "a,3,x\n"
    assert merge(HEAD + first + middle + last, HEAD + middle + last, HEAD + first + middle) == (0, HEAD + middle)


def test_a_new_column_of_zeros_takes_no_edit_of_a_deleted_one(merge):
    rows = "Name,Price,{}\na,1,{}\nb,2,False\nc,3,False\n".format
    code, _ = merge(rows("bIsFree", False), rows("bIsCursed", False), rows("bIsFree", True))
    assert (code, "conflict in a.bIsFree" in merge.err) == (1, True)


def test_setting_up_keeps_the_repositorys_own_choice_of_a_driver(studio, cli):
    studio.save({".gitattributes": "Log*.csv merge=union\n", "Log 1.csv": HEAD, CSV: HEAD})
    studio.commit()
    assert [cli("setup-git").code for _ in range(2)] == [0, 0]
    assert studio.git("check-attr", "merge", "Log 1.csv", CSV) == f"Log 1.csv: merge: union\n{CSV}: merge: rowtether"
