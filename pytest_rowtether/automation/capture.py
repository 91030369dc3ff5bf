"""Runs reviews whose results stay the same when the files change afterwards."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from pytest_rowtether.automation.codes import OutcomeCode, ToolError
from pytest_rowtether.automation.snapshot import Snapshot
from pytest_rowtether.comparison.sides import Candidate, review_candidate
from pytest_rowtether.errors import UsageError
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.sources import Source
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.engine import Progress, no_progress, open_scope
from pytest_rowtether.spelling import did_you_mean, listing, shorten
from pytest_rowtether.unreal.paths import short_name
from pytest_rowtether.workspace import Run, Workspace

Previews = Mapping[str, Source]
_CANDIDATE_FILE = "candidate.csv"
_FILE_NAME = re.compile(r"[^\r\n]*\.(csv|tsv|txt|json|xlsx?)|[^\r\n,;\t]*", re.IGNORECASE)


@dataclass(frozen=True)
class Capture:
    """A review, with the sealed files that it was made from."""

    workspace: Workspace
    previews: Previews
    run: Run

    @cached_property
    def scope(self) -> Scope:
        """For later questions. It is not the review's own, so the tables that they open do not enter a comparison."""
        project = self.workspace.project(self.previews, self._baseline)
        return open_scope(project, self.workspace.extensions)[0]

    def against(self, baseline: Run) -> Candidate:
        """The same files, reviewed as a change to a baseline. Only then can a check see what the change removed."""
        if self._baseline is baseline.project:
            return Candidate(self.run)
        if self.previews:
            return Candidate(self.workspace.review(no_progress, self.previews, baseline.project))
        return review_candidate(self.workspace, baseline, no_progress)

    @property
    def _baseline(self) -> Project | None:
        change = self.run.evaluation.change
        return change.before if change else None


def capture(workspace: Workspace, progress: Progress, previews: Previews) -> list[Capture]:
    """Reviews the files and then, with previews, what importing those would do. The files are sealed afterwards."""
    current = workspace.review(progress)
    captures = [Capture(workspace, {}, current)]
    if previews:
        captures.append(Capture(workspace, previews, workspace.review(progress, previews, current.project)))
    # A sealed snapshot lists no new folder, and a later question may need any of these.
    current.project.survey(partial(progress, "Scanning assets"))
    current.project.text_files()
    assert isinstance(workspace.site.files, Snapshot)
    workspace.site.files.seal()
    return captures


def current_table(workspace: Workspace, name: str) -> str:
    """The package of a table of the project."""
    if ".." in re.split(r"[/\\]", name):
        raise ToolError(OutcomeCode.TABLE_NOT_FOUND, 'A table path cannot hold "..".')
    try:
        return workspace.find_table(name)
    except UsageError as error:
        raise ToolError(OutcomeCode.TABLE_NOT_FOUND, str(error)) from None


def captured_table(run: Run, name: str) -> str:
    """The package of a table asset, or of a text table that a review selected or read as a destination."""
    known = list(dict.fromkeys([*run.evaluation.tables, *run.project.loaded, *run.project.survey().tables]))
    wanted = run.project.resolve(name) if name.startswith("/") else name
    matches = [package for package in known if wanted.lower() in (package.lower(), short_name(package).lower())]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ToolError(
            OutcomeCode.TABLE_NOT_FOUND, f'Several tables are named "{name}"; give its path: {listing(matches)}'
        )
    hint = did_you_mean(short_name(name), map(short_name, known))
    raise ToolError(OutcomeCode.TABLE_NOT_FOUND, f'The review captured no table "{shorten(name)}".{hint}')


def candidates(workspace: Workspace, given: Sequence[tuple[str, str]]) -> Previews:
    """`given` has each table with its CSV's text. Of several, each is named after its table in findings."""
    previews: dict[str, Source] = {}
    for table, text in given or [("", "")]:
        [(package, source)] = candidate(workspace, table, text).items()
        if package in previews:
            raise ToolError(OutcomeCode.CANDIDATE_INVALID, f"There are two candidates for {package}.")
        previews[package] = source._replace(file=f"candidate{package}.csv") if len(given) > 1 else source
    return previews


def candidate(workspace: Workspace, table: str, text: str) -> Previews:
    if not (table and text.strip()):
        raise ToolError(OutcomeCode.CANDIDATE_INVALID, "A candidate needs both candidateTablePath and candidateCSV.")
    if _FILE_NAME.fullmatch(text.strip()) and "\n" not in text:
        raise ToolError(
            OutcomeCode.CANDIDATE_INVALID, "candidateCSV is the CSV's text, with its header. No file is read."
        )
    package = current_table(workspace, table)
    scope = workspace.scope()
    if parents := scope.project.parents_of(package):
        raise ToolError(
            OutcomeCode.CANDIDATE_INVALID, f"{package} is a composite; import into a parent: {listing(parents)}"
        )
    if package not in scope.selected:
        raise ToolError(OutcomeCode.CANDIDATE_INVALID, f"The profile does not select {package}.")
    return {package: Source(_CANDIDATE_FILE, text.encode())}
