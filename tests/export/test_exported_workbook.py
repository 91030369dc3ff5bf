import shutil
import subprocess

import openpyxl
import pytest

from tests.export.every_type import FIELDS, KIND, ROWS
from tests.support import asset_writer as w
from tests.support.asset_games import ITEMS, SHOP
from tests.support.projects import column_rule

STRINGS = ["=1+1", "005", "3-4", "1e5", "TRUE", "#N/A", "'quoted", "https://example.invalid", "<r>a</r>", "{=A1}", " "]


def saved_by_libreoffice(file):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    folder = file.parent / "saved"
    settings = f"-env:UserInstallation={(folder / 'settings').as_uri()}"
    command = ["soffice", settings, "--headless", "--convert-to", "xlsx", "--outdir", folder, file]
    subprocess.run(command, check=True, capture_output=True)
    return folder / file.name


@pytest.mark.parametrize("save", [str, saved_by_libreoffice])
def test_every_type_comes_back_to_the_byte(studio, cli, save):
    studio.items_of(FIELDS, ROWS | {f"00{at}": {"Note": text} for at, text in enumerate(STRINGS)})
    assert cli("export", "-o", "Design.xlsx").code == 0
    file = save(studio.root / "Design.xlsx")
    assert cli("compare", "--candidate", file, "--format", "json").json["tables"] == []
    assert "Unchanged, so not written: DT_Items." in cli("export", "--candidate", file, "-o", "out").out


def test_text_stays_text_below_a_frozen_header(studio, cli):
    studio.items_of({"Note": w.STRING, "Price": w.INT}, {f"r{at}": {"Note": text} for at, text in enumerate(STRINGS)})
    cli("export", "-o", "Design.xlsx")
    sheet = openpyxl.load_workbook("Design.xlsx")["DT_Items"]
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [(text, "s") for text in STRINGS]
    assert (sheet["C2"].value, sheet.column_dimensions["A"].number_format, sheet.freeze_panes) == (0, "@", "B2")


def test_enums_and_references_have_drop_down_lists(studio, cli):
    studio.build().items_of({"Kind": KIND, "Shop": w.NAME, "Next": w.HANDLE}, {"axe": {"Next": (ITEMS, "axe")}})
    studio.profile(rules=[column_rule(ITEMS, "Shop", SHOP)])
    cli("export", "DT_Items", "-o", "Design.xlsx")
    book, lists = openpyxl.load_workbook("Design.xlsx"), {}
    for each in book["DT_Items"].data_validations.dataValidation:
        sheet, area = each.formula1.split("!")
        cells = book[sheet.strip("'")][area if ":" in area else f"{area}:{area}"]
        lists[str(each.sqref)[0]] = [cell.value for (cell,) in cells]
    assert lists == {"B": ["Blade", "Magic potion"], "C": ["stall"], "D": [book["DT_Items"]["D2"].value]}


def test_names_that_no_sheet_can_have_still_lead_back(studio, cli):
    for package in ("/Game/A/DT_Items", "/Game/B/DT_Items", "/Game/History", f"/Game/DT_{'Long' * 10}"):
        studio.items(package.replace("/", "_"), package=package)
    cli("export", "-o", "Design.xlsx")
    assert "Unchanged" in cli("export", "--candidate", "Design.xlsx", "-o", "out").out
    assert not (studio.root / "out").exists()


def test_a_text_longer_than_a_cell_is_refused(studio, cli):
    studio.items_of({"Note": w.STRING}, {"axe": {"Note": "x" * 32_768}})
    ran = cli("export", "-o", "Design.xlsx")
    assert ran.code == 3
    assert "Note of its row axe is over a cell's 32,767 characters" in ran.err


def test_a_comparison_holds_every_changed_cell_whole(studio, cli):
    def write(**notes):
        studio.items_of({"Note": w.STRING}, {name: {"Note": note} for name, note in notes.items()})

    write(axe="a", gone="b", **{f"r{at}": "old" for at in range(300)})
    studio.commit()
    write(axe="long " * 8000, new="c", **{f"r{at}": "=1+1" for at in range(300)})
    cli("compare", "--base", "HEAD", "--output", "Changes.xlsx")
    book = openpyxl.load_workbook("Changes.xlsx")
    rows = list(book["Changed cells"].values)[1:]
    assert "".join(row[4] for row in rows[:-300]) == "long " * 8000
    assert rows[-300:] == [(ITEMS, f"r{at}", "Note", "old", "=1+1") for at in range(300)]
    assert {cell.data_type for cell in book["Changed cells"]["E"]} == {"s"}
    assert [row[1:] for row in book["Other changes"].values][1:] == [
        ("row removed", "gone", None, None),
        ("row added", "new", None, None),
        ("value of an added row", "new", "Note", "c"),
    ]
