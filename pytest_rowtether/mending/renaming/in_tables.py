"""Renames a row, and the cells that name it, in one CSV or JSON file."""

from collections.abc import Iterator

from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.mending.edit import Edit
from pytest_rowtether.mending.renaming.in_cells import Slot, repacked, slots_at
from pytest_rowtether.mending.renaming.names import Names
from pytest_rowtether.mending.renaming.places import Place
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.loader import hints_from
from pytest_rowtether.project.sources import Source
from pytest_rowtether.references.words import is_integer
from pytest_rowtether.spelling import quoted
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.fieldpath import root_field
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.tables.text.editing import open_text
from pytest_rowtether.tables.text.editing.csv_text import CsvText
from pytest_rowtether.tables.text.editing.table_text import Row
from pytest_rowtether.tables.text.headers import Headers
from pytest_rowtether.tables.text.sheet import Importer
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import Kind


class TableFile:
    """Every place is found before any is changed, since a renamed key would no longer lead to its value."""

    def __init__(self, project: Project, table: Table, names: Names) -> None:
        """Raises Unavailable if the file is neither CSV nor JSON."""
        self._project, self._table, self._names = project, table, names
        asset = project.asset(table.package)
        self._hints = hints_from(asset)
        self._before = project.files.read(table.file)
        self._text = open_text(self._before, suffix(table.file), self._hints)
        self._headers = Headers(table.fields, Importer.CSV if isinstance(self._text, CsvText) else Importer.JSON)
        self._changes: dict[Slot, str] = {}
        self._has_new_key = False

    def rename_row(self) -> bool:
        """Whether it was found."""
        names, file = self._names, self._table.file
        row = self._text.members.get(fold_word(names.old))
        key = row and row.cells.get(ROW_NAME, row.cells.get(field_key(self._hints.key_field or "Name")))
        if row is None or key is None:
            return False
        if row.is_ambiguous:
            raise UsageError(f"{file} has several rows named {quoted(names.old)}. Delete or rename the later ones.")
        if self._text.members.get(fold_word(names.new), row) is not row:
            raise UsageError(f"The name is taken: {file} has a row {quoted(names.new)}, which an import drops.")
        self._changes[Slot(key)], self._has_new_key = key.text.replace(key.text.strip(), names.new), True
        return True

    def rename_use(self, place: Place) -> bool:
        """Whether it was found. It is not if the cell is blank, say, and the name is its field's default."""
        use, names = place.use, self._names
        where = f"{use.file}, row {quoted(use.row or '')}, {use.field}"
        row, is_found = self._text.members.get(fold_word(use.row or "")), False
        for slot in self._slots(row, use.field or "") if row and place.kind is not Kind.ENUM else ():
            text = repacked(slot.text, place.packing, names)
            if text is None:
                raise names.misfit(where, "it holds a character that packs the cell")
            if text == slot.text and not (names.is_old(names.new) and names.new in text):
                continue
            if (place.kind is Kind.INT or slot.is_number) and not is_integer(names.new) and slot not in self._changes:
                raise names.misfit(where, "the field holds numbers")
            if fold_word(names.new) in map(fold_word, place.empty_values):
                raise names.misfit(where, "there it stands for no row")
            self._changes[slot], is_found = text, True
        return is_found

    def _slots(self, row: Row, label: str) -> Iterator[Slot]:
        starts = (field for field in self._table.fields if label.startswith((f"{field}.", f"{field}[")))
        field = self._table.find_field(label) or max(starts, key=len, default=root_field(self._table, label) or "")
        cell = row.cells.get(field_key(field))
        cell = cell or next((each for each in row.items if self._headers.meant_by(each.name) == field), None)
        return slots_at(cell, label[len(field) :]) if cell else iter(())

    def edit(self) -> Edit:
        file, names = self._table.file, self._names
        for slot, text in self._changes.items():
            names.check_encodable(file, self._text.is_legacy)
            slot.set(text)
        after = self._text.to_bytes()
        if self._has_new_key and not self._is_read_back(after):
            raise names.misfit(file, "it would not be read back as that row's name")
        return Edit(file, self._before, after)

    def _is_read_back(self, after: bytes) -> bool:
        try:
            table = self._project.imported(self._table.package, Source(self._table.file, after))
        except Unavailable:
            return False
        return bool(table.names.to_pylist() == list(map(self._names.renamed, self._table.names.to_pylist())))
