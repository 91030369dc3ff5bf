"""No tool changes the project, or reads outside it."""

import pytest

from pytest_rowtether.automation.tools import TOOLS
from tests.automation.support import Client, files_of, request_id
from tests.automation.test_contract import taken_by, valid_arguments
from tests.support.projects import Game, git

TABLE, OUTSIDE = "/Game/T", "---,Pay\nconfidential_name,100\n"


def test_no_tool_changes_a_byte(example):
    example.commit()
    client, before = Client(example), files_of(example.root)
    for tool in TOOLS:
        client.ok(tool.name, **taken_by(tool, valid_arguments(client, tool)))
        client.clock.release()
    assert files_of(example.root) == before


@pytest.fixture(params=["alone", "in a larger repository"])
def client(request, tmp_path):
    game = Game(tmp_path / "studio/game")
    game.write("Content/T.csv", "---,Link\na,\n")
    game.write("../payroll/Staff.csv", OUTSIDE)
    game.profile(tablePaths=[TABLE])
    if request.param != "alone":
        git(game.root.parent, "init", "-q")
    return Client(game)


def test_a_given_profile_cannot_name_a_source_outside_the_project(client):
    absolute = str(client.game.root.parent / "payroll/Staff.csv")
    for source in ("../payroll/Staff.csv", r"Content\..\..\payroll\Staff.csv", "..", "../payroll", absolute, "C:x.csv"):
        draft = client.draft(lambda profile, source=source: profile.update(sources={TABLE: source}))
        profile, candidate = draft["profile"], {"candidateTablePath": TABLE, "candidateCSV": "---,Link\n"}
        results = [
            client.call("ValidateProfile", profile=profile),
            client.call("StartReview", profile=profile, requestId=request_id()),
            client.call("PreviewCSV", profile=profile, **candidate),
            client.call("ProposeProfile", **draft),
        ]
        assert all("outside the project" in result["error"] for result in results)


def test_a_table_path_cannot_lead_outside_the_project(client):
    for path in ("/Game/../../payroll/Staff", r"/Game/..\..\payroll\Staff"):
        assert client.code("QueryRows", tablePath=path) == "TABLE_NOT_FOUND"
        assert client.code("AnalyzeImpact", jobId=client.review(), targetTablePath=path) == "TABLE_NOT_FOUND"
        assert client.code("ValidateProfile", profile={"tablePaths": [path]}) == "PROFILE_INVALID"


@pytest.mark.parametrize("sources", [{}, {"/Game": "Content"}])
def test_a_candidate_cannot_lead_outside_the_project(client, sources):
    text = '---,Link\na,"(DataTable=/Game/../../payroll/Staff,RowName=confidential_nam)"\n'
    profile = {"tablePaths": [TABLE], "sources": sources}
    result = client.ok("PreviewCSV", profile=profile, candidateTablePath=TABLE, candidateCSV=text)
    assert [finding["state"] for finding in result["data"]["items"]] == ["NotEvaluable"]
    assert "confidential_name" not in str(result)


def test_the_saved_profile_can_name_a_source_elsewhere_in_the_repository(tmp_path):
    game = Game(tmp_path / "studio/game")
    game.write("../design/T.csv", "---,Price\na,1\n")
    game.profile(tablePaths=[TABLE], sources={TABLE: "../design/T.csv"})
    git(game.root.parent, "init", "-q")
    client = Client(game)
    assert client.data("ValidateProfile", profile=client.data("GetConfiguration")["profile"])["valid"]


def test_proposals_never_wait_inside_the_project(example, monkeypatch):
    monkeypatch.setenv("ROWTETHER_STATE_DIR", str(example.root / "Saved"))
    client = Client(example)
    assert client.code("ProposeProfile", **client.draft()) == "STORE_UNAVAILABLE"
    assert not (example.root / "Saved").exists()
