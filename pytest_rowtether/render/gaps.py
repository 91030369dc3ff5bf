"""The words for gaps, which every format shares."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pytest_rowtether.results.comparison import Classification, ComparedGap, Comparison, Gate, Minded, Report
from pytest_rowtether.results.review import Finding, Gap
from pytest_rowtether.run.gaps import UNMATCHED_GAP
from pytest_rowtether.spelling import count_of, listing
from pytest_rowtether.unreal.paths import short_name

_ACCEPT = "What holds no game data can be listed under skipPaths in the profile."
_REMEDIES = {"lfs-pointer": "Or pass --fetch-lfs, or list what holds no game data under skipPaths in the profile."}
_WHY_MINDED = {
    Minded.NEW: "This is new with the change.",
    Minded.CHANGED: "The change alters what is there.",
    Minded.HIDES_USES: "A row that the change removes may be used there.",
    Minded.IN_BASELINE: "This is the baseline's version.",
}


class GapEntry(NamedTuple):
    """Gaps that have one cause."""

    gaps: list[Gap]
    minded: Minded | None

    @property
    def subjects(self) -> list[str]:
        return [short_name(gap.subject) if gap.is_table else gap.subject for gap in self.gaps]

    @property
    def sentence(self) -> str:
        first, subjects = self.gaps[0], self.subjects
        if len(subjects) == 1:
            what = f"{subjects[0]} could not be {'used' if first.code == UNMATCHED_GAP else 'read'}: {first.cause}."
        else:
            noun = "table" if first.is_table else "file" if first.hides_uses else "input"
            what = f"{count_of(len(subjects), noun)} could not be read ({listing(subjects, 3)})."
            what += f" Each has the same cause: {first.cause}."
        remedy = _REMEDIES.get(first.code, _ACCEPT if first.hides_uses and not first.is_table else "")
        return " ".join(filter(None, (what, remedy, self.minded and _WHY_MINDED[self.minded])))


def gap_entries(gaps: Iterable[Gap]) -> list[GapEntry]:
    entries: dict[tuple[str, str, Minded | None], GapEntry] = {}
    for gap in gaps:
        minded = gap.minded if isinstance(gap, ComparedGap) else None
        entries.setdefault((gap.code, gap.cause, minded), GapEntry([], minded)).gaps.append(gap)
    return list(entries.values())


def blocking_gaps(report: Report) -> list[Gap]:
    """Those that keep the report from being green, less the tables that its findings already say are unavailable."""
    gaps: list[Gap] = [gap for gap in report.gaps if gap.minded] if isinstance(report, Comparison) else [*report.gaps]
    findings: Sequence[Finding] = report.findings
    if isinstance(report, Comparison):
        findings = [finding for finding in report.findings if finding.classification is Classification.NEW]
    elif isinstance(report, Gate) and report.comparison:
        own = {(gap.code, gap.subject) for gap in gaps}
        gaps += [gap for gap in report.comparison.gaps if gap.minded and (gap.code, gap.subject) not in own]
    told = {finding.table_path if finding.kind == "unavailable" else finding.target for finding in findings}
    return [gap for gap in gaps if not (gap.is_table and gap.subject in told)]


def gap_sentences(report: Report) -> list[str]:
    """What could not be read and keeps the report from being green, with causes and remedies."""
    return [entry.sentence for entry in gap_entries(blocking_gaps(report))]


def old_gaps(report: Report) -> list[Gap]:
    """What a comparison could not read, and does not hold against the change."""
    return [gap for gap in report.gaps if not gap.minded] if isinstance(report, Comparison) else []


def old_gap_sentences(report: Report) -> list[str]:
    return [entry.sentence for entry in gap_entries(old_gaps(report))]
