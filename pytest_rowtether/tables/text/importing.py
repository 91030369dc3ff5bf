"""Previews an import: makes a table of a sheet, with the types and defaults of its asset if it has one."""

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.spelling import listing, shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.compound import default_text
from pytest_rowtether.tables.cells.decoding import decode
from pytest_rowtether.tables.table import Place, Remark, Table
from pytest_rowtether.tables.text.decimals import with_decimal_points
from pytest_rowtether.tables.text.headers import Headers, misspelling_of
from pytest_rowtether.tables.text.key_column import with_meant_keys
from pytest_rowtether.tables.text.layout import KEY_HEADERS
from pytest_rowtether.tables.text.refusals import holds_array, without_arrays_as_text, without_inner_exponents
from pytest_rowtether.tables.text.row_names import import_names
from pytest_rowtether.tables.text.sheet import Importer, Sheet, is_blank, to_cells
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import NUMBERS, UNTYPED, FieldType, Kind, TableKind, Value

_NOTES = re.compile(r"^[#_/]|note|comment|memo|todo|remark", re.IGNORECASE)
_TAKEN_LITERALLY = (Kind.NAME, Kind.STRING, Kind.TEXT, Kind.UNTYPED)
"""An empty cell of these kinds is a value, and does not stand for the default."""


@dataclass(frozen=True)
class MisspeltColumn(Remark):
    meant: str = ""
    cells: Array = None
    """What the column holds, for each row of the table."""


@dataclass(eq=False)
class TextTable(Table):
    given: Container[str] = ()
    """The fields that the file has a column for."""
    preserves: bool = False
    """Whether rows and cells that the file leaves out keep what the asset holds."""


def hides_default(type: FieldType) -> bool:
    """Whether C++ may well set a default that no file shows. Names, paths and collections are taken to start empty."""
    may_be_set = type.kind in (*NUMBERS, Kind.BOOL, Kind.ENUM, Kind.STRUCT) and not type.is_handle
    return may_be_set and type.default is None


class ImportedSheet:
    """A sheet's surviving rows, with its columns matched to fields."""

    def __init__(self, sheet: Sheet, asset: Asset | None) -> None:
        if asset and asset.table.kind is not TableKind.DATA:
            raise Unavailable(f"it is a {asset.table.kind}, and only a data table's import can be previewed")
        self.sheet = sheet = with_meant_keys(sheet, asset.table if asset else None)
        self.asset = asset
        self.names, self._kept, about_names = import_names(sheet)
        self.preserves = bool(asset and asset.stored.preserve_existing_values) and sheet.importer is not Importer.JSON
        if asset and self.preserves:
            self._keep_absent_rows(asset.table)
        self.remarks = [*sheet.remarks, *about_names]
        self.fields: dict[str, FieldType] = dict(asset.table.fields) if asset else {}
        self._headers = Headers(dict(self.fields), sheet.importer)
        self.columns: dict[str, int] = {}
        self.hidden: list[str] = []
        for index, meant in self._match_columns().items():
            if meant or not (asset and asset.stored.ignore_extra_fields):
                self.remarks += filter(None, [self._ignored_column(index, meant)])

    def _keep_absent_rows(self, stored: Table) -> None:
        """They follow the sheet's own rows, and stand for no row of it."""
        absent = pc.filter(stored.names, pc.is_null(arrays.look_up(stored.keys(), arrays.fold(self.names))))
        kept = pa.arange(0, len(self.names)) if self._kept is None else self._kept
        self._kept = pa.concat_arrays([kept, pa.nulls(len(absent), pa.int64())])
        self.names = pa.concat_arrays([self.names, absent])

    def _match_columns(self) -> dict[int, str | None]:
        """Returns the columns that fill no field, each with the field that it means, if any."""
        headers = self._headers
        all_known = bool(self.asset and self.fields and not self.asset.table.gap)
        ignored: dict[int, str | None] = {}
        line = self.sheet.header_line
        for index, header in enumerate(self.sheet.headers):
            name = header if header in self.fields else headers.meant_by(header)
            if name and all_known and not headers.fills(self._spelling(index), name):
                ignored[index] = name
            elif name in self.columns:
                says = f'Two columns are headed "{shorten(header)}". The engine may use either.'
                self.remarks.append(Remark("duplicate-column", says, "Delete one.", field=name, line=line))
            elif name is not None:
                self.columns[name] = index
            elif header and header == self.sheet.key_header:
                if not all_known:
                    self.columns[header] = index
                    self.hidden.append(header)
            elif header and not all_known:
                headers.add(header)
                self.columns[header], self.fields[header] = index, UNTYPED
            else:
                ignored[index] = None
        return ignored

    def _spelling(self, index: int) -> str:
        return (self.sheet.spellings or self.sheet.headers)[index]

    def _ignored_column(self, index: int, meant: str | None) -> Remark | None:
        header, cells, line = self.sheet.headers[index], self._column(index), self.sheet.header_line
        filled = arrays.where(pc.invert(is_blank(cells)))
        if not len(filled):
            return None
        if not header:
            example = shorten(cells[filled[0].as_py()].as_py(), 40)
            says = f'The column that holds "{example}" has no header, so the engine ignores it.'
            return Remark("headless-column", says, line=self.lines(filled[:1].to_pylist())[0])
        ignored = f'The row struct has no field "{shorten(self._spelling(index))}", so the engine ignores that column.'
        cause = "A DisplayName is not imported" if self._headers.is_display_name(header) else "Spaces count here"
        advice = f'{cause}, so write "{meant}".' if meant else ""
        if meant := meant or misspelling_of(header, (name for name in self.fields if name not in self.columns), 75):
            advice = advice or f'Did you mean "{meant}"?'
            return MisspeltColumn(
                "misspelt-column", ignored, advice, True, field=header, line=line, meant=meant, cells=cells
            )
        steps = 'the field, delete the column, or tick "Ignore Extra Fields" on the table.'
        remedy = f"Add {steps}"
        if unfilled := [name for name in self.fields if name not in self.columns]:
            remedy = (
                f"No column fills {listing(unfilled, 3)}: if a field was renamed, rename its column. Else add {steps}"
            )
        if field_key(header) in KEY_HEADERS and self.sheet.first_header is not None:
            remedy += " If it holds the row names, make it the first column."
        return Remark("unknown-column", ignored, remedy, not _NOTES.search(header), field=header, line=line)

    def _column(self, index: int, type: FieldType = UNTYPED) -> Array:
        sheet = self.sheet
        if sheet.importer is Importer.JSON and sheet.values and holds_array(type):
            cells = to_cells(without_arrays_as_text(sheet.values(index), type))
        else:
            cells = sheet.column(index)
        return cells if self._kept is None else pc.take(cells, self._kept)

    def written(self, field: str) -> Array:
        """A field's cells, null where the file gives no value."""
        if field not in self.columns:
            return pa.nulls(len(self.names), pa.string())
        type, is_csv = self.fields.get(field, UNTYPED), self.sheet.importer is Importer.CSV
        cells, kind = self._column(self.columns[field], type), type.kind
        if self.sheet.decimal_commas and (kind in NUMBERS or kind is Kind.UNTYPED):
            cells = with_decimal_points(cells)
        if kind in NUMBERS or kind is Kind.BOOL or (is_csv and kind not in _TAKEN_LITERALLY):
            cells = pc.if_else(is_blank(cells), arrays.NO_TEXT, cells)
        elif is_csv and self.preserves:
            cells = arrays.only_where(cells, pc.not_equal(cells, text("")))
        return without_inner_exponents(cells, type) if is_csv else cells

    def lines(self, rows: list[int]) -> Sequence[int | None]:
        if self.sheet.lines is None:
            return [None] * len(rows)
        own = rows if self._kept is None else arrays.values_at(self._kept, rows)
        lines = iter(self.sheet.lines([row for row in own if row is not None]))
        return [None if row is None else next(lines) for row in own]

    def defaults_shown(self) -> dict[str, Value]:
        """The defaults that show in the asset where the file gives no value. The asset must have imported this file."""
        assert self.asset is not None
        if self.preserves:
            return {}
        table, defaults = self.asset.table, {}
        stored_rows = arrays.look_up(arrays.fold(self.names), table.keys())
        for name, type in table.fields.items():
            rows = pc.drop_null(pc.filter(stored_rows, pc.is_null(self.written(name))))
            # One icon in one empty cell is far likelier an edit than a default.
            lone_edit = len(rows) == 1 and name in self.columns and not hides_default(type)
            if type.default is None and len(rows) and not lone_edit:
                held = majority(pc.take(table.cells(name).raw, rows))
                if held is not None:
                    defaults[name] = decode(Cells(arrays.strings([held]), type, exact=True))[0]
        return defaults


def majority(cells: Array) -> str | None:
    """What more than half of the cells hold."""
    counts: Counter[str] = Counter(cells.to_pylist())
    return next((held for held, count in counts.most_common(1) if count * 2 > len(cells)), None)


def import_sheet(imported: ImportedSheet, package: str, file: str, defaults: Mapping[str, Value]) -> Table:
    fields = {
        name: replace(type, default=defaults[name]) if name in defaults else type
        for name, type in imported.fields.items()
    }

    def load(field: str) -> Array:
        cells = imported.written(field)
        if not cells.null_count:
            return cells
        if imported.asset and imported.preserves and field in imported.asset.table.fields:
            stored = imported.asset.table
            rows = arrays.look_up(arrays.fold(imported.names), stored.keys())
            cells = pc.coalesce(cells, pc.take(stored.cells(field).raw, rows))
        return pc.fill_null(cells, text(default_text(fields.get(field, UNTYPED))))

    def locate(rows: list[int]) -> list[Place]:
        return [(file, line) for line in imported.lines(rows)]

    return TextTable(
        package,
        file,
        imported.names,
        fields,
        load,
        locate=locate,
        remarks=imported.remarks,
        hidden_fields=imported.hidden,
        written=imported.written,
        given=imported.columns,
        preserves=imported.preserves,
    )
