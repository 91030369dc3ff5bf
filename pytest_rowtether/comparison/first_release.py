"""What a report that release 0.1 saved could not show, and so is not held against a change."""

from collections.abc import Container

from pytest_rowtether.profile.model import COVERAGE_ID
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.fault import Code, Fault
from pytest_rowtether.results.review import Finding, Gap, Review, State
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.run.gaps import UNMATCHED_GAP
from pytest_rowtether.unreal.paths import package_of

_GAP_CODES = ("lfs-pointer", "lfs-malformed", "unreadable")
_LISTED = (".uasset", ".umap", ".csv", ".json")
_KINDS = frozenset(
    """
    missing-row no-table destination unreadable unavailable source row-struct max-records row-added row-removed cell
    reset default surplus duplicate-key empty-key layout code-page unknown-column misspelt-column unreadable-cell
    not-a-class unresolved spreadsheet misspelt-member short-row empty-surplus renamed case-key none-key padding comment
    duplicate-column headless-column
    """.split()  # noqa: SIM905
)
"""Of the findings that its built-in checks could make."""


class BlindSpots:
    """The findings that such a report could not have had."""

    def __init__(self, report: Review, checks: Container[str]) -> None:
        self._checks = checks
        self._tables = {table.table_path for table in report.tables}
        unread = (each for each in report.findings if each.kind in ("unavailable", "destination", "source"))
        self._unread = {(each.rule_id, each.table_path, each.row) for each in unread}
        self._of_files = {(each.rule_id, each.table_path, each.kind) for each in report.findings if each.row is None}

    def missed(self, finding: Finding) -> bool:
        """It is of a later kind, in a table that could not be read then, or a use through a table not reviewed."""
        rule_id, table = finding.rule_id, finding.table_path
        if finding.kind == "unread-row":
            return (rule_id, table, None) in self._unread
        if rule_id not in self._checks or finding.state is not State.FAIL:
            return False
        if finding.kind not in _KINDS or (rule_id, table, finding.row) in self._unread:
            return True
        if finding.target:
            return finding.row is None and table not in self._tables
        return finding.row is None and (rule_id, table, finding.kind) in self._of_files


def recorded_gaps(report: Review, candidate: Review, project: Project) -> list[Gap]:
    """Those of the candidate's gaps that the report shows it had too."""
    unknown = [finding for finding in report.findings if finding.state is State.NOT_EVALUABLE]
    ids, targets = {finding.id for finding in unknown}, {finding.target for finding in unknown}
    maybe_tables = [gap for gap in candidate.gaps if COVERAGE_ID in gap.rule_ids and not gap.is_table]
    pointers = " ".join(gap.content for gap in maybe_tables if gap.code == "lfs-pointer")
    no_more_unscanned = candidate.coverage.assets_not_scanned <= report.coverage.assets_not_scanned

    def had(rule_id: str, package: str | None, kind: str, about: str) -> bool:
        outcome = Outcome(rule_id, package).spoil(Fault(Code(kind, "", state=State.NOT_EVALUABLE), about=about))
        outcome.word()
        return outcome.findings[0].id in ids

    def was_there(gap: Gap) -> bool:
        if gap.is_table:
            package = package_of(gap.subject)
            return gap.subject in targets or any(
                had(rule, package, "unavailable", gap.content) for rule in gap.rule_ids
            )
        if gap.code != UNMATCHED_GAP and not (gap.code in _GAP_CODES and gap.subject.lower().endswith(_LISTED)):
            return True
        if COVERAGE_ID not in gap.rule_ids:
            return no_more_unscanned
        if gap.code == UNMATCHED_GAP:
            return had(COVERAGE_ID, None, "unmatched", gap.subject)
        if gap.code == "lfs-pointer":
            return had(COVERAGE_ID, None, "lfs-pointers", pointers)
        return had(COVERAGE_ID, None, "unidentified", project.mounts.package_of(gap.file or "") or "")

    return list(filter(was_there, candidate.gaps))
