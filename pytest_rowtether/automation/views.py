"""Filtered views of a review's results. Each is worked out once, so that any page of it costs the same."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.automation.arguments import Page
from pytest_rowtether.automation.envelope import Json, as_json
from pytest_rowtether.references.cells import is_within
from pytest_rowtether.results.review import Counts, RuleResult, State, Totals
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.unreal.paths import object_path
from pytest_rowtether.workspace import Run

_MOST_RULES = 100


class Criteria(NamedTuple):
    """A filter whose table and rule are spelled as the review spells them."""

    table_path: str = ""
    rule_id: str = ""
    severity: str = ""
    state: str = ""
    field: str = ""


@dataclass(frozen=True)
class View:
    total: int
    summary: Json
    """Of every match, not of one page."""
    page: Callable[[Page], Sequence[Any]]


def findings(run: Run, wanted: Criteria) -> View:
    found = run.review.findings
    fields = {each for each in {finding.field for finding in found} if each and is_within(each, wanted.field)}
    found = [
        finding
        for finding in found
        if wanted.table_path in ("", finding.table_path)
        and wanted.rule_id in ("", finding.rule_id)
        and wanted.severity in ("", finding.severity)
        and (not wanted.field or finding.field in fields)
    ]
    by_rule = Counter(finding.rule_id for finding in found)
    summary = {**as_json(Totals.of(found)), "rules": len(by_rule), "byRule": dict(by_rule.most_common(_MOST_RULES))}
    return View(len(found), summary, lambda page: page.of(found))


def relations(run: Run, wanted: Criteria) -> View:
    found = [
        relation
        for relation in run.review.relations
        if wanted.table_path in ("", relation.table_path)
        and (not wanted.field or is_within(relation.field, wanted.field.partition("[")[0]))
    ]
    summary = {
        "references": sum(relation.references for relation in found),
        "broken": sum(relation.broken for relation in found),
        "unavailable": sum(not relation.available for relation in found),
    }
    return View(len(found), summary, lambda page: page.of(found))


def gaps(run: Run, wanted: Criteria) -> View:
    """A file that could not be read may concern any table, so a table filter leaves out only other tables."""
    found = [
        gap
        for gap in run.review.gaps
        if (not wanted.rule_id or wanted.rule_id in gap.rule_ids)
        and (not gap.is_table or wanted.table_path in ("", gap.subject))
    ]
    return View(len(found), {"byCode": dict(Counter(gap.code for gap in found))}, lambda page: page.of(found))


class _Rows(NamedTuple):
    """Some rows of one table, with each one's state under one rule."""

    rule: RuleResult
    table_path: str | None
    names: Array
    states: Array
    note: str = ""

    def describe(self, positions: Array) -> Iterator[Json]:
        names, states = pc.take(self.names, positions), pc.take(self.states, positions)
        for row, state in zip(names.to_pylist(), states.to_pylist(), strict=True):
            yield {"ruleId": self.rule.id, "tablePath": self.table_path, "row": row, "state": state, "note": self.note}


def outcomes(run: Run, wanted: Criteria) -> View:
    matches: list[tuple[_Rows, Array]] = []
    tally: Counter[str] = Counter()
    for rows in _all_rows(run, wanted):
        positions = arrays.where(pc.equal(rows.states, wanted.state)) if wanted.state else range(len(rows.states))
        matches.append((rows, positions))
        tally.update({each["values"]: each["counts"] for each in pc.value_counts(rows.states).to_pylist()})
    counts = Counts(*(tally[state] if wanted.state in ("", state) else 0 for state in State))

    def page(page: Page) -> list[Json]:
        shown = page.window.across(matches)
        return [item for rows, positions in shown for item in rows.describe(pa.array(positions, pa.int64()))]

    return View(counts.total, as_json(counts), page)


def _all_rows(run: Run, wanted: Criteria) -> Iterator[_Rows]:
    for rule in run.review.rules:
        if wanted.rule_id not in ("", rule.id):
            continue
        own = list(run.evaluation.outcomes[rule.id])
        for outcome in own:
            path = outcome.package and object_path(outcome.package)
            if wanted.table_path in ("", path) and (not wanted.field or _reads(outcome, wanted.field)):
                yield from _rows_of(rule, path, outcome)
        if wanted.table_path or wanted.field:
            continue
        if any(rule.id in gap.rule_ids and not gap.is_table for gap in run.review.gaps):
            yield _single(rule, None, None, State.NOT_EVALUABLE, rule.note)
        elif not own:
            yield _single(rule, None, None, rule.state, rule.note)


def _rows_of(rule: RuleResult, path: str | None, outcome: Outcome) -> Iterator[_Rows]:
    """The outcome of each row, and one more for each state that only findings about no row have."""
    states, table = outcome.states(), outcome.table
    if table is not None and len(table):
        yield _Rows(rule, path, table.names, states)
    shown = set(pc.unique(states).to_pylist())
    unshown = {finding.state: finding for finding in reversed(outcome.findings) if finding.state not in shown}
    for state, finding in unshown.items():
        yield _single(rule, path, finding.row, state, finding.message)
    if not (shown or unshown):
        yield _single(rule, path, None, State.PASS if outcome.counts.pass_ else State.NOT_APPLICABLE, rule.note)


def _single(rule: RuleResult, path: str | None, row: str | None, state: State, note: str) -> _Rows:
    return _Rows(rule, path, pa.array([row], pa.string()), arrays.strings([state.value]), note)


def _reads(outcome: Outcome, field: str) -> bool:
    """Whether a rule read the field. One that could not be evaluated has no traces, and is taken to have read it."""
    traced = outcome.traced()
    paths = [path for trace in (*traced.conditions, *traced.checks) for path in trace.paths()]
    return outcome.spoiled or any(is_within(path, field.partition("[")[0]) for path in paths)
