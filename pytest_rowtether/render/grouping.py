"""Groups like findings, so that 49 of one kind do not bury seven of another."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from pytest_rowtether.comparison.results import ComparedFinding
from pytest_rowtether.render.wording import standing
from pytest_rowtether.review.results import Finding
from pytest_rowtether.spelling import count_of

STANDINGS = ("Error", "Not evaluable", "Warning", "Waived")
"""In the order in which they are shown."""


@dataclass(slots=True)
class Group:
    standing: str
    rule_ids: list[str]
    """More than one only for an unavailable table, which stops every rule on it."""
    table_path: str | None
    field: str | None
    """Without indices."""
    findings: list[Finding]

    @property
    def rules(self) -> str:
        return self.rule_ids[0] if len(self.rule_ids) == 1 else count_of(len(self.rule_ids), "rule")


def group_findings(findings: Iterable[Finding]) -> list[Group]:
    """Errors come first. Otherwise the findings keep their order."""
    groups: dict[Hashable, Group] = {}
    for finding in findings:
        level, field = standing(finding), finding.field and _without_indices(finding.field)
        fate = (finding.classification, finding.previewed, finding.why) if isinstance(finding, ComparedFinding) else ()
        whole_table = finding.kind == "unavailable" and finding.row is None
        cause = finding.message if whole_table else (finding.rule_id, finding.kind, field, finding.waiver)
        key = level, finding.table_path, cause, fate
        if (group := groups.get(key)) is None:
            groups[key] = Group(level, [finding.rule_id], finding.table_path, field, [finding])
        elif whole_table:
            group.rule_ids.append(finding.rule_id)
        else:
            group.findings.append(finding)
    return sorted(groups.values(), key=lambda group: STANDINGS.index(group.standing))


@lru_cache(maxsize=4096)
def _without_indices(field: str) -> str:
    return re.sub(r"\[[^\[\]]*\]", "", field)


def place(file: str | None, line: int | None) -> str:
    return f"{file}:{line}" if file and line else file or ""


def remark(finding: Finding) -> str:
    """What the message does not say: that the finding is waived, only previewed, or was not observed."""
    parts = [] if finding.waiver is None else [f"Waived: {finding.waiver}"]
    if isinstance(finding, ComparedFinding):
        if finding.previewed:
            parts.append("Appears once the changed source is imported.")
        if finding.why:
            parts.append(f"Not observed: {finding.why}.")
    return " ".join(parts)
