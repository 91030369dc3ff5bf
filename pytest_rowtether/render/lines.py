"""A line for each finding, as a compiler prints them: `FILE(LINE): error RULE: message`. IDEs make these links."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pytest_rowtether.profile.model import COVERAGE_ID
from pytest_rowtether.render import wording
from pytest_rowtether.render.gaps import gap_sentences
from pytest_rowtether.render.inert import log_text
from pytest_rowtether.render.weakening import rule_label
from pytest_rowtether.results.comparison import Classification, Comparison, Gate, Report
from pytest_rowtether.results.policy import objections_to
from pytest_rowtether.results.review import Finding
from pytest_rowtether.unreal.paths import short_name


class _Line(NamedTuple):
    file: str | None
    line: int | None
    is_error: bool
    rule: str
    message: str


def render(report: Report, root: Path | None = None) -> str:
    """With `root`, the folder that the report's paths start from, they are given from the current folder."""
    profile_file = wording.reviewed(report).profile_file

    @cache
    def shown(file: str | None) -> str:
        if not (file := file or profile_file):
            return "rowtether"
        # A reader takes the first colon for the end of the place, so one in a file's name could forge the rest.
        path = (root or Path()) / file.replace(":", "%3A")
        with suppress(ValueError):  # It is on another drive.
            return Path(os.path.relpath(path)).as_posix()
        return path.as_posix()

    return log_text(
        f"{shown(file)}({line or 1}): {'error' if is_error else 'warning'} {_as_code(rule)}: {message}"
        for file, line, is_error, rule, message in _lines(report)
    )


@cache
def _as_code(rule: str) -> str:
    """MSBuild allows no space or colon in an error's code."""
    return re.sub(r"[\s:]+", "-", rule_label(rule))


def _lines(report: Report) -> Iterator[_Line]:
    """Some line is an error exactly when the exit code is not 0."""
    findings = [each for each in _counted(report) if each.waiver is None]
    for finding in sorted(findings, key=lambda each: not each.is_error):
        place = (finding.source, finding.source_line) if finding.source else (finding.file, finding.line)
        row = f"{short_name(finding.table_path)} row {finding.row}: " if finding.table_path and finding.row else ""
        yield _Line(*place, finding.is_error, finding.rule_id, row + finding.message)
    for hint in wording.hints(report):
        yield _Line(hint.file, hint.line, False, hint.kind, hint.message)
    objections = wording.objections(report) if isinstance(report, Comparison | Gate) else objections_to(report)
    for sentence in (*objections, *gap_sentences(report)):
        yield _Line(None, None, bool(report.exit_code), COVERAGE_ID, sentence)


def _counted(report: Report) -> list[Finding]:
    """All the findings of a review or a gate, and the new ones of a comparison."""
    if not isinstance(report, Comparison):
        previewed = report.comparison.findings if isinstance(report, Gate) and report.comparison else []
        return [*report.findings, *(each for each in previewed if each.previewed and each.is_current)]
    hidden = [] if report.profile_change_accepted else report.baseline_profile_findings
    return [*wording.by_classification(report)[Classification.NEW], *hidden]
