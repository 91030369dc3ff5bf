"""Every finding as a row of a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache

from pytest_rowtether.comparison.results import ComparedFinding, Comparison, Report
from pytest_rowtether.profile.model import COVERAGE_ID
from pytest_rowtether.render import wording
from pytest_rowtether.render.inert import log_line
from pytest_rowtether.review.results import Finding, State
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
    comparison = wording.compared(report)
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    columns = _COLUMNS + (_COMPARISON_COLUMNS if comparison else ())
    writer.writerow(columns)
    for row in _rows(comparison or report):
        writer.writerow([cell and _inert(cell) for cell in row])
    if wording.caveats(report) or wording.objections(report):
        message = _inert(" ".join([wording.verdict(report), *wording.objections(report)]))
        last = {"ruleId": COVERAGE_ID, "state": State.NOT_EVALUABLE, "message": message}
        writer.writerow([last.get(column) for column in columns])
    return _BOM + sheet.getvalue()


def _rows(report: Report) -> Iterator[list[str | None]]:
    yield from map(_row, report.findings)
    for finding in report.baseline_profile_findings if isinstance(report, Comparison) else []:
        yield [*_row(finding)[:-1], "only the baseline's profile shows it"]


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
