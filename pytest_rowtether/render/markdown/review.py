"""The sections on findings, rules and the gate."""

from collections.abc import Callable, Iterator, Sequence

from pytest_rowtether.comparison.results import Gate, TestEvidence
from pytest_rowtether.render import coverage
from pytest_rowtether.render.grouping import STANDINGS, Group, group_findings, place, remark
from pytest_rowtether.render.markdown.escaping import code, codes, linked, prose, row_in
from pytest_rowtether.render.markdown.layout import Section
from pytest_rowtether.render.wording import STATE_NAMES
from pytest_rowtether.review.results import Finding, Review, ReviewSummary, RuleResult

Link = Callable[[str, int | None], str | None]

_TITLES = {"Error": "Errors", "Not evaluable": "Not evaluable", "Warning": "Warnings", "Waived": "Waived"}
_NEW_TITLES = {
    "Error": "New Errors",
    "Not evaluable": "Newly Not evaluable",
    "Warning": "New Warnings",
    "Waived": "New, and waived",
}
_UNFOLDED = {"Error": 10, "Not evaluable": 5, "Warning": 5, "Waived": 3}


def review_sections(review: Review, link: Link) -> Iterator[Section]:
    yield from sections_by_standing(review.findings, link)
    yield sentences("Notes", review.notes)
    yield _rules(review)
    yield _blind_spots(review)


def gate_sections(gate: Gate, link: Link) -> Iterator[Section]:
    yield from sections_by_standing(gate.findings, link)
    facts = [*coverage.measures(gate).items(), *((name, code(text)) for name, text in coverage.identity(gate).items())]
    yield Section("Reviewed", (), [facts], lambda fact: [": ".join(fact)], len(facts), counted=False)
    yield Section("Test evidence", ("File", "Tests", "Failures"), [gate.evidence], _evidence, counted=False)
    yield sentences("Not checked", gate.not_checked, 15)
    yield sentences("Notes", [] if gate.comparison else gate.notes)
    yield _rules(gate)


def sentences(title: str, some: Sequence[str], unfolded: int = 5) -> Section:
    return Section(title, (), [some], lambda sentence: [prose(sentence)], unfolded, counted=False)


def sections_by_standing(findings: Sequence[Finding], link: Link, *, new: bool = False) -> Iterator[Section]:
    groups = group_findings(findings)
    for standing in STANDINGS:
        title = (_NEW_TITLES if new else _TITLES)[standing]
        alike = [group for group in groups if group.standing == standing]
        yield findings_section(title, alike, link, _UNFOLDED[standing], mixed=False)


def findings_section(title: str, groups: Sequence[Group], link: Link, unfolded: int, *, mixed: bool = True) -> Section:
    """In a `mixed` section, each row says whether it is an Error."""

    def cells(item: tuple[Group, Finding]) -> list[str]:
        group, finding = item
        small = [group.standing] if mixed else []
        small += [code(group.rules) if len(group.rule_ids) == 1 else f"stops {group.rules}", code(finding.id)]
        if len(group.findings) > 3 and finding is group.findings[0]:
            small.append(f"first of {len(group.findings):,} alike")
        note = remark(finding)
        lines = [prose(finding.message), note and f"<em>{prose(note)}</em>", f"<sub>{' · '.join(small)}</sub>"]
        return [_where(finding, link), "<br>".join(filter(None, lines))]

    items = [[(group, finding) for finding in group.findings] for group in groups]
    # A few examples of each kind are enough, where there are too many to show them all.
    if sum(map(len, items)) > unfolded + 2:
        unfolded = min(unfolded, sum(min(len(alike), 3) for alike in items))
    return Section(title, ("Where", "What"), items, cells, unfolded)


def _where(finding: Finding, link: Link) -> str:
    lines = row_in(finding.table_path, finding.row), _file(finding.file, finding.line, link)
    return "<br>".join(filter(None, lines))


def _file(file: str | None, line: int | None, link: Link) -> str:
    """With no link to follow, the whole path is needed."""
    if not file:
        return ""
    url = link(file, line)
    return f"<sub>{linked(code(place(file.rpartition('/')[2] if url else file, line), 200), url)}</sub>"


def _rules(review: ReviewSummary) -> Section:
    def cells(rule: RuleResult) -> list[str]:
        note = f"<br><sub>{prose(rule.note)}</sub>" if rule.note else ""
        return [code(rule.id) + note, STATE_NAMES[rule.state], *coverage.row_counts(rule.counts)]

    header = ("Rule", "Outcome", *(f"{name}:" for name in STATE_NAMES.values()))
    return Section("Rows by state, for each rule", header, [coverage.by_urgency(review.rules)], cells, 0)


def _blind_spots(review: ReviewSummary) -> Section:
    spots = [*coverage.blind_spots(review)]
    spots += [(f"Fields of {code(table)}", fields) for table, fields in coverage.unchecked_fields(review)]
    unfolded = 0 if review.anything_checked else 5
    return Section("Not looked at", (), [spots], lambda spot: [f"{spot[0]}: {codes(spot[1])}"], unfolded, counted=False)


def _evidence(evidence: TestEvidence) -> list[str]:
    return [code(evidence.file), coverage.evidence_counts(evidence), codes(evidence.failures, 5)]
