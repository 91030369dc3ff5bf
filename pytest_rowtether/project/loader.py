"""Turns the bytes of files into tables, and remembers the results by content."""

import codecs
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast
from weakref import WeakSet

from xxhash import xxh3_128_hexdigest

from pytest_rowtether import limits
from pytest_rowtether.cache.database import is_on
from pytest_rowtether.cache.keys import key_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.sweep import Scanner
from pytest_rowtether.files.tree import Files, suffix
from pytest_rowtether.memo import once, remembered
from pytest_rowtether.profile.model import AssetTable
from pytest_rowtether.project.inventory import Located
from pytest_rowtether.project.mounts import Absent
from pytest_rowtether.project.outlines import Outlines
from pytest_rowtether.tables import workbook
from pytest_rowtether.tables.asset_table import Asset, asset_table, composite_table
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.csv_reader import read_csv
from pytest_rowtether.tables.text.importing import ImportedSheet, TextTable, import_sheet
from pytest_rowtether.tables.text.json_reader import read_json
from pytest_rowtether.tables.text.sheet import Hints, Sheet, TableReader
from pytest_rowtether.tables.workbook.importing import ImportedWorksheet
from pytest_rowtether.unreal.redirects import Redirects
from pytest_rowtether.unreal.values import FieldType, Kind, TableKind

if TYPE_CHECKING:
    from pytest_rowtether.tables.workbook.book import Workbook
    from pytest_rowtether.unreal.assets import StoredTable

_LARGEST_COPIED = 16 * limits.MIB
_BYTES_WORTH_THE_CACHE = limits.MIB
_BYTES_FOR_A_TABLE = _BYTES_WORTH_THE_CACHE // 24
"""Even the smallest table takes as long to check as so many bytes of a large one."""

Built = TypeVar("Built", Asset, Table)
TypeSource = Callable[[str], tuple[str, bytes]]


def digest(data: bytes) -> str:
    """A fast hash that tells inputs apart. It is not cryptographic."""
    return xxh3_128_hexdigest(data)


def text_digest(data: bytes) -> str:
    """A digest that is the same whichever line ends Git checked a text out with, unless the text is huge."""
    if len(data) < _LARGEST_COPIED and b"\r" in data:
        encoding = "utf-16-le" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8"
        data = data.replace("\r\n".encode(encoding), "\n".encode(encoding))
    return digest(data)


class Loader:
    """Both sides of a comparison share one, so that a table that did not change is the same object in each."""

    def __init__(self, formats: Mapping[str, TableReader]) -> None:
        self.formats = formats
        self.scanner, self.outlines = Scanner(), Outlines()
        self.memo: dict[Any, Any] = {}
        self.results: dict[str, bytes] = {}
        """The results of tasks, as the cache has them."""
        self._trees: WeakSet[Files] = WeakSet()
        self._built: dict[str, list[tuple[dict[str, str], object]]] = {}
        self._bytes_loaded = 0
        self._may_use_cache = True

    def start_afresh(self) -> None:
        """From now on each table is parsed and judged by this run. The scanner still knows other assets by content."""
        self.memo, self.results, self._built, self._may_use_cache = {}, {}, {}, False

    def serve(self, files: Files) -> None:
        self._trees.add(files)

    @property
    def is_shared(self) -> bool:
        """Whether it has been given both sides of a comparison."""
        return len(self._trees) > 1

    @property
    def is_worth_the_cache(self) -> bool:
        """A few small tables are checked in less time than it takes to open it."""
        is_large = self.scanner.has_seen_many or self._bytes_loaded >= _BYTES_WORTH_THE_CACHE
        return is_large and self._may_use_cache and is_on()

    def asset(self, package: str, file: str, data: bytes, types: TypeSource, redirects: Redirects) -> Asset:
        fingerprint = digest(data)
        key = key_of(package, file, fingerprint, self._key_of(redirects))

        def build(load: TypeSource) -> Asset:
            stored = self._stored_table(key, partial(_read_table, data, package, redirects), load)
            return Asset(asset_table(stored, package, file), stored, fingerprint)

        self._bytes_loaded += len(data) + _BYTES_FOR_A_TABLE
        return self._with_types(key, types, build)

    def _stored_table(self, key: str, read: "Callable[[TypeSource], StoredTable]", types: TypeSource) -> "StoredTable":
        """From its outline, if the cache has one that was made with the same Blueprint types."""
        from pytest_rowtether.unreal.assets import StoredTable

        given = _GivenTypes(types)

        def holds(digests: dict[str, str]) -> bool:
            return all(_type_digest(given, path) == before for path, before in digests.items())

        stored = (
            self.outlines.recall(key, StoredTable, partial(read, given), holds) if self.is_worth_the_cache else None
        )
        if stored is None:
            stored = read(given)
            digests = {path: _type_digest(given, path) for path in given.answers}
            self.outlines.keep(key, stored, len(stored.row_names), digests)
        given.close()
        return stored

    @remembered
    def _key_of(self, redirects: Redirects) -> str:
        return key_of(redirects.all)

    @remembered
    def empty_asset(self, package: str, file: str, row_struct: str) -> Asset:
        """Stands for the asset of a table that has only text, so that it has a row struct."""
        from pytest_rowtether.unreal.assets import StoredTable

        row_type = FieldType(Kind.STRUCT, row_struct.rpartition(".")[2])
        stored = StoredTable(TableKind.DATA, [], row_type, lambda field: [], lambda field: [], row_struct)
        table = asset_table(stored, package, file)
        table.content_key = key_of(package, file, row_struct)
        return Asset(table, stored, "")

    def data_assets(
        self,
        package: str,
        home: str,
        setting: AssetTable,
        assets: Mapping[Located, bytes],
        types: TypeSource,
        redirects: Redirects,
    ) -> Table:
        from pytest_rowtether.tables.data_asset_table import data_asset_table
        from pytest_rowtether.unreal.assets.data_assets import read_data_assets

        def build(load: TypeSource) -> Table:
            stored = read_data_assets([(path, data) for (_, path), data in assets.items()], load, redirects)
            return data_asset_table(stored, [file for file, _ in assets], package, home, setting.field, setting.key)

        self._bytes_loaded += sum(map(len, assets.values())) + _BYTES_FOR_A_TABLE
        content = *assets, *map(digest, assets.values())
        return self._with_types(
            key_of(package, home, setting.field, setting.key, self._key_of(redirects), content), types, build
        )

    def _with_types(self, key: str, types: TypeSource, build: Callable[[TypeSource], Built]) -> Built:
        """Reuses what was built under a key, as long as the Blueprint types that it loaded are unchanged too."""
        known = self._built.setdefault(key, [])
        for used, built in known:
            if all(_type_digest(types, name) == before for name, before in used.items()):
                return cast(Built, built)
        used = {}

        def load(name: str) -> tuple[str, bytes]:
            used[name] = _type_digest(types, name)
            return types(name)

        result = build(load)
        (result.table if isinstance(result, Asset) else result).content_key = key_of(key, used)
        known.append((used, result))
        return result

    def composite(self, own: Table, parents: Sequence[Table]) -> Table:
        key = own.package, own.file, own.row_struct, own.gap, *own.load_faults, *parents

        def build() -> Table:
            table, keys = composite_table(own, parents), [parent.content_key for parent in parents]
            table.content_key = key_of(key[: -len(parents) or None], own.kind, keys) if all(keys) else ""
            return table

        return once(self.memo, key, build)

    def check_format(self, file: str) -> None:
        if suffix(file) not in self.formats and not self._is_workbook(file):
            raise Unavailable(f"{file} is neither a table asset nor a text table ({', '.join(self.formats)})")

    def _is_workbook(self, file: str) -> bool:
        """An extension's reader of the same suffix comes first."""
        return suffix(file) in workbook.SUFFIXES and suffix(file) not in self.formats

    def _is_our_format(self, file: str) -> bool:
        return self.formats.get(suffix(file), read_csv) in (read_csv, read_json)

    def workbook(self, data: bytes) -> "Workbook":
        from pytest_rowtether.tables.workbook.book import Workbook

        return once(self.memo, (Workbook, digest(data)), lambda: Workbook(data))

    def sheet(self, file: str, data: bytes, asset: Asset | None, wanted: str = "") -> Sheet:
        """`wanted` is for a workbook: a sheet's name, or the package of the table whose sheet is to be found."""
        self.check_format(file)
        hints = hints_from(asset)
        if self._is_workbook(file):
            from pytest_rowtether.tables.workbook.sheets import read_sheet

            return read_sheet(self.workbook(data), wanted or "/", hints)
        # Telling whether a file is a table, whose source it is, and which struct it fits, each parse it beforehand.
        key = Sheet, suffix(file), digest(data), hints.key_field, *hints.fields
        return once(self.memo, key, lambda: self._parse(file, data, hints))

    def _parse(self, file: str, data: bytes, hints: Hints) -> Sheet:
        return self.formats[suffix(file)](data, hints)

    def text(
        self,
        package: str,
        file: str,
        data: bytes,
        sheet: str,
        fingerprint: str,
        asset: Asset | None,
        original: tuple[str, bytes, str] | None,
    ) -> Table:
        """A text file as a table. `original` is the file that the asset imported, which shows its C++ defaults."""

        def build() -> Table:
            importing = ImportedWorksheet if self._is_workbook(file) else ImportedSheet
            imported = importing(self.sheet(file, data, asset, sheet or package), asset)
            if original is None:
                return import_sheet(imported, package, file, {})
            shown = imported if original[1] is data else ImportedSheet(self.sheet(*original[:2], asset), asset)
            return import_sheet(imported, package, file, shown.defaults_shown())

        def recall_or_build() -> Table:
            if not all(map(self._is_our_format, (file, original[0] if original else file))) or (
                asset and not asset.table.content_key
            ):
                return build()
            before = original and (original[0], digest(original[1]), original[2])
            key = key_of(package, file, digest(data), sheet, asset and asset.table.content_key, before)
            kind: type[Table] = TextTable
            table = self.outlines.recall(key, kind, build, lambda _: True) if self.is_worth_the_cache else None
            if table is None:
                table = build()
                self.outlines.keep(key, table, len(table))
            table.content_key = key
            return table

        self._bytes_loaded += len(data) + _BYTES_FOR_A_TABLE
        identity = package, file, sheet, fingerprint, asset and asset.table, original is None
        return once(self.memo, identity, recall_or_build)


def hints_from(asset: Asset | None) -> Hints:
    """What a table's asset tells the reader of its text."""
    return Hints(list(asset.table.fields), asset.stored.key_field) if asset else Hints()


def _read_table(data: bytes, package: str, redirects: Redirects, types: TypeSource) -> "StoredTable":
    from pytest_rowtether.unreal.assets import EmptyPackage, read_table

    try:
        return read_table(data, package, types, redirects)
    except EmptyPackage as error:
        raise Absent(str(error)) from None


class _GivenTypes:
    """Gives a Blueprint type the same each time, even after the project that had it is gone."""

    def __init__(self, types: TypeSource) -> None:
        self.answers: dict[str, tuple[str, bytes] | Unavailable] = {}
        self._types: TypeSource | None = types

    def __call__(self, path: str) -> tuple[str, bytes]:
        if path not in self.answers and self._types:
            try:
                self.answers[path] = self._types(path)
            except Unavailable as error:
                self.answers[path] = error
        if isinstance(answer := self.answers[path], Unavailable):
            raise answer.with_traceback(None)
        return answer

    def close(self) -> None:
        self._types = None


def _type_digest(types: TypeSource, name: str) -> str:
    try:
        package, data = types(name)
    except Unavailable as error:
        return str(error)
    return package + digest(data)
