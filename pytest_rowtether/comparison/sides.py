"""The reviews that a comparison is made of."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from pytest_rowtether.change.counterparts import counterpart
from pytest_rowtether.change.moves import Moves, follow_moves
from pytest_rowtether.change.sources import source_changed_alone
from pytest_rowtether.comparison.merging import merge_reviews
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.names import is_profile_name
from pytest_rowtether.files.site import is_authored, profiles_in
from pytest_rowtether.files.tree import Files, join, relative, suffix
from pytest_rowtether.profile.model import Profile
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part, Unread
from pytest_rowtether.project.sources import Source, read_source
from pytest_rowtether.results.review import Review
from pytest_rowtether.run.engine import Progress, parts_needed
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.workbook import SUFFIXES, split_sheet
from pytest_rowtether.unreal.paths import package_of
from pytest_rowtether.workspace import Run, Workspace


@dataclass(frozen=True)
class Candidate:
    """A side as it ships and, if it has sources that changed without their assets, as it would be once imported."""

    shipped: Run
    previewed: Run | None = None
    baseline: Run | None = None
    """The baseline under the same profile, if that is not the baseline's own."""
    moves: Moves = field(default_factory=dict)

    @property
    def runs(self) -> list[Run]:
        return [self.shipped, self.previewed] if self.previewed else [self.shipped]

    @cached_property
    def review(self) -> Review:
        """The one set of findings and numbers that every report of this side shows."""
        return merge_reviews(self.shipped.review, self.previewed.review) if self.previewed else self.shipped.review


class RecordedProject(Project):
    """Stands for the baseline when that is a saved report, which recalls only the files that each table had."""

    def __init__(self, report: Review, workspace: Workspace) -> None:
        super().__init__(workspace.site, workspace.loader)
        read = (table for table in report.tables if table.rows is not None)
        self._homes = {package_of(table.table_path).lower(): table.file for table in read}
        self._sources = {package_of(table.table_path).lower(): table.source for table in report.tables}

    def source_of(self, asset: Asset) -> Source | None:
        file = self._sources.get(asset.table.package.lower())
        return super().source_of(asset) or (read_source(self.files, file) if file else None)

    def home_of(self, package: str) -> str | None:
        file = self._homes.get(package.lower())
        return file and relative(file, self.site.folder)


def review_of(side: Run | Review) -> Review:
    return side.review if isinstance(side, Run) else side


def is_capped(review: Review) -> bool:
    return any(finding.kind == "max-records" for finding in review.findings)


def review_candidate(head: Workspace, before: Run, progress: Progress, moves: Moves | None = None) -> Candidate:
    shipped = head.review(progress, earlier=before.project)
    change, packages = shipped.evaluation.change, sorted(shipped.project.loaded)
    previews = {package: source for package in packages if change and (source := source_changed_alone(change, package))}
    moves = change.moves() if change and moves is None else moves or {}
    return Candidate(shipped, head.review(progress, previews, before.project) if previews else None, moves=moves)


def has_first_profile(base: Workspace, head: Workspace) -> bool:
    """Whether the change gives a profile to a project that had none."""
    if base.site.profile_file or not head.site.profile_file:
        return False
    return not profiles_in(base.site.files, base.site.folder)


def own_deleted_profile(base: Workspace, head: Workspace) -> str | None:
    """The baseline's profile, if the change deletes it and keeps the project."""
    is_kept = head.site.profile_file or not head.site.files.names(head.site.folder)
    return None if is_kept else base.site.profile_file


def with_same_selection(head: Workspace, base: Workspace) -> Workspace:
    """For a deleted profile. Otherwise tables that it left out, with old faults, would be blamed on the change."""
    kept = ("table_paths", "sources", "builtins", "skip_paths", "external_paths", "asset_tables")
    profile = head.profile.model_copy(update={name: getattr(base.profile, name) for name in kept})
    if profile.table_paths:
        project = head.with_profile(profile).project(earlier=base.project())
        profile.table_paths = [path for path in profile.table_paths if not project.is_removed(project.resolve(path))]
    return head.with_profile(profile)


def deleted_profiles(base: Workspace, head: Workspace) -> list[str]:
    """Other profiles that were beside the baseline's and are gone. Each added profile counts as one of them, moved."""

    def only_in(side: Workspace, other: Workspace, files: Iterable[str]) -> list[str]:
        others = (file for file in files if file != side.site.profile_file)
        in_other = {file: counterpart(file, side.site, other.site) for file in others}
        return sorted(file for file, path in in_other.items() if is_gone(other.site.files, path))

    own = base.site.profile_file
    gone = only_in(base, head, profiles_in(base.site.files, posixpath.dirname(own))) if own else []
    if not gone:
        return []
    return gone[len(only_in(head, base, profiles_below(head.site.files, head.site.folder))) :]


def profiles_below(files: Files, folder: str) -> set[str]:
    return {file for file in files.walk(folder, is_authored) if is_profile_name(posixpath.basename(file))}


def is_gone(files: Files, path: str) -> bool:
    """A file in a folder that cannot be seen into is not known to be gone."""
    with suppress(Unavailable):
        return files.find(path) is None
    return False


def review_guard(base: Workspace, head: Workspace, before: Run, moves: Moves, progress: Progress) -> Candidate | None:
    """The candidate under the baseline's profile, or with no `maxRecords`, so that a change cannot hide its faults."""
    if is_capped(before.review):
        profile = base.profile.model_copy(update={"max_records": None})
    elif has_first_profile(base, head):
        profile = Profile.model_construct()
    elif base.profile != head.profile:
        return review_candidate(_under(head, follow_moves(base.profile, moves)), before, progress, moves)
    else:
        return None
    baseline = base.with_profile(profile).review(progress)
    candidate = review_candidate(_under(head, follow_moves(profile, moves)), baseline, progress, moves)
    return replace(candidate, baseline=baseline)


def _under(head: Workspace, profile: Profile) -> Workspace:
    """Text that has moved is followed: the candidate's `sources` count where they hide no file that is still there."""

    def with_sources(sources: dict[str, str]) -> Workspace:
        return head.with_profile(profile.model_copy(update={"sources": sources}))

    files, folder = head.site.files, head.site.folder
    kept = {path: file for path, file in profile.sources.items() if files.exists(join(folder, split_sheet(file)[0]))}
    gone = {package_of(path).lower() for path in profile.sources if path not in kept}
    project = with_sources(kept).project()

    def hides_nothing(package: str, file: str) -> bool:
        is_one_table = suffix(split_sheet(file)[0]) in (*head.loader.formats, *SUFFIXES)
        return package.lower() in gone or (is_one_table and project.file_of(project.resolve(package)) is None)

    moved = {path: file for path, file in head.profile.sources.items() if hides_nothing(package_of(path), file)}
    return with_sources(kept | moved)


def fetch_what_changed(base: Workspace, head: Workspace, progress: Progress) -> None:
    """Download the pointers that the change touches, and those that the other side shows to be selected tables."""
    entries = [side.profile.table_paths for side in (base, head)]
    patterns = [TablePatterns(["/**"] if paths is None else paths) for paths in entries]
    scans_assets = any(Part.ASSETS in parts_needed(side.profile, side.extensions) for side in (base, head))
    if not (scans_assets or any(each.globs for each in patterns)):
        return
    old, new = base.project(), head.project()
    surveys = [project.survey(partial(progress, "Scanning assets")) for project in (old, new)]
    tables = (package for survey in surveys for package in survey.tables)
    needed = {package.lower() for package in tables if any(each.selects(package) for each in patterns)}

    def is_wanted(item: Unread, own: Project, other: Project) -> bool:
        if item.package.lower() in needed:
            return True
        if not (scans_assets or (item.may_be_table and any(each.selects(item.package) for each in patterns))):
            return False
        return not own.files.is_same(item.file, other.files, counterpart(item.file, own.site, other.site))

    for own, other in (old, new), (new, old):
        own.survey().fetch(own.files, own.loader.scanner, partial(is_wanted, own=own, other=other))
