"""Chooses the few annotations that GitHub will show."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from action.reviews import TargetResult
from action.runner import Annotation, Level
from pytest_rowtether.errors import ProfileError, RowTetherError
from pytest_rowtether.render import wording
from pytest_rowtether.render.entries import entries, remark
from pytest_rowtether.render.gaps import blocking_gaps, gap_entries
from pytest_rowtether.results.comparison import Classification, Comparison
from pytest_rowtether.results.review import ExitCode, Finding
from pytest_rowtether.spelling import count_of
from pytest_rowtether.unreal.paths import short_name

T = TypeVar("T")

_MOST_OF_A_LEVEL = 10
_LEVELS: dict[str, Level] = {"Error": "error", "Not evaluable": "warning", "Warning": "warning"}
_LOCATED = re.compile(r"(.+?):(\d+): (.*)")


def choose_annotations(results: Sequence[TargetResult], own: Sequence[Annotation]) -> Iterator[Annotation]:
    """First the Action's `own`, then verdicts, then one finding of each kind before a second of any."""
    verdicts = _in_turns([list(_about_verdict(result)) for result in results])
    causes = _in_turns([entries(_findings(result)) for result in results])
    for level in ("error", "warning", "notice"):
        alike = [some for cause in causes if (some := _at_level(cause.findings, level))]
        ranked = [annotation for annotation in (*own, *verdicts) if annotation.level == level]
        total = len(ranked) + sum(map(len, alike))
        findings = _in_turns([some[:_MOST_OF_A_LEVEL] for some in alike[:_MOST_OF_A_LEVEL]])
        ranked += map(_about_finding, findings)
        if total <= _MOST_OF_A_LEVEL:
            yield from ranked
        else:
            yield from ranked[: _MOST_OF_A_LEVEL - 1]
            hidden = count_of(total - _MOST_OF_A_LEVEL + 1, f"more {level}")
            yield Annotation(level, f"{hidden} are not shown here. See the job's summary or the JSON report.")


def _at_level(findings: Sequence[Finding], level: str) -> list[Finding]:
    return [finding for finding in findings if _LEVELS.get(wording.standing(finding)) == level]


def _in_turns(lists: Sequence[Sequence[T]]) -> list[T]:
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]


def _findings(result: TargetResult) -> Sequence[Finding]:
    """The findings to annotate. Of a comparison, these are only the new ones."""
    report = result.report
    if isinstance(report, RowTetherError):
        return []
    change = result.comparison
    hidden = change.baseline_profile_findings if change and not change.profile_change_accepted else []
    if isinstance(report, Comparison):
        return [*(finding for finding in report.findings if finding.classification is Classification.NEW), *hidden]
    previewed = [finding for finding in change.findings if finding.previewed] if change else []
    return [*report.findings, *previewed, *hidden]


def _about_verdict(result: TargetResult) -> Iterator[Annotation]:
    """Annotations that say why the step fails where no finding does, and what could not be read."""
    report, title = result.report, f"RowTether: {result.title}" if result.title else "RowTether"
    if isinstance(report, RowTetherError):
        for line in str(report).split("\n"):
            if isinstance(report, ProfileError) and (place := _LOCATED.fullmatch(line)):
                yield Annotation("error", place[3], "RowTether: the profile does not load", place[1], int(place[2]))
            else:
                yield Annotation("error", line, title)
        return
    if result.exit_code is ExitCode.NOT_CLEAN or wording.objections(report):
        yield Annotation(
            "error", " ".join([wording.verdict(report), *wording.objections(report), *result.advice]), title
        )
    for entry in gap_entries(blocking_gaps(report)):
        yield Annotation("warning", entry.sentence, title, entry.gaps[0].file)


def _about_finding(finding: Finding) -> Annotation:
    standing = wording.standing(finding)
    field = None if finding.message.startswith(finding.field or "") else finding.field
    cell = " › ".join(filter(None, (short_name(finding.table_path or ""), finding.row, field)))
    message = " ".join(filter(None, (cell and f"{cell}:", finding.message, remark(finding))))
    return Annotation(_LEVELS[standing], message, f"{standing}: {finding.rule_id}", finding.file, finding.line)
