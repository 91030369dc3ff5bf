"""The references that the page shows: the review's relations, and the broken ones that only findings tell of."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from pytest_rowtether.results.review import Finding, Relation, State
from pytest_rowtether.rules.outcome import without_indices

OUTSIDE, NO_TABLE = "Maps, Blueprints, code", "No table"
"""The two ends of references that are not tables."""


@dataclass
class Arrow:
    """All that one field names in one table."""

    source: str
    field: str
    target: str
    count: int | None = None
    """None if only the broken ones are known."""
    broken: int = 0
    waived: int = 0
    """Broken ones that a waiver covers. They are not among `broken`."""
    available: bool = True


def references(relations: Iterable[Relation], findings: Iterable[Finding]) -> list[Arrow]:
    """`findings` are those that the reviewed side has."""
    waived: Counter[tuple[str, str]] = Counter()
    reported: dict[tuple[str, str, str], Arrow] = {}
    # Two rules can object to one reference. It is waived only if both are.
    ordered = sorted(findings, key=lambda finding: finding.waiver is None)
    for finding in {(f.kind, f.file, f.line, f.table_path, f.row, f.field, f.value): f for f in ordered}.values():
        target = NO_TABLE if finding.kind == "no-table" else finding.kind == "missing-row" and finding.target
        if not (target and finding.table_path and finding.state is State.FAIL):
            continue
        origin = (OUTSIDE, "") if finding.row is None else (finding.table_path, without_indices(finding.field or ""))
        if (ends := (*origin, target)) not in reported:
            reported[ends] = Arrow(*ends)
        if finding.waiver is None:
            reported[ends].broken += 1
        else:
            reported[ends].waived += 1
            waived[origin] += target != NO_TABLE
    counted = []
    for relation in relations:
        ends = relation.table_path, relation.field, relation.target
        own = reported.pop(ends, None)
        # A value that may be in any of several tables is broken in each, and its finding names only the first.
        excused = min(relation.broken, own.waived if own else waived[ends[:2]])
        broken = max(relation.broken - excused, own.broken if own else 0)
        counted.append(Arrow(*ends, relation.references, broken, excused, relation.available))
    return [*counted, *reported.values()]
