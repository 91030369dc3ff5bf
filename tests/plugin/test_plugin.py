import json
import sys
from xml.etree import ElementTree

import pytest

from pytest_rowtether.checks import built_in_checks
from tests.support.projects import Game, column_rule, game_rule

ITEMS = "/Game/Items"
RULES = {
    "passes": game_rule(ITEMS, "Value min 0", id="passes"),
    "fails": game_rule(ITEMS, "Value min 2", id="fails", message="Raise it."),
    "idle": game_rule(ITEMS, "Value min 2", when=["Value gt 99"], id="idle"),
    "unknown": game_rule(ITEMS, "Weight max 9", id="unknown"),
    "cautions": game_rule(ITEMS, "Value min 2", id="cautions", severity="Warning"),
}


@pytest.fixture
def project(pytester):
    """Writes a profile with the named rules."""
    game = Game(pytester.path)
    game.write("Content/Items.csv", "---,Value,Weight,Next,Note\nAxe,1,2,Bow,\nBow,5,heavy,,\n")

    def write(*names, **more):
        game.profile(
            tablePaths=[ITEMS], gameRules=[RULES.get(name) if isinstance(name, str) else name for name in names], **more
        )
        return game

    return write


def outcomes(pytester, *arguments):
    run = pytester.inline_run(*arguments)
    reports = [report for report in run.getreports("pytest_runtest_logreport") if report.when == "call"]
    return run.ret, {
        report.nodeid.partition("::")[2]: "xfailed" if hasattr(report, "wasxfail") else report.outcome
        for report in reports
    }


def test_the_four_states_become_pytests_four_outcomes(pytester, project):
    project("passes", "fails", "idle", "unknown", rules=[column_rule(ITEMS, "Next", ITEMS, nullable=True)])
    code, seen = outcomes(pytester)
    of_checks = {check.id: seen.pop(check.id) for check in built_in_checks() if not check.needs_change}
    assert (code, of_checks["import"], of_checks["handles"]) == (1, "passed", "skipped")
    assert seen == {
        "Items.Next": "passed",
        "passes": "passed",
        "fails": "failed",
        "idle": "skipped",
        "unknown": "xfailed",
        "coverage": "failed",
    }


def test_a_failure_says_what_where_and_what_to_do(pytester, project):
    project("fails", "idle")
    result = pytester.runpytest("-rs")
    result.stdout.fnmatch_lines(
        ["*rule fails*", "Items Axe: Value is 1, below the minimum of 2. Raise it.", "*Content/Items.csv:2*"]
    )
    result.stdout.fnmatch_lines(
        ["*= rowtether =*", "Fix before*", "*Rule: fails", "SKIPPED*rowtether.json:*no row meets its conditions"]
    )
    result.stdout.no_fnmatch_line("*items.py*")


def test_a_clean_project_is_green(pytester, project):
    project("passes")
    assert outcomes(pytester)[0] == 0


def test_a_run_of_nothing_but_skips_is_not_green(pytester, project):
    project("idle")
    result = pytester.runpytest()
    assert result.ret == 1
    result.stdout.fnmatch_lines(["Nothing was checked*init*"])


def test_a_warning_rule_warns_unless_told_to_fail(pytester, project):
    project("cautions")
    result = pytester.runpytest()
    assert result.ret == 0
    result.stdout.fnmatch_lines(["*rowtether.json:*RowTetherWarning: Items Axe: Value is 1*"])
    assert outcomes(pytester, "--rowtether-fail-on=warning")[1]["cautions"] == "failed"


def test_a_waived_failure_passes_and_an_unused_waiver_warns(pytester, project):
    project("fails", waivers=[{"row": "Axe", "reason": "A gift."}, {"row": "Gone", "reason": "Old."}])
    result = pytester.runpytest()
    assert result.ret == 0
    result.stdout.fnmatch_lines(["*RowTetherWarning: The waiver for row Gone matches no failure*"])


@pytest.mark.parametrize(
    "selection", [["-k", "passes"], ["rowtether.json::passes"], ["--deselect=rowtether.json::coverage"]]
)
def test_leaving_coverage_out_does_not_make_a_blind_run_green(pytester, project, selection):
    project("passes", "unknown")
    result = pytester.runpytest(*selection)
    assert result.ret == 1
    result.stdout.fnmatch_lines(["coverage was left out*Not everything*"])


@pytest.mark.parametrize(("least", "code"), [("90", 0), ("95", 1), ("101", 4), ("lots", 4)])
def test_a_minimum_lowers_the_bar_for_coverage(pytester, project, least, code):
    project("passes", "unknown")  # One row in two of one rule in six: 91.67%.
    assert pytester.runpytest(f"--rowtether-min-coverage={least}").ret == code


def test_runxfail_fails_what_could_not_be_evaluated(pytester, project):
    project("unknown")
    assert outcomes(pytester, "--runxfail")[1]["unknown"] == "failed"


@pytest.mark.parametrize("selection", [["-k", "passes"], ["-x"], ["--lf"]])
def test_a_partial_run_never_reports_as_complete(pytester, project, selection):
    project("fails", "passes")
    pytester.runpytest("--rowtether-report=whole.json")
    pytester.runpytest("--rowtether-report=part.json", *selection)
    whole, part = (json.loads((pytester.path / name).read_bytes()) for name in ("whole.json", "part.json"))
    assert (whole["status"], part["status"], part["clean"]) == ("Completed", "Partial", False)


def test_last_failed_runs_only_the_rule_that_failed(pytester, project):
    project("fails", "passes")
    pytester.runpytest()
    assert outcomes(pytester, "--lf") == (1, {"fails": "failed"})


def test_junit_holds_the_four_state_outcome(pytester, project):
    project("passes", "fails", "idle", "unknown")
    pytester.runpytest("--junitxml=out.xml")
    cases = ElementTree.parse(pytester.path / "out.xml").iter("testcase")
    states = {
        case.get("name"): case.find("properties/property[@name='rowtether.outcome']").get("value") for case in cases
    }
    assert [states[name] for name in ("passes", "fails", "idle", "unknown")] == [
        "Pass",
        "Fail",
        "NotApplicable",
        "NotEvaluable",
    ]


def test_xdist_gives_the_same_report_and_verdict(pytester, project):
    project("passes", "unknown", "idle", "cautions")
    alone = pytester.runpytest("--rowtether-report=alone.json")
    shared = pytester.runpytest_subprocess(
        "-n2", "--rowtether-report=shared.json", "--deselect=rowtether.json::coverage"
    )
    assert (alone.ret, shared.ret) == (1, 1)
    assert alone.parseoutcomes() == {**shared.parseoutcomes(), "failed": 1}
    assert "failed" not in shared.parseoutcomes()
    shared.stdout.fnmatch_lines(["*= rowtether =*", "coverage was left out*"])
    first, second = (
        json.loads((pytester.path / f"{name}.json").read_bytes()) | {"runId": ""} for name in ("alone", "shared")
    )
    assert first == second


def test_a_bare_run_finds_the_root_profile_whatever_testpaths_says(pytester, project):
    project("fails").write("tests/test_other.py", "def test_other(): pass")
    pytester.makeini("[pytest]\ntestpaths = tests")
    assert {"test_other": "passed", "fails": "failed"}.items() <= outcomes(pytester)[1].items()
    assert outcomes(pytester, "tests") == (0, {"test_other": "passed"})


def test_a_misspelt_profile_is_a_collection_error_with_its_line(pytester, project):
    project("passes").edit("rowtether.json", '"min"', '"minn"')
    result = pytester.runpytest()
    assert result.ret == 2
    result.stdout.fnmatch_lines(['rowtether.json:12: unknown operator "minn". Did you mean "min"?'])
    result.stdout.no_fnmatch_line("*Traceback*")


def test_every_item_can_be_selected_by_its_id(pytester, project):
    project(game_rule(ITEMS, "Value min 0", id="a::b"), game_rule(ITEMS, "Value min 2", id="a--b"))
    assert outcomes(pytester, "rowtether.json::a--b") == (0, {"a--b": "passed"})
    assert outcomes(pytester, "rowtether.json::a--b-2") == (1, {"a--b-2": "failed"})


def test_a_baseline_fails_only_what_is_new(pytester, project):
    game = project("fails", "unknown")
    game.commit()
    assert outcomes(pytester, "--rowtether-baseline=HEAD")[0] == 0
    game.edit("Content/Items.csv", "Bow,5", "Bow,0")
    result = pytester.runpytest("--rowtether-baseline=HEAD")
    assert {"failed": 1, "xfailed": 1}.items() <= result.parseoutcomes().items()
    result.stdout.fnmatch_lines(["Items Bow: Value is 0*"])
    result.stdout.no_fnmatch_line("*Value is 1,*")


def test_a_baseline_fails_lost_coverage_and_a_check_that_was_switched_off(pytester, project):
    game = project("passes")
    game.commit()
    game.edit("Content/Items.csv", "Bow,5", "Bow,five")
    assert outcomes(pytester, "--rowtether-baseline=HEAD")[1]["coverage"] == "failed"
    game.edit("Content/Items.csv", "Bow,five", "Bow,-5")
    project(RULES["passes"] | {"enabled": False})
    assert outcomes(pytester, "--rowtether-baseline=HEAD")[1]["coverage"] == "failed"
    assert outcomes(pytester, "--rowtether-baseline=HEAD", "--rowtether-accept-profile-change")[0] == 0
    (game.root / "rowtether.json").unlink()
    game.write("test_other.py", "def test_other(): pass")
    assert outcomes(pytester, "--rowtether-baseline=HEAD")[0] == 1


def test_a_saved_report_can_be_the_baseline(pytester, project):
    project("fails")
    assert pytester.runpytest("--rowtether-report=old.json").ret == 1
    assert pytester.runpytest("--rowtether-baseline=old.json").ret == 0
    assert pytester.runpytest("--rowtether-baseline=absent.json").ret == 2


def test_reports_take_the_format_of_their_suffix(pytester, project):
    project("fails")
    starts = {"r.md": "#", "r.html": "<!", "r.xml": "<?xml", "r.json": "{"}
    pytester.runpytest(*(f"--rowtether-report=out/{name}" for name in starts))
    assert {
        name: (pytester.path / "out" / name).read_text("utf-8")[: len(start)] for name, start in starts.items()
    } == starts
    assert pytester.runpytest("--rowtether-report=r.pdf").ret == 4
    assert pytester.runpytest("--rowtether-report=rowtether.json").ret == 4


def test_each_of_several_profiles_gets_its_own_report(pytester, project):
    game = project("fails")
    game.write("art.rowtether.yaml", f"gameRules: [{json.dumps(RULES['passes'])}]")
    pytester.runpytest("--rowtether-report=out/r.json")
    clean = {file.name: json.loads(file.read_bytes())["clean"] for file in (pytester.path / "out").iterdir()}
    assert clean == {"r-art-rowtether-yaml.json": True, "r-rowtether-json.json": False}


def test_the_fixture_gives_tables_and_the_review(pytester, project):
    project("fails").write(
        "checks/test_own.py",
        """
def test_tables(rowtether):
    assert rowtether.table("Items")["Bow"]["Value"] == 5
    assert list(rowtether.tables["/Game/Items.Items"]) == ["Axe", "Bow"]
    assert [finding.row for finding in rowtether.review.findings] == ["Axe"]

def test_absent(rowtether):
    rowtether.table("Itemz")
""",
    )
    result = pytester.runpytest("checks")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(['*Did you mean "Items"?'])


def test_with_no_profile_nothing_heavy_is_imported(pytester):
    pytester.makepyfile("import sys\ndef test_light(): assert not {'pyarrow', 'pydantic', 'click'} & set(sys.modules)")
    result = pytester.run(sys.executable, "-m", "pytest")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["plugins:*rowtether*"])


def test_listing_failures_searches_no_phase_of_a_rule_and_keeps_those_of_tests(pytester, project):
    project("fails", "passes")
    pytester.makeconftest("""
        import pytest

        @pytest.fixture
        def noisy():
            yield
            print("said while tearing down")

        def pytest_terminal_summary(terminalreporter):
            terminalreporter.line(f"phases of {sorted({report.nodeid for report in terminalreporter.stats['']})}")
    """)
    pytester.makepyfile(test_own="def test_own(noisy): assert False")
    result = pytester.runpytest()
    assert result.parseoutcomes()["failed"] == 2
    assert {"said while tearing down", "phases of ['test_own.py::test_own']"} <= set(result.outlines)


def test_durations_list_every_phase_of_a_rule(pytester, project):
    project("fails")
    result = pytester.runpytest("--durations=0", "-vv")
    counts = [sum(f"s {phase} " in line for line in result.outlines) for phase in ("setup", "call", "teardown")]
    assert counts == [sum(result.parseoutcomes().values())] * 3
