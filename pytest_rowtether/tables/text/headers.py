"""Matches a sheet's headers to the fields of a row struct, as the engine's importers do."""

import re
from collections.abc import Iterable, Mapping

from pytest_rowtether.spelling import nearest
from pytest_rowtether.tables.text.row_names import row_name
from pytest_rowtether.tables.text.sheet import Importer
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import FieldType


class Headers:
    def __init__(self, fields: Mapping[str, FieldType], importer: Importer) -> None:
        self._fields, self._importer = fields, importer
        self._exact = {name.lower(): name for name in fields}
        self._shown = {field_key(type.display_name): name for name, type in fields.items() if type.display_name}
        self._loose = {field_key(type.stored_name): name for name, type in fields.items() if type.stored_name}
        self._loose |= {field_key(name): name for name in fields}

    def meant_by(self, header: str) -> str | None:
        """The field that a header names, if spaces are overlooked, or whose DisplayName it is."""
        return self._named_by(header) or self._shown.get(field_key(header))

    def is_display_name(self, header: str) -> bool:
        """The editor shows a C++ field under its DisplayName, but imports it only by its own name."""
        return field_key(header) in self._shown and not self._named_by(header)

    def _named_by(self, header: str) -> str | None:
        cleaned = row_name(header) if self._importer is Importer.CSV else header
        return (
            self._exact.get(header.lower()) or self._loose.get(field_key(header)) or self._loose.get(field_key(cleaned))
        )

    def fills(self, header: str, field: str) -> bool:
        """Whether the engine finds the field that a header means. Only CSV for a C++ struct may differ in spaces."""
        if self._importer is not Importer.OTHER and self.is_display_name(header):
            return False
        has_suffix = field_key(header) != "".join(header.split()).lower()
        is_cleaned = self._importer is Importer.CSV and not self._fields[field].stored_name
        return header.lower() in self._exact or has_suffix or is_cleaned or self._importer is Importer.OTHER

    def add(self, header: str) -> None:
        """Take a header for a field, where the struct's own are not all known."""
        self._loose[field_key(header)] = header


def misspelling_of(word: str, known: Iterable[str], cutoff: int) -> str | None:
    """The name that a word may be a slip for. `Level3` is no slip for `Level2`, nor one number for another."""
    digits = re.findall(r"\d+", word)
    return nearest(word, (name for name in known if re.findall(r"\d+", name) == digits), cutoff)
