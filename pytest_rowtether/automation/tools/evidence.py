"""Tools that read what a finished review captured."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field

from pytest_rowtether.automation import bounds, views
from pytest_rowtether.automation.arguments import JobId, Page, Paging, ResultFilter, TablePath
from pytest_rowtether.automation.capture import captured_table
from pytest_rowtether.automation.codes import OutcomeCode, ToolError
from pytest_rowtether.automation.declaration import CAPTURED, tool
from pytest_rowtether.automation.envelope import Json, Refs, Reply, as_json
from pytest_rowtether.automation.service import Service
from pytest_rowtether.automation.tools.reviews import caveats, identity
from pytest_rowtether.comparison.sides import Candidate
from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.investigation import explanation, impact, listing, relationships, suggestions
from pytest_rowtether.profile.model import COVERAGE_ID
from pytest_rowtether.results.review import Finding
from pytest_rowtether.spelling import did_you_mean, shorten
from pytest_rowtether.unreal.paths import object_path
from pytest_rowtether.workspace import Run

JOB_CODES = (OutcomeCode.JOB_NOT_FOUND, OutcomeCode.JOB_NOT_FINISHED, OutcomeCode.JOB_HAS_NO_RESULTS)
FINDING_REFS = ("jobId", "findingId", "tablePath", "ruleId", "targetTablePath", "targetRowName")
ROWS_SAMPLED, DESTINATIONS_TRIED = 64, 8
Section = Literal["findings", "outcomes", "relations", "gaps"]
_VIEWS_KEPT = 16
_SECTIONS = {
    "findings": ("findings", views.findings, ("state",)),
    "outcomes": ("ruleOutcomes", views.outcomes, ("severity",)),
    "relations": ("relations", views.relations, ("rule_id", "severity", "state")),
    "gaps": ("gaps", views.gaps, ("severity", "state", "field")),
}
"""Each section's key in the report, its view, and the filters that mean nothing to it."""


@tool(
    "GetResults",
    "results",
    CAPTURED,
    returns="a `summary` of all matches and a `report`, which holds the review's identity, its coverage and a page of "
    "one `section`: `findings`, `outcomes` (under `ruleOutcomes`, one for each rule and row), `relations` or `gaps`.",
    refs=FINDING_REFS,
    codes=(*JOB_CODES, OutcomeCode.TABLE_NOT_FOUND),
)
def get_results(
    service: Service,
    job_id: JobId,
    filter: Annotated[ResultFilter, Field(default_factory=ResultFilter, description="Narrows the results.")],
    page: Paging,
    section: Annotated[Section, Field(description="What to list.")] = "findings",
) -> Reply:
    """Page through a finished review's findings, outcomes, relations or gaps. Count by total, not by one page."""
    job = service.jobs.get(job_id)
    run, (key, _, idle) = job.results(), _SECTIONS[section]
    view_of = job.memo.setdefault("views", lru_cache(_VIEWS_KEPT)(lambda name, wanted: _SECTIONS[name][1](run, wanted)))
    view: views.View = view_of(section, _criteria(run, filter))
    items = view.page(page)
    report = {**identity(job), key: [bounds.evidence(item) for item in items]}
    data = {"section": section, "report": report, "summary": view.summary, **page.position(view.total)}
    ignored = [ResultFilter.model_fields[name].alias for name in idle if getattr(filter, name)]
    warnings = caveats(run.review) + [f"The {name} filter does not apply to {section}." for name in ignored]
    steps = ["You can read on with GetResults, at nextOffset."] if data["hasMore"] else []
    if section != "findings" or not items:
        return Reply(data, {"jobId": job.id}, steps, warnings)
    steps.append("You can see why a finding was made with ExplainFinding.")
    return Reply(data, finding_refs(job.id, items[0]), steps, warnings)


def _criteria(run: Run, given: ResultFilter) -> views.Criteria:
    """A misspelt table or rule is an error, since an empty result would read as a clean one."""
    rules = {rule_id.lower(): rule_id for rule_id in ("", COVERAGE_ID, *(rule.id for rule in run.review.rules))}
    if given.rule_id.lower() not in rules:
        hint = did_you_mean(given.rule_id, rules.values())
        raise UsageError(f'The review has no rule "{shorten(given.rule_id)}".{hint}')
    table = given.table_path and object_path(captured_table(run, given.table_path))
    return views.Criteria(table, rules[given.rule_id.lower()], given.severity, given.state, given.field)


def finding_refs(job_id: str, finding: Finding) -> Refs:
    """The target is the row that a broken reference wants, or else the row at fault."""
    table, row = (finding.target, finding.value) if finding.target else (finding.table_path, finding.row)
    values = job_id, finding.id, finding.table_path, finding.rule_id, table, row
    return {key: value for key, value in zip(FINDING_REFS, values, strict=True) if value and bounds.cut(value) == value}


@tool(
    "GetRelationships",
    "relationships",
    CAPTURED + " Suggestions sample the files as they are now.",
    returns="a page of `items`, each a reference with its `row`, `field`, `target`, `targetRow` and whether it is "
    "`declared`, `available` and `broken`. `likelyFields` have no rule, but their values are rows of a table. With "
    "`suggestCandidates`, each item is a `target` with how many `sampledValues` it `matched`, and offsets count "
    "the selected tables.",
    refs=("jobId", "tablePath", "targetTablePath", "targetRowName"),
    codes=(*JOB_CODES, OutcomeCode.TABLE_NOT_FOUND, OutcomeCode.TABLE_UNAVAILABLE, OutcomeCode.PROJECT_UNAVAILABLE),
)
def get_relationships(
    service: Service,
    job_id: JobId,
    page: Paging,
    table_path: Annotated[str, Field(description="The table that holds the references. Empty: all.")] = "",
    field: Annotated[str, Field(description="Only this field, with its elements. Empty: all.")] = "",
    suggest_candidates: Annotated[
        bool, Field(description="Guess where the field points instead, from 64 rows and 8 selected tables a page.")
    ] = False,
) -> Reply:
    """List the references that a review followed, or guess where a name field points. A guess declares nothing."""
    captured = service.jobs.get(job_id).captured()
    run = captured.run
    package = table_path and captured_table(run, table_path)
    refs = {"jobId": job_id} | ({"tablePath": object_path(package)} if package else {})
    if suggest_candidates:
        return replace(_suggest(service, run, package, field, page), refs=refs)
    found = relationships.find_references(captured.scope, package, field, window=page.window)
    data = {"items": [bounds.evidence(each) for each in found.references], **page.position(found.total)}
    data |= {"mode": "captured", "broken": found.broken, "undecided": found.undecided}
    data |= bounds.evidence({"likelyFields": [as_json(each) for each in found.likely.fields]})
    for first in found.references[:1]:
        refs |= {"targetTablePath": first.target, "targetRowName": first.target_row} if first.target else {}
    return Reply(
        data, refs, ["You can list a row's other consumers with AnalyzeImpact."], bounds.sentences(found.not_seen)
    )


def _suggest(service: Service, run: Run, package: str, field: str, page: Page) -> Reply:
    if not (package and field):
        raise UsageError("suggestCandidates needs tablePath and field.")
    scope = service.under(run.profile).scope()
    table, tried = listing.open_table(scope, package), page.of(scope.selected)[:DESTINATIONS_TRIED]
    sample = replace(
        table, names=table.names[:ROWS_SAMPLED], load=lambda name: table.load(name)[:ROWS_SAMPLED], memo={}
    )
    destinations, warnings = [], []
    for each in tried:
        try:
            destinations.append(listing.open_table(scope, each))
        except Unavailable as error:
            warnings.append(str(error))
    found = suggestions.suggest_for_field(sample, field, destinations)
    items = []
    if found:
        reading = {"sampledValues": found.values, "split": found.split, "extract": found.extract}
        reading |= {"targetField": found.target_field, "targetExtract": found.target_extract}
        items = [as_json(each) | reading for each in found.candidates]
    data: Json = {"mode": "suggested", "items": items, "sampledRows": len(sample)}
    data |= page.ending_at(page.offset + len(tried), len(scope.selected))
    steps = ["You can try more tables with GetRelationships, at nextOffset."] if data["hasMore"] else []
    steps.append("Consider asking the user which table is meant, before ProposeProfile declares it.")
    return Reply(data, {}, steps, warnings)


@tool(
    "ExplainFinding",
    "explain",
    CAPTURED,
    returns="the `finding`, the rule's `definition`, and its `conditions` and `checks` with the values that each saw.",
    refs=FINDING_REFS,
    codes=(*JOB_CODES, OutcomeCode.FINDING_NOT_FOUND),
)
def explain_finding(
    service: Service,
    job_id: JobId,
    finding_id: Annotated[str, Field(description="A finding's id, from GetResults or CompareReviews.")],
) -> Reply:
    """Show why a finding was made, from the rule and the values that the review captured."""
    job = service.jobs.get(job_id)
    # A comparison reviews the job's files against its baseline, which can give further findings.
    for run in (job.results(), *job.memo.get(Candidate, ())):
        with suppress(UsageError):
            found = explanation.explain_finding(run, finding_id)
            break
    else:
        message = f'"{shorten(finding_id)}" is not the id of a finding of this review.'
        raise ToolError(OutcomeCode.FINDING_NOT_FOUND, message, refs={"jobId": job_id})
    steps = ["You can see what depends on the row with AnalyzeImpact."]
    return Reply(bounds.evidence(found), finding_refs(job_id, found.finding), steps)


@tool(
    "AnalyzeImpact",
    "impact",
    CAPTURED,
    returns="`rowExists`, counts `byCertainty`, `lookedIn`, the `gaps` that could not be searched, and a page of "
    "`items`. Each has a `certainty` and a `kind`: `row` for a handle or declared reference in a table, `asset` for a "
    "handle in another asset, or `name` for a plain name.",
    refs=("jobId", "targetTablePath", "targetRowName"),
    codes=(*JOB_CODES, OutcomeCode.TABLE_NOT_FOUND, OutcomeCode.TABLE_UNAVAILABLE),
)
def analyze_impact(
    service: Service,
    job_id: JobId,
    target_table_path: TablePath,
    page: Paging,
    target_row_name: Annotated[str, Field(description="A row's name, which may be gone. Empty: any row.")] = "",
) -> Reply:
    """List the certain, likely and possible uses of a table or row in tables, Blueprints, maps, C++ and config."""
    captured = service.jobs.get(job_id).captured()
    package = captured_table(captured.run, target_table_path)
    found = impact.analyse_impact(captured.scope, package, target_row_name, page.window)
    data = consumers(found) | page.position(found.total)
    refs = {"jobId": job_id, "targetTablePath": found.table_path, "targetRowName": target_row_name}
    steps = ["You can read on with AnalyzeImpact, at nextOffset."] if data["hasMore"] else []
    return Reply(data, refs, steps, bounds.sentences(found.not_seen))


def consumers(found: impact.Impact) -> Json:
    items = [{"kind": "row", **bounds.evidence(each)} for each in found.references]
    items += [{"kind": "asset", **bounds.evidence(each)} for each in found.assets]
    items += [{"kind": "name", **bounds.evidence(each)} for each in found.names]
    return {
        "targetTablePath": found.table_path,
        "targetRowName": bounds.cut(found.row),
        "rowExists": found.row_exists,
        "total": found.total,
        "byCertainty": found.by_certainty,
        "items": items,
        "lookedIn": found.looked_in,
        "totalGaps": len(found.gaps),
        "gaps": [bounds.evidence(gap) for gap in found.gaps[: bounds.ELEMENTS]],
        "neverSeen": found.never_seen,
    }
