"""The results of a comparison and of the gate, as plain data."""

from dataclasses import dataclass
from dataclasses import field as declared
from enum import StrEnum
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import Field

from pytest_rowtether.results import policy
from pytest_rowtether.results.review import Data, ExitCode, Finding, Gap, Review, ReviewSummary
from pytest_rowtether.results.use import Use
from pytest_rowtether.unreal.paths import short_name


class Classification(StrEnum):
    NEW = "new"
    UNDATED = "undated"
    """A saved baseline lacks it, and had another version of its check or none, so it may be new or old."""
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
    still_ships: bool = False
    """It is fixed only in a source that has not been imported, so the candidate still has it."""

    @property
    def is_current(self) -> bool:
        """Whether the candidate has it, so that it counts in the candidate's totals."""
        return self.still_ships or self.classification not in (Classification.RESOLVED, Classification.NOT_OBSERVED)


class Minded(StrEnum):
    """Why a gap keeps a comparison from being green."""

    NEW = "new"
    CHANGED = "changed"
    HIDES_USES = "hidesUses"
    """The change removes rows, and it may name them."""
    IN_BASELINE = "inBaseline"
    """The baseline's version is not at hand, so what changed in it cannot be told."""


@dataclass(slots=True)
class ComparedGap(Gap):
    minded: Minded | None = None


@dataclass(slots=True)
class ChangedCell(Data):
    row: str
    field: str
    before: Any
    after: Any
    line: int | None = None
    edit: Annotated[int | None, Field(exclude=True)] = declared(default=None, compare=False, repr=False)
    """The same for cells of a table that were edited alike. A saved report does not keep it."""


@dataclass(slots=True)
class RemovedKey(Data):
    row: str
    consumers: list[Use]
    """Its certain and likely uses."""
    renamed_to: str | None = None
    """An added row with the same values."""
    note: str | None = None
    possible: list[Use] = declared(default_factory=list)
    """Other places that hold the same text. They fail nothing."""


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
    left_behind: list[Use] | None = None
    """For a table that moved with no redirector: the uses that still point at its old place."""
    rekeyed_fields: list[str] = declared(default_factory=list)
    rekeyed_cells: int = 0
    """Texts that kept their wording and got another key, which loses their translations."""
    added_values: dict[str, dict[str, Any]] = declared(default_factory=dict)
    """The values of the first added rows, less those that are empty."""
    renamed_fields: dict[str, str] = declared(default_factory=dict)
    """Likely new names by old. Both are among the added and removed fields too."""
    list_new_values: Annotated[Any, Field(exclude=True)] = declared(default=tuple, compare=False, repr=False)
    """A function that gives the row, field and value of every filled cell of the added rows and fields."""


@dataclass(slots=True)
class ProfileChange(Data):
    """One property, or one whole entry such as a rule. None is absent, which is not the same as empty."""

    property: str
    before: Any
    after: Any


@dataclass(slots=True)
class Hint(Data):
    """A part of the change that looks like a slip. It may be meant, so it fails nothing."""

    kind: str
    table_path: str
    rows: list[str]
    field: str
    message: str
    file: str | None = None
    line: int | None = None
    rule: dict[str, Any] | None = None
    """A game rule that would enforce the habit which the change breaks."""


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
    gaps: list[ComparedGap] = declared(default_factory=list)
    """The candidate's, and those of the baseline that matter."""
    tables: list[TableChange]
    cells_compared: bool
    """False if the baseline is a saved report, which holds no cells."""
    profile_changes: list[ProfileChange]
    notes: list[str]
    is_preview: bool = False
    """Whether the candidate is what importing some given files would make."""
    looked_in: list[str] = declared(default_factory=list)
    """Where uses of removed rows were looked for."""
    hints: list[Hint] = declared(default_factory=list)
    """The best first."""

    def decide(self) -> None:
        self.exit_code = policy.decide(self.new_errors, self.concerns)

    @property
    def new_unselected_tables(self) -> list[str]:
        known = {*self.before.coverage.unselected_tables, *(table.table_path for table in self.before.tables)}
        # A baseline with no profile lists its unreviewed text tables as files.
        in_text = {PurePosixPath(file).stem for file in self.before.coverage.text_candidates}
        return [
            path
            for path in self.after.coverage.unselected_tables
            if path not in known and short_name(path) not in in_text
        ]

    @property
    def files_reviewed(self) -> list[str]:
        return [*self.before.files_reviewed, *self.after.files_reviewed]


@dataclass(slots=True)
class TestEvidence(Data):
    """One file of results of the project's own tests."""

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
    commit: str | None = None
    """The commit that was reviewed or, for a working tree, that is checked out."""
    time: str = ""
    """When the verdict was reached, in UTC."""
    blockers: list[str]
    not_checked: list[str]
    evidence: list[TestEvidence]
    comparison: Comparison | None

    @property
    def exit_code(self) -> ExitCode:
        failures = self.totals.errors + sum(evidence.failed for evidence in self.evidence)
        return policy.decide(failures + (self.comparison.new_errors if self.comparison else 0), self.blockers)


Report = Review | Comparison | Gate
