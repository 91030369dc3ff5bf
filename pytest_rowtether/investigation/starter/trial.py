"""Runs the offered rules, to show the rows that they would fail."""

from collections.abc import Iterator, Sequence

from pytest_rowtether.investigation.starter.offers import Failure, Offer, with_offers
from pytest_rowtether.profile.model import ColumnRule, GameRule
from pytest_rowtether.results.review import Finding, State
from pytest_rowtether.run.engine import Progress, evaluate_project
from pytest_rowtether.workspace import Workspace

RULE_SECTIONS = ("rules", "gameRules")
_MOST_FAILURES = 50


def tried(workspace: Workspace, offers: Sequence[Offer], progress: Progress) -> Iterator[Offer]:
    """The offers, with their failures. A rule that judges no row is dropped. One that cannot judge all is weak."""
    quiet = {"builtins": dict.fromkeys(workspace.extensions.checks, "Off"), "max_records": None}
    profile = with_offers(workspace.profile, (offer for offer in offers if offer.section != "skipPaths"))
    project = workspace.with_profile(profile.model_copy(update=quiet)).project()
    outcomes = evaluate_project(project, workspace.extensions, progress).outcomes
    for offer in offers:
        if offer.section not in RULE_SECTIONS:
            yield offer
            continue
        rule = (ColumnRule if offer.section == "rules" else GameRule).model_validate(offer.entry)
        (outcome,) = outcomes[rule.id]
        if outcome.counts.pass_ or outcome.counts.fail:
            offer.failing_rows, offer.failures = outcome.counts.fail, _failures(outcome.findings)
            if unknown := outcome.counts.not_evaluable:
                offer.strong = False
                offer.reason += f" It cannot judge {unknown:,} of the rows."
            yield offer


def _failures(findings: Sequence[Finding]) -> list[Failure]:
    firsts: dict[str | None, Finding] = {}
    for finding in findings:
        if finding.state is State.FAIL and len(firsts) < _MOST_FAILURES:
            firsts.setdefault(finding.value if finding.kind == "missing-row" else finding.id, finding)
    return [Failure(finding.row or "", finding.message) for finding in firsts.values()]
