"""Why a finding was made, from the traces of its rule."""

from dataclasses import dataclass
from typing import Any

import pyarrow.compute as pc

from pytest_rowtether.errors import UsageError
from pytest_rowtether.results.review import Data, Finding, State
from pytest_rowtether.rules.expressions import Trace
from pytest_rowtether.rules.judgement import Judgement, shown_values
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.spelling import listing, shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.workspace import Run

_MOST_VALUES = 32


@dataclass(slots=True)
class Seen(Data):
    field: str
    value: str
    holds: bool | None
    cause: str | None
    """Why `holds` is unknown, or why the value was not tested."""


@dataclass(slots=True)
class Step(Data):
    """A condition or check, for one row or element."""

    expression: str
    holds: bool | None
    values: list[Seen]
    """Of a long collection, those that decide are kept."""
    total_values: int
    other_values: list[str]
    """Those of `otherField`."""
    parts: "list[Step]"
    """Of a group."""


@dataclass(slots=True)
class Explanation(Data):
    finding: Finding
    rule_name: str
    definition: list[dict[str, Any]]
    """As the profile gives it. Column rules with conditions can be several, and a built-in check has none."""
    any_condition: bool
    conditions: list[Step]
    checks: list[Step]
    """Both are empty if the finding is about no row, or its check reads files and not fields."""


def find_finding(run: Run, prefix: str) -> Finding:
    found = [finding for finding in run.review.findings if prefix and finding.id.startswith(prefix.lower())]
    if len(found) > 1:
        raise UsageError(f'Several findings start with "{prefix}": {listing([finding.id for finding in found], 5)}')
    if not found:
        raise UsageError(
            f'This review has no finding "{shorten(prefix)}". `rowtether check --format json` gives their ids.'
        )
    return found[0]


def explain_finding(run: Run, prefix: str) -> Explanation:
    """`prefix` is a finding's id, or a start that no other shares."""
    finding = find_finding(run, prefix)
    game_rules = [rule for rule in run.profile.game_rules if rule.id == finding.rule_id]
    rules = game_rules or run.profile.column_rules().get(finding.rule_id, [])
    explanation = Explanation(
        finding,
        next((rule.name for rule in run.review.rules if rule.id == finding.rule_id), ""),
        [rule.model_dump(mode="json", exclude_defaults=True) for rule in rules],
        any(rule.any_condition for rule in game_rules),
        [],
        [],
    )
    for outcome in run.evaluation.outcomes.get(finding.rule_id, []):
        table = outcome.table
        if (
            table
            and table.path == finding.table_path
            and finding.row
            and (row := table.find_row(finding.row)) is not None
        ):
            traced = outcome.traced()
            unit = _unit(traced, row, finding)
            if unit is not None:
                explanation.conditions = [_step(trace, unit) for trace in traced.conditions]
                explanation.checks = [_step(trace, unit) for trace in traced.checks]
    return explanation


def _unit(outcome: Outcome, row: int, finding: Finding) -> int | None:
    """The row or, for a rule about single elements, the element of it that the finding is about."""
    elements = outcome.checks[0].elements if outcome.checks else None
    if elements is None:
        return row
    own = arrays.positions_of(pc.equal(elements.owners, arrays.integer(row)))
    labels = elements.elements.labels(own)
    named = [at for at, label in zip(own, labels, strict=True) if (finding.field or "").startswith(label)]
    wanted = False if finding.state is State.FAIL else None

    def distance(at: int) -> tuple[bool, bool]:
        """A finding on a map's key, or on a field of the row, names no element, so the likeliest is taken."""
        conditions, checks = (
            [trace.truths[at].as_py() for trace in some] for some in (outcome.conditions, outcome.checks)
        )
        return wanted not in checks, False in conditions

    return min(named or own, key=distance, default=None)


def _step(trace: Trace, unit: int) -> Step:
    step = Step(
        str(trace.expression), trace.truths[unit].as_py(), [], 0, [], [_step(part, unit) for part in trace.parts]
    )
    if trace.judgement is None:
        return step
    row = unit if trace.picks is None else trace.picks[unit].as_py()
    if idle := [each for each in trace.subjects if each.idle_rows is not None and each.idle_rows[row].as_py()]:
        step.values, step.total_values = [Seen(idle[0].path, "", step.holds, "goes through an empty reference.")], 1
        return step
    positions = _positions(trace.judgement.cells, row)
    step.values, step.total_values = _seen(trace.judgement, positions, step.holds), len(positions)
    if trace.expression.other_field:
        other = trace.subjects[-1].values()
        step.other_values = shown_values(other, _positions(other, row)[:_MOST_VALUES])
    return step


def _positions(cells: Cells, row: int) -> list[int]:
    rows = cells.rows()
    return [row] if rows is None else arrays.positions_of(pc.equal(rows, arrays.integer(row)))


def _seen(judgement: Judgement, positions: list[int], verdict: bool | None) -> list[Seen]:
    truths = dict(zip(positions, arrays.values_at(judgement.holds, positions), strict=True))
    kept = sorted(sorted(truths, key=lambda at: truths[at] is not verdict)[:_MOST_VALUES])
    labels, values = judgement.cells.labels(kept), shown_values(judgement.cells, kept)
    return [
        Seen(label, value, truths[at], judgement.reason(at, value, None).words() if truths[at] is None else None)
        for at, label, value in zip(kept, labels, values, strict=True)
    ]
