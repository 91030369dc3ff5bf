"""A review at the terminal: rows by state for each rule, and what no rule looks at."""

from collections import Counter
from collections.abc import Iterator

from pytest_rowtether.render import coverage
from pytest_rowtether.render.text.lines import COLOURS, Line, Styled, dim, more, names, section, sentences
from pytest_rowtether.render.wording import STATE_NAMES
from pytest_rowtether.review.results import Counts, ReviewSummary, RuleResult, State
from pytest_rowtether.spelling import count_of

_MOST_RULES = 60
_MOST_TABLES = 15


def summary(review: ReviewSummary) -> Iterator[Line]:
    yield from rules(review)
    yield from section("Not looked at", _blind_spots(review))
    yield from section("Notes", sentences(review.notes))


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
    return section("Rows by state", _table(rows))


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


def _blind_spots(review: ReviewSummary) -> Iterator[Line]:
    yield from (f"{title}: {names(some)}" for title, some in coverage.blind_spots(review))
    if tables := coverage.unchecked_fields(review):
        yield "Fields that no rule looks at:"
        for table, fields in tables[:_MOST_TABLES]:
            yield [f"  {table}: ", dim(names(fields, 6))]
        yield from more(len(tables), _MOST_TABLES, "of these", "  ")
