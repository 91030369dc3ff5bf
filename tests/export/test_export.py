import json

import openpyxl
import pytest

from tests.support import asset_writer as w
from tests.support.asset_games import ITEM_ROW, ITEMS, file_of
from tests.support.repositories import posix_only


def written(studio, folder="out"):
    files = (studio.root / folder).rglob("*.*")
    return sorted(file.relative_to(studio.root / folder).as_posix() for file in files)


def test_every_table_gets_a_file_and_namesakes_get_folders(studio, cli):
    studio.build().items("sword", package="/Game/Old/DT_Items")
    studio.write(file_of("/Game/CDT_All"), w.composite("/Game/CDT_All", ITEM_ROW, [ITEMS]))
    ran = cli("export", "--output", "out")
    assert ran.code == 0
    assert written(studio) == ["DT_Calm.json", "DT_Shop.json", "Game/DT_Items.json", "Game/Old/DT_Items.json"]
    assert "Wrote 4 tables" in ran.out
    assert "Left out, as composites or no data tables: CDT_All" in ran.out


def test_the_project_may_be_named_after_the_tables(studio, cli, monkeypatch, tmp_path):
    studio.build()
    monkeypatch.chdir(tmp_path)
    assert cli("export", "DT_Items", "DT_Shop", studio.root, "-o", "game/out").code == 0
    assert written(studio) == ["DT_Items.json", "DT_Shop.json"]


def test_it_says_why_a_table_is_csv(studio, cli):
    studio.items_of({"Name": w.STRING}, {"axe": {"Name": "Iron axe"}})
    assert "DT_Items is CSV, since its field Name differs from the row's name" in cli("export", "-o", "out").out
    assert (studio.root / "out/DT_Items.csv").read_bytes().decode("utf-8-sig") == "---,Name\r\naxe,Iron axe\r\n"


def test_a_table_that_cannot_be_written_is_never_passed_over_in_silence(studio, cli):
    studio.build().items("iron axe")
    named = cli("export", "DT_Shop", "DT_Items", "-o", "out")
    assert (named.code, written(studio)) == (3, [])
    everything = cli("export", "-o", "out")
    assert (everything.code, written(studio)) == (3, ["DT_Calm.json", "DT_Shop.json"])
    assert "DT_Items cannot be exported" in everything.err


def test_a_read_only_file_is_named_before_any_is_written(studio, cli):
    studio.build().write("out/DT_Shop.json", "old").chmod(0o444)
    ran = cli("export", "-o", "out")
    assert (ran.code, written(studio)) == (2, ["DT_Shop.json"])
    assert "DT_Shop.json" in ran.err
    assert "read-only" in ran.err


@pytest.mark.parametrize("output", ["Content/DT_Items.uasset", "items.json", "Design.xlsx", "linked"])
def test_neither_an_asset_nor_a_workbook_that_is_read_is_replaced(studio, cli, output):
    studio.build()
    cli("export", "-o", "Design.xlsx")
    studio.profile(sources={"/Game/DT_Shop": "Design.xlsx"})
    (studio.root / "linked").mkdir()
    (studio.root / "linked/DT_Items.json").symlink_to(studio.root / file_of(ITEMS))
    before = {file: file.read_bytes() for file in studio.root.rglob("*.*")}
    assert cli("export", "-o", output).code == 2
    assert {file: file.read_bytes() for file in studio.root.rglob("*.*")} == before


def test_a_designers_edits_come_back_are_checked_and_leave_as_json(studio, cli):
    titles = {name: {"Title": ("Items", f"{name}_title", name.title()), "Price": 5} for name in ("axe", "bow")}
    studio.build().items_of({"Title": w.TEXT, "Price": w.INT}, titles)
    cli("export", "-o", "Design.xlsx")
    book = openpyxl.load_workbook("Design.xlsx")
    assert [cell.value for cell in book["DT_Items"][2]] == ["axe", "Axe", 5]
    book["DT_Items"]["B2"] = 'Great "axe"'
    book["DT_Items"].append(["club", "Club", 1])
    book["DT_Shop"]["B2"] = '(DataTable="/Game/DT_Items.DT_Items",RowName="clubb")'
    book.create_sheet("Notes")["A1"] = "Ask about prices"
    book.save("Design.xlsx")

    ran = cli("compare", "--candidate", "Design.xlsx", "--format", "json")
    assert ran.code == 1
    assert [(each["ruleId"], each["row"], each["line"]) for each in ran.json["findings"]] == [("handles", "stall", 2)]
    assert "These sheets of Design.xlsx name no table, and were not read: Notes." in ran.json["notes"]

    shown = cli("compare", "--candidate", "Design.xlsx").out
    assert "import of Design.xlsx against" in shown
    assert "Design.xlsx[DT_Shop]:2" in shown

    ran = cli("export", "--candidate", "Design.xlsx", "-o", "out")
    assert "Unchanged, so not written: DT_Calm." in ran.out
    assert written(studio) == ["DT_Items.json", "DT_Shop.json"]
    assert json.loads((studio.root / "out/DT_Items.json").read_bytes()) == [
        {"Name": "axe", "Title": 'NSLOCTEXT("Items", "axe_title", "Great \\"axe\\"")', "Price": 5},
        {"Name": "bow", "Title": 'NSLOCTEXT("Items", "bow_title", "Bow")', "Price": 5},
        {"Name": "club", "Title": "Club", "Price": 1},
    ]


@pytest.mark.parametrize(
    ("row", "cause"), [(["axe", 9], "also named"), (["club", "#REF!"], "#REF!"), (["club", "=B2*2"], "no stored value")]
)
def test_edits_that_would_be_lost_stop_the_export(studio, cli, row, cause):
    studio.build()
    cli("export", "-o", "Design.xlsx")
    book = openpyxl.load_workbook("Design.xlsx")
    book["DT_Items"].append(row)
    book.save("Design.xlsx")
    ran = cli("export", "--candidate", "Design.xlsx", "-o", "out")
    assert (ran.code, written(studio)) == (3, [])
    assert cause in ran.err
    assert "Design.xlsx, line 4" in ran.err


@pytest.mark.parametrize(("engine", "module"), [("4.27", ""), ("5.4", "/Script/Engine.")])
def test_a_hard_reference_has_its_class_as_in_the_engines_exports(studio, cli, engine, module):
    own, other = f"{ITEMS}.DT_Items", "/Game/DT_Shop.DT_Shop"
    rows = {"a": {"Next": (own, "a"), "Soft": other}, "b": {"Next": (other, "a"), "Soft": own}}
    studio.items_of({"Next": w.HANDLE, "Soft": w.SOFT_OBJECT}, rows, engine=engine)
    assert cli("export", "--output", "out").code == 0
    found = json.loads((studio.root / "out/DT_Items.json").read_bytes())
    assert [row["Next"]["DataTable"] for row in found] == [f"{module}DataTable'{path}'" for path in (own, other)]
    assert [row["Soft"] for row in found] == [other, own]


@posix_only
def test_a_link_in_the_folder_is_not_followed(studio, cli, tmp_path):
    other = tmp_path / "notes.txt"
    other.write_text("Mine")
    (studio.build().root / "out").mkdir()
    (studio.root / "out/DT_Items.json").symlink_to(other)
    assert (cli("export", "--output", "out").code, other.read_text()) == (2, "Mine")
