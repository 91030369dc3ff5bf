"""The edits that a merge dropped: those that one side alone made, and that neither the merge nor today's files have."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa

from pytest_rowtether.change.history import History
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.commits import Commit, changed_files, merge_bases
from pytest_rowtether.files.tree import Files, suffix
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.tables.cells.equality import first_unknown, is_zero
from pytest_rowtether.tables.merging.three_way import Merge, Spot, are_same, merge_tables, part_at
from pytest_rowtether.tables.merging.values import Held, HeldRow, HeldTable
from pytest_rowtether.tables.renames import likely_renames


class MergeCommit(NamedTuple):
    id: str | None
    """None if it has yet to be committed, and so is today's files."""
    parents: Sequence[str]


class TableFile(NamedTuple):
    """An asset, or a text file that is a table or is imported into one."""

    package: str
    file: str


class LostEdit(NamedTuple):
    spot: Spot[Held]
    """Its `theirs` is what was lost, and its `base` what stands in place of that."""
    commit: Commit


@dataclass
class Branch:
    """What one parent of a merge brought to one table, where the merge has that table's file otherwise."""

    history: History
    merge: MergeCommit
    side: str
    forks: list[tuple[str, str]]
    """Each other parent, with a commit at which the two parted."""
    table: TableFile
    places: list[str]
    """The table's file, and those that it had before it was moved."""

    def lost_edits(self) -> list[LostEdit]:
        """Raises Unavailable if a version that would tell cannot be read."""
        side, found = self.version(self.side), []
        for other, base in self.forks:
            merge: Merge[Held] = merge_tables(self.version(base), self.version(other), side)
            if side.table is None and not self._is_same_file(base, other):  # Someone chose the edit over the deletion.
                return []
            found.append({spot.path: spot for spot in merge.edits})
        edits = (spot for path, spot in found[0].items() if all(path in each for each in found))
        undone = [spot for spot in edits if self._is_undone(spot) and _was_chosen(spot)]
        renamed = self._renamed_rows(undone)
        return [LostEdit(spot, by) for spot in undone if spot.names[0] not in renamed and (by := self._author(spot))]

    def version(self, commit: str | None) -> HeldTable:
        """With no commit, today's."""
        if commit not in self._versions:
            table = self.history.versions.table_in(self.files_at(commit), self.table.package, self.places)
            is_composite = table and self.history.versions.today.parents_of(table.package)
            self._versions[commit] = HeldTable(None if is_composite else table)  # Its own rows are stale copies.
        return self._versions[commit]

    def files_at(self, commit: str | None) -> Files:
        return self.history.versions.files_at(commit) if commit else self.history.versions.today.files

    def is_kept(self) -> bool:
        """Whether the merge or today's files have the side's own file."""
        return self._is_same_file(self.side, self.merge.id) or self._is_same_file(self.side, None)

    @cached_property
    def _versions(self) -> dict[str | None, HeldTable]:
        return {}

    def _is_same_file(self, one: str, other: str | None) -> bool:
        first, second = self.files_at(one), self.files_at(other)
        return all(first.is_same(file, second) or not (first.find(file) or second.find(file)) for file in self.places)

    def _is_undone(self, spot: Spot[Held]) -> bool:
        """An edit is not lost if its row or struct has gone since."""
        versions: Iterator[Held] = (self.version(commit) for commit in (None, self.merge.id))
        return all(
            part_at(table, spot.path[:-1]) is not None and are_same(part_at(table, spot.path), spot.base)
            for table in versions
        )

    def _renamed_rows(self, undone: list[Spot[Held]]) -> Collection[str]:
        """The side's new rows that are there today under another name."""
        side, today = self.version(self.side), self.version(None)
        added = [spot.theirs.position for spot in undone if isinstance(spot.theirs, HeldRow)]
        if not (added and side.table and today.table):
            return ()
        known = {key for parent in self.merge.parents for key in self.version(parent).members}
        fresh = [row.position for key, row in today.members.items() if key not in known]
        return likely_renames(side.table, pa.array(added, pa.int64()), today.table, pa.array(fresh, pa.int64()))

    def _author(self, spot: Spot[Held]) -> Commit | None:
        """None if it is no edit of this side alone.

        An earlier merge may only have brought an old value back. Or the other side had the edit too, as after a
        cherry-pick, and then undid it.
        """

        def has_edit(commit: str) -> bool:
            with suppress(Unavailable):
                table: Held = self.version(commit)
                return are_same(part_at(table, spot.path), spot.theirs)
            return False

        for other, base in self.forks:
            if any(map(has_edit, self.history.commits_touching(tuple(self.places), other, base))):
                return None
        edit = self.history.last_edit(self.places, self.side, has_edit, since=self.forks[0][1])
        return edit and edit.commit


class Merges:
    def __init__(self, history: History, packages: Collection[str]) -> None:
        """`packages` are the tables to look at. One that a merge left out altogether is looked at too."""
        self._history, self._today, self._packages = history, history.versions.today, packages
        self.is_cut_short = False
        """Whether a shallow clone has hidden where the sides of a merge parted."""

    def branches(self, merge: MergeCommit) -> Iterator[Branch]:
        git, parents = self._history.git, merge.parents
        for side in parents:
            forks = [(other, base) for other in parents if other != side for base in merge_bases(git, side, other)]
            if not forks:
                self.is_cut_short |= bool(self._history.cut_off)
                continue
            changed = changed_files(git, forks[0][1], side)
            for table in dict.fromkeys(filter(None, (self._table_of(file, side) for file in changed))):
                branch = Branch(self._history, merge, side, forks, table, self._places(table, forks, side))
                if not branch.is_kept():
                    yield branch

    def _places(self, table: TableFile, forks: list[tuple[str, str]], side: str) -> list[str]:
        other, base = forks[0]
        if self._history.versions.files_at(base).find(table.file):
            return [table.file]
        changed = (file for tip in (side, other) for file in changed_files(self._history.git, base, tip))
        return list(dict.fromkeys([table.file, *(file for file in changed if self._present_table_of(file) == table)]))

    def _table_of(self, file: str, side: str) -> TableFile | None:
        return self._present_table_of(file) or self._dropped_table(file, side)

    def _present_table_of(self, file: str) -> TableFile | None:
        """By the file that it has today, by the redirector that it left, or by its name if the file is gone."""
        today = self._today
        if suffix(file) != ".uasset" and suffix(file) not in today.loader.formats:
            return None
        if table := self._by_file.get(file.lower()):
            return table
        with suppress(Unavailable):
            package = today.mounts.package_of(file) if suffix(file) == ".uasset" else None
            if package and (table := self._by_file.get((today.file_of(today.resolve(package)) or "").lower())):
                return table
            namesakes = self._by_name.get(posixpath.basename(file).lower(), [])
            return namesakes[0] if len(namesakes) == 1 and not today.files.find(file) else None
        return None

    def _dropped_table(self, file: str, side: str) -> TableFile | None:
        """A table that the side has, and that today's files have under no path."""
        from pytest_rowtether.unreal.assets.header import scan_header

        today, paths = self._today, self._today.profile.table_paths
        package, is_asset = today.mounts.package_of(file), suffix(file) == ".uasset"
        if not package or not (is_asset or (paths and suffix(file) in today.loader.formats)):
            return None
        with suppress(Unavailable):
            if today.file_of(today.resolve(package)) or (paths and not TablePatterns(paths).selects(package)):
                return None
            files = self._history.versions.files_at(side)
            if files.find(file):
                with files.open(file, download=False) as reader:
                    is_table = not is_asset or scan_header(reader.read_at, reader.size, package).is_table
                return TableFile(package, file) if is_table else None
        return None

    @cached_property
    def _by_file(self) -> dict[str, TableFile]:
        return {table.file.lower(): table for package in self._packages for table in _files_of(self._today, package)}

    @cached_property
    def _by_name(self) -> dict[str, list[TableFile]]:
        found: dict[str, list[TableFile]] = {}
        for file, table in self._by_file.items():
            found.setdefault(posixpath.basename(file), []).append(table)
        return found


def _files_of(project: Project, package: str) -> Iterator[TableFile]:
    if package in project.asset_tables:
        return
    with suppress(Unavailable):
        for table in project.table(package).leaves():
            yield TableFile(table.package, table.file)
            if source := project.source_behind(table):
                yield TableFile(table.package, source.file)


def _was_chosen(spot: Spot[Held]) -> bool:
    """Saving a table stores a default for each field that its struct has gained, and drops those that it has lost."""
    base, lost = spot.base, spot.theirs
    row = spot
    while row.parent and row.parent.parent:
        row = row.parent
    if not isinstance(row.theirs, HeldRow) or row is spot:
        return True
    is_stored = bool(row.theirs.table.table and row.theirs.table.table.exact)
    if lost is None:
        return not is_stored
    if first_unknown(lost.value) and (base is None or first_unknown(base.value)):
        return False
    if base is not None and not first_unknown(base.value):
        return True
    if is_zero(lost.value) or lost.value == lost.type.default:
        return False
    rows: Iterable[Held] = row.theirs.table.members.values()
    return not is_stored or not all(are_same(lost, part_at(other, spot.path[1:])) for other in rows)
