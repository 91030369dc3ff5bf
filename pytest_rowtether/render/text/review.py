"""What a review looked at and what it did not, at the terminal."""

from collections import Counter
from collections.abc import Iterator

from pytest_rowtether.render import coverage
from pytest_rowtether.render.text.lines import COLOURS, Line, Styled, dim, more, names, section, sentences
from pytest_rowtether.render.wording import STATE_NAMES, reviewed
from pytest_rowtether.results.comparison import Comparison, Gate, Report
from pytest_rowtether.results.review import Counts, ReviewSummary, RuleResult, State
from pytest_rowtether.spelling import count_of

_MOST_RULES = 60
_MOST_TABLES = 40


def rules(review: ReviewSummary) -> Iterator[Line]:
    listed, rest = review.rules, []
    if len(listed) > _MOST_RULES:
        ordered = coverage.by_urgency(listed)
        listed = [rule for rule in ordered[:_MOST_RULES] if rule.state is not State.PASS]
        rest = ordered[len(listed) :]
    rows = [(rule.counts, _rule(rule)) for rule in listed]
    for state, count in Counter(rule.state for rule in rest).items():
        total = sum((rule.counts for rule in rest if rule.state is state), Counts())
        rows.append((total, [_state(STATE_NAMES[state]), count_of(count, "more rule" if listed else "rule")]))
    return section("Rows by rule", _table(rows))


def _state(name: str) -> Styled:
    return Styled(f"{name:16}", COLOURS.get(name, "dim"))


def _rule(rule: RuleResult) -> list[str | Styled]:
    name = "Warning" if rule.state is State.FAIL and rule.severity == "Warning" else STATE_NAMES[rule.state]
    note = "its failures are waived" if rule.state is State.PASS and rule.counts.fail else rule.note
    return [_state(name), rule.id, dim(note and f"  ({note})")]


def _table(rows: list[tuple[Counts, list[str | Styled]]]) -> Iterator[Line]:
    """Numbers come before names, which can be of any length."""
    header = ["Pass", "Fail", "Not appl.", "Not eval."]
    numbers = [coverage.row_counts(counts) for counts, _ in rows]
    widths = [max(map(len, column)) for column in zip(header, *numbers, strict=True)]
    yield [dim("  ".join([*map(str.rjust, header, widths), f"{'Outcome':16}Rule"]))]
    for counted, (_, label) in zip(numbers, rows, strict=True):
        cells = zip(counted, widths, strict=True)
        yield [*(Styled(f"{count:>{width}}  ", "dim" if count == "0" else "") for count, width in cells), *label]


def not_checked(report: Report, verbose: bool) -> Iterator[Line]:
    review = reviewed(report)
    if isinstance(report, Gate):
        yield from sentences(report.not_checked)
    else:
        yield from (f"- {title}: {names(some, 50 if verbose else 5)}" for title, some in coverage.blind_spots(review))
    tables = coverage.unchecked_fields(review)
    if tables or verbose or isinstance(report, Gate):
        yield f"- {coverage.meaning(review)}"
    if verbose:
        for table, fields in tables[:_MOST_TABLES]:
            yield [f"    {table}: ", dim(names(fields, 20))]
        yield from more(len(tables), _MOST_TABLES, "tables", "    ")


def facts(report: Report) -> Iterator[Line]:
    """Totals and fingerprints. A comparison shows how each has changed."""
    after = coverage.measures(reviewed(report)) | coverage.identity(reviewed(report))
    before = after
    if isinstance(report, Comparison):
        before = coverage.measures(report.before) | coverage.identity(report.before)
    for name, value in after.items():
        yield [f"{name:21}", value if value == before[name] else f"{before[name]} -> {value}"]


def evidence(report: Gate) -> Iterator[Line]:
    for tests in report.evidence:
        yield f"{tests.file}: {coverage.evidence_counts(tests)}"
        if tests.failures:
            yield f"  Failed: {names(tests.failures)}"
