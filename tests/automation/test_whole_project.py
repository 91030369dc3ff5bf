"""Checks, gaps and uses beyond the tables, through the SDK's own client."""

import time

import pytest

from pytest_rowtether.automation.service import Service
from pytest_rowtether.extensions import load_extensions
from tests.automation.support import BY_NAME, request_id
from tests.support import asset_writer as w
from tests.support.graph_writer import get_row, objects
from tests.support.projects import column_rule, game_rule

mcp = pytest.importorskip("mcp")
anyio = pytest.importorskip("anyio")

NPCS, CAMPS = "/Game/DT_Npcs", "/Game/DT_Camps"
NPC = w.Struct("NpcRow", {"Health": w.INT})
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 5000\n"
RENAMED = {"candidateTablePath": NPCS, "candidateCSV": "---,Health\nwoods_boss,9\nrat,1\ncave_troll,5\n"}


class Assistant:
    """Calls the tools with flat arguments, and waits for each answer."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def send(self, name, arguments):
        return self.portal.call(self.client.call_tool, name, arguments).structured_content

    def call(self, name, **flat):
        result = self.send(name, BY_NAME[name].nest(flat))
        assert result["ok"], result["error"]
        return result

    def data(self, name, **flat):
        return self.call(name, **flat)["data"]

    def review(self, **flat):
        job = self.data("StartReview", requestId=request_id(), **flat)["jobId"]
        assert self.data("GetReviewStatus", jobId=job, waitSeconds=30)["status"] in ("Completed", "Partial")
        return job


def write_npcs(game, *rows):
    game.write("Content/DT_Npcs.uasset", w.table(NPCS, NPC, {row: {"Health": len(row)} for row in rows}))


def write_blueprint(game, row):
    game.write("Content/BP_Cave.uasset", objects("/Game/BP_Cave", get_row(NPCS, row)))


def let_times_settle():
    """A file that was written a moment ago is copied into a job, since its times could not show a further write."""
    time.sleep(0.15)


@pytest.fixture
def assistant(game):
    from anyio.from_thread import start_blocking_portal

    from pytest_rowtether.automation.mcp_server import build_server

    write_npcs(game, "forest_boss", "rat", "cave_troll")
    write_blueprint(game, "cave_troll")
    game.write("Source/Game/Forest.cpp", 'void Enter() {\n  SpawnNpc(TEXT("forest_boss"));\n  Play(TEXT("rat"));\n}')
    connection = mcp.Client(build_server(Service(game.root)))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection) as client:
        yield Assistant(portal, client)


def test_impact_lists_each_certainty_and_where_it_looked(assistant):
    found = assistant.data("AnalyzeImpact", jobId=assistant.review(), targetTablePath="DT_Npcs")
    assert [(use["certainty"], use["targetRow"], use["file"], use["line"]) for use in found["items"]] == [
        ("certain", "cave_troll", "Content/BP_Cave.uasset", None),
        ("likely", "forest_boss", "Source/Game/Forest.cpp", 2),
        ("possible", "rat", "Source/Game/Forest.cpp", 3),
    ]
    assert found["byCertainty"] == {"certain": 1, "likely": 1, "possible": 1}
    assert (found["lookedIn"], found["gaps"]) == (["1 table", "1 other asset", "1 C++ file"], [])


def test_impact_searches_the_files_as_they_were_or_says_that_it_could_not(assistant, game):
    let_times_settle()
    job = assistant.review()
    write_npcs(game, "bat")
    write_blueprint(game, "rat")
    game.write("Source/Game/Forest.cpp", "")
    game.write("Source/Game/Later.cpp", 'void Later() { SpawnNpc(TEXT("forest_boss")); }')
    result = assistant.call("AnalyzeImpact", jobId=job, targetTablePath=NPCS)
    assert {use["file"] for use in result["data"]["items"]} == {"Source/Game/Forest.cpp"}
    assert [(gap["code"], gap["subject"]) for gap in result["data"]["gaps"]] == [
        ("not-captured", "Content/BP_Cave.uasset")
    ]
    assert result["warnings"] == [
        "Content/BP_Cave.uasset could not be searched: it may have changed since the review; start a new review."
    ]


def test_impact_reads_an_unchanged_blueprint_after_the_review(assistant):
    let_times_settle()
    found = assistant.call("AnalyzeImpact", jobId=assistant.review(), targetTablePath=NPCS, targetRowName="cave_troll")
    assert ([use["origin"] for use in found["data"]["items"]], found["warnings"]) == (["pin"], [])


def test_a_preview_sees_the_code_that_names_a_removed_row(assistant):
    preview = assistant.data("PreviewCSV", **RENAMED)
    assert (preview["clean"], preview["exitCode"], preview["newErrors"]) == (False, 1, 1)
    assert [(each["ruleId"], each["line"]) for each in preview["items"]] == [("row-names", 2)]
    assert [each["byCertainty"]["likely"] for each in preview["impact"]] == [1]
    report = assistant.data("GetResults", jobId=assistant.review(**RENAMED))["report"]
    assert (report["clean"], [each["id"] for each in report["findings"]]) == (False, [preview["items"][0]["id"]])


def test_comparing_two_reviews_gives_the_verdict_of_compare(assistant, game, cli):
    game.commit()
    before = assistant.review()
    write_npcs(game, "woods_boss", "rat", "cave_troll")
    after, expected = assistant.review(), cli("compare", game.root, "--base", "HEAD", "--format", "json").json
    write_npcs(game, "forest_boss", "rat", "cave_troll")
    result = assistant.call("CompareReviews", beforeJobId=before, afterJobId=after)
    assert result["data"]["exitCode"] == expected["exitCode"] == 1
    assert [each["message"] for each in result["data"]["items"]] == [each["message"] for each in expected["findings"]]
    explained = assistant.data("ExplainFinding", jobId=after, findingId=result["refs"]["findingId"])
    assert (explained["finding"]["file"], explained["finding"]["line"]) == ("Source/Game/Forest.cpp", 2)


def test_a_review_with_a_gap_is_never_clean(assistant, game):
    assert assistant.data("GetReviewStatus", jobId=assistant.review())["clean"]
    game.write("Content/Cave.umap", POINTER)
    job = assistant.review()
    status = assistant.call("GetReviewStatus", jobId=job)
    assert (status["data"]["clean"], status["data"]["exitCode"], status["data"]["totals"]["gaps"]) == (False, 3, 1)
    assert any(warning.startswith("Content/Cave.umap could not be read") for warning in status["warnings"])
    gaps = assistant.data("GetResults", jobId=job, section="gaps", ruleId="row-names", tablePath=NPCS)
    assert ([gap["subject"] for gap in gaps["report"]["gaps"]], gaps["summary"]) == (
        ["Content/Cave.umap"],
        {"byCode": {"lfs-pointer": 1}},
    )
    assert assistant.data("GetResults", jobId=job, section="gaps", ruleId="import")["total"] == 0
    assert assistant.data("GetReviewStatus", jobId=assistant.review(profile={"skipPaths": ["/Game/Cave"]}))["clean"]


def test_removing_a_row_that_a_gap_may_name_is_not_clean(assistant, game):
    game.write("Content/Cave.umap", POINTER)
    csv = "---,Health\nforest_boss,11\ncave_troll,10\n"
    preview = assistant.call("PreviewCSV", candidateTablePath=NPCS, candidateCSV=csv)
    assert (preview["data"]["newErrors"], preview["data"]["clean"], preview["data"]["exitCode"]) == (0, False, 3)
    jobs = {key: preview["refs"][key] for key in ("beforeJobId", "afterJobId")}
    assert [gap["minded"] for gap in assistant.data("CompareReviews", section="gaps", **jobs)["items"]] == ["hidesUses"]


def test_every_check_is_listed_and_has_outcomes(assistant):
    checks, job = assistant.data("GetConnection")["capabilities"]["checks"], assistant.review()
    assert list(checks) == list(load_extensions().checks)
    totals = {
        name: assistant.data("GetResults", jobId=job, section="outcomes", ruleId=name)["total"]
        for name, check in load_extensions().checks.items()
        if not check.needs_change
    }
    assert all(totals[name] for name in ("handles", "asset-handles", "import", "row-names"))


def test_paths_tags_texts_and_structs_are_checked_and_explained(assistant, game):
    text = '"LOCTABLE(""/Game/ST_Gone.ST_Gone"", ""Title"")"'
    game.write(
        "Content/DT_Props.csv", f'---,Icon,Kind,Title\nbox,/Game/T_Box.T_Box,"(TagName=""Prop.Bocks"")",{text}\n'
    )
    game.write("Config/DefaultGameplayTags.ini", TAGS)
    game.write("Source/Game/Npc.h", HEADER)
    job = assistant.review(profile={"tablePaths": [NPCS, "/Game/DT_Props"]})
    findings = assistant.data("GetResults", jobId=job)["report"]["findings"]
    assert {each["ruleId"] for each in findings} == {"asset-paths", "tags", "texts", "row-struct"}
    for finding in findings:
        assert assistant.data("ExplainFinding", jobId=job, findingId=finding["id"])["finding"]["id"] == finding["id"]
        outcomes = assistant.data("GetResults", jobId=job, section="outcomes", ruleId=finding["ruleId"])
        assert outcomes["summary"]["fail"]


TAGS = '[/Script/GameplayTags.GameplayTagsSettings]\n+GameplayTagList=(Tag="Prop.Box",DevComment="")\n'
HEADER = "USTRUCT()\nstruct FNpcRow : public FTableRowBase {\n  GENERATED_BODY()\n  UPROPERTY() int32 Life;\n};\n"


def test_null_leaves_an_argument_out_and_a_choice_can_be_spelt_as_in_prose(assistant, game):
    job = assistant.review(profile={"gameRules": [game_rule(NPCS, "Helth min 1", id="alive")]})
    given = {"jobId": job, "section": "Outcomes", "page": None, "filter": {"state": "Not evaluable", "ruleId": None}}
    outcomes = assistant.send("GetResults", given)["data"]["report"]["ruleOutcomes"]
    assert {(each["ruleId"], each["state"]) for each in outcomes} == {("alive", "NotEvaluable")}
    assert assistant.send("ListTables", {"filter": None, "page": {"limit": None}})["data"]["total"] == 1
    assert assistant.send("QueryRows", {"tablePath": NPCS, "query": {"where": None}})["data"]["total"] == 3
    for wrong in ({"jobId": None}, {"jobId": job, "colour": None}, {"jobId": job, "filter": {"state": "Unknown"}}):
        assert assistant.send("GetResults", wrong)["errorCode"] == "INVALID_ARGUMENT"


def test_the_newer_profile_keys_can_be_validated_tried_proposed_and_applied(assistant, game, cli):
    game.write("Content/DT_Camps.csv", '---,Guards,Limit\nnorth,"((Npc=rat),(Npc=forest_boss))",5\n')
    game.write("Content/DA_Wolf.uasset", w.data_asset("/Game/DA_Wolf", NPC, {"Health": 4}))
    profile = {
        "tablePaths": ["/Game/DT_*"],
        "skipPaths": ["/Game/Art"],
        "assetTables": {"/Game/Beasts": {"from": ["/Game/DA_*"]}},
        "rules": [column_rule(CAMPS, "Guards.Npc", NPCS)],
        "gameRules": [
            game_rule(CAMPS, "Npc->Health max 5", when=["Npc neq bat"], id="weak", each="Guards"),
            {"id": "bosses", "tablePath": "/Game/DT_Npc*", "requiredRows": ["forest_boss"]},
        ],
        "waivers": [{"file": file, "reason": "Dead code"} for file in ("A.cpp", "B.cpp")],
    }
    assert assistant.data("ValidateProfile", profile=profile)["valid"]
    job = assistant.review(profile=profile)
    (finding,) = assistant.data("GetResults", jobId=job)["report"]["findings"]
    (check,) = assistant.data("ExplainFinding", jobId=job, findingId=finding["id"])["checks"]
    assert (finding["ruleId"], check["holds"], check["values"][0]["value"]) == ("weak", False, "11")

    refs = assistant.call("GetConfiguration")["refs"]
    proposal = assistant.data("ProposeProfile", profile=profile, title="Guards", **refs)
    changes = {change["property"]: change["after"] for change in proposal["changes"]}
    assert changes["gameRules[weak].conditions[0].operator"] == "neq"
    assert changes["gameRules[weak].checks[0].field"] == "Npc->Health"
    assert [changes[f"waivers[* * * * {file}].file"] for file in ("A.cpp", "B.cpp")] == ["A.cpp", "B.cpp"]
    assert cli("proposals", "apply", proposal["proposalId"], game.root).code == 0
    assert assistant.data("GetConfiguration")["profile"] == profile
    rows = assistant.data("QueryRows", tablePath=CAMPS, fields=["Guards.Npc->Health"])["items"]
    assert rows[0]["values"]["Guards.Npc->Health"]["value"] == [3, 11]
    assert assistant.data("InspectTable", tablePath="Beasts")["rows"] == 1


def test_a_comparison_is_not_clean_if_a_blueprint_changed_after_its_review(assistant, game):
    before = assistant.review()
    write_npcs(game, "forest_boss", "cave_troll")
    let_times_settle()
    after = assistant.review()
    write_blueprint(game, "rat")
    found = assistant.data("CompareReviews", beforeJobId=before, afterJobId=after, section="gaps")
    assert (found["clean"], [gap["code"] for gap in found["items"]]) == (False, ["not-captured"])


def test_a_blueprint_that_was_edited_between_two_reviews_leaves_no_gap(assistant, game):
    let_times_settle()
    before = assistant.review()
    write_npcs(game, "forest_boss", "rat")
    write_blueprint(game, "rat")
    found = assistant.data("CompareReviews", beforeJobId=before, afterJobId=assistant.review())
    assert (found["clean"], found["summary"]["rows"], found["summary"]["gaps"]) == (True, 1, 0)
