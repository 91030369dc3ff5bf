"""Sorts a report's findings into entries, one for each cause. Every report for people lists these."""

from collections.abc import Sequence
from typing import NamedTuple

from pytest_rowtether.render import wording
from pytest_rowtether.render.entries.alike import alike_entries
from pytest_rowtether.render.entries.entry import POSSIBLE_USES, STANDINGS, Entry, Occurrence, joined, place, remark
from pytest_rowtether.render.entries.removed_rows import Removals, no_use_found
from pytest_rowtether.render.weakening import rule_label
from pytest_rowtether.results.comparison import Classification, ComparedFinding, Comparison, Report
from pytest_rowtether.results.review import Finding

__all__ = [
    "POSSIBLE_USES",
    "STANDINGS",
    "TITLES",
    "Entry",
    "Listing",
    "Occurrence",
    "entries",
    "listing",
    "no_use_found",
    "place",
    "remark",
]


class Listing(NamedTuple):
    """A report's entries, by what they mean for the reader. Each finding is in one of them."""

    problems: list[Entry]
    """What the verdict counts: all that a review or a gate finds, or what is new in a comparison."""
    hidden: list[Entry]
    """New under the baseline's profile, and hidden by the candidate's."""
    removed_rows: list[Entry]
    """Removed or renamed rows that cause no finding."""
    still_shipping: list[Entry]
    """Fixed only in a source that has not been imported."""
    unchecked: list[Entry]
    """Found in the baseline, in a place where the rule no longer looks."""
    fixed: list[Entry]
    old: list[Entry]
    """What a comparison's baseline had already."""


TITLES = {
    "hidden": "Hidden by the change to the profile",
    "still_shipping": "Still shipping",
    "removed_rows": "Removed rows",
    "unchecked": "No longer checked",
    "fixed": "Fixed",
    "old": "Already there before this change",
}
"""For each list of a `Listing` but the first, in the order in which they are shown."""


def listing(report: Report) -> Listing:
    comparison = wording.compared(report)
    if comparison is None:
        return Listing(entries(report.findings, report), [], [], [], [], [], [])
    found = wording.by_classification(comparison)
    shipping = [finding for finding in found[Classification.NOT_OBSERVED] if finding.still_ships]
    unchecked = [finding for finding in found[Classification.NOT_OBSERVED] if not finding.still_ships]
    counted, old = [*found[Classification.NEW], *found[Classification.UNDATED]], found[Classification.UNCHANGED]
    if not isinstance(report, Comparison):  # A release answers for old faults too.
        counted, shipping, old = [*counted, *shipping, *old], [], []
    removals = Removals(comparison)
    others = entries(removals.claim(counted), report)
    of_removals = _worst_first([*removals.entries()])
    problems = _worst_first([*(entry for entry in of_removals if entry.findings), *others])
    if not isinstance(report, Comparison):
        new = {id(finding) for finding in found[Classification.NEW]}
        for entry in (entry for entry in problems if id(entry.findings[0]) in new):
            entry.remark = joined("It is new since the baseline.", entry.remark)
    return Listing(
        problems,
        entries(comparison.baseline_profile_findings, report),
        [entry for entry in of_removals if not entry.findings],
        *(entries(some, report) for some in (shipping, unchecked, found[Classification.RESOLVED], old)),
    )


def entries(findings: Sequence[Finding], report: Report | None = None) -> list[Entry]:
    """Entries for any findings, Errors first. `report` gives the rules their names."""
    names = (
        {rule.id: rule.name or rule_label(rule.id) for rule in wording.reviewed(report).rules}
        if report and findings
        else {}
    )
    order = {id(finding): position for position, finding in enumerate(findings)}
    found = sorted(alike_entries(findings, names), key=lambda entry: order[id(entry.findings[0])])
    for entry in found:
        entry.remark = remark(first := entry.findings[0])
        if isinstance(first, ComparedFinding) and first.still_ships:
            entry.remedy = ""  # It has been followed, or the source would not be right.
    return _worst_first(found)


def _worst_first(found: list[Entry]) -> list[Entry]:
    return sorted(found, key=lambda entry: (STANDINGS.index(entry.standing), not entry.spots, not entry.possible))
