"""The Python API. The commands, the pytest plugin and the Action are its callers."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.extensions import load_extensions
from pytest_rowtether.files.site import find_site, open_folder
from pytest_rowtether.files.tree import Files
from pytest_rowtether.results.review import Review
from pytest_rowtether.run.engine import Progress, no_progress
from pytest_rowtether.unreal.paths import object_path, short_name
from pytest_rowtether.workspace import Workspace

if TYPE_CHECKING:
    from pytest_rowtether.results.comparison import Comparison, Gate, TestEvidence

PathName = str | PathLike[str]
Rows = dict[str, dict[str, Any]]
"""Each row's values by field, by the row's name."""


def open_project(
    path: PathName = ".",
    *,
    revision: str | None = None,
    staged: bool = False,
    profile: PathName | None = None,
    root: PathName | None = None,
    fetch_lfs: bool = False,
    plugins: Iterable[object] = (),
    progress: Progress = no_progress,
    must_exist: bool = True,
) -> "GameProject":
    """Opens a project's folder, or a profile in it, as it is on disk, in a Git revision, or in Git's index.

    `profile` is a file to use in place of the project's own, also for a baseline. `plugins` are modules or objects
    with `rowtether_*` hooks. Without `must_exist`, the path may be one that only a baseline has.
    """
    files: Files
    is_on_disk = revision is None and not staged
    files, inside = open_folder(Path(path), None if root is None else Path(root), must_exist=must_exist and is_on_disk)
    if not is_on_disk:
        from pytest_rowtether.comparison.baselines import open_stored

        files = open_stored(files, revision)
    if must_exist and not files.exists(inside) and not is_on_disk:
        raise UsageError(f"{fspath(path)} is not in {files.label}")
    site = find_site(files, inside, with_profile=profile is None)
    workspace = Workspace.at(site, extensions=load_extensions(*plugins), fetch_lfs=fetch_lfs)
    return GameProject(workspace if profile is None else workspace.under(Path(profile)), progress, inside)


class GameProject:
    """It sees each file as it was when first read. To see later changes, open the project again."""

    def __init__(self, workspace: Workspace, progress: Progress = no_progress, asked: str | None = None) -> None:
        self.workspace, self.progress, self._asked = workspace, progress, asked

    def table(self, name: str) -> Rows:
        """A table's rows. `name` is its path or its short name. Raises `Unavailable` if it cannot be read."""
        package = self.workspace.find_table(name)
        try:
            return self.workspace.project().table(package).rows()
        except Unavailable as error:
            raise Unavailable(f"{short_name(package)} is unavailable: {error}") from None

    @cached_property
    def tables(self) -> Mapping[str, Rows]:
        """The selected tables by path, each read when it is looked up."""
        scope = self.workspace.scope(self.progress)
        return _Tables(self, list(map(object_path, scope.selected)))

    def check(self) -> Review:
        return self.workspace.review(self.progress).review

    def compare(
        self,
        base: "Baseline | None" = None,
        *,
        candidates: Mapping[str, PathName] | None = None,
        accept_profile_change: bool = False,
    ) -> "Comparison":
        """Compares the project with a baseline, or previews importing `candidates`: text files, by table."""
        if (base is None) == (not candidates):
            raise UsageError("Give either a baseline or candidates to compare with")
        if base is not None:
            return self.compare_and_review(base, accept_profile_change=accept_profile_change)[0]
        from pytest_rowtether.comparison.candidates import read_candidates
        from pytest_rowtether.comparison.compare import preview

        return preview(self.workspace, read_candidates(self.workspace, candidates or {}), self.progress)[0]

    def gate(
        self,
        baseline: "Baseline | None" = None,
        *,
        evidence: "PathName | Iterable[PathName | TestEvidence]" = (),
        accept_profile_change: bool = False,
    ) -> "Gate":
        """Says whether the tables are ready to release. `evidence` are files of results of the project's own tests."""
        from pytest_rowtether.comparison.gate import decide, read_evidence

        given = [evidence] if isinstance(evidence, str | PathLike) else evidence
        tests = [read_evidence(Path(each)) if isinstance(each, str | PathLike) else each for each in given]
        self.workspace.loader.start_afresh()  # No release rests on a verdict that an earlier run left.
        if baseline is None:
            return decide(self.check(), None, tests, self._commit())
        if isinstance(baseline, GameProject | Workspace):
            (baseline if isinstance(baseline, Workspace) else baseline.workspace).loader.start_afresh()
        comparison, review = self.compare_and_review(baseline, accept_profile_change=accept_profile_change)
        return decide(review, comparison, tests, self._commit())

    def compare_and_review(
        self, base: "Baseline", *, accept_profile_change: bool = False
    ) -> "tuple[Comparison, Review]":
        """A comparison, and the whole review of the project that was made for it."""
        from pytest_rowtether.comparison.compare import compare

        opened = self.open_baseline(base)
        if isinstance(opened, Review) and self.workspace.profile_is_given:
            raise UsageError("A saved report cannot be reviewed under another profile. Compare with a revision")
        return compare(opened, self.workspace, accept_profile_change=accept_profile_change, progress=self.progress)

    def open_baseline(self, base: "Baseline") -> Workspace | Review:
        from pytest_rowtether.comparison.baselines import open_baseline, open_changed_files

        if isinstance(base, GameProject):
            return base.workspace
        if isinstance(base, Workspace | Review):
            return base
        if isinstance(base, ChangedFiles):
            return open_changed_files(self.workspace, Path(base.old), base.added)
        # A `Path` is never a revision.
        opened = open_baseline(self.workspace, base if isinstance(base, str) else os.path.join(".", base))
        sides = [self.workspace, *([opened] if isinstance(opened, Workspace) else [])]
        if self._asked is not None and not any(side.site.files.exists(self._asked) for side in sides):
            raise UsageError(f"{self._asked} does not exist")
        return opened

    def _commit(self) -> str | None:
        files = self.workspace.site.files
        with suppress(UsageError):  # as in a repository with no commit yet
            return getattr(files, "commit", None) or (files.git.commit("HEAD") if files.git else None)
        return None


class ChangedFiles(NamedTuple):
    """A baseline for a workspace with no Git: the old versions of the files that a change edits or deletes."""

    old: PathName
    """A folder that holds them, at their paths from the project's folder."""
    added: Sequence[str] = ()
    """The files that the change adds, from the project's folder."""


Baseline = PathName | Review | GameProject | ChangedFiles | Workspace
"""A revision, a folder, a saved report, or one of these opened already."""


class _Tables(Mapping[str, Rows]):
    def __init__(self, project: GameProject, paths: list[str]) -> None:
        self._read, self._paths = cache(project.table), dict.fromkeys(paths)

    def __getitem__(self, path: str) -> Rows:
        if path not in self._paths:
            raise KeyError(path)
        return self._read(path)

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
