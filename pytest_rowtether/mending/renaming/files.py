"""Hands each use to the editor of its kind of file, and keeps account of those that no edit reaches."""

from collections.abc import Sequence
from dataclasses import replace

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.config import Setting, read_config
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.memo import once
from pytest_rowtether.mending.edit import Edit
from pytest_rowtether.mending.renaming.in_tables import TableFile
from pytest_rowtether.mending.renaming.in_text import TextFile
from pytest_rowtether.mending.renaming.names import Names
from pytest_rowtether.mending.renaming.places import Place
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.results.use import Origin, Use
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import workbook
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.unreal.values import Kind


class Files:
    def __init__(self, scope: Scope, table: Table, names: Names) -> None:
        self._scope, self._project, self._table, self._names = scope, scope.project, table, names
        self._tables = {each.file: each for each in (*uses_of(scope).holders(scope.selected), table)}
        self._opened: dict[object, TableFile | TextFile | Unavailable] = {}
        self._touched: dict[str, TableFile | TextFile] = {}
        self._added: dict[tuple[str, str, str], list[Use]] = {}
        """The uses in config, by the section, key and value of their settings."""
        self.in_assets: list[Use] = []
        self.by_hand: list[tuple[Use, str]] = []

    def rename(self, places: Sequence[Place], optional: Sequence[Place]) -> None:
        """An `optional` place need not be in the text: an import may fill an id field from the row's name."""
        for place in places:
            use = place.use
            if suffix(use.file) in ASSET_SUFFIXES:
                self.in_assets.append(use)
                continue
            try:
                if not self._rename(place) and place not in optional:
                    cause = (
                        "it is an entry of an enum" if place.kind is Kind.ENUM else "the name is not spelled out there"
                    )
                    self.by_hand.append((use, cause))
            except Unavailable as error:
                self.by_hand.append((use, str(error)))
        if self._added:
            self._follow_removals()

    def edits(self) -> list[Edit]:
        edits = (editor.edit() for _, editor in sorted(self._touched.items()))
        return [edit for edit in edits if edit.after != edit.before]

    def _rename(self, place: Place) -> bool:
        use = place.use
        if use.origin is Origin.CODE:
            return self._text_file(use.file).rename_literal(use)
        if use.origin is Origin.CONFIG:
            setting = next(each for each in self._text_file(use.file).settings if each.line == use.line)
            self._added.setdefault(_identity(setting), []).append(use)
            return self._text_file(use.file).rename_in_setting(setting, [use], self._reaches_row)
        if suffix(use.file) in workbook.SUFFIXES:
            raise Unavailable("a workbook is never written")
        file = once(self._opened, use.file, lambda: TableFile(self._project, self._tables[use.file], self._names))
        self._touched[use.file] = file
        return file.rename_row() if use.field == ROW_NAME and use.origin is Origin.CELL else file.rename_use(place)

    def _text_file(self, file: str) -> TextFile:
        opened = once(self._opened, file, lambda: TextFile(file, self._project.files.read(file), self._names))
        self._touched[file] = opened
        return opened

    def _reaches_row(self, package: str) -> bool:
        return self._table.package.lower() in uses_of(self._scope).made_of(package)

    def _follow_removals(self) -> None:
        """`-Items=coins` takes back what `+Items=coins` adds, and would no longer if only that were renamed."""
        for file, data in self._project.inventory.texts(Part.CONFIG).files.items():
            for setting in read_config(data).settings:
                if setting.operator == "-" and (uses := self._added.get(_identity(setting))):
                    try:
                        self._text_file(file).rename_in_setting(setting, uses, self._reaches_row)
                    except Unavailable as error:
                        self.by_hand.append((replace(uses[0], file=file, line=setting.line), str(error)))


def _identity(setting: Setting) -> tuple[str, str, str]:
    return setting.section.lower(), setting.key.lower(), setting.value.lower()
