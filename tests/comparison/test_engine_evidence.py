"""`gate --evidence` with the index.json that Unreal's test runner writes."""

import json

import pytest


@pytest.fixture
def gate(example, cli, tmp_path):
    def run(text, encoding="utf-8-sig"):
        (tmp_path / "index.json").write_text(text, encoding=encoding)
        return cli("gate", example.root, "--evidence", tmp_path / "index.json", "--format", "json")

    return run


def report(*states, **totals):
    tests = [{"testDisplayName": state, "fullTestPath": f"상점.{state}", "state": state} for state in states]
    return json.dumps({"devices": [], **totals, "tests": tests}, indent="\t", ensure_ascii=False)


@pytest.mark.parametrize(
    ("text", "code", "counts", "failures"),
    [
        (report("Success", "Success", succeeded=1, succeededWithWarnings=1), 0, (2, 0, 0), []),
        (report("Success", "Skipped", "NotRun", "NotEnoughParticipants", notRun=2), 0, (1, 0, 3), []),
        (report("Success", notRun=500), 0, (1, 0, 500), []),
        (report("Success", "Fail", failed=1), 1, (1, 1, 0), ["상점.Fail"]),
        (report("Success", "InProcess", "NotRun", inProcess=1), 1, (1, 1, 1), ["상점.InProcess"]),
        (report("Success", failed=2), 1, (1, 2, 0), []),
        (report("NotRun"), 3, (0, 0, 1), []),
        (report(), 3, (0, 0, 0), []),
    ],
    ids=[
        "passed",
        "skipped",
        "only the total skips",
        "failed",
        "crashed",
        "only the total fails",
        "nothing ran",
        "empty",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_states_are_counted(gate, text, code, counts, failures, encoding):
    ran = gate(text, encoding)
    [tests] = ran.json["evidence"]
    assert (ran.code, (tests["passed"], tests["failed"], tests["skipped"])) == (code, counts)
    assert tests["failures"] == failures


@pytest.mark.parametrize(
    "text",
    ["{}", report("Success")[:-9], report("Flaky"), report("Success", failed="many"), '{"tests":' * 9999],
    ids=["other JSON", "cut short", "unknown state", "bad total", "deep"],
)
def test_any_other_json_is_bad_usage(gate, text):
    ran = gate(text)
    assert (ran.code, "is not the index.json of Unreal's test runner" in ran.err) == (2, True)


@pytest.mark.parametrize(("state", "code"), [("Success", 0), ("Fail", 1)])
def test_a_report_of_gauntlet_with_capitals(gate, state, code):
    assert gate(json.dumps({"NotRun": 0, "Tests": [{"FullTestPath": "Shop.Buys", "State": state}]})).code == code
