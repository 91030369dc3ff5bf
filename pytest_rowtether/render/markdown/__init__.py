"""Reports in GitHub's Markdown: the pull request comment and the step summary. The verdict comes first."""

from collections.abc import Iterator

from pytest_rowtether.render import wording
from pytest_rowtether.render.coverage import not_checked_in_brief
from pytest_rowtether.render.entries import TITLES, listing
from pytest_rowtether.render.gaps import gap_sentences, old_gap_sentences
from pytest_rowtether.render.links import check_pages
from pytest_rowtether.render.markdown.comparison import change_sections, totals_section
from pytest_rowtether.render.markdown.escaping import Link, code, prose
from pytest_rowtether.render.markdown.findings import MarkdownEntries
from pytest_rowtether.render.markdown.layout import Section, fit
from pytest_rowtether.render.markdown.review import extent_sections, sentences
from pytest_rowtether.results.comparison import Comparison, Gate, Report
from pytest_rowtether.results.review import ExitCode

_PROBLEMS = {
    "Error": ("What to fix", 10),
    "Not evaluable": ("Could not be checked", 5),
    "Warning": ("Warnings", 5),
    "Waived": ("Waived", 3),
}
"""For each standing, its title and how many of its entries show without a click."""


def render(
    report: Report,
    *,
    link: Link | None = None,
    budget: int = 60_000,
    title: str = "",
    manual_url: str = "",
    in_full: bool = False,
) -> str:
    """The result is never more than `budget` bytes of UTF-8. `manual_url` is where RowTether's own files are shown.

    A comparison is a comment, with one line on what was not checked. `in_full` gives the lists and totals instead.
    """
    if wording.is_uneventful(report):
        return fit(_head(report, title, "{mark} <b>{heading}</b> — {grounds}\n\n"), [], budget)
    pages = check_pages(wording.reviewed(report), manual_url)
    writer = MarkdownEntries(link or (lambda file, line: None), pages, budget)
    head = _head(report, title, "### {mark} {heading}\n\n{grounds}\n\n")
    if isinstance(report, Gate):
        head += f"{prose(wording.subject(report))}\n\n"
    if isinstance(report, Comparison) and not in_full and (line := not_checked_in_brief(report.after)):
        head += f"<sub>{line}</sub>\n\n"
    return fit(head, list(_sections(report, writer, in_full)), budget)


def _head(report: Report, title: str, layout: str) -> str:
    caveats, grounds = wording.caveats(report), wording.grounds(report)
    return layout.format(
        mark=_mark(report),
        heading=f"RowTether: {wording.headline(report)}" + (f" · {code(title)}" if title else ""),
        grounds=" ".join([f"{grounds[0].upper()}{grounds[1:]}.", *(f"<b>{prose(each)}</b>" for each in caveats)]),
    )


def _mark(report: Report) -> str:
    if report.exit_code or wording.caveats(report):
        return "❌" if report.exit_code == ExitCode.ERRORS else "⚠️"
    return "👀" if wording.hints(report) else "✅"


def _sections(report: Report, writer: MarkdownEntries, in_full: bool) -> Iterator[Section]:
    found, change = listing(report), wording.compared(report)

    def entries_of(name: str, unfolded: int) -> Section:
        return writer.section(TITLES[name], getattr(found, name), unfolded, is_past=name in ("unchecked", "fixed"))

    errors, *milder = (
        writer.section(title, [entry for entry in found.problems if entry.standing == standing], unfolded)
        for standing, (title, unfolded) in _PROBLEMS.items()
    )
    yield errors
    yield sentences("What stands in the way", wording.objections(report), 10)
    yield sentences("Could not be read", gap_sentences(report))
    yield from milder
    yield from (entries_of("hidden", 10), entries_of("still_shipping", 5), entries_of("removed_rows", 5))
    if change:
        yield from change_sections(change, writer.link)
    yield entries_of("unchecked", 3)
    yield sentences("Notes", (change or report).notes)
    yield from (entries_of("fixed", 0), entries_of("old", 0))
    yield sentences("Could not be read, as in the baseline", old_gap_sentences(report), 0)
    if isinstance(report, Comparison) and report.after.anything_checked and not in_full:
        return
    yield from extent_sections(report)
    if isinstance(report, Comparison):
        yield totals_section(report)
