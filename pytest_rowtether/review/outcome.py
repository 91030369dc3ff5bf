"""What one rule found in one table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import starmap
from typing import Any

import pyarrow as pa
from xxhash import xxh3_64_hexdigest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.review.expressions import Trace
from pytest_rowtether.review.results import Counts, Finding, Severity, State, finding_values
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables import compute as pc
from pytest_rowtether.tables.arrays import FALSE, MAYBE, TRUE, Array, text
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path, short_name

PLACE_DIGITS = 6
"""A finding's id starts with this many digits for its rule and table, which a redirector can change."""

Results = tuple[Counts, list[tuple[Any, ...]], set[str], bool]
"""An outcome with no traces, as one process sends it to another. Findings are far quicker to pickle as tuples."""

_ELEMENT_INDEX = re.compile(r"\[\d+\]")


def without_indices(label: str) -> str:
    return _ELEMENT_INDEX.sub("", label) if "[" in label else label


def _hash(*parts: str) -> str:
    return xxh3_64_hexdigest("\0".join(parts).lower().encode(errors="replace"))


@dataclass
class Outcome:
    rule_id: str
    package: str | None
    severity: Severity = "Error"
    table: Table | None = None
    counts: Counts = field(default_factory=Counts)
    findings: list[Finding] = field(default_factory=list)
    fields_read: set[str] = field(default_factory=set)
    spoiled: bool = False
    """Nothing could be evaluated, even if there are no rows to count."""
    applies: Array | None = None
    holds: Array | None = None
    conditions: Sequence[Trace] = ()
    checks: Sequence[Trace] = ()

    def __post_init__(self) -> None:
        self._path = self.package and object_path(self.package)
        self._place = _hash(self.rule_id, self.package or "")[:PLACE_DIGITS]
        self._ids: dict[str, int] = {}

    def add(
        self,
        state: State,
        kind: str,
        message: str,
        place: tuple[str | None, int | None],
        row: str | None = None,
        field: str | None = None,
        value: str | None = None,
        *,
        about: str = "",
        target: str | None = None,
        severity: Severity | None = None,
    ) -> None:
        """`about` tells this finding from another of its kind in the same field of the row."""
        identity = _hash(state, kind, row or "", without_indices(field or "").replace(" ", ""), about)
        self._ids[identity] = repeats = self._ids.get(identity, -1) + 1
        id = self._place + (_hash(identity, str(repeats)) if repeats else identity)[:12]
        severity = (severity or self.severity) if state is State.FAIL else "Warning"
        file, line = place
        self.findings.append(
            Finding(id, self.rule_id, state, severity, self._path, row, field, value, message, file, line, kind, target)
        )

    def spoil(self, kind: str, message: str, file: str | None, about: str = "") -> "Outcome":
        self.spoiled = True
        self.counts = Counts(not_evaluable=len(self.table) if self.table else 0)
        self.add(State.NOT_EVALUABLE, kind, message, (file, None), about=about)
        return self

    def unavailable(self, project: Project, error: Unavailable) -> "Outcome":
        """Its identity follows the file's content: a table that changed and still cannot be read is news."""
        assert self.package is not None
        file = project.file_of(self.package)
        message = f"{short_name(self.package)} is unavailable: {error}."
        return self.spoil("unavailable", message, file, project.inputs.get(file or "", ""))

    def settle(self, applies: Array, holds: Array) -> Array:
        """Record each row's state, and give whether it fails."""
        self.applies, self.holds = applies, holds
        failed, idle = pc.and_not(applies, holds), applies.false_count
        passes = pc.and_(applies, holds).true_count if holds.null_count else applies.true_count - failed.true_count
        self.counts = Counts(passes, failed.true_count, idle, len(applies) - passes - failed.true_count - idle)
        return failed

    def settle_by_findings(self, applies: bool) -> None:
        """For checks whose findings need not be about a row that the table has."""
        assert self.table is not None
        size = len(self.table)
        failed = {finding.row for finding in self.findings if finding.state is State.FAIL}
        unknown = {finding.row for finding in self.findings} - failed
        self.applies, holds = pa.repeat(TRUE if applies else FALSE, size), pa.repeat(TRUE, size)
        for rows, truth in (failed, FALSE), (unknown, MAYBE):
            holds = pc.if_else(pc.is_in(self.table.names, arrays.strings(list(rows))), truth, holds) if rows else holds
        self.holds = holds
        self.counts = Counts(holds.true_count if applies else 0, len(failed), 0 if applies else size, len(unknown))

    def results(self) -> Results:
        return self.counts, list(map(finding_values, self.findings)), self.fields_read, self.spoiled

    def adopt(self, results: Results) -> None:
        self.counts, findings, self.fields_read, self.spoiled = results
        self.findings = list(starmap(Finding, findings))

    def drop_traces(self) -> None:
        self.applies, self.holds, self.conditions, self.checks = None, None, (), ()

    def states(self) -> Array:
        """Each row's state, as text."""
        passed, failed, idle, unknown = (text(state.value) for state in State)
        return pc.fill_null(self._by_state(passed, failed, idle), unknown)

    def undecided(self) -> Array:
        """Whether each row is Not evaluable."""
        return pc.is_null(self._by_state(TRUE, TRUE, TRUE))

    def _by_state(self, passed: Any, failed: Any, idle: Any) -> Array:
        """Null where a row is Not evaluable."""
        if self.applies is None:
            size = len(self.table) if self.table else 0
            return pa.nulls(size, idle.type) if self.spoiled else pa.repeat(idle, size)
        return pc.if_else(self.applies, pc.if_else(self.holds, passed, failed), idle)
