"""Every finding as a row of a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from pytest_rowtether.profile.model import COVERAGE_ID
from pytest_rowtether.render import wording
from pytest_rowtether.render.entries import listing
from pytest_rowtether.render.entries.entry import joined
from pytest_rowtether.render.gaps import blocking_gaps, gap_entries, old_gaps
from pytest_rowtether.render.inert import log_line
from pytest_rowtether.results.comparison import ComparedFinding, Report
from pytest_rowtether.results.review import Finding, State
from pytest_rowtether.spelling import shorten

_COLUMNS = (
    "id",
    "ruleId",
    "state",
    "severity",
    "tablePath",
    "row",
    "field",
    "value",
    "message",
    "file",
    "line",
    "waiver",
)
_COMPARISON_COLUMNS = ("classification", "previewed", "why")
_BOM = "\ufeff"
"""Without it, Excel reads the file in a legacy code page."""
_LONGEST_CELL = 32_000
"""Excel holds 32,767 characters."""
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')
"""Where a comma is the decimal mark, Excel starts a new cell at every semicolon, quoted or not."""
_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def render(report: Report) -> str:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    columns, rows = finding_table(report)
    writer.writerow([*columns, "verdict"])
    verdict: str | None = f"{wording.verdict(report)} ({wording.subject(report)})"
    for row in rows:
        writer.writerow([cell and _inert(cell) for cell in (*row, verdict)])
        verdict = None
    return _BOM + sheet.getvalue()


def finding_table(report: Report) -> tuple[tuple[str, ...], Iterator[list[str | None]]]:
    """The headers, and the rows as they are before a spreadsheet is kept from running them."""
    columns = (*_COLUMNS, *(_COMPARISON_COLUMNS if wording.compared(report) else ()), "cause")
    others = ([row.get(column) for column in columns] for row in _other_rows(report))
    return columns, chain(_finding_rows(report), others)


def _finding_rows(report: Report) -> Iterator[list[str | None]]:
    """The worst come first, and those with one cause stand together."""
    found = listing(report)
    for entries in found:
        for entry in entries:
            cause = joined(entry.title, entry.advice)
            for row in map(_row, entry.findings):
                if entries is found.hidden:
                    row[-1] = "only the baseline's profile shows it"
                yield [*row, cause]


def _other_rows(report: Report) -> Iterator[dict[str, str | None]]:
    """Rows with no id: notes, gaps and, last, a verdict that has a caveat."""
    for note in (wording.compared(report) or report).notes:
        yield {"message": note}
    unknown = {"ruleId": COVERAGE_ID, "state": State.NOT_EVALUABLE}
    for gap in (*blocking_gaps(report), *old_gaps(report)):
        yield {**unknown, "file": gap.file, "message": gap_entries([gap])[0].sentence}
    if wording.caveats(report) or wording.objections(report):
        yield {**unknown, "message": " ".join([wording.verdict(report), *wording.objections(report)])}


def _row(finding: Finding) -> list[str | None]:
    row: list[str | None] = [finding.id, finding.rule_id, finding.state, finding.severity, finding.table_path]
    row += [finding.row, finding.field, finding.value, finding.message]
    row += [finding.file, str(finding.line or ""), finding.waiver]
    if isinstance(finding, ComparedFinding):
        row += [finding.classification, "true" if finding.previewed else "false", finding.why]
    return row


@lru_cache(maxsize=1024)  # Most columns repeat.
def _inert(cell: str) -> str:
    cell = log_line(cell)
    if (";" in cell or not cell[0].isalnum()) and not _NUMBER.fullmatch(cell):
        cell = _FORMULA.sub(r"\1'", cell)
    return shorten(cell, _LONGEST_CELL)
