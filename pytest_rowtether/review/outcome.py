"""What one rule found in one table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_hexdigest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.review.expressions import Trace
from pytest_rowtether.review.judgement import Judgement, shown_values
from pytest_rowtether.review.results import Counts, Finding, Severity, State
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, MAYBE, TRUE, Array, text
from pytest_rowtether.tables.table import Place, Table
from pytest_rowtether.unreal.paths import object_path, short_name

PLACE_DIGITS = 6
"""A finding's id starts with this many digits for its rule and table, which a redirector can change."""

_ELEMENT_INDEX = re.compile(r"\[\d+\]")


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
        place: Place | tuple[None, None],
        row: str | None = None,
        field: str | None = None,
        value: str | None = None,
        *,
        about: str = "",
        target: str | None = None,
        severity: Severity | None = None,
    ) -> None:
        steady_field = _ELEMENT_INDEX.sub("", field).replace(" ", "") if field else ""
        identity = _hash(state, kind, row or "", steady_field, about)
        self._ids[identity] = repeats = self._ids.get(identity, -1) + 1
        identity = _hash(identity, str(repeats)) if repeats else identity
        severity = (severity or self.severity) if state is State.FAIL else "Warning"
        self.findings.append(
            Finding(
                self._place + identity[:12],
                self.rule_id,
                state,
                severity,
                self._path,
                row,
                field,
                value,
                message,
                *place,
                kind,
                target,
            )
        )

    def spoil(self, kind: str, message: str, file: str | None, about: str = "") -> "Outcome":
        self.spoiled = True
        self.counts = Counts(not_evaluable=0 if self.table is None else len(self.table))
        self.add(State.NOT_EVALUABLE, kind, message, (file, None) if file else (None, None), about=about)
        return self

    def unavailable(self, project: Project, error: Unavailable) -> "Outcome":
        """Its identity follows the file's content: a table that changed and still cannot be read is news."""
        assert self.package is not None
        file = project.file_of(self.package)
        message = f"{short_name(self.package)} is unavailable: {error}."
        return self.spoil("unavailable", message, file, project.inputs.get(file or "", ""))

    def settle(self, applies: Array, holds: Array, limit: int | None = None) -> tuple[Array, Array]:
        """Record each row's state. Returns which rows fail, and which are Not evaluable for a reason of their own."""
        assert self.table is not None
        failed = pc.and_not(applies, holds)
        unknown = (
            pc.and_kleene(applies, failed.is_null()).fill_null(TRUE) if failed.null_count else pc.and_(failed, FALSE)
        )
        if limit is not None and limit < len(self.table):
            within = pc.less(pa.arange(0, len(self.table)), arrays.integer(limit))
            applies, failed, unknown = (
                pc.if_else(within, applies, MAYBE),
                pc.and_(failed, within),
                pc.and_(unknown, within),
            )
            message = f"Only the first {limit:,} of {len(self.table):,} rows were reviewed. Raise maxRecords, or leave it out."
            self.add(State.NOT_EVALUABLE, "max-records", message, (self.table.file, None))
        self.applies, self.holds = applies, holds
        passes, fails = pc.and_(applies, holds).true_count, failed.true_count
        self.counts = Counts(passes, fails, applies.false_count, len(applies) - passes - fails - applies.false_count)
        return failed, unknown

    def settle_by_findings(self, applies: bool) -> "Outcome":
        """For checks whose findings need not be about a row that the table has."""
        assert self.table is not None
        size = len(self.table)
        failed, unknown = (
            {f.row for f in self.findings if f.state is state} for state in (State.FAIL, State.NOT_EVALUABLE)
        )
        marks = [
            pc.is_in(self.table.names, value_set=arrays.strings(list(rows))) if rows else pa.repeat(FALSE, size)
            for rows in (failed, unknown)
        ]
        self.applies = pa.repeat(TRUE if applies else FALSE, size)
        self.holds = pc.if_else(marks[0], FALSE, pc.if_else(marks[1], MAYBE, TRUE))
        self.counts = Counts(
            self.holds.true_count if applies else 0, len(failed), 0 if applies else size, len(unknown - failed)
        )
        return self

    def report(
        self, judgement: Judgement, rows: Array, state: State, kind: str, advice: str = "", prefix: str = ""
    ) -> None:
        """Add a finding for each value at fault in some rows; for Not evaluable, one for each row."""
        assert self.table is not None
        cells, holds = judgement.cells, judgement.holds
        positions = arrays.where(
            pc.and_(cells.spread(rows), pc.invert(holds) if state is State.FAIL else holds.is_null())
        )
        if not len(positions):
            return
        owners = cells.rows_at(positions)
        found = zip(
            positions.to_pylist(),
            self.table.names.take(owners).to_pylist(),
            cells.labels(positions),
            shown_values(cells, positions),
            self.table.places(owners),
            strict=True,
        )
        done: set[str] = set()
        for position, row, label, value, place in found:
            if row in done:
                continue
            reason = judgement.reason(position, value, False if state is State.FAIL else None)
            message = f"{prefix}{label} {reason.phrase}{advice and ' ' + advice}"
            if reason.spoils_rule:
                if not any(finding.target == reason.target and finding.row is None for finding in self.findings):
                    label = _ELEMENT_INDEX.sub("", label)
                    self.add(
                        state,
                        reason.kind,
                        f"{label} {reason.phrase}",
                        (self.table.file, None),
                        field=label,
                        target=reason.target,
                    )
                continue
            self.add(
                state, reason.kind or kind, message, place, row, label, value, about=reason.about, target=reason.target
            )
            if state is State.NOT_EVALUABLE or judgement.one_suffices:
                done.add(row)

    def states(self) -> Array:
        """Each row's state, as text."""
        if self.applies is None:
            state = State.NOT_EVALUABLE if self.spoiled else State.NOT_APPLICABLE
            return pa.repeat(text(state.value), 0 if self.table is None else len(self.table))
        judged = pc.if_else(self.holds, text(State.PASS.value), text(State.FAIL.value))
        return pc.if_else(self.applies, judged, text(State.NOT_APPLICABLE.value)).fill_null(
            text(State.NOT_EVALUABLE.value)
        )
