"""Works out the files of an export. Nothing here writes to disk."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.exporting.drop_downs import reference_choices
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.discovery import all_tables
from pytest_rowtether.project.sources import Source
from pytest_rowtether.run.engine import Progress, no_progress, open_scope
from pytest_rowtether.spelling import count_of, listing
from pytest_rowtether.tables import workbook
from pytest_rowtether.tables.table import Remark, Table
from pytest_rowtether.tables.writing.columns import Unwritable
from pytest_rowtether.tables.writing.import_file import ImportFile, import_file
from pytest_rowtether.unreal.paths import short_name
from pytest_rowtether.unreal.values import TableKind
from pytest_rowtether.workspace import Workspace

Written = TypeVar("Written")


@dataclass
class Export:
    files: dict[Path, bytes] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """A sentence for each table that should have been exported, and cannot be."""


class Exporter:
    def __init__(
        self,
        workspace: Workspace,
        names: Sequence[str],
        candidates: Mapping[str, Source],
        progress: Progress = no_progress,
    ) -> None:
        """With no `names`, it takes the `candidates` or else every data table that the profile selects."""
        self._workspace, self._candidates, self._progress = workspace, candidates, progress
        self._project = workspace.project(candidates)
        self._scope, selection = open_scope(self._project, workspace.extensions, progress)
        self._named = list(dict.fromkeys(map(workspace.find_table, names)))
        self._packages = self._named or list(candidates) or self._scope.selected or all_tables(self._project)
        self._unread = [] if self._named or candidates else selection.unidentified

    def to_folder(self, folder: Path) -> Export:
        export, files = self._each(lambda table: _import_file(self._project, table))
        if self._candidates and not self._named:
            current = self._workspace.project()
            same = [package for package, file in files.items() if _is_file_of(current, package, file)]
            files = {package: file for package, file in files.items() if package not in same}
            export.tables = [table for table in export.tables if table.package in files]
            export.notes += [f"Unchanged, so not written: {_names(same)}."] if same else []
        places = places_in_folder({*self._scope.selected, *self._packages, *files})
        for package, file in files.items():
            export.files[folder / (places[package] + file.suffix)] = file.data
            export.notes += [f"{short_name(package)} is CSV, since {file.why_csv}."] if file.why_csv else []
        return export

    def to_workbook(self, file: Path) -> Export:
        from pytest_rowtether.tables.workbook.table_sheets import table_sheet, tables_workbook

        export, sheets = self._each(
            lambda table: table_sheet(table, _key_field(self._project, table), reference_choices(self._scope, table))
        )
        export.files = {file: tables_workbook(sheets)} if sheets else {}
        return export

    def _each(self, write: Callable[[Table], Written]) -> tuple[Export, dict[str, Written]]:
        export, written, passed_over = Export(), {}, []
        export.failures = [f"{item.file} may be a table, and cannot be read: {item.error}." for item in self._unread]
        for done, package in enumerate(self._packages):
            self._progress("Exporting tables", done, len(self._packages))
            try:
                table = self._project.table(package)
                if not self._named and (table.kind is not TableKind.DATA or table.parents is not None):
                    passed_over.append(package)
                    continue
                export.notes += self._warnings(table)
                written[table.package] = write(table)
                export.tables.append(table)
            except Unavailable as error:
                export.failures.append(f"{short_name(package)} cannot be exported: {error}.")
        if export.failures and (self._named or self._candidates):
            raise Unavailable("\n".join(["Nothing was written.", *export.failures]))
        if not (written or export.failures):
            raise UsageError("There is no data table to export. `rowtether tables` lists the project's tables")
        if passed_over:
            export.notes.append(f"Left out, as composites or no data tables: {_names(passed_over)}.")
        return export, written

    def _warnings(self, table: Table) -> list[str]:
        """About a file that someone edited. Raises Unwritable if edits would be lost, as a second row of a name is."""
        if table.package not in self._candidates and suffix(table.file) not in workbook.SUFFIXES:
            return []
        if losses := [remark for remark in table.remarks if remark.loses_data]:
            more = f" `compare` lists {count_of(len(losses) - 1, 'more fault')}" if losses[1:] else ""
            raise Unwritable(f"data would be lost. {_placed(losses[0], table)}{more}".removesuffix("."))
        return [_placed(remark, table) for remark in table.remarks]


def _placed(remark: Remark, table: Table) -> str:
    place = f"{table.file}, line {remark.line}" if remark.line else table.file
    return f"{place}: {remark.says} {remark.advice}".strip()


def _import_file(project: Project, table: Table) -> ImportFile:
    return import_file(table, project.asset(table.package))


def _key_field(project: Project, table: Table) -> str:
    asset = project.asset(table.package)
    return asset.stored.key_field if asset else ""


def _is_file_of(project: Project, package: str, file: ImportFile) -> bool:
    with suppress(Unavailable):
        return _import_file(project, project.table(package)) == file
    return False


def places_in_folder(packages: Set[str]) -> dict[str, str]:
    """Each table's file, less its suffix. Tables that share a name go in subfolders."""
    namesakes = Counter(short_name(package).lower() for package in packages)
    names = ((package, short_name(package)) for package in packages)
    return {package: package.lstrip("/") if namesakes[name.lower()] > 1 else name for package, name in names}


def _names(packages: Sequence[str]) -> str:
    return listing(list(map(short_name, packages)))
