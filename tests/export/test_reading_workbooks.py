import datetime
import zipfile

import openpyxl
import pytest
import xlsxwriter

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from tests.support import asset_writer as w
from tests.support.asset_games import ITEMS
from tests.support.projects import game_rule

HEADER, AXE = ["Name", "Price", "Note"], ["axe", 5, "sharp"]
READ = {"axe": {"Price": 5, "Note": "sharp"}}


@pytest.fixture
def studio(studio):
    studio.items_of({"Price": w.INT, "Note": w.STRING}, READ).profile(sources={ITEMS: "Design.xlsx"})
    return studio


def save(hidden=(), merged="", **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.save("Design.xlsx")


@pytest.mark.parametrize("has_asset", [True, False])
@pytest.mark.parametrize(
    "rows",
    [
        [["Items, second draft"], [], HEADER, [], AXE, [None, " "]],
        [[], [None, *HEADER], [None, *AXE]],
        [HEADER, ["axe", "5", "sharp"]],
        [HEADER, ["axe", 5.000000000000001, "sharp"]],
    ],
)
def test_a_sheet_is_read_as_people_lay_it_out(studio, rows, has_asset):
    if not has_asset:
        studio.remove("Content/DT_Items.uasset")
    save(Sheet1=rows)
    assert studio.read().rows() == READ
    assert not studio.review().findings


@pytest.mark.parametrize(
    ("source", "sheets"),
    [
        ("Design.xlsx#weapons", {"DT_Items": [HEADER], "Weapons": [HEADER, AXE]}),
        ("Design.xlsx", {"Old": [HEADER], "DT_Items": [HEADER, AXE], "hidden": ["DT_Items"]}),
        ("Design.xlsx", {"Notes": [["Read me"]], "Old": [HEADER], "New": [HEADER, AXE], "hidden": ["Old"]}),
    ],
)
def test_the_sheet_is_the_named_one_or_the_only_one_that_fits(studio, source, sheets):
    studio.profile(sources={ITEMS: source})
    save(**sheets)
    assert studio.read().rows() == READ


def test_the_asset_shows_which_column_holds_the_row_names(studio):
    save(Sheet1=[["Price", "Name", "Note"], [5, "axe", "sharp"]])
    assert studio.read().rows() == READ


@pytest.mark.parametrize("is_a_row", [False, True])
def test_a_row_of_totals_is_left_out_with_a_warning_unless_the_asset_has_it(studio, cli, is_a_row):
    if is_a_row:
        studio.items_of({"Price": w.INT, "Note": w.STRING}, {"Total": {}})
    save(Sheet1=[HEADER, AXE, ["bow", 2, "long"], ["Total", 7]])
    assert list(studio.read().rows()) == ["axe", "bow", *["Total"] * is_a_row]
    assert ("seems to hold totals" in cli("export", "-o", "out").out) != is_a_row


def test_a_workbook_in_a_folder_of_sources_stands_for_the_asset_of_its_name(studio):
    save(Sheet1=[HEADER, ["axe", 9, "sharp"]])
    studio.write("Sheets/DT_Items.xlsx", (studio.root / "Design.xlsx").read_bytes())
    studio.profile(sources={"/Game": "Sheets"})
    assert studio.read().rows()["axe"]["Price"] == 9


def test_between_two_sheets_that_fit_it_does_not_guess(studio, cli):
    save(Old=[HEADER], New=[HEADER, AXE])
    with pytest.raises(Unavailable, match=r"none of its sheets \(Old.*New\) is named DT_Items"):
        studio.read()
    ran = cli("compare", "--candidate", "Design.xlsx")
    assert ran.code == 2
    assert 'The sheet "Old" of Design.xlsx matches no one table' in ran.err


@pytest.mark.parametrize(("cell", "cause"), [("#DIV/0!", "the error #DIV/0!"), ("=1+1", "no stored value")])
@pytest.mark.parametrize("column", [1, 2])
def test_an_error_or_a_formula_with_no_value_is_unknown(studio, cell, cause, column):
    save(Sheet1=[HEADER, ["bow", 1, "a"], [*AXE[:column], cell, *AXE[column + 1 :]]])
    assert cause in studio.read().rows()["axe"][HEADER[column]]["$unknown"]
    (finding,) = studio.review().findings
    assert (finding.severity, finding.row, finding.field, finding.line) == ("Error", "axe", HEADER[column], 3)


def test_a_row_that_is_all_formulas_with_no_values_is_not_taken_for_empty(studio):
    save(Sheet1=[HEADER, AXE, ["=A2", "=B2", "=C2"]])
    with pytest.raises(Unavailable, match="the name in row 3 of its sheet"):
        studio.read()


def test_a_formula_gives_its_stored_value_but_not_the_zero_that_a_script_stores(studio):
    with xlsxwriter.Workbook("Design.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([HEADER, AXE, ["bow", "=B2*3", "a"]]):
            sheet.write_row(at, 0, row)
        sheet.write_formula("B2", "=2+5", None, 7)
    rows = studio.read().rows()
    assert rows["axe"]["Price"] == 7
    assert "no stored value" in rows["bow"]["Price"]["$unknown"]


def test_a_merged_cell_holds_for_each_of_its_rows(studio):
    save(Sheet1=[HEADER, AXE, ["bow", None, datetime.datetime(2024, 3, 4)]], merged="B2:B3")
    assert studio.read().rows()["bow"] == {"Price": 5, "Note": "2024-03-04"}


def test_a_workbook_under_sources_gets_the_rules_and_the_cell_diff(studio, cli):
    studio.profile(sources={ITEMS: "Design.xlsx#Items"}, gameRules=[game_rule(ITEMS, "Price min 1")])
    save(Items=[HEADER, AXE])
    studio.commit()
    save(Items=[["Title"], HEADER, ["axe", 0, "sharp"]])
    report = cli("compare", "--base", "HEAD", "--format", "json").json
    assert [(each["file"], each["line"], each["severity"]) for each in report["findings"]] == [
        ("Design.xlsx", 3, "Error")
    ]
    assert [(cell["before"], cell["after"]) for cell in report["tables"][0]["changedCells"]] == [(5, 0)]


def test_an_archive_that_expands_past_the_limit_is_refused(studio, monkeypatch):
    save(Sheet1=[HEADER, AXE])
    with zipfile.ZipFile("Design.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/blank", bytes(limits.MIB))
    monkeypatch.setattr(limits, "UNPACKED_WORKBOOK_BYTES", limits.MIB)
    with pytest.raises(Unavailable, match="unpacks to more than the limit"):
        studio.read()


@pytest.mark.parametrize("spoil", [lambda data: b"", lambda data: data[:-99], lambda data: b"\xd0\xcf\x11\xe0" + data])
def test_a_damaged_workbook_is_never_clean(studio, cli, spoil):
    save(Sheet1=[HEADER, AXE])
    studio.write("Design.xlsx", spoil((studio.root / "Design.xlsx").read_bytes()))
    ran = cli("check")
    assert ran.code == 3
    assert "save it as" in " ".join(ran.out.split())
