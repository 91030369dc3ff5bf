"""The results of a comparison and of the gate, as plain data."""

from dataclasses import dataclass
from dataclasses import field as declared
from enum import StrEnum
from typing import Any, Literal

from pytest_rowtether.review.results import Data, ExitCode, Finding, Review, ReviewSummary


class Classification(StrEnum):
    NEW = "new"
    UNCHANGED = "unchanged"
    RESOLVED = "resolved"
    NOT_OBSERVED = "not_observed"


@dataclass(slots=True)
class ComparedFinding(Finding):
    classification: Classification = Classification.NEW
    previewed: bool = False
    """It appears only once a changed source is imported."""
    why: str | None = None
    """Why it was not observed."""


@dataclass(slots=True)
class ChangedCell(Data):
    row: str
    field: str
    before: Any
    after: Any
    line: int | None = None


@dataclass(slots=True)
class Consumer(Data):
    """Something that still points at a removed row: a row of a table or, with no `table_path`, an asset."""

    table_path: str | None
    row: str | None
    field: str | None
    file: str | None
    line: int | None


@dataclass(slots=True)
class RemovedKey(Data):
    row: str
    consumers: list[Consumer]
    renamed_to: str | None = None
    """An added row with the same values."""
    note: str | None = None


@dataclass(slots=True)
class EmptiedField(Data):
    field: str
    rows: int


@dataclass(slots=True)
class TableChange(Data):
    table_path: str
    change: Literal["added", "removed", "changed", "moved", "previewed", "unreadable"]
    """`previewed` is what an import would do. `unreadable` changed in some way that cannot be shown."""
    file: str | None
    added_rows: list[str] = declared(default_factory=list)
    removed_rows: list[str] = declared(default_factory=list)
    changed_cells: list[ChangedCell] = declared(default_factory=list)
    added_fields: list[str] = declared(default_factory=list)
    removed_fields: list[str] = declared(default_factory=list)
    removed_keys: list[RemovedKey] = declared(default_factory=list)
    """Those of the removed rows that have consumers or a likely new name."""
    emptied_fields: list[EmptiedField] = declared(default_factory=list)
    moved_from: str | None = None


@dataclass(slots=True)
class ProfileChange(Data):
    """One property, or one whole entry such as a rule. None is absent, which is not the same as empty."""

    property: str
    before: Any
    after: Any


@dataclass(slots=True, kw_only=True)
class Comparison(Data):
    report_version: Literal[1] = 1
    exit_code: ExitCode
    new_errors: int
    concerns: list[str]
    """Sentences on why the change is not green even with no new Errors."""
    comparable_coverage: bool
    coverage_worse: bool
    profile_changed: bool
    inputs_changed: bool
    profile_change_accepted: bool
    before: ReviewSummary
    after: ReviewSummary
    findings: list[ComparedFinding]
    baseline_profile_findings: list[ComparedFinding]
    """What is new under the baseline's profile, and hidden by the candidate's."""
    tables: list[TableChange]
    cells_compared: bool
    """False if the baseline is a saved report, which holds no cells."""
    profile_changes: list[ProfileChange]
    notes: list[str]

    @property
    def new_unselected_tables(self) -> list[str]:
        known = {*self.before.coverage.unselected_tables, *(table.table_path for table in self.before.tables)}
        return [path for path in self.after.coverage.unselected_tables if path not in known]

    @property
    def files_reviewed(self) -> list[str]:
        return [*self.before.files_reviewed, *self.after.files_reviewed]


@dataclass(slots=True)
class TestEvidence(Data):
    """One JUnit file of the project's own tests."""

    __test__ = False

    file: str
    passed: int
    failed: int
    skipped: int
    failures: list[str]


@dataclass(slots=True, kw_only=True)
class Gate(Review):
    """A review with a verdict, so a saved one can be the next release's baseline."""

    ready: bool
    blockers: list[str]
    not_checked: list[str]
    evidence: list[TestEvidence]
    comparison: Comparison | None

    @property
    def exit_code(self) -> ExitCode:
        new_errors = self.comparison and self.comparison.new_errors
        if self.totals.errors or new_errors or any(evidence.failed for evidence in self.evidence):
            return ExitCode.ERRORS
        return ExitCode.CLEAN if self.ready else ExitCode.NOT_CLEAN


Report = Review | Comparison | Gate
