"""Evaluates the profile's own rules."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, reduce

import pyarrow.compute as pc

from pytest_rowtether.profile.model import ColumnRule, Expression, GameRule
from pytest_rowtether.rules.branches import branches_of
from pytest_rowtether.rules.conclusion import conclude
from pytest_rowtether.rules.expressions import Trace, all_idle, combine, evaluate
from pytest_rowtether.rules.links import declared_links
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.required_rows import require_rows
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import FALSE
from pytest_rowtether.tables.elements import Detached, Elements
from pytest_rowtether.tables.table import Table


def apply_game_rule(rule: GameRule, scope: Scope, table: Table, outcome: Outcome) -> None:
    if rule.checks and len(table):
        _apply_checks(rule, scope, scope.subject(table, rule.each).each() if rule.each else table, outcome)
    if rule.required_rows:
        require_rows(rule, scope, table, outcome)


def _apply_checks(rule: GameRule, scope: Scope, units: Table, outcome: Outcome) -> None:
    outcome.conditions = [evaluate(scope, units, condition, as_condition=True) for condition in rule.conditions]
    outcome.checks = [evaluate(scope, units, check) for check in rule.checks]
    applies = combine(outcome.conditions, len(units), any_of=rule.any_condition)
    if (idle := all_idle(outcome.checks)) is not None:
        applies = pc.and_not_kleene(applies, idle)
    judgements = (leaf.judgement for check in outcome.checks for leaf in check.leaves())
    outcome.notes += [note for judgement in judgements if judgement for note in judgement.notes]
    conclude(outcome, applies, rule.message)


def apply_column_rule(rules: Sequence[ColumnRule], scope: Scope, table: Table, outcome: Outcome) -> None:
    subject = scope.subject(table, rules[0].property_path)
    links = declared_links(subject, rules[0])
    units, outcome.conditions, branches = branches_of(subject)
    # Rules with another id, as one with a glob has, may share the field.
    chosen = [rows for rule, rows in zip(subject.column_rules, branches, strict=True) if rule.key == rules[0].key]
    elements = units if isinstance(units, Elements) else None
    judgement = links.judgement(links.found())
    if elements:
        judgement = replace(judgement, cells=Detached(judgement.cells))
    strict = [rows for rule, rows in zip(rules, chosen, strict=True) if not rule.nullable]
    if len(strict) < len(rules):
        required = judgement.cells.spread(reduce(pc.or_kleene, strict)) if strict else FALSE
        judgement.holds = pc.or_kleene(judgement.holds, pc.and_not_kleene(links.empty, required))
    outcome.checks = [Trace(implied_check(subject.path), judgement.by_row(), judgement, elements=elements)]
    applies = reduce(pc.or_kleene, chosen)
    if subject.idle_rows is not None and not elements:
        applies = pc.and_not_kleene(applies, subject.idle_rows)
    conclude(outcome, applies)


@lru_cache(maxsize=1024)
def implied_check(path: str) -> Expression:
    """How the check of a column rule, or of `handles`, is shown in an explanation."""
    return Expression.model_construct(field=path, operator="exists")
