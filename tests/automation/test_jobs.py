"""The life of a job, and the way back from each thing that can go wrong with one."""

import pytest

from pytest_rowtether.automation.jobs import Job
from tests.automation.support import ITEMS, ITEMS_FILE, Client, candidate, request_id
from tests.support.projects import column_rule


def test_a_retry_after_a_timeout_finds_the_same_job(client):
    request = request_id()
    job = client.start_and_hold(requestId=request)
    assert [(each["requestId"], each["status"]) for each in client.data("ListReviews")["items"]] == [
        (request, "Running")
    ]
    retry = client.data("StartReview", requestId=request.upper())
    assert (retry["jobId"], retry["retried"]) == (job, True)
    client.clock.release()
    assert client.data("StartReview", requestId=request)["status"] == "Completed"
    assert client.jobs() == [job]


def test_reordered_rules_are_another_request(client):
    request, profile = request_id(), client.data("GetConfiguration")["profile"]
    job = client.review(requestId=request, profile=profile)
    assert client.start(requestId=request, profile=dict(reversed(profile.items()))) == job
    profile["gameRules"].reverse()
    assert client.code("StartReview", requestId=request, profile=profile) == "REQUEST_ID_REUSED"
    assert client.review(profile=profile) != job


def test_cancelling_stops_the_work_and_frees_the_server(client):
    client.review()
    whole = client.clock.checkpoints
    job = client.start_and_hold(after=12)
    refused = client.call("StartReview", requestId=request_id())
    assert (refused["errorCode"], refused["refs"]) == ("JOB_ACTIVE", {"jobId": job})
    status = client.data("CancelReview", **refused["refs"])
    assert (status["status"], status["clean"]) == ("Cancelled", False)
    client.clock.release()
    assert client.clock.checkpoints - whole == 12 < whole
    assert client.data("GetReviewStatus", jobId=job)["status"] == "Cancelled"
    client.review()


def test_a_review_can_start_while_a_cancelled_one_winds_down(client):
    client.ok("CancelReview", jobId=client.start_and_hold())
    job = client.start()
    client.clock.release()
    assert client.data("GetReviewStatus", jobId=job)["clean"]


def test_cancelling_a_finished_review_keeps_its_results(client):
    job = client.review()
    assert client.data("CancelReview", jobId=job)["status"] == "Completed"
    assert client.data("GetResults", jobId=job)["report"]["clean"]


@pytest.mark.parametrize("polled", [True, False])
def test_a_review_stops_after_120_seconds(client, polled):
    job = client.start_and_hold(after=12)
    client.clock.now += 119
    assert client.data("GetReviewStatus", jobId=job)["progress"]["stage"] == "Checking rules"
    client.clock.now += 1
    if polled:
        assert client.data("GetReviewStatus", jobId=job)["status"] == "Cancelled"
    client.clock.release()
    assert client.clock.checkpoints == 12
    assert client.data("GetReviewStatus", jobId=job)["endReason"] == "It was stopped after 120 seconds."


def test_four_jobs_are_kept_for_30_minutes_and_none_outlives_the_server(client):
    jobs = []
    for _ in range(5):
        jobs.append(client.review())
        client.clock.now += 100
    assert client.jobs() == jobs[1:]
    assert client.code("GetResults", jobId=jobs[0]) == "JOB_NOT_FOUND"
    client.clock.now += 1399
    assert client.jobs() == jobs[1:]
    client.clock.now += 1
    assert client.jobs() == jobs[2:]
    assert Client(client.game).code("GetResults", jobId=jobs[4]) == "JOB_NOT_FOUND"


def test_a_review_that_raises_has_failed(client):
    def broken(progress):
        raise ValueError("an extension's fault")

    job = client.service.jobs.start(Job(client.clock, request_id=request_id()), broken)
    status = client.data("GetReviewStatus", jobId=job.id, waitSeconds=30)
    assert (status["status"], status["clean"], status["endReason"]) == (
        "Failed",
        False,
        "ValueError: an extension's fault",
    )
    client.review()


@pytest.mark.parametrize("builtins", [{}, {"asset-handles": "Off"}])
def test_results_do_not_change_with_the_tables(client, builtins):
    profile = client.data("GetConfiguration")["profile"] | {"builtins": builtins}
    narrow = {"tablePaths": [ITEMS], "builtins": builtins}

    def read(before, after):
        finding = client.ok("GetResults", jobId=after)["refs"]["findingId"]
        results = [
            client.data("GetResults", jobId=after, section=each) for each in ("findings", "outcomes", "relations")
        ]
        results += [
            client.data("ExplainFinding", jobId=after, findingId=finding),
            client.data("GetRelationships", jobId=after),
            client.data("AnalyzeImpact", jobId=after, targetTablePath=ITEMS, targetRowName="lamp_oil"),
            client.data("AnalyzeImpact", jobId=before, targetTablePath=ITEMS),
            {**client.data("CompareReviews", beforeJobId=before, afterJobId=after), "before": None, "after": None},
        ]
        for result in results[:3]:
            del result["report"]["runId"]
        return results

    pairs = [
        (client.review(profile=narrow), client.review(profile=profile, **candidate(client.game))) for _ in range(2)
    ]
    expected = read(*pairs[0])
    assert [table["tablePath"] for table in expected[-1]["tables"]] == [ITEMS]
    assert "asset" in [consumer["kind"] for consumer in expected[5]["items"]]
    for file in (client.game.root / "Content").rglob("DT_*"):
        file.write_bytes(b"---,Other\nrow,1\n")
    assert read(*pairs[1]) == expected


def test_preview_does_the_whole_comparison_in_one_call(client):
    result = client.ok("PreviewCSV", **candidate(client.game))
    data, refs = result["data"], result["refs"]
    assert (data["newErrors"], data["comparableCoverage"], data["removedRows"]) == (8, False, 1)
    assert [(each["targetRowName"], each["total"]) for each in data["impact"]] == [("lamp_oil", 6)]
    assert (data["before"]["mode"], data["after"]["mode"]) == ("current", "candidate")
    assert client.jobs() == [refs["beforeJobId"], refs["afterJobId"]]
    assert (
        client.data("ExplainFinding", jobId=refs["jobId"], findingId=refs["findingId"])["checks"][0]["holds"] is False
    )


def test_a_preview_that_fails_leaves_the_jobs_as_they_were(client):
    jobs = [client.review() for _ in range(4)]
    result = client.call("PreviewCSV", candidateTablePath=ITEMS, candidateCSV='---,Price\na,"1\nb,2\n')
    assert result["errorCode"] == "CANDIDATE_INVALID"
    assert "line 2" in result["error"]
    assert client.jobs() == jobs
    client.review()


def test_a_preview_whose_result_is_too_large_leaves_no_job(client, monkeypatch):
    monkeypatch.setattr("pytest_rowtether.automation.envelope.MESSAGE_BYTES", 2000)
    assert client.code("PreviewCSV", **candidate(client.game)) == "RESPONSE_TOO_LARGE"
    assert client.jobs() == []


@pytest.mark.parametrize(
    "arguments",
    [
        {"candidateTablePath": ITEMS},
        {"candidateCSV": "---,Price\na,1\n"},
        {"hasCandidate": True},
        {"hasCandidate": False, "candidateTablePath": ITEMS, "candidateCSV": "---,Price\na,1\n"},
        {"candidateTablePath": ITEMS, "candidateCSV": ITEMS_FILE},
        {"candidateTablePath": ITEMS, "candidateCSV": r"C:\Exports, new\Items.CSV"},
        {"candidateTablePath": "DT_Enemies", "candidateCSV": "---,Level\na,1\n", "profile": {"tablePaths": [ITEMS]}},
    ],
)
def test_a_candidate_is_text_for_a_selected_table(client, arguments):
    assert client.code("StartReview", requestId=request_id(), **arguments) == "CANDIDATE_INVALID"
    assert client.jobs() == []


def test_previews_push_out_none_of_the_callers_reviews(client):
    jobs = [client.review() for _ in range(4)]
    client.ok("PreviewCSV", **candidate(client.game))
    refs = client.ok("PreviewCSV", **candidate(client.game))["refs"]
    assert client.jobs() == [*jobs, refs["beforeJobId"], refs["afterJobId"]]
    latest = client.review()
    assert client.jobs() == [*jobs[1:], refs["beforeJobId"], refs["afterJobId"], latest]


def test_tables_that_change_together_are_previewed_together(game):
    items, loot = "/Game/DT_Items.DT_Items", "/Game/DT_Loot.DT_Loot"
    game.write("Content/DT_Items.csv", "---,Price\naxe,1\n")
    game.write("Content/DT_Loot.csv", "---,Item\nwolf,axe\n")
    game.profile(tablePaths=["/Game/*"], rules=[column_rule(loot, "Item", items)])
    client = Client(game)
    both = [
        {"candidateTablePath": items, "candidateCSV": "---,Price\nsaw,1\n"},
        {"candidateTablePath": loot, "candidateCSV": "---,Item\nwolf,saw\n"},
    ]
    assert client.data("PreviewCSV", **both[0])["newErrors"] == 1
    data = client.data("PreviewCSV", candidates=both)
    assert (data["newErrors"], data["removedRows"], data["after"]["candidateTablePaths"]) == (0, 1, [items, loot])
    assert client.code("PreviewCSV", candidates=both, **both[0]) == client.code("PreviewCSV") == "CANDIDATE_INVALID"


def test_a_misspelt_candidate_is_told_its_arguments(game):
    error = Client(game).call("PreviewCSV", candidates=[{"candidateTablePath": "DT_Items", "csv": ""}])["error"]
    assert "candidates.candidateCSV: Field required" in error
    assert "The arguments are candidateTablePath" in error
