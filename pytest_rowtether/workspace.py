"""A project with its profile: what every front end opens first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pytest_rowtether import limits
from pytest_rowtether.errors import ProfileError, Unavailable, UsageError
from pytest_rowtether.extensions import Extensions, load_extensions
from pytest_rowtether.files.reader import Reader, open_file
from pytest_rowtether.files.site import Site, open_site
from pytest_rowtether.profile.document import Document
from pytest_rowtether.profile.loading import load_profile
from pytest_rowtether.profile.model import Profile
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.discovery import all_tables
from pytest_rowtether.project.loader import Loader
from pytest_rowtether.project.sources import Source
from pytest_rowtether.results.review import Review
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.engine import Evaluation, Progress, evaluate_project, no_progress, open_scope
from pytest_rowtether.run.summary import summarise
from pytest_rowtether.spelling import did_you_mean, listing
from pytest_rowtether.tables.summaries import save_summaries
from pytest_rowtether.unreal.paths import object_path, short_name


@dataclass(frozen=True)
class Run:
    """A review, with the tables and outcomes behind it."""

    review: Review
    evaluation: Evaluation

    @property
    def project(self) -> Project:
        return self.evaluation.scope.project

    @property
    def profile(self) -> Profile:
        return self.evaluation.scope.profile


@dataclass(frozen=True)
class Workspace:
    """It sees files as they were when first read. To see later changes, open another."""

    site: Site
    profile: Profile
    """The empty profile, if the project has none."""
    document: Document | None
    extensions: Extensions
    loader: Loader
    fetch_lfs: bool = False
    notes: tuple[str, ...] = ()
    profile_is_given: bool = False
    """Whether the profile comes from outside the project, and so holds for a baseline too."""
    watches_other_profiles: bool = True
    """Whether a comparison minds that a profile beside this one was deleted. Not if every profile is compared."""

    def __post_init__(self) -> None:
        self.loader.serve(self.site.files)

    @classmethod
    def open(
        cls, path: Path, root: Path | None = None, *, extensions: Extensions | None = None, fetch_lfs: bool = False
    ) -> "Workspace":
        return cls.at(open_site(path, root), extensions=extensions, fetch_lfs=fetch_lfs)

    @classmethod
    def at(
        cls, site: Site, *, extensions: Extensions | None = None, loader: Loader | None = None, fetch_lfs: bool = False
    ) -> "Workspace":
        extensions = extensions or load_extensions()
        document = read_document(site) if site.profile_file else None
        profile = (
            load_profile(document, extensions.operators, extensions.checks) if document else Profile.model_construct()
        )
        return cls(site, profile, document, extensions, loader or Loader(extensions.formats), fetch_lfs)

    def under(self, file: Path) -> "Workspace":
        """The project under a profile that lies anywhere on disk. Its paths are taken from the project's folder."""
        document = _read_document(file.as_posix(), lambda: open_file(file))
        profile = load_profile(document, self.extensions.operators, self.extensions.checks)
        site = replace(self.site, profile_file=document.file)
        return replace(self, site=site, profile=profile, document=document, profile_is_given=True)

    def with_profile(self, profile: Profile) -> "Workspace":
        return replace(self, profile=profile, document=None)

    def project(self, previews: Mapping[str, Source] | None = None, earlier: Project | None = None) -> Project:
        """`earlier` is the baseline of a comparison."""
        lineage = None
        if earlier:
            from pytest_rowtether.change.lineage import KnownLineage

            lineage = partial(KnownLineage, earlier)
        return Project(
            self.site, self.loader, self.profile, previews=previews, lineage=lineage, fetch_lfs=self.fetch_lfs
        )

    def scope(self, progress: Progress = no_progress) -> Scope:
        """The project under its profile, with no review."""
        return open_scope(self.project(), self.extensions, progress)[0]

    def find_table(self, name: str) -> str:
        """The package of a table that is named by its path or, where that is unique, by its short name."""
        project = self.project()
        if name.startswith("/") and project.file_of(project.resolve(name)):
            return project.resolve(name)
        known = open_scope(project, self.extensions)[0].selected
        if not _named(name, known):
            known = [*known, *all_tables(project)]
        matches = _named(name, known)
        if len(matches) > 1:
            raise UsageError(f'Several tables are named "{name}"; give its path: {listing(matches)}')
        if not matches:
            hint = did_you_mean(short_name(name), map(short_name, known)) or " `rowtether tables` lists them."
            raise UsageError(f'There is no table "{name}".{hint}')
        return matches[0]

    def review(
        self,
        progress: Progress = no_progress,
        previews: Mapping[str, Source] | None = None,
        earlier: Project | None = None,
    ) -> Run:
        project = self.project(previews, earlier)
        # A saved report's stand-in has no files of its own to compare with.
        baseline = earlier if earlier and (earlier.files is not project.files or previews) else None
        evaluation = evaluate_project(project, self.extensions, progress, baseline)
        review = summarise(evaluation)
        if self.loader.is_worth_the_cache:
            self.loader.outlines.save()
            save_summaries(project.loaded.values())
        return Run(review, evaluation)


def _named(name: str, packages: Sequence[str]) -> list[str]:
    spellings = {package: (short_name(package), package, object_path(package)) for package in packages}
    return [package for package, forms in spellings.items() if name.lower() in map(str.lower, forms)]


def read_document(site: Site) -> Document:
    file = site.profile_file
    assert file is not None
    return _read_document(file, lambda: site.files.open(file))


def _read_document(file: str, open: Callable[[], Reader]) -> Document:
    try:
        with open() as reader:
            return Document(file, reader.read_at(0, limits.PROFILE_BYTES + 1))
    except Unavailable as error:
        raise ProfileError(f"{file}:1: the profile cannot be read: {error}.") from None
