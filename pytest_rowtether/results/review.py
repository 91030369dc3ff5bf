"""The result of a review, as plain data. Every report is a rendering of it; docs/reports.md describes its JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from dataclasses import field as declared
from enum import StrEnum
from operator import attrgetter
from typing import ClassVar, Literal

from pydantic import ConfigDict
from pydantic.alias_generators import to_camel

from pytest_rowtether.results import policy
from pytest_rowtether.results.policy import ExitCode as ExitCode

TABLE_GAP = "table"

Severity = Literal["Error", "Warning"]


class State(StrEnum):
    PASS = "Pass"
    FAIL = "Fail"
    NOT_APPLICABLE = "NotApplicable"
    NOT_EVALUABLE = "NotEvaluable"


class Status(StrEnum):
    COMPLETED = "Completed"
    PARTIAL = "Partial"
    FAILED = "Failed"
    CANCELLED = "Cancelled"


class Data:
    __slots__ = ()
    __pydantic_config__: ClassVar = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


@dataclass(slots=True)
class Finding(Data):
    id: str
    """Stays the same when rows or elements move."""
    rule_id: str
    state: State
    severity: Severity
    table_path: str | None
    row: str | None
    field: str | None
    value: str | None
    message: str
    file: str | None
    """From the root of the repository or, without Git, of the project."""
    line: int | None
    kind: str = ""
    """Findings of one rule, table and kind are alike, and reports for people group them."""
    target: str | None = None
    """The table that a broken reference points into."""
    waiver: str | None = None
    """The reason given by the waiver that covers it."""
    advice: str = ""
    """The end of `message`, which says what to do."""
    missing: str | None = None
    """The row, asset, tag or key that is named and is not there."""
    replacement: str | None = None
    """The value that should stand in place of the faulty or missing one, if that is known or likely."""
    source: str | None = None
    """For a row of an asset: the text file that it is imported from, if that has the row."""
    source_line: int | None = None
    excuse: str | None = None
    """Why this is a Warning and no Error, if it cannot ship. `advice` ends with it."""

    @property
    def statement(self) -> str:
        """What is wrong: the message, less its advice."""
        return self.message.removesuffix(self.advice).rstrip()

    @property
    def is_error(self) -> bool:
        return self.state is State.FAIL and self.severity == "Error" and self.waiver is None

    @property
    def is_warning(self) -> bool:
        return self.state is State.FAIL and self.severity == "Warning" and self.waiver is None


finding_values = attrgetter(*(field.name for field in fields(Finding)))
"""A finding as the arguments that would make it again."""


@dataclass(slots=True)
class Gap(Data):
    """Something that a rule or check needed and could not read."""

    code: str
    """The sort of obstacle, such as `lfs-pointer`. With the subject, it identifies the gap in a comparison."""
    subject: str
    """A table's path, a glob, a struct, or a file or folder from the project's folder."""
    cause: str
    """A clause with its remedy: "it is a Git LFS pointer; run ..."."""
    file: str | None = None
    """From the root of the repository."""
    rule_ids: list[str] = declared(default_factory=list)
    """The rules and checks that needed it."""
    hides_uses: bool = False
    """Whether it may name rows, so that removing one cannot be called safe."""
    content: str = ""
    """A hash, if one is known, that changes when the subject does."""

    @property
    def is_table(self) -> bool:
        """Whether its subject is a table, of which the rules that needed it have findings too."""
        return self.code == TABLE_GAP


@dataclass(slots=True)
class Counts(Data):
    """Rows by state."""

    pass_: int = 0
    fail: int = 0
    not_applicable: int = 0
    not_evaluable: int = 0

    __pydantic_config__: ClassVar = Data.__pydantic_config__ | ConfigDict(
        alias_generator=lambda name: to_camel(name.rstrip("_"))
    )

    @property
    def total(self) -> int:
        return self.pass_ + self.fail + self.not_applicable + self.not_evaluable

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.pass_ + other.pass_,
            self.fail + other.fail,
            self.not_applicable + other.not_applicable,
            self.not_evaluable + other.not_evaluable,
        )


@dataclass(slots=True)
class RuleResult(Data):
    id: str
    table_path: str | None
    """None for a check, which spans the tables. For a rule over several tables, its glob."""
    severity: Severity
    state: State
    """Fail if a failure is not waived; else Not evaluable if anything is; else Pass if a row passed or was waived."""
    counts: Counts
    name: str = ""
    enabled: bool = True
    coverage: float = 100.0
    note: str = ""
    """Why the rule is Not applicable, or what it could not look at."""
    fingerprint: str = ""
    """Changes when what the rule demands does."""


@dataclass(slots=True)
class TableResult(Data):
    table_path: str
    file: str | None
    rows: int | None
    """None if the table is unavailable."""
    unavailable: str | None = None
    unchecked_fields: list[str] = declared(default_factory=list)
    """Fields that no rule looks at."""
    checked: bool = False
    """Whether a rule or check looks at any of its fields."""
    source: str | None = None
    """The text file that an asset was compared with."""
    checked_fields: int = 0
    """How many fields some rule or check looks at."""
    rows_fingerprint: str = ""
    """A hash of its row names, given only if the review has a gap that may hide a use of one."""
    row_names: str = ""
    """In lower case, between commas, so that a later comparison knows what is gone. Empty for a large table."""


@dataclass(slots=True)
class Relation(Data):
    """The references from one field into one table."""

    table_path: str
    field: str
    target: str
    declared: bool
    """By a column rule, as opposed to observed in row handles."""
    available: bool
    references: int
    broken: int


@dataclass(slots=True)
class Coverage(Data):
    percent: float
    tables_selected: int
    tables_read: int
    rows: int
    assets_scanned: int = 0
    assets_not_scanned: int = 0
    """Blueprints, maps and other assets that could not be looked into."""
    unselected_tables: list[str] = declared(default_factory=list)
    text_candidates: list[str] = declared(default_factory=list)
    """With no profile: text files that look like tables, and were not reviewed."""
    not_tables: list[str] = declared(default_factory=list)
    """Text files that a glob matches by a bare `*`, and that are no tables."""


@dataclass(slots=True)
class Totals(Data):
    """Findings by what they mean for the verdict, and gaps."""

    errors: int = 0
    warnings: int = 0
    not_evaluable: int = 0
    waived: int = 0
    gaps: int = 0

    @classmethod
    def of(cls, findings: Sequence[Finding], gaps: Sequence[Gap] = ()) -> "Totals":
        failed = [finding for finding in findings if finding.state is State.FAIL]
        errors, waived = sum(f.is_error for f in failed), sum(f.waiver is not None for f in failed)
        return cls(errors, len(failed) - errors - waived, len(findings) - len(failed), waived, len(gaps))


@dataclass(slots=True, kw_only=True)
class ReviewSummary(Data):
    """A review without its findings."""

    report_version: Literal[1] = 1
    tool_version: str = ""
    """Of the release that made the review. Empty in reports of 0.1, which list no gaps."""
    run_id: str
    status: Status
    clean: bool
    anything_checked: bool
    """Whether a rule, or a check that vouches for the data, passed or failed on a row."""
    source: str
    """What was reviewed: the working tree, a folder or a revision."""
    project: str = ""
    """The game's or plugin's name."""
    profile_file: str | None
    profile_fingerprint: str
    input_fingerprint: str
    totals: Totals
    coverage: Coverage
    tables: list[TableResult]
    rules: list[RuleResult]
    relations: list[Relation]
    notes: list[str]
    """Things to put right that are not in the data, such as a waiver that is no longer used."""

    @property
    def is_complete(self) -> bool:
        return self.status is Status.COMPLETED

    @property
    def files_reviewed(self) -> list[str]:
        return [file for table in self.tables for file in (table.file, table.source) if file]

    @property
    def exit_code(self) -> ExitCode:
        return policy.decide(self.totals.errors, policy.objections_to(self))


@dataclass(slots=True, kw_only=True)
class Review(ReviewSummary):
    findings: list[Finding]
    gaps: list[Gap] = declared(default_factory=list)
