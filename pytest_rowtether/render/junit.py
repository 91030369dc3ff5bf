"""JUnit XML: a case for each rule, and `coverage`. Something fails exactly when the exit code is not 0.

The schema of Jenkins' xUnit plugin allows no properties in a case and no `skipped` on the root.
"""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree import ElementTree

from junitparser import Failure, Skipped, TestCase, TestSuite

from pytest_rowtether.profile.model import COVERAGE_ID
from pytest_rowtether.render import wording
from pytest_rowtether.render.gaps import gap_sentences
from pytest_rowtether.render.inert import log_line
from pytest_rowtether.render.text import finding_lines
from pytest_rowtether.results.comparison import Classification, Comparison, Gate, Report
from pytest_rowtether.results.policy import objections_to
from pytest_rowtether.results.review import Finding, RuleResult, State
from pytest_rowtether.spelling import count_of


def render(report: Report) -> str:
    review = wording.reviewed(report)
    current: Sequence[Finding] = report.findings
    if isinstance(report, Comparison):
        current = wording.by_classification(report)[Classification.NEW]
    by_rule = defaultdict(list)
    for finding in current:
        by_rule[finding.rule_id].append(finding)
    cases = [_rule_case(rule, by_rule.pop(rule.id, []), report) for rule in review.rules]
    others = [finding for rest in by_rule.values() for finding in rest]
    if isinstance(report, Comparison) and not report.profile_change_accepted:
        others += report.baseline_profile_findings
    cases.append(_coverage_case(report, others))
    suite = TestSuite("rowtether")
    suite.add_property("rowtether.profileFingerprint", review.profile_fingerprint)
    suite.add_property("rowtether.inputFingerprint", review.input_fingerprint)
    for case, state in cases:
        case.classname = log_line(review.profile_file or "rowtether")
        suite.add_property(f"rowtether.outcome.{case.name}", state.value)
    suite.add_testcases([case for case, _ in cases])
    return _document(suite)


def _document(suite: TestSuite) -> str:
    """The root is made here, since junitparser's has a total of skipped tests."""
    totals = {name: suite._elem.attrib[name] for name in ("tests", "failures", "errors", "time")}
    root = ElementTree.Element("testsuites", totals)
    root.append(suite._elem)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _case(name: str, result: Failure | Skipped | None, lines: list[str]) -> TestCase:
    case = TestCase(log_line(name))
    if result is not None:
        result.text = "\n".join(lines)
        case.result = [result]
    elif lines:
        case.system_out = "\n".join(lines)
    return case


def _rule_case(rule: RuleResult, findings: list[Finding], report: Report) -> tuple[TestCase, State]:
    result: Failure | Skipped | None = None
    if errors := sum(finding.is_error for finding in findings):
        result = Failure(count_of(errors, "new Error" if isinstance(report, Comparison) else "Error"))
    elif rule.state is State.FAIL and rule.severity == "Error":
        result = Skipped("It fails only as it did in the baseline.")
    elif rule.state in (State.NOT_APPLICABLE, State.NOT_EVALUABLE):
        result = Skipped(log_line(": ".join(filter(None, (wording.STATE_NAMES[rule.state], rule.note)))))
    return _case(rule.id, result, finding_lines(findings, report)), State.FAIL if errors else rule.state


def _coverage_case(report: Report, findings: list[Finding]) -> tuple[TestCase, State]:
    """The case for the review as a whole. `findings` are those that belong to no rule of the candidate."""
    review = wording.reviewed(report)
    doubts = objections_to(review)
    objections = wording.objections(report) if isinstance(report, Comparison | Gate) else doubts
    fails = bool(objections) or any(finding.is_error for finding in findings)
    verdict = wording.verdict(report)
    result = Failure(log_line(verdict)) if fails else Skipped(log_line(verdict)) if doubts else None
    state = State.NOT_EVALUABLE if doubts else State.FAIL if fails else State.PASS
    sentences = [verdict, *objections, *gap_sentences(report)]
    return _case(COVERAGE_ID, result, [*map(log_line, sentences), *finding_lines(findings, report)]), state
