"""Previews an import: makes a table of a sheet, with the types and defaults of its asset if it has one."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.spelling import nearest
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.compound import default_text
from pytest_rowtether.tables.cells.decoding import decode
from pytest_rowtether.tables.table import Place, Remark, Table
from pytest_rowtether.tables.text.row_names import import_names
from pytest_rowtether.tables.text.sheet import Sheet
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import NUMBERS, UNTYPED, FieldType, Kind, Value

_NOTES = re.compile(r"^[#_/]|note|comment|memo|todo|remark", re.IGNORECASE)
_DECIMAL_COMMA = r"^\s*[+-]?[0-9]+,[0-9]+([eE][+-]?[0-9]+)?\s*$"


class ImportedSheet:
    """A sheet's surviving rows, with its columns matched to fields."""

    def __init__(self, sheet: Sheet, asset: Asset | None) -> None:
        self.sheet, self.asset = sheet, asset
        self.names, self._kept, self.remarks = import_names(sheet)
        self.remarks = [*sheet.remarks, *self.remarks]
        self.fields: dict[str, FieldType] = dict(asset.table.fields) if asset else {}
        self.columns: dict[str, int] = {}
        self.hidden: list[str] = []
        self._match_columns()

    def _match_columns(self) -> None:
        known = {field_key(name): name for name in self.fields}
        known |= {
            field_key(type.stored_name): name
            for name, type in self.fields.items()
            if type.stored_name and field_key(type.stored_name) not in known
        }
        closed = bool(self.asset and self.fields and not self.asset.table.gap)
        strangers = []
        for index, header in enumerate(self.sheet.headers):
            name = header if header in self.fields else known.get(field_key(header))
            if name in self.columns:
                message = f'Two columns are headed "{header}". The engine is thought to use the first. Delete one.'
                self.remarks.append(Remark("duplicate-column", message, field=name))
            elif name is not None:
                self.columns[name] = index
            elif header and header == self.sheet.key_header:
                if not closed:
                    self.columns[header] = index
                    self.hidden.append(header)
            elif header and not closed:
                known[field_key(header)] = header
                self.columns[header], self.fields[header] = index, UNTYPED
            else:
                strangers.append(index)
        if not (self.asset and self.asset.stored.ignore_extra_fields):
            self.remarks += filter(None, map(self._stranger_remark, strangers))

    def _stranger_remark(self, index: int) -> Remark | None:
        header = self.sheet.headers[index]
        if not pc.not_equal(pc.ascii_trim_whitespace(self.sheet.column(index)), text("")).true_count:
            return None
        if not header:
            return Remark("headless-column", f"Column {index + 2} has values but no header, so the engine ignores it.")
        ignored = f'The row struct has no field "{header}", so the engine ignores that column.'
        if meant := nearest(header, (name for name in self.fields if name not in self.columns), cutoff=75):
            return Remark("misspelt-column", f'{ignored} Did you mean "{meant}"?', True, field=header)
        remedy = 'Add the field, delete the column, or tick "Ignore Extra Fields" on the table.'
        return Remark("unknown-column", f"{ignored} {remedy}", not _NOTES.search(header), field=header)

    def written(self, field: str) -> Array:
        """A field's cells, null where the file gives no value."""
        if field not in self.columns:
            return pa.nulls(len(self.names), pa.string())
        cells = self.sheet.column(self.columns[field])
        cells = cells if self._kept is None else cells.take(self._kept)
        kind = self.fields.get(field, UNTYPED).kind
        if self.sheet.decimal_commas and (kind in NUMBERS or kind is Kind.UNTYPED):
            cells = _with_decimal_points(cells)
        if self.sheet.blank_is_absent and kind is not Kind.UNTYPED:
            blank = pc.equal(cells if kind in (Kind.STRING, Kind.TEXT) else pc.ascii_trim_whitespace(cells), text(""))
            cells = pc.if_else(blank, arrays.NO_TEXT, cells)
        return cells

    def lines(self, rows: Array) -> list[int] | list[None]:
        if self.sheet.lines is None:
            return [None] * len(rows)
        return self.sheet.lines(rows if self._kept is None else self._kept.take(rows))

    def defaults_shown(self) -> dict[str, Value]:
        """If this is the very file that the asset imported: what the asset holds where the file gives nothing."""
        assert self.asset is not None
        table, defaults = self.asset.table, {}
        stored_rows = arrays.look_up(arrays.fold(self.names), table.keys())
        for name, type in table.fields.items():
            rows = stored_rows.filter(self.written(name).is_null()).drop_null()
            if type.default is None and len(rows):
                [(held, count)] = Counter(table.cells(name).raw.take(rows).to_pylist()).most_common(1)
                if count * 2 > len(rows):  # The others were edited afterwards.
                    defaults[name] = decode(Cells(arrays.strings([held]), type, exact=True))[0]
        return defaults


def _with_decimal_points(cells: Array) -> Array:
    """A column that also has decimal points is ambiguous, and is left for the rules to question."""
    commas = pc.match_substring_regex(cells, _DECIMAL_COMMA)
    if not commas.true_count or pc.match_substring_regex(cells, r"^\s*[+-]?[0-9]*\.[0-9]+\s*$").true_count:
        return cells
    return pc.if_else(commas, pc.replace_substring(cells, ",", "."), cells)


def import_sheet(imported: ImportedSheet, package: str, file: str, defaults: Mapping[str, Value]) -> Table:
    fields = {
        name: replace(type, default=defaults[name]) if name in defaults else type
        for name, type in imported.fields.items()
    }

    def load(field: str) -> Array:
        cells = imported.written(field)
        if not cells.null_count:
            return cells
        if field not in imported.columns and imported.asset and imported.asset.stored.preserve_existing_values:
            stored = imported.asset.table
            cells = stored.cells(field).raw.take(arrays.look_up(arrays.fold(imported.names), stored.keys()))
        return cells.fill_null(text(default_text(fields.get(field, UNTYPED))))

    def locate(rows: Array) -> list[Place]:
        return [(file, line) for line in imported.lines(rows)]

    return Table(
        package,
        file,
        imported.names,
        fields,
        load,
        locate=locate,
        remarks=imported.remarks,
        hidden_fields=imported.hidden,
        written=imported.written,
    )
