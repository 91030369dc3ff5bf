"""Works out the files that hold both sides' edits of a merge, for the editor to import. Nothing here writes to disk."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pytest_rowtether.change.history import History
from pytest_rowtether.change.merges import Branch, MergeCommit, Merges, TableFile
from pytest_rowtether.change.versions import Versions
from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.files.commits import commits_being_merged, list_commits, merge_bases
from pytest_rowtether.files.git import Git
from pytest_rowtether.files.index import Index, Record
from pytest_rowtether.files.revision import Revision
from pytest_rowtether.files.stored import Stored
from pytest_rowtether.files.tree import Files, suffix
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.discovery import all_tables
from pytest_rowtether.run.engine import open_scope
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.merging.applying import with_edits
from pytest_rowtether.tables.merging.text import merge_text
from pytest_rowtether.tables.merging.three_way import Merge, Spot, merge_tables
from pytest_rowtether.tables.merging.values import Held, HeldTable
from pytest_rowtether.tables.writing.import_file import ImportFile, import_file
from pytest_rowtether.unreal.assets.header import scan_header
from pytest_rowtether.unreal.paths import package_of
from pytest_rowtether.workspace import Workspace

_BASE, _OURS, _THEIRS = "123"


class MergedTable(NamedTuple):
    table: TableFile
    content: ImportFile
    edits: Sequence[Spot[Held]]
    """Those that it has, and the table's own file has not."""
    conflicts: Sequence[Spot[Held]] = ()
    """For each of these it has our value."""


@dataclass
class MergedTables:
    is_stopped: bool
    """Whether these are the conflicts of a stopped merge, and not the losses of a finished one."""
    tables: list[MergedTable] = field(default_factory=list)
    refused: dict[str, Unavailable] = field(default_factory=dict)
    """By file."""
    others: list[str] = field(default_factory=list)
    """The conflicted files that are no table assets."""


def merged_tables(git: Git, workspace: Workspace, revision: str | None) -> MergedTables:
    """With no `revision`: the conflicts in the index or else the losses of the merge that is being made, or of HEAD."""
    if revision is None and (unmerged := Index(git).unmerged()):
        return _conflicted(git, workspace.project(), unmerged)
    head = git.commit("HEAD")
    if revision is None and (merging := commits_being_merged(git)):
        return _restored(git, workspace, MergeCommit(None, [head, *merging]))
    [commit] = list_commits(git, "-1", git.commit(revision or head), "--")
    if len(commit.parents) < 2:
        start = f"{revision} is no merge" if revision else "No merge or rebase has stopped, and HEAD is no merge"
        raise UsageError(f"{start}. Name a merge commit; in a shallow clone, run `git fetch --unshallow` first")
    if commit.id not in merge_bases(git, commit.id, head):  # The working tree does not descend from it.
        workspace = replace(workspace, site=replace(workspace.site, files=Revision(git, commit.id)))
    return _restored(git, workspace, MergeCommit(commit.id, commit.parents))


# A stopped merge


def _conflicted(git: Git, project: Project, unmerged: list[Record]) -> MergedTables:
    result, stages = MergedTables(is_stopped=True), {stage: Stored("index", git) for stage in (_BASE, _OURS, _THEIRS)}
    settled = [record for record in Index(git).staged() if record.stage == "0"]
    for stage, files in stages.items():
        files.add([*settled, *(record._replace(stage="0") for record in unmerged if record.stage == stage)])
    conflicted = list(dict.fromkeys(record.path for record in unmerged))
    for file in conflicted:
        package = project.mounts.package_of(file) if suffix(file) == ".uasset" else None
        try:
            if package and _is_table((stages[stage] for stage in (_OURS, _THEIRS, _BASE)), package, file):
                versions = Versions(git, project)
                assets = [_asset(versions, files, TableFile(package, file)) for files in stages.values()]
                _check_types_are_settled(versions, assets, conflicted)
                result.tables.append(_merged(TableFile(package, file), *assets))
            else:
                result.others.append(file)
        except Unavailable as error:
            result.refused[file] = error
    return result


def _is_table(stages: Iterable[Files], package: str, file: str) -> bool:
    """The first version that can tell decides, so that a large asset is downloaded no more than once."""
    failure = None
    for files in (files for files in stages if files.find(file)):
        try:
            with files.open(file) as reader:
                header = scan_header(reader.read_at, reader.size, package)
            if header.class_name and not header.redirect:
                return header.is_table
        except Unavailable as error:
            failure = error
    if failure:
        raise failure
    return False


def _asset(versions: Versions, files: Files, table: TableFile) -> Asset | None:
    return versions.asset_in(files, *table) if files.find(table.file) else None


def _check_types_are_settled(versions: Versions, assets: list[Asset | None], conflicted: list[str]) -> None:
    """Under one side's struct, the other side's new fields would be dropped unseen."""
    today = versions.today
    structs = {asset.stored.row_struct for asset in assets if asset}
    is_cpp = any(package_of(struct).startswith("/Script/") for struct in structs)
    for file in conflicted:
        is_type = (today.mounts.package_of(file) or "").lower() in versions.types_read
        if is_type or (is_cpp and suffix(file) == ".h" and _declares_rows(today.files, file)):
            raise Unavailable(f"{file}, which gives its types, has a conflict too; resolve and stage that first")


def _declares_rows(files: Files, header: str) -> bool:
    with suppress(Unavailable):
        return any(macro in files.read(header) for macro in (b"USTRUCT", b"UENUM"))
    return False


def _merged(table: TableFile, base: Asset | None, ours: Asset | None, theirs: Asset | None) -> MergedTable:
    if not (ours and theirs):
        raise Unavailable("one side deleted or moved it; keep it with `git add`, or drop it with `git rm`")
    if ours.stored.parents is not None:
        raise Unavailable("it is a composite, which has no rows of its own; set its parent tables in the editor")
    if ours.stored.row_struct.lower() != theirs.stored.row_struct.lower():
        raise Unavailable("the two sides give it different row structs; choose one, and redo the other's edits")
    old, own, other = (HeldTable(asset.table if asset else None) for asset in (base, ours, theirs))
    merge: Merge[Held] = merge_tables(old, own, other)
    content = import_file(with_edits(old, own, other, merge.edits), ours, theirs)
    return MergedTable(table, content, merge.edits, merge.conflicts)


# A finished merge


def _restored(git: Git, workspace: Workspace, merge: MergeCommit) -> MergedTables:
    project, result = workspace.project(), MergedTables(is_stopped=False)
    packages = {*open_scope(project, workspace.extensions)[0].selected, *all_tables(project)}
    merges = Merges(History(git, project, merge.parents[0], merge.parents[0]), sorted(packages))
    by_table: dict[TableFile, list[Branch]] = {}
    for branch in merges.branches(merge):
        by_table.setdefault(branch.table, []).append(branch)
    if merges.is_cut_short:
        raise Unavailable("This clone is too shallow to show where the sides parted; run `git fetch --unshallow`.")
    for table, branches in by_table.items():
        try:
            result.tables += _restore(table, branches)
        except Unavailable as error:
            result.refused[table.file] = error
    return result


def _restore(table: TableFile, branches: list[Branch]) -> Iterator[MergedTable]:
    losses = [(branch, [edit.spot for edit in branch.lost_edits()]) for branch in branches]
    if losses := [(branch, spots) for branch, spots in losses if spots]:
        content = _restored_asset(table, losses) if suffix(table.file) == ".uasset" else _restored_text(losses)
        yield MergedTable(table, content, [spot for _, spots in losses for spot in spots])


def _restored_asset(table: TableFile, losses: list[tuple[Branch, list[Spot[Held]]]]) -> ImportFile:
    first = losses[0][0]
    restored = first.version(None)
    for branch, spots in losses:
        if branch.version(branch.side).table is None:
            raise Unavailable(f"{branch.side[:10]} deleted it; delete it again in the editor")
        restored = HeldTable(with_edits(restored, restored, branch.version(branch.side), spots))
    assert restored.table is not None
    return import_file(restored.table, first.history.versions.today.asset(table.package))


def _restored_text(losses: list[tuple[Branch, list[Spot[Held]]]]) -> ImportFile:
    """The merge is made again, and what that adds to the real one is merged into today's file."""

    def read(branch: Branch, commit: str | None) -> bytes:
        files = branch.files_at(commit)
        return next((files.read(file) for file in branch.places if files.find(file)), b"")

    first = losses[0][0]
    data, kind = read(first, None), posixpath.splitext(first.table.file)[1].lower()
    for branch, _ in losses:
        base, merged, side = (read(branch, commit) for commit in (branch.forks[0][1], branch.merge.id, branch.side))
        if not side:
            raise Unavailable(f"{branch.side[:10]} deleted it; delete it again")
        data = merge_text(merged, data, merge_text(base, merged, side, kind, 0).data, kind, 0).data
    return ImportFile(kind, data)
