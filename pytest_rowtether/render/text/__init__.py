"""Reports for a terminal or a CI log. The verdict is the first line and, since logs are read from the end, the last."""

import os
from collections.abc import Iterator, Sequence
from typing import TextIO

from pytest_rowtether.render import wording
from pytest_rowtether.render.entries import TITLES, entries, listing
from pytest_rowtether.render.gaps import gap_sentences, old_gap_sentences
from pytest_rowtether.render.inert import log_line
from pytest_rowtether.render.links import check_pages
from pytest_rowtether.render.text import comparison, review
from pytest_rowtether.render.text.findings import TextEntries
from pytest_rowtether.render.text.lines import Line, Styled, dim, plain, section, sentences, spans
from pytest_rowtether.results.comparison import Comparison, Gate, Report
from pytest_rowtether.results.review import ExitCode, Finding

_MORE = "Add -v for each rule's counts, and for the ids that `rowtether explain` takes."


def render(report: Report, *, verbose: bool = False) -> str:
    return "".join(f"{line}\n" for line in report_lines(report, verbose=verbose))


def report_lines(report: Report, *, verbose: bool = False) -> list[str]:
    return plain(_lines(report, verbose))


def show(report: Report, stream: TextIO, *, verbose: bool = False) -> None:
    """Write a report, in colour only at a terminal. What the stream cannot encode is spelled out."""

    def encodable(text: str) -> str:
        encoding = stream.encoding or "utf-8"
        return text.encode(encoding, "backslashreplace").decode(encoding)

    if not stream.isatty() or os.environ.get("NO_COLOR"):
        stream.write(encodable(render(report, verbose=verbose)))
        return
    from rich.console import Console
    from rich.text import Text

    lines = ([(encodable(log_line(s.text)), s.style) for s in spans(line)] for line in _lines(report, verbose))
    Console(file=stream, soft_wrap=True).print(Text("\n").join(Text.assemble(*line) for line in lines))


def finding_lines(findings: Sequence[Finding], report: Report | None = None) -> list[str]:
    """Some findings by themselves, with their ids, as for one failed test. The length is bounded."""
    pages = check_pages(wording.reviewed(report)) if report and findings else {}
    return plain(TextEntries(pages, with_ids=True).lines(entries(findings, report)))


def _lines(report: Report, verbose: bool) -> Iterator[Line]:
    verdict = _verdict(report)
    yield verdict
    if verbose or not wording.is_uneventful(report):
        yield [dim(wording.subject(report))]
        yield ""
        yield from _body(report, verbose)
        yield verdict


def _verdict(report: Report) -> Line:
    doubtful = report.exit_code or wording.caveats(report) or wording.hints(report)
    colour = "red" if report.exit_code == ExitCode.ERRORS else "yellow" if doubtful else "green"
    parts = [f": {wording.grounds(report)}.", *(f" {caveat}" for caveat in wording.caveats(report))]
    return [Styled(wording.headline(report), f"bold {colour}"), *parts]


def _body(report: Report, verbose: bool) -> Iterator[Line]:
    found, change = listing(report), wording.compared(report)
    writer = TextEntries(check_pages(wording.reviewed(report)), with_ids=verbose, is_long=verbose)
    problems = [*writer.lines(found.problems), ""] if found.problems else []
    obstacles = [
        *section("What stands in the way", sentences(wording.objections(report))),
        *section("Could not be read", sentences(gap_sentences(report))),
    ]
    yield from problems + obstacles if wording.errors_lead(report) else obstacles + problems
    for name, title in TITLES.items():
        if verbose or name != "old":
            is_past = name in ("unchecked", "fixed")
            yield from section(title, writer.lines(getattr(found, name), is_past=is_past))
    if change:
        yield from comparison.changes_made(change, verbose)
    if isinstance(report, Gate):
        yield from section("Test results", review.evidence(report))
    if verbose:
        yield from section("Could not be read, as in the baseline", sentences(old_gap_sentences(report)))
        yield from review.rules(wording.reviewed(report))
        yield from section("Reviewed", review.facts(report))
    if verbose or not isinstance(report, Comparison):
        yield from section("Not checked", review.not_checked(report, verbose))
    yield from section("Notes", sentences((change or report).notes))
    if found.problems and not verbose:
        yield [dim(_MORE)]
