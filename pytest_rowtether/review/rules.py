"""Evaluates the profile's own rules."""

from collections.abc import Sequence
from functools import reduce

import pyarrow.compute as pc

from pytest_rowtether.profile.model import ColumnRule, Expression, GameRule
from pytest_rowtether.review.expressions import Trace, combine, evaluate
from pytest_rowtether.review.links import links_of
from pytest_rowtether.review.outcome import Outcome
from pytest_rowtether.review.results import State
from pytest_rowtether.review.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, Array
from pytest_rowtether.tables.table import Table


def apply_game_rule(rule: GameRule, scope: Scope, table: Table, outcome: Outcome, limit: int | None) -> None:
    outcome.conditions = [evaluate(scope, table, condition) for condition in rule.conditions]
    outcome.checks = [evaluate(scope, table, check) for check in rule.checks]
    applies = combine(outcome.conditions, len(table), any_of=rule.any_condition)
    if all(check.judgement and check.judgement.applies is not None for check in outcome.checks):
        applies = pc.and_kleene(applies, reduce(pc.or_, map(_has_something_to_check, outcome.checks)))
    conclude(outcome, applies, limit, rule.message)


def _has_something_to_check(check: Trace) -> Array:
    assert check.judgement is not None
    cells, applies = check.judgement.cells, check.judgement.applies
    return pc.or_(cells.any_in_row(applies), cells.all_in_row(applies))


def apply_column_rule(
    rules: Sequence[ColumnRule], scope: Scope, table: Table, outcome: Outcome, limit: int | None
) -> None:
    links = links_of(scope.subject(table, rules[0].property_path))
    branches = [[evaluate(scope, table, condition) for condition in rule.conditions] for rule in rules]
    chosen = [combine(traces, len(table)) for traces in branches]
    strict = [rows for rule, rows in zip(rules, chosen, strict=True) if not rule.nullable]
    holds = links.found()
    if len(strict) < len(rules):
        required = links.cells.spread(reduce(pc.or_kleene, strict)) if strict else FALSE
        holds = pc.or_kleene(holds, pc.and_not_kleene(links.empty, required))
    judgement = links.judgement(holds)
    outcome.conditions = [trace for traces in branches for trace in traces]
    outcome.checks = [Trace(implied_check(rules[0].property_path), judgement.by_row(), judgement)]
    conclude(outcome, reduce(pc.or_kleene, chosen), limit)


def implied_check(path: str) -> Expression:
    """How the check of a column rule, or of `handles`, is shown in an explanation."""
    return Expression.model_construct(field=path, operator="exists")


def conclude(outcome: Outcome, applies: Array, limit: int | None, advice: str = "") -> None:
    """Turn the traces of an outcome into states and findings."""
    failed, unknown = outcome.settle(applies, combine(outcome.checks, len(applies)), limit)
    if failed.true_count:
        for check in outcome.checks:
            if check.judgement:
                rows = failed if len(outcome.checks) == 1 else pc.and_not(failed, check.truths)
                outcome.report(check.judgement, rows, State.FAIL, check.expression.operator, advice)
            else:
                _report_group(outcome, check, pc.and_not(failed, check.truths), advice)
    if unknown.true_count:
        undecided = applies.is_null()
        for traces, rows in (
            (outcome.conditions, pc.and_(unknown, undecided)),
            (outcome.checks, pc.and_not(unknown, undecided)),
        ):
            for trace in traces:
                for leaf in trace.leaves() if rows.true_count else []:
                    assert leaf.judgement is not None
                    own = pc.and_(rows, pc.and_(trace.truths.is_null(), leaf.truths.is_null()))
                    outcome.report(leaf.judgement, own, State.NOT_EVALUABLE, leaf.expression.operator)
                    rows = pc.and_not(rows, own)


def _report_group(outcome: Outcome, check: Trace, failed: Array, advice: str) -> None:
    assert outcome.table is not None
    rows = arrays.where(failed)
    message = f"The row does not meet {check.expression}. {advice}".rstrip()
    for name, place in zip(outcome.table.names.take(rows).to_pylist(), outcome.table.places(rows), strict=True):
        outcome.add(State.FAIL, "group", message, place, name, check.leaves()[0].expression.field)
