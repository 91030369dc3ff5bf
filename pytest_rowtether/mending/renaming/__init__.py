"""Renames a row, and its certain and likely uses, in every file that is text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pytest_rowtether.errors import UsageError
from pytest_rowtether.investigation.impact import search_limits
from pytest_rowtether.investigation.listing import open_table
from pytest_rowtether.mending.edit import Edit
from pytest_rowtether.mending.renaming.files import Files
from pytest_rowtether.mending.renaming.in_assets import with_properties
from pytest_rowtether.mending.renaming.in_profile import ProfileRenaming
from pytest_rowtether.mending.renaming.names import Names, check_free, check_spelling
from pytest_rowtether.mending.renaming.places import Place, Places
from pytest_rowtether.mending.renaming.scopes import Scopes
from pytest_rowtether.profile.editing import rewritten
from pytest_rowtether.profile.globs import tree_globs
from pytest_rowtether.project.readable import readable_tables
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.results.use import Certainty, Origin, Use
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.engine import Progress, no_progress
from pytest_rowtether.spelling import did_you_mean, listing, quoted
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.unreal.values import TableKind
from pytest_rowtether.workspace import Workspace


@dataclass
class Renaming:
    table: Table
    names: Names
    has_row: bool
    """False if the row has its new name already, so that only its uses are left to follow."""
    edits: list[Edit]
    reimports: list[tuple[Table, bool]]
    """Each asset's table as its edited source has it, and whether the two differed already."""
    for_the_editor: list[Use]
    """The row itself is a use whose field is `$row`."""
    by_hand: list[tuple[Use, str]]
    """Uses in files that are no assets and could not be edited, each with the cause."""
    possible: list[Use]
    profile_lines: list[int]
    """Where the profile may mean the row, and is left as it is."""
    namesakes: list[Table]
    looked_in: list[str]
    not_seen: list[str]
    is_complete: bool
    """Whether every file could be searched, and every sure use in text edited."""


def rename(
    workspace: Workspace,
    table_name: str,
    old: str,
    new: str,
    also: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Renaming:
    """`also` are files, folders or `FILE:LINE`s whose possible uses are renamed too."""
    check_spelling(new)
    package, scopes = workspace.find_table(table_name), Scopes(workspace, progress)
    if (pair := scopes.pairs.get(package)) and pair.stored.find_row(old) is not None:
        check_free(Names(old, new), [pair.stored])
        if all(pair.written.find_row(name) is None for name in (old, new)):
            del scopes.pairs[package]  # The row was made in the editor, and is to be renamed there.
    scope = scopes.as_imported()
    table = open_table(scope, package)
    names, has_row = _names(scope, table, old, new)
    found = Places(scope, table, names)
    places = _with_chosen([*found.ids, *found.uses], also)
    sure = [place for place in places if place.is_sure]
    if not (has_row or sure):
        raise UsageError(f"{table.name} has no row {quoted(old)}, and nothing is seen to name one.")
    files = Files(scope, table, names)
    files.rename([Place(_row_itself(table, names))] * has_row + sure, optional=found.ids)
    edits, uses = files.edits(), [place.use for place in sure]
    in_profile = ProfileRenaming(scope, table, names, uses, found.namesakes)
    edited = {edit.file for edit in edits}
    sources = [each for each in uses_of(scope).holders(scope.selected) if each.file in edited]
    gaps, not_seen = search_limits(scope, package, found.found.gaps, scopes.read_as_sources)
    document = workspace.document
    return Renaming(
        table=table,
        names=names,
        has_row=has_row,
        edits=edits + _profile_edit(workspace, in_profile),
        reimports=[(each, scopes.has_drifted(each.package)) for each in sources if scope.project.asset(each.package)],
        for_the_editor=[
            *with_properties(scope.project, files.in_assets),
            *_only_in_assets(scopes, package, names, edited),
        ],
        by_hand=files.by_hand,
        possible=[place.use for place in places if not place.is_sure],
        profile_lines=sorted({document.line(at) for at in in_profile.doubts}) if document else [],
        namesakes=found.namesakes,
        looked_in=uses_of(scope).places_searched(),
        not_seen=[*scopes.unread_sources, *not_seen],
        is_complete=not (files.by_hand or gaps or scopes.unread_sources or uses_of(scope).unread_tables()),
    )


def _names(scope: Scope, table: Table, old: str, new: str) -> tuple[Names, bool]:
    """The old name as the table spells it, and whether it still has that row."""
    if table.parents is not None:
        holders = [leaf.name for leaf in table.leaves() if leaf.find_row(old) is not None]
        raise UsageError(f"{table.name} is a composite. Rename the row in {listing(holders) or 'its parent'}.")
    if table.kind is TableKind.STRINGS:
        raise UsageError(f"{table.name} is a string table, whose keys are no rows. Rename the key in the editor.")
    position = table.find_row(old)
    if position is None:
        if table.find_row(new) is None:
            raise UsageError(f"{table.name} has no row {quoted(old)}.{did_you_mean(old, table.names.to_pylist())}")
        return Names(old, new), False
    names = Names(table.names[position].as_py(), new)
    if names.old == new:
        raise UsageError(f"The row is named {quoted(new)} already.")
    wholes = (each for each in readable_tables(scope.project, scope.selected) if table in each.leaves())
    check_free(names, [table, *wholes])
    return names, True


def _row_itself(table: Table, names: Names) -> Use:
    [(file, line)] = table.places([table.find_row(names.old) or 0])
    return Use(
        table_path=table.path,
        row=names.old,
        field=ROW_NAME,
        target=table.path,
        target_row=names.old,
        origin=Origin.CELL,
        broken=False,
        file=file,
        line=line,
    )


def _with_chosen(places: list[Place], also: Sequence[str]) -> list[Place]:
    possible = [at for at, place in enumerate(places) if not place.is_sure]
    for pattern in also:
        matches = tree_globs([pattern, f"**/{pattern}"]).fullmatch
        chosen = [
            at
            for at in possible
            if matches(places[at].use.file) or matches(f"{places[at].use.file}:{places[at].use.line}")
        ]
        if not chosen:
            raise UsageError(f"--also {pattern} names no place that has a possible use.")
        for at in chosen:
            places[at] = places[at]._replace(use=replace(places[at].use, certainty=Certainty.LIKELY))
    return places


def _only_in_assets(scopes: Scopes, package: str, names: Names, edited: set[str]) -> list[Use]:
    """The uses in assets that differ from their sources, where the source has none and so is not reimported."""
    files = {
        pair.stored.file
        for each, pair in scopes.pairs.items()
        if scopes.has_drifted(each) and pair.written.file not in edited
    }
    if not files:
        return []
    places = Places(scopes.stored, scopes.stored.project.table(package), names)
    return [place.use for place in places.uses if place.is_sure and place.use.file in files]


def _profile_edit(workspace: Workspace, renaming: ProfileRenaming) -> list[Edit]:
    file, extensions = workspace.site.profile_file, workspace.extensions
    if file is None or renaming.profile == workspace.profile:
        return []
    before = workspace.site.files.read(file)
    return [Edit(file, before, rewritten(file, before, renaming.profile, extensions.operators, extensions.checks))]
