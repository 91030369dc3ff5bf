"""The release gate at the terminal."""

from collections.abc import Iterator

from pytest_rowtether.comparison.results import Gate
from pytest_rowtether.render import coverage
from pytest_rowtether.render.text.comparison import comparison
from pytest_rowtether.render.text.findings import findings
from pytest_rowtether.render.text.lines import Line, names, section, sentences
from pytest_rowtether.render.text.review import rules


def gate(report: Gate) -> Iterator[Line]:
    yield from section("Findings", findings(report.findings))
    yield from rules(report)
    facts = coverage.measures(report) | coverage.identity(report)
    yield from section("Reviewed", (f"{name:21}{value}" for name, value in facts.items()))
    if report.comparison:
        yield from section("Since the baseline", list(comparison(report.comparison))[:-1])
    yield from section("Test evidence", _evidence(report))
    yield from section("Not checked", sentences(report.not_checked))
    yield from section("Notes", sentences((report.comparison or report).notes))
    yield from section("Blockers", sentences(report.blockers))


def _evidence(report: Gate) -> Iterator[Line]:
    for evidence in report.evidence:
        yield f"{evidence.file}: {coverage.evidence_counts(evidence)}"
        if evidence.failures:
            yield f"  Failed: {names(evidence.failures)}"
