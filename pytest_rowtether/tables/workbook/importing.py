"""Previews a sheet of a workbook as it will be once it is exported and imported."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow.compute as pc

from pytest_rowtether.spelling import quoted
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.importing import ImportedSheet
from pytest_rowtether.tables.text.sheet import Sheet, is_blank
from pytest_rowtether.unreal.syntax import UNKNOWN, read_unknown
from pytest_rowtether.unreal.values import UNTYPED, WORDS, Kind

_DATE = r"^(\d{4})-(\d\d)-(\d\d)"


class ImportedWorksheet(ImportedSheet):
    def __init__(self, sheet: Sheet, asset: Asset | None) -> None:
        sheet = _without_totals(sheet, asset)
        # A row that the sheet lacks is deleted, as it is by a JSON import.
        super().__init__(sheet, asset and asset._replace(stored=replace(asset.stored, preserve_existing_values=False)))
        # The engine never sees this file's layout.
        self.remarks = [remark for remark in self.remarks if remark.kind not in ("layout", "comment")]
        self.remarks += [remark for field in self.columns for remark in self._unknown_cells(field)]

    def _unknown_cells(self, field: str) -> Iterator[Remark]:
        cells = super().written(field)
        rows = arrays.positions_of(pc.starts_with(cells, UNKNOWN))
        found = zip(arrays.values_at(self.names, rows), arrays.values_at(cells, rows), self.lines(rows), strict=True)
        for name, cell, line in found:
            says = f"{field} has no value to import: {read_unknown(cell).cause}."
            yield Remark(
                "spreadsheet", says, "Correct it in a spreadsheet, and save the workbook.", True, name, field, line=line
            )

    def written(self, field: str) -> Array:
        cells, type = super().written(field), self.fields.get(field, UNTYPED)
        if type.kind is Kind.TEXT and self.asset:
            from pytest_rowtether.tables.workbook.wordings import with_stored_keys

            stored = self.asset.table
            rows = arrays.look_up(arrays.fold(self.names), stored.keys())
            return with_stored_keys(cells, pc.take(stored.keyed_cells(field).raw, rows))
        if type.name == "DateTime":
            cells = pc.replace_substring_regex(cells, rf"{_DATE} (\d\d):(\d\d):(\d\d)", r"\1.\2.\3-\4.\5.\6")
            return pc.replace_substring_regex(cells, f"{_DATE}$", r"\1.\2.\3-00.00.00")
        return cells if type.kind in WORDS else pc.if_else(is_blank(cells), arrays.NO_TEXT, cells)


def _without_totals(sheet: Sheet, asset: Asset | None) -> Sheet:
    """A last row of sums is no data, unless the asset has a row of its name."""
    totals = next((remark for remark in sheet.remarks if remark.kind == "totals"), None)
    if totals is None:
        return sheet
    others = [remark for remark in sheet.remarks if remark is not totals]
    if totals.row is None or (asset and asset.table.find_row(totals.row) is not None):
        return replace(sheet, remarks=others)
    says = f"The last row, {quoted(totals.row)}, seems to hold totals, and is left out."
    remark = Remark("totals", says, "If it is data, move it up. Else clear its name.", line=totals.line)
    return replace(sheet, keys=sheet.keys[:-1], column=lambda at: sheet.column(at)[:-1], remarks=[*others, remark])
