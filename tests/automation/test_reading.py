"""Paging, filters and bounds."""

from collections import Counter

import pytest

from pytest_rowtether.automation import views
from tests.automation.support import ITEMS, ITEMS_FILE, LOOT, Client, candidate
from tests.support.projects import column_rule, game_rule

TABLE = "/Game/T"


def with_table(game, header, rows, **profile):
    game.write("Content/T.csv", "\n".join([f"---,{header}", *rows]))
    game.profile(**{"tablePaths": [TABLE], **profile})
    return Client(game)


def pages(client, name, **arguments):
    offset = 0
    while True:
        result = client.ok(name, offset=offset, **arguments)
        yield result["data"]
        if not result["data"]["hasMore"]:
            return
        offset = result["data"]["nextOffset"]
        arguments |= {"revision": result["refs"]["revision"]} if name == "QueryRows" else {}


def items_of(page):
    return page["items"] if "items" in page else list(page["report"].values())[-1]


def test_small_pages_add_up_to_the_whole(client):
    before, job = client.review(), client.review(**candidate(client.game))
    for name, arguments in [
        ("ListTables", {}),
        ("InspectTable", {"tablePath": ITEMS}),
        ("QueryRows", {"tablePath": ITEMS}),
        ("GetResults", {"jobId": job}),
        ("GetResults", {"jobId": job, "section": "outcomes", "tablePath": ITEMS, "state": "Pass", "field": "Price"}),
        ("GetResults", {"jobId": job, "section": "relations"}),
        ("GetRelationships", {"jobId": job}),
        ("AnalyzeImpact", {"jobId": job, "targetTablePath": ITEMS}),
        ("CompareReviews", {"beforeJobId": before, "afterJobId": job}),
    ]:
        whole = client.data(name, limit=100, **arguments)
        assert 4 < whole["total"] == len(items_of(whole)), name
        assert [item for page in pages(client, name, limit=4, **arguments) for item in items_of(page)] == items_of(
            whole
        )
        assert items_of(client.data(name, offset=2**53, **arguments)) == []


def test_an_empty_page_of_rows_is_not_the_end(game):
    client = with_table(game, "Price", [f"r{n},{'oops' if n == 2400 else n}" for n in range(2500)])
    where = {"field": "Price", "operator": "gt", "value": 2496}
    found = list(pages(client, "QueryRows", tablePath=TABLE, useWhere=True, where=where, limit=2))
    assert [(page["nextOffset"], [(row["name"], row["undecided"]) for row in page["items"]]) for page in found] == [
        (1000, []),
        (2000, []),
        (2498, [("r2400", True), ("r2497", False)]),
        (2500, [("r2498", False), ("r2499", False)]),
    ]
    assert len(client.data("QueryRows", tablePath=TABLE, useWhere=False, where=where)["items"]) == 50


def test_a_revision_follows_its_own_table_alone(client):
    refs = client.ok("QueryRows", tablePath=ITEMS, limit=2)["refs"]
    client.game.edit("Content/Data/DT_Loot.csv", "0.7", "0.6")
    assert client.ok("QueryRows", offset=2, **refs)["warnings"] == []
    client.game.edit(ITEMS_FILE, "Eel Pie", "Eel Tart")
    assert client.code("QueryRows", offset=2, **refs) == "STALE_REVISION"
    restarted = client.data("QueryRows", tablePath=ITEMS, rowFilter="EEL", fields=["DisplayName"])
    assert restarted["items"][0]["values"] == {"DisplayName": {"value": "Eel Tart", "truncated": False}}


def test_long_values_are_cut_and_flagged(game):
    numbers = ",".join(map(str, range(40)))
    rules = [game_rule(TABLE, "Text oneOf a", message="m" * 2000)]
    client = with_table(
        game, "Text,List,Nested", [f'r,{"x" * 5000},"({numbers})","(Ids=({numbers}))"'], gameRules=rules
    )
    values = client.data("QueryRows", tablePath=TABLE)["items"][0]["values"]
    assert values["Text"] == {"value": "x" * 1023 + "…", "truncated": True}
    assert values["List"] == {"value": list(range(32)), "truncated": True, "count": 40}
    assert values["Nested"] == {"value": {"Ids": list(range(32))}, "truncated": True, "nestedCounts": {"Ids": 40}}
    (finding,) = client.data("GetResults", jobId=client.review())["report"]["findings"]
    assert (len(finding["message"]), finding["evidenceTruncated"]) == (1024, True)


def test_an_oversized_result_is_refused_and_a_smaller_one_is_given(game):
    client = with_table(
        game, ",".join(f"F{n}" for n in range(45)), [f"r{n}" + f",{'x' * 1000}" * 45 for n in range(100)]
    )
    assert client.code("QueryRows", tablePath=TABLE, limit=100) == "RESPONSE_TOO_LARGE"
    assert len(client.data("QueryRows", tablePath=TABLE, limit=100, fields=["F1"])["items"]) == 100


@pytest.mark.parametrize(
    ("wanted", "total"),
    [
        ({}, 10),
        ({"severity": "Error"}, 8),
        ({"tablePath": "DT_Loot"}, 1),
        ({"ruleId": "PRICES-are-sane"}, 2),
        ({"field": "Drops"}, 1),
        ({"field": "drops[0]"}, 1),
        ({"field": "Drops[1]"}, 0),
        ({"tablePath": ITEMS, "severity": "Warning"}, 2),
    ],
)
def test_a_summary_covers_every_match(client, wanted, total):
    data = client.data("GetResults", jobId=client.review(**candidate(client.game)), limit=1, **wanted)
    assert data["total"] == total == sum(data["summary"]["byRule"].values())
    assert sum(data["summary"][key] for key in ("errors", "warnings", "notEvaluable")) == total


def test_a_misspelt_filter_does_not_read_as_clean(client):
    job = client.review()
    assert 'Did you mean "prices-are-sane"?' in client.call("GetResults", jobId=job, ruleId="price-are-sane")["error"]
    assert client.ok("GetResults", jobId=job, state="Pass")["warnings"][-1:] == [
        "The state filter does not apply to findings."
    ]


def test_outcomes_give_each_row_its_state(client):
    job = client.review(**candidate(client.game))
    data = client.data("GetResults", jobId=job, section="outcomes", ruleId="weapons-deal-damage")
    states = {each["row"]: each["state"] for each in data["report"]["ruleOutcomes"]}
    assert (states["peat_spade"], states["heron_spear"], states["eel_pie"]) == ("Pass", "NotEvaluable", "NotApplicable")
    assert data["summary"] == {"pass": 2, "fail": 0, "notApplicable": 8, "notEvaluable": 1}
    failed = client.data("GetResults", jobId=job, section="outcomes", state="Fail")["report"]["ruleOutcomes"]
    findings = client.data("GetResults", jobId=job)["report"]["findings"]
    assert {(f["ruleId"], f["row"]) for f in findings if f["state"] == "Fail"} == {
        (f["ruleId"], f["row"]) for f in failed
    }
    by_field = client.data("GetResults", jobId=job, section="outcomes", field="Drops.Chance")["report"]["ruleOutcomes"]
    assert {(each["ruleId"], each["tablePath"]) for each in by_field} == {
        ("loot-adds-up", LOOT),
        ("rare-drops-come-singly", LOOT),
    }


def test_the_counts_are_those_of_the_outcomes(client):
    client.game.write("Content/Data/DT_Loot.csv", '---,Drops\na,"(\n')
    job = client.review(profile={"tablePaths": [ITEMS, LOOT], "builtins": {"source-drift": "Off"}})
    data = client.data("GetResults", jobId=job, section="outcomes")
    assert data["summary"] == data["report"]["counts"] == client.data("GetReviewStatus", jobId=job)["counts"]
    assert sum(data["summary"].values()) == data["total"]
    assert client.data("GetResults", jobId=job, section="outcomes", ruleId="source-drift")["summary"]["notApplicable"]


def test_what_could_not_be_looked_at_is_an_outcome(client):
    client.game.write("Content/Data/DT_Loot.csv", '---,Drops\na,"(\n')
    client.game.write("Content/Maps/L_Causeway.umap", "version https://git-lfs.github.com/spec/v1\n")
    result = client.ok("GetResults", jobId=client.review(), section="outcomes", state="NotEvaluable")
    rules = Counter(each["ruleId"] for each in result["data"]["report"]["ruleOutcomes"] if each["row"] is None)
    assert (rules["loot-adds-up"], rules["asset-handles"]) == (1, 1)
    assert [warning.split()[0] for warning in result["warnings"][:3]] == [
        "Not",
        "DT_Loot",
        "Content/Maps/L_Causeway.umap",
    ]


def test_a_rule_that_does_not_fit_is_rejected_and_never_passes(client):
    profile = {"tablePaths": [ITEMS], "gameRules": [game_rule(ITEMS, "Prise min 0")]}
    result = client.call("ValidateProfile", profile=profile)
    assert (result["errorCode"], result["data"]["valid"]) == ("PROFILE_INVALID", False)
    assert 'Did you mean "Price"?' in result["error"]
    status = client.data("GetReviewStatus", jobId=client.review(profile=profile))
    assert (status["status"], status["clean"]) == ("Partial", False)
    profile["gameRules"][0]["checks"][0]["field"] = "Price"
    assert client.data("ValidateProfile", profile=profile)["valid"]


def test_a_disabled_rule_resolves_nothing(client):
    client.game.edit(ITEMS_FILE, "Common,75,30", "Common,75,90")
    profile = client.data("GetConfiguration")["profile"]
    before = client.review(profile=profile)
    profile["gameRules"][2]["enabled"] = False
    result = client.ok("CompareReviews", beforeJobId=before, afterJobId=client.review(profile=profile))
    data = result["data"]
    assert [each["classification"] for each in data["items"]] == ["not_observed"]
    assert (data["profileChanged"], data["inputsChanged"], data["comparableCoverage"]) == (True, False, False)
    assert result["refs"]["jobId"] == before
    client.game.edit(ITEMS_FILE, "Common,75,90", "Common,75,31")
    jobs = {"beforeJobId": before, "afterJobId": client.review()}
    assert client.data("CompareReviews", **jobs)["summary"]["resolved"] == 1
    (cell,) = client.data("CompareReviews", section="cells", **jobs)["items"]
    assert (cell["row"], cell["field"], cell["before"], cell["after"]) == ("iron_gaff", "SellPrice", 90, 31)


def test_suggestions_sample_64_current_rows_and_8_tables_a_page(game):
    for number in range(10):
        game.write(f"Content/D{number}.csv", "---,A\n" + "".join(f"k{n},1\n" for n in range(100 * (number in (1, 9)))))
    paths = [*(f"/Game/D{number}" for number in range(10)), TABLE]
    client = with_table(game, "Id", ["r,nothing"], tablePaths=paths)
    job = client.review()
    game.write("Content/T.csv", "---,Id\n" + "".join(f"r{n},k{n}\n" for n in range(100)))
    found = pages(client, "GetRelationships", jobId=job, tablePath=TABLE, field="Id", suggestCandidates=True)
    assert [(page["nextOffset"], [(each["target"], each["matched"]) for each in page["items"]]) for page in found] == [
        (8, [("/Game/D1.D1", 64)]),
        (11, [("/Game/D9.D9", 64)]),
    ]
    assert client.data("GetRelationships", jobId=job)["items"] == []


def test_a_deep_page_of_100_000_findings_does_not_filter_them_again(game, monkeypatch):
    rules = [column_rule(TABLE, "Next", TABLE)]
    client = with_table(game, "Next", [f"r{n}," for n in range(100_000)], rules=rules)
    wanted = {"jobId": client.review(), "severity": "Error", "field": "Next", "limit": 100}
    assert client.data("GetResults", **wanted)["summary"]["errors"] == 100_000
    monkeypatch.delattr(views, "View")
    last = client.data("GetResults", offset=99_900, **wanted)
    assert (last["report"]["findings"][-1]["row"], last["hasMore"]) == ("r99999", False)


def test_a_broken_saved_profile_does_not_stop_a_given_one(client):
    client.game.write("rowtether.yaml", "rules: [")
    assert client.ok("GetConnection")["warnings"]
    assert client.data("ValidateProfile", profile={"tablePaths": [ITEMS]})["tables"] == 1
