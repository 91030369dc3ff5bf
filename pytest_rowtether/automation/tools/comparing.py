"""Tools that compare two reviews."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from pytest_rowtether.automation import bounds
from pytest_rowtether.automation.arguments import (
    CANDIDATE_TABLE,
    CANDIDATE_TEXT,
    CandidateTable,
    Page,
    Paging,
    ProfileOrSaved,
)
from pytest_rowtether.automation.capture import candidates, capture
from pytest_rowtether.automation.codes import OutcomeCode, ToolError
from pytest_rowtether.automation.declaration import CAPTURED, tool
from pytest_rowtether.automation.envelope import Json, Reply, as_json
from pytest_rowtether.automation.jobs import Job
from pytest_rowtether.automation.service import Service
from pytest_rowtether.automation.tools.evidence import FINDING_REFS, JOB_CODES, consumers, finding_refs
from pytest_rowtether.automation.tools.reviews import caveats, status_of
from pytest_rowtether.comparison.compare import Candidate, compare_runs
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.investigation.impact import analyse_impact
from pytest_rowtether.investigation.listing import open_table
from pytest_rowtether.investigation.window import Window
from pytest_rowtether.results.comparison import Classification, TableChange
from pytest_rowtether.results.policy import ExitCode
from pytest_rowtether.unreal.paths import object_path

Section = Literal["findings", "rows", "cells", "profileChanges", "gaps"]
_REFS = ("beforeJobId", "afterJobId", *FINDING_REFS)


class _Compared:
    """A comparison as lists to page through. It is worked out once for each pair of jobs."""

    def __init__(self, before: Job, after: Job) -> None:
        old, new = before.results(), after.results()
        candidate = after.captured().against(old)
        after.memo[Candidate] = candidate.runs
        self.before_id, self.result = before.id, compare_runs(old, candidate)
        # A table that only one review read has not changed by that.
        shared = {object_path(package) for package in old.evaluation.tables.keys() & new.evaluation.tables.keys()}
        self.tables = [each for each in self.result.tables if each.change != "unreadable" or each.table_path in shared]
        self.sections: dict[Section, Sequence[Any]] = {
            "findings": self.result.findings,
            "rows": [row for table in self.tables for row in _rows(table)],
            "cells": [(table.table_path, cell) for table in self.tables for cell in table.changed_cells],
            "profileChanges": self.result.profile_changes,
            "gaps": self.result.gaps,
        }
        counts = Counter(finding.classification for finding in self.result.findings)
        self.summary = {each.value: counts[each] for each in Classification}
        self.summary |= {name: len(items) for name, items in self.sections.items() if name != "findings"}

    @classmethod
    def of(cls, before: Job, after: Job) -> "_Compared":
        compared: _Compared | None = after.memo.get(cls)
        if compared is None or compared.before_id != before.id:
            compared = after.memo[cls] = cls(before, after)
        return compared


def _rows(table: TableChange) -> list[Json]:
    """The removed and added rows. Removed rows that have consumers or a likely new name come first."""
    keys = {key.row: key for key in table.removed_keys}
    row = {"tablePath": table.table_path}
    return [
        *(row | {"change": "removed", "totalConsumers": len(key.consumers), **as_json(key)} for key in keys.values()),
        *(row | {"change": "removed", "row": name} for name in table.removed_rows if name not in keys),
        *(row | {"change": "added", "row": name} for name in table.added_rows),
    ]


def _brief(table: TableChange) -> Json:
    most = bounds.ELEMENTS + 1  # One more than is shown, so that the cut is flagged.
    short = replace(table, changed_cells=table.changed_cells[:most], removed_keys=table.removed_keys[:most])
    return bounds.evidence(short)


def _reply(before: Job, after: Job, section: Section, page: Page) -> Reply:
    compared = _Compared.of(before, after)
    result, items = compared.result, page.of(compared.sections[section])
    shown = [{"tablePath": path, **as_json(cell)} for path, cell in items] if section == "cells" else items
    data = {
        "clean": result.exit_code is ExitCode.CLEAN,
        "exitCode": int(result.exit_code),
        "concerns": bounds.sentences(result.concerns),
        "comparableCoverage": result.comparable_coverage,
        "coverageWorse": result.coverage_worse,
        "profileChanged": result.profile_changed,
        "inputsChanged": result.inputs_changed,
        "newErrors": result.new_errors,
        "before": status_of(before),
        "after": status_of(after),
        "summary": compared.summary,
        "totalTables": len(compared.tables),
        "tables": [_brief(table) for table in compared.tables[: page.limit]],
        "hints": [bounds.evidence(hint) for hint in result.hints],
        "lookedIn": result.looked_in,
        "section": section,
        "items": [bounds.evidence(item) for item in shown],
        **page.position(len(compared.sections[section])),
    }
    warnings = list(
        dict.fromkeys([*data["concerns"], *caveats(after.results().review), *bounds.sentences(result.notes)])
    )
    if result.profile_changed:
        warnings.append("The profiles differ, so a finding may have gone with its rule: not_observed is not resolved.")
    refs: dict[str, str | list[str]] = {"beforeJobId": before.id, "afterJobId": after.id, "jobId": after.id}
    steps = ["You can read on with CompareReviews, at nextOffset."] if data["hasMore"] else []
    if section == "findings" and items:
        still_there = items[0].classification not in (Classification.RESOLVED, Classification.NOT_OBSERVED)
        refs |= finding_refs(after.id if still_there else before.id, items[0])
        steps.append("You can see why a finding was made with ExplainFinding.")
    return Reply(data, refs, steps, warnings)


@tool(
    "CompareReviews",
    "compare",
    CAPTURED,
    returns="the verdict (`clean`, `exitCode`, `newErrors` and `concerns`), `comparableCoverage`, `profileChanged`, "
    "`inputsChanged`, the status `before` and `after`, a `summary`, the changed `tables` in brief, "
    "`hints` at likely slips, which fail nothing, and a page of "
    "`items`. A finding's `classification` is `new`, `unchanged`, `resolved` or `not_observed`. The `section` is "
    "`findings`, `rows`, `cells`, `profileChanges` or `gaps`.",
    refs=_REFS,
    codes=JOB_CODES,
)
def compare_reviews(
    service: Service,
    before_job_id: Annotated[str, Field(description="The baseline's jobId.")],
    after_job_id: Annotated[str, Field(description="The later review's jobId.")],
    page: Paging,
    section: Annotated[
        Section,
        Field(description="What to list: findings, added and removed rows, changed cells, profile changes or gaps."),
    ] = "findings",
) -> Reply:
    """Compare two finished reviews. A finding that is gone because nothing looked is not_observed, never resolved."""
    return _reply(service.jobs.get(before_job_id), service.jobs.get(after_job_id), section, page)


@tool(
    "PreviewCSV",
    "preview",
    "What importing the CSV would do to the project's files as they are now. Nothing is imported.",
    returns="what CompareReviews does. `impact` holds AnalyzeImpact's answer for up to 32 of the `removedRows`. "
    "Both reviews are kept as jobs until the next preview, and push out none of yours.",
    refs=_REFS,
    codes=(
        OutcomeCode.PROJECT_UNAVAILABLE,
        OutcomeCode.PROFILE_INVALID,
        OutcomeCode.TABLE_NOT_FOUND,
        OutcomeCode.TABLE_UNAVAILABLE,
        OutcomeCode.CANDIDATE_INVALID,
        OutcomeCode.JOB_ACTIVE,
        OutcomeCode.JOB_HAS_NO_RESULTS,
    ),
    read_only=False,
)
def preview_csv(
    service: Service,
    page: Paging,
    candidate_table_path: Annotated[str, Field(description=CANDIDATE_TABLE)] = "",
    candidate_csv: Annotated[str, Field(alias="candidateCSV", description=CANDIDATE_TEXT)] = "",
    more: Annotated[
        list[CandidateTable] | None,
        Field(alias="candidates", max_length=64, description="Several tables to import together, each with its CSV."),
    ] = None,
    profile: ProfileOrSaved = None,
) -> Reply:
    """Show in one call what importing CSVs would break: both reviews, their comparison, and who uses removed rows."""
    workspace = service.under(None if profile is None else service.parse(profile))
    single = [(candidate_table_path, candidate_csv)] if candidate_table_path or candidate_csv else []
    previews = candidates(
        workspace, [*single, *((each.candidate_table_path, each.candidate_csv) for each in more or ())]
    )
    before, after = Job(service.clock), Job(service.clock, list(map(object_path, previews)))
    with service.jobs.turn() as progress:
        baseline, previewed = capture(workspace, progress, previews)
        progress("Comparing", 0, 1)
    for package in previews:
        open_table(baseline.run.evaluation.scope, package)
        if isinstance(error := previewed.run.evaluation.tables[package], Unavailable):
            raise ToolError(OutcomeCode.CANDIDATE_INVALID, f"The candidate for {package} cannot be read: {error}.")
    before.finish(baseline)
    after.finish(previewed)
    reply = _reply(before, after, "findings", page)
    rows = _Compared.of(before, after).sections["rows"]
    removed = [row for row in rows if row["change"] == "removed" and row["tablePath"] in after.candidate_tables]
    impacts = [
        analyse_impact(baseline.scope, row["tablePath"], row["row"], Window(0, bounds.ELEMENTS))
        for row in removed[: bounds.ELEMENTS]
    ]
    reply.data |= {"removedRows": len(removed), "impact": [consumers(each) for each in impacts]}
    unseen = dict.fromkeys(sentence for each in impacts for sentence in each.not_seen)
    reply.warnings = [*reply.warnings, *bounds.sentences(list(unseen))]
    reply.commit = partial(service.jobs.keep_preview, before, after)
    return reply
