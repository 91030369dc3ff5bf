"""Tools that start, watch and stop reviews."""

from typing import Annotated

from pydantic import Field

from pytest_rowtether.automation import bounds, views
from pytest_rowtether.automation.arguments import JobId, ProfileOrSaved, ReviewOptions
from pytest_rowtether.automation.capture import candidate, capture
from pytest_rowtether.automation.codes import OutcomeCode, ToolError
from pytest_rowtether.automation.declaration import CAPTURED, SERVER, tool
from pytest_rowtether.automation.envelope import Json, Reply, as_json, encode
from pytest_rowtether.automation.jobs import LIFETIME_SECONDS, RUNNING, Job, timestamp
from pytest_rowtether.automation.service import Service
from pytest_rowtether.project.loader import digest
from pytest_rowtether.render.gaps import gap_entries
from pytest_rowtether.results.policy import objections_to
from pytest_rowtether.results.review import Review, Status
from pytest_rowtether.run.summary import profile_fingerprint
from pytest_rowtether.unreal.paths import object_path

_STATUS = (
    "`jobId`, `requestId`, `mode`, `status`, `endReason`, `progress`, `clean` and `expiresAt`. Results add"
    " `runId`, `exitCode`, both fingerprints, `totals`, `counts` of outcomes by state, and `coverage`."
)
_REFS = ("jobId", "beforeJobId", "afterJobId")
_LONGEST_WAIT = 30


@tool(
    "StartReview",
    "review",
    CAPTURED,
    returns="what GetReviewStatus does, and `retried`.",
    refs=_REFS,
    codes=(
        OutcomeCode.PROJECT_UNAVAILABLE,
        OutcomeCode.PROFILE_INVALID,
        OutcomeCode.TABLE_NOT_FOUND,
        OutcomeCode.CANDIDATE_INVALID,
        OutcomeCode.REQUEST_ID_REUSED,
        OutcomeCode.JOB_ACTIVE,
    ),
    read_only=False,
)
def start_review(
    service: Service,
    options: Annotated[ReviewOptions, Field(description="The request's id and, for a preview, the candidate CSV.")],
    profile: ProfileOrSaved = None,
) -> Reply:
    """Start a review of the data, or of what a CSV would make of it. One runs at a time; poll GetReviewStatus."""
    table, text = options.candidate_table_path, options.candidate_csv
    if options.has_candidate is False and (table or text):
        raise ToolError(OutcomeCode.CANDIDATE_INVALID, "hasCandidate is false, and yet a candidate is given.")
    given = None if profile is None else service.parse(profile)
    inputs = digest(encode([given and profile_fingerprint(given), table, text]))
    request_id = options.request_id.lower()
    if earlier := service.jobs.retried(request_id, inputs):
        return _reply(service, earlier, retried=True)
    workspace = service.under(given)
    previews = candidate(workspace, table, text) if options.has_candidate or table or text else {}
    job = Job(service.clock, list(map(object_path, previews)), request_id, inputs)
    started = service.jobs.start(job, lambda progress: capture(workspace, progress, previews)[-1])
    return _reply(service, started, retried=started is not job)


@tool(
    "ListReviews",
    "jobs",
    SERVER,
    returns="`items`, oldest first, each as GetReviewStatus gives it. The refs are those of the newest.",
    refs=_REFS,
)
def list_reviews(service: Service) -> Reply:
    """List the retained reviews: your last four and the last preview's. After a timeout, find yours by requestId."""
    jobs = service.jobs.all()
    steps = ["You can follow one with GetReviewStatus." if jobs else "You can start one with StartReview."]
    return Reply({"items": [status_of(job) for job in jobs]}, _refs(service, jobs[-1]) if jobs else {}, steps)


@tool("GetReviewStatus", "status", CAPTURED, returns=_STATUS, refs=_REFS, codes=(OutcomeCode.JOB_NOT_FOUND,))
def get_review_status(
    service: Service,
    job_id: JobId,
    wait_seconds: Annotated[
        float, Field(ge=0, le=_LONGEST_WAIT, description="Wait up to this long, 30 at most, for the review to end.")
    ] = 0,
) -> Reply:
    """Read a review's status, counts and coverage. Completed only means that it ended: `clean` is the verdict."""
    service.jobs.get(job_id).ended.wait(wait_seconds)
    return _reply(service, service.jobs.get(job_id))


@tool(
    "CancelReview",
    "cancel",
    SERVER,
    returns="what GetReviewStatus does.",
    refs=_REFS,
    codes=(OutcomeCode.JOB_NOT_FOUND,),
    read_only=False,
)
def cancel_review(service: Service, job_id: JobId) -> Reply:
    """Stop a running review, so that another can start. One that has ended keeps its results."""
    job = service.jobs.get(job_id)
    job.end(Status.CANCELLED, "It was cancelled on request.")
    return _reply(service, job)


def _reply(service: Service, job: Job, **more: bool) -> Reply:
    data = status_of(job) | more
    refs, steps, warnings = _refs(service, job), [], []
    if data["status"] == RUNNING:
        steps.append("You can wait for it with GetReviewStatus and waitSeconds.")
    elif job.capture is None:
        steps.append(OutcomeCode.JOB_HAS_NO_RESULTS.way_on)
        warnings.append(OutcomeCode.JOB_HAS_NO_RESULTS.meaning)
    else:
        steps.append("You can read its findings and outcomes with GetResults.")
        steps += ["You can compare it with the review before, with CompareReviews."] * ("beforeJobId" in refs)
        warnings = caveats(job.results().review)
    return Reply(data, refs, steps, warnings)


def _refs(service: Service, job: Job) -> dict[str, str]:
    """`beforeJobId` is the latest earlier job that previewed no CSV."""
    kept = service.jobs.all()
    earlier = [
        each for each in kept[: kept.index(job) if job in kept else 0] if each.capture and not each.candidate_tables
    ]
    return {"jobId": job.id} | ({"beforeJobId": earlier[-1].id, "afterJobId": job.id} if earlier else {})


def status_of(job: Job) -> Json:
    status = job.status
    data = {
        "jobId": job.id,
        "requestId": job.request_id,
        "mode": "candidate" if job.candidate_tables else "current",
        "candidateTablePath": next(iter(job.candidate_tables), ""),
        "candidateTablePaths": list(job.candidate_tables),
        "status": status,
        "endReason": job.end_reason,
        "progress": dict(zip(("stage", "done", "total"), job.progress, strict=True)) if status == RUNNING else None,
        "clean": False,
        "expiresAt": timestamp(job.created + LIFETIME_SECONDS),
    }
    return data | identity(job) if status != RUNNING and job.capture else data


def identity(job: Job) -> Json:
    """A finished review's ids, verdict, counts and coverage."""
    review = job.results().review
    if "counts" not in job.memo:
        job.memo["counts"] = views.outcomes(job.results(), views.Criteria()).summary
    return {
        "runId": review.run_id,
        "status": review.status,
        "clean": review.clean,
        "exitCode": int(review.exit_code),
        "profileFingerprint": review.profile_fingerprint,
        "inputFingerprint": review.input_fingerprint,
        "totals": as_json(review.totals),
        "counts": job.memo["counts"],
        "coverage": bounds.evidence(review.coverage),
    }


def caveats(review: Review) -> list[str]:
    """Why the review is not clean apart from its Errors, what it could not read, and its notes."""
    gaps = [entry.sentence for entry in gap_entries(review.gaps)]
    return [*objections_to(review), *bounds.sentences(gaps), *bounds.sentences(review.notes)]
