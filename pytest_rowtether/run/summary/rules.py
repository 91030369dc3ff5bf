"""Each rule's result, over all the tables that it looked at."""

from collections import Counter
from collections.abc import Sequence

from pytest_rowtether.checks.check import Configured
from pytest_rowtether.profile.model import Rule
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.results.review import Counts, Gap, RuleResult, Severity, State
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.run.engine import Evaluation
from pytest_rowtether.run.summary import fingerprints
from pytest_rowtether.run.summary.coverage import as_percent
from pytest_rowtether.spelling import count_of
from pytest_rowtether.unreal.paths import object_path, short_name


def rule_results(evaluation: Evaluation, gaps: Sequence[Gap]) -> list[RuleResult]:
    scope, results = evaluation.scope, []
    for rule_id, rules in scope.profile.column_rules().items():
        result = _of_rule(evaluation, rule_id, rules[0], enabled=True)
        targets = " or ".join(dict.fromkeys(short_name(path) for rule in rules for path in rule.targets))
        result.name = f"{rules[0].property_path} names a row " + (f"of {targets}" if targets else "that exists")
        result.fingerprint = fingerprints.column_rule_fingerprint(scope, rules)
        results.append(result)
    for rule in scope.profile.game_rules:
        result = _of_rule(evaluation, rule.id, rule, enabled=rule.enabled)
        result.name, result.fingerprint = rule.name, fingerprints.game_rule_fingerprint(scope, rule)
        results.append(result)
    checks = (each for each in evaluation.checks if evaluation.change or not each.check.needs_change)
    results += [_of_check(evaluation, configured) for configured in checks]
    own_gaps = Counter(rule_id for gap in gaps if not gap.is_table for rule_id in gap.rule_ids)
    for result in results:
        if result.id in own_gaps:
            _count_gaps(result, own_gaps[result.id], _files_read(evaluation, result))
    return results


def _of_rule(evaluation: Evaluation, rule_id: str, rule: Rule, *, enabled: bool) -> RuleResult:
    outcomes = evaluation.outcomes[rule_id]
    path = rule.table_path if rule.has_glob else object_path(evaluation.scope.project.resolve(rule.table_path))
    result = _summed(rule_id, path, outcomes.severity, list(outcomes))
    result.enabled = enabled
    if result.state is State.NOT_APPLICABLE:
        idle = "no row meets its conditions" if result.counts.total else "the table has no rows"
        if any(outcome.notes for outcome in outcomes):
            idle = "its values could not be checked here, as the notes say"
        result.note = idle if enabled else "the rule is disabled"
    return result


def _of_check(evaluation: Evaluation, configured: Configured) -> RuleResult:
    check, rule_id, setting, _ = configured
    outcomes = list(evaluation.outcomes[rule_id])
    found = {finding.severity for outcome in outcomes for finding in outcome.findings if finding.state is State.FAIL}
    result = _summed(
        rule_id, None, "Error" if "Error" in found else "Warning" if found else setting or "Error", outcomes
    )
    result.name, result.enabled = check.name, setting is not None
    result.fingerprint = fingerprints.check_fingerprint(evaluation.scope.profile, configured)
    if result.state is State.NOT_APPLICABLE:
        result.note = check.idle if setting else "the check is switched off"
    elif result.state is State.FAIL and not result.counts.fail:
        result.note = "its findings are about a whole table, or rows that the table lacks"
    return result


def _summed(rule_id: str, path: str | None, severity: Severity, outcomes: Sequence[Outcome]) -> RuleResult:
    counts = outcomes[0].counts if len(outcomes) == 1 else sum((outcome.counts for outcome in outcomes), Counts())
    return RuleResult(rule_id, path, severity, _state(outcomes, counts), counts, coverage=_coverage(outcomes, counts))


def _state(outcomes: Sequence[Outcome], counts: Counts) -> State:
    standing = {finding.state for outcome in outcomes for finding in outcome.findings if finding.waiver is None}
    if standing:
        return State.FAIL if State.FAIL in standing else State.NOT_EVALUABLE
    return (
        State.PASS if counts.pass_ or counts.fail or any(each.findings for each in outcomes) else State.NOT_APPLICABLE
    )


def _coverage(outcomes: Sequence[Outcome], counts: Counts) -> float:
    """A table that cannot be read has no rows to count, so it takes its share of the tables instead."""
    blind = sum(
        not outcome.counts.not_evaluable and any(finding.state is State.NOT_EVALUABLE for finding in outcome.findings)
        for outcome in outcomes
    )
    return as_percent((1 - counts.not_evaluable / (counts.total or 1)) * (1 - blind / (len(outcomes) or 1)))


def _count_gaps(result: RuleResult, gaps: int, files_read: int) -> None:
    """A rule with a gap never passes."""
    result.state = result.state if result.state is State.FAIL else State.NOT_EVALUABLE
    result.note = f"{count_of(gaps, 'thing')} that it needs could not be read"
    result.coverage = as_percent(result.coverage / 100 * files_read / (files_read + gaps), is_whole=False)


def _files_read(evaluation: Evaluation, result: RuleResult) -> int:
    project, check = evaluation.scope.project, evaluation.enabled_checks().get(result.id)
    parts = (
        project.survey().assets_scanned if part is Part.ASSETS else len(project.inventory.texts(part).files)
        for part in (check.needs if check else ())
    )
    return sum(parts) or len(evaluation.tables)
