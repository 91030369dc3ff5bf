"""What one rule found in one table."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_hexdigest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.tree import relative
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.fault import Code, Fault
from pytest_rowtether.results.review import Counts, Finding, Gap, Severity, State
from pytest_rowtether.rules import wording
from pytest_rowtether.rules.expressions import Trace
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, MAYBE, TRUE, Array, text
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path

PLACE_DIGITS = 6
"""A finding's id starts with this many digits for its rule and table, which a redirector can change."""


class Skipped(NamedTuple):
    """A value that was not checked. The values of one reason are listed in one note."""

    why: str
    what: str


Results = tuple[Counts, list[Fault], set[str], bool, list[Gap], list[str | Skipped]]
"""An outcome with no traces, as one process sends it to another."""

_ELEMENT_INDEX = re.compile(r"\[\d+\]")


def without_indices(label: str) -> str:
    return _ELEMENT_INDEX.sub("", label) if "[" in label else label


def _hash(*parts: str) -> str:
    return xxh3_64_hexdigest("\0".join(parts).lower().encode(errors="replace"))


def file_gap(project: Project, file: str, error: Unavailable) -> Gap:
    """The gap that an unreadable file or folder leaves. Whatever it holds may name rows."""
    content = error.content or project.files.content_id(file) or ""
    return Gap(error.code, relative(file, project.site.folder), str(error), file, hides_uses=True, content=content)


@remembered
def _positions(table: Table) -> dict[str, int]:
    return {name: position for position, name in enumerate(table.names.to_pylist())}


@dataclass
class Outcome:
    rule_id: str
    package: str | None
    severity: Severity = "Error"
    table: Table | None = None
    severity_is_set: bool = False
    """Whether the profile gives `severity`, which then overrides a finding's own."""
    limit: int | None = None
    """How many of the table's rows `maxRecords` leaves to review."""
    counts: Counts = field(default_factory=Counts)
    faults: list[Fault] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """The faults in words. They are filled in last, by `word`."""
    gaps: list[Gap] = field(default_factory=list)
    """What could not be read, apart from single values. The review fills in their `rule_ids`."""
    notes: list[str | Skipped] = field(default_factory=list)
    """Sentences that change no verdict, such as on paths that are outside the repository. Each is shown once."""
    fields_read: set[str] = field(default_factory=set)
    spoiled: bool = False
    """Nothing could be evaluated, even if there are no rows to count."""
    applies: Array | None = None
    holds: Array | None = None
    conditions: Sequence[Trace] = ()
    checks: Sequence[Trace] = ()
    """These four are the traces, which a review drops once it has the findings. `traced` gets them back."""
    redo: "Callable[[], Outcome] | None" = None

    places_passed: int = 0

    def report(self, fault: Fault) -> None:
        if fault.file is None and self.table:
            position = _positions(self.table).get(fault.row) if fault.row else None
            [(fault.file, fault.line)] = (
                [(self.table.file, None)] if position is None else self.table.places([position])
            )
        self.faults.append(fault)

    def passed(self, places: int = 1) -> None:
        """For a check of places that are no rows, such as calls in code: says that some were judged, and are fine."""
        self.places_passed += places

    def word(self) -> None:
        """Turns the faults into findings."""
        path = self.package and object_path(self.package)
        place, seen = _hash(self.rule_id, self.package or "")[:PLACE_DIGITS], dict[str, int]()
        for fault in self.faults:
            kind, _, _, severity, state = fault.code
            field = without_indices(fault.field or "").replace(" ", "")
            identity = _hash(state, kind, fault.row or "", field, fault.about)
            seen[identity] = repeats = seen.get(identity, -1) + 1
            severity = self.severity if self.severity_is_set else fault.severity or severity or self.severity
            says, advice = fault.words()
            self.findings.append(
                Finding(
                    place + (_hash(identity, str(repeats)) if repeats else identity)[:12],
                    self.rule_id,
                    state,
                    severity if state is State.FAIL else "Warning",
                    path,
                    fault.row,
                    fault.field,
                    fault.value,
                    f"{says} {advice}" if advice else says,
                    fault.file,
                    fault.line,
                    kind,
                    fault.target,
                    None,
                    advice,
                    fault.missing,
                    fault.fix.replacement if fault.fix else None,
                    excuse=fault.excuse,
                )
            )

    def fail(self, row: str, message: str, field: str | None = None, value: object = None) -> None:
        """Report that a row of the table breaks the check."""
        self._about_row(State.FAIL, row, message, field, value)

    def cannot_tell(self, row: str, message: str, field: str | None = None, value: object = None) -> None:
        """Report that a row of the table could not be judged."""
        self._about_row(State.NOT_EVALUABLE, row, message, field, value)

    def _about_row(self, state: State, row: str, message: str, field: str | None, value: object) -> None:
        code = Code("check", "{message}", state=state)
        shown = None if value is None else str(value)
        self.report(Fault(code, row=row, field=field, value=shown, details={"message": message}))

    @property
    def is_settled(self) -> bool:
        return self.spoiled or self.applies is not None or bool(self.counts.total)

    def spoil(self, fault: Fault) -> "Outcome":
        """Says why nothing could be evaluated."""
        self.spoiled = True
        self.counts = Counts(not_evaluable=len(self.table) if self.table else 0)
        self.report(fault)
        return self

    def unavailable(self, project: Project, error: Unavailable) -> "Outcome":
        """The finding's id follows the file's content, so it is new if the table changes and is still unreadable."""
        assert self.package is not None
        file, details = project.file_of(self.package), {"table": self.package, "cause": str(error)}
        return self.spoil(Fault(wording.UNAVAILABLE, file, about=project.inputs.get(file or "", ""), details=details))

    def settle(self, applies: Array, holds: Array) -> Array:
        """Record each row's state, and give whether it fails."""
        self.applies, self.holds = applies, holds
        failed, idle = pc.and_not(applies, holds), applies.false_count
        passes = pc.and_(applies, holds).true_count if holds.null_count else applies.true_count - failed.true_count
        self.counts = Counts(passes, failed.true_count, idle, len(applies) - passes - failed.true_count - idle)
        return failed

    def settle_rows(self, applies: bool) -> None:
        """A row that a fault names fails or is unknown, and the others pass. Only rows of the table count."""
        assert self.table is not None
        size = len(self.table)
        failed = {fault.row for fault in self.faults if fault.state is State.FAIL}
        unknown = {fault.row for fault in self.faults} - failed
        self.applies, holds = pa.repeat(TRUE if applies else FALSE, size), pa.repeat(TRUE, size)
        for rows, truth in (failed, FALSE), (unknown, MAYBE):
            holds = pc.if_else(pc.is_in(self.table.names, arrays.strings(list(rows))), truth, holds) if rows else holds
        self.holds = holds
        # What could not be judged always counts, so that coverage shows it.
        passed, idle = (holds.true_count, 0) if applies else (0, holds.true_count)
        self.counts = Counts(passed, holds.false_count, idle, len(unknown))

    def settle_places(self) -> None:
        """Each fault is a place that fails or is unknown, beside those that `passed`. A row is one place."""
        places = {(fault.state, fault.row or number) for number, fault in enumerate(self.faults)}
        failed = sum(state is State.FAIL for state, _ in places)
        self.counts = Counts(self.places_passed, failed, 0, len(places) - failed)

    def results(self) -> Results:
        return self.counts, self.faults, self.fields_read, self.spoiled, self.gaps, self.notes

    def adopt(self, results: Results) -> None:
        self.counts, self.faults, self.fields_read, self.spoiled, self.gaps, self.notes = results

    def drop_traces(self) -> None:
        self.applies, self.holds, self.conditions, self.checks = None, None, (), ()

    def traced(self) -> "Outcome":
        """The same outcome with its traces, for which its rule is evaluated again on the tables already read."""
        return self.redo() if self.redo else self

    def blank(self) -> "Outcome":
        return Outcome(self.rule_id, self.package, self.severity, self.table, self.severity_is_set, self.limit)

    def states(self) -> Array:
        """Each row's state, as text."""
        passed, failed, idle, unknown = (text(state.value) for state in State)
        return pc.fill_null(self.traced()._by_state(passed, failed, idle), unknown)

    def undecided(self) -> Array:
        """Whether each row is Not evaluable."""
        return pc.is_null(self.traced()._by_state(TRUE, TRUE, TRUE))

    def _by_state(self, passed: Any, failed: Any, idle: Any) -> Array:
        """Null where a row is Not evaluable."""
        if self.applies is None:
            size = len(self.table) if self.table else 0
            return pa.nulls(size, idle.type) if self.spoiled else pa.repeat(idle, size)
        return pc.if_else(self.applies, pc.if_else(self.holds, passed, failed), idle)


class Outcomes:
    """Those of one rule or check, by table."""

    def __init__(self, rule_id: str, severity: Severity, severity_is_set: bool = False) -> None:
        self.rule_id, self.severity, self._severity_is_set = rule_id, severity, severity_is_set
        self._by_package: dict[str | None, Outcome] = {}

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._by_package.values())

    def of(self, package: str | None = None) -> Outcome:
        """The outcome for a table, by its resolved package, or for what belongs to no table. It is made if need be."""
        if package not in self._by_package:
            self._by_package[package] = Outcome(self.rule_id, package, self.severity, None, self._severity_is_set)
        return self._by_package[package]
