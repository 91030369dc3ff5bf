"""One review of a candidate whose sources have changed without their assets."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from pytest_rowtether.results.review import Review, State, Status, Totals

Item = TypeVar("Item")
_BEST_FIRST = (State.NOT_APPLICABLE, State.PASS, State.NOT_EVALUABLE, State.FAIL)


def merge_reviews(shipped: Review, previewed: Review) -> Review:
    """It has all that is wrong with the assets as they ship, and all that importing the sources would break."""
    findings = _worse(
        [*shipped.findings, *previewed.findings],
        lambda finding: (finding.rule_id, finding.table_path, finding.id),
        lambda finding: finding.is_error,
    )
    gaps = _worse([*shipped.gaps, *previewed.gaps], lambda gap: (gap.code, gap.subject), lambda gap: gap.hides_uses)
    rules = _worse(
        [*previewed.rules, *shipped.rules],
        lambda rule: rule.id,
        lambda rule: (_BEST_FIRST.index(rule.state), rule.severity == "Error", rule.counts.fail),
    )
    relations = _worse(
        [*previewed.relations, *shipped.relations],
        lambda relation: (relation.table_path, relation.field, relation.target),
        lambda relation: relation.broken,
    )
    return replace(
        shipped,
        status=shipped.status if previewed.is_complete else Status.PARTIAL,
        clean=shipped.clean and previewed.clean,
        totals=Totals.of(findings, gaps),
        coverage=replace(shipped.coverage, percent=min(shipped.coverage.percent, previewed.coverage.percent)),
        rules=rules,
        relations=relations,
        findings=findings,
        gaps=gaps,
    )


def _worse(items: Iterable[Item], key: Callable[[Item], Hashable], badness: Callable[[Item], Any]) -> list[Item]:
    """Of the items with one key, the worst, or the first of several as bad."""
    chosen: dict[Hashable, Item] = {}
    for item in items:
        if (known := chosen.get(key(item))) is None or badness(item) > badness(known):
            chosen[key(item)] = item
    return list(chosen.values())
