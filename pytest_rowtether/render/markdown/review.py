"""The sections on what was and was not looked at."""

from collections.abc import Iterator, Sequence

from pytest_rowtether.render import coverage
from pytest_rowtether.render.markdown.escaping import code, codes, prose
from pytest_rowtether.render.markdown.layout import Section
from pytest_rowtether.render.wording import STATE_NAMES, reviewed
from pytest_rowtether.results.comparison import Comparison, Gate, Report, TestEvidence
from pytest_rowtether.results.review import ReviewSummary, RuleResult


def sentences(title: str, some: Sequence[str], unfolded: int = 5) -> Section:
    return Section(title, (), [some], lambda sentence: [prose(sentence)], unfolded, counted=False)


def extent_sections(report: Report) -> Iterator[Section]:
    review = reviewed(report)
    if isinstance(report, Gate):
        yield Section("Test results", ("File", "Tests", "Failures"), [report.evidence], _evidence, counted=False)
        yield sentences("Not checked", [*report.not_checked, coverage.meaning(review)], 15)
        facts = [
            *coverage.measures(review).items(),
            *((name, code(text)) for name, text in coverage.identity(review).items()),
        ]
        yield Section("Totals and fingerprints", (), [facts], lambda fact: [": ".join(fact)], 0, counted=False)
    else:
        yield _not_checked(review, 0 if review.anything_checked else 5)
    if not isinstance(report, Comparison):
        yield _rules(review)


def _rules(review: ReviewSummary) -> Section:
    def cells(rule: RuleResult) -> list[str]:
        note = f"<br><sub>{prose(rule.note)}</sub>" if rule.note else ""
        return [code(rule.id) + note, STATE_NAMES[rule.state], *coverage.row_counts(rule.counts)]

    header = ("Rule", "Outcome", *(f"{name}:" for name in STATE_NAMES.values()))
    return Section("Rows by rule", header, [coverage.by_urgency(review.rules)], cells, 0)


def _not_checked(review: ReviewSummary, unfolded: int) -> Section:
    lines = [f"{title}: {codes(names)}" for title, names in coverage.blind_spots(review)]
    lines.append(coverage.meaning(review))
    lines += [
        f"No rule looks at these fields of {code(table)}: {codes(fields)}"
        for table, fields in coverage.unchecked_fields(review)
    ]
    return Section("Not checked", (), [lines], lambda line: [line], unfolded, counted=False)


def _evidence(evidence: TestEvidence) -> list[str]:
    return [code(evidence.file), coverage.evidence_counts(evidence), codes(evidence.failures, 5)]
