"""Sums an evaluation up as a `Review`."""

import os
from collections.abc import Iterator
from datetime import date

from pytest_rowtether import __version__
from pytest_rowtether.files.site import Site, descriptors
from pytest_rowtether.files.tree import without_suffix
from pytest_rowtether.results.policy import ExitCode
from pytest_rowtether.results.review import Review, Status, Totals
from pytest_rowtether.rules.outcome import Outcomes
from pytest_rowtether.run.engine import Evaluation
from pytest_rowtether.run.gaps import gather_gaps
from pytest_rowtether.run.summary.coverage import measure_coverage, table_results
from pytest_rowtether.run.summary.fingerprints import input_fingerprint, profile_fingerprint
from pytest_rowtether.run.summary.rules import rule_results
from pytest_rowtether.run.summary.source_places import place_in_sources
from pytest_rowtether.run.waivers import apply_waivers
from pytest_rowtether.spelling import listing

__all__ = ["profile_fingerprint", "summarise"]


def summarise(evaluation: Evaluation) -> Review:
    project, profile = evaluation.scope.project, evaluation.scope.profile
    findings = [finding for outcome in evaluation.all_outcomes() for finding in outcome.findings]
    if any(check.about_sources for check in evaluation.enabled_checks().values()):
        place_in_sources(project, findings)
    gaps = gather_gaps(evaluation)
    notes = apply_waivers(profile.waivers, findings, date.today())
    notes += dict.fromkeys(note for outcomes in evaluation.outcomes.values() for note in _notes(outcomes))
    silent = {each.rule_id for each in evaluation.checks if not each.check.suffices_alone}
    rules, totals = rule_results(evaluation, gaps), Totals.of(findings, gaps)
    checked = any(rule.counts.pass_ or rule.counts.fail for rule in rules if rule.id not in silent)
    status = Status.PARTIAL if totals.not_evaluable or gaps else Status.COMPLETED
    review = Review(
        tool_version=__version__,
        project=_name_of(project.site),
        run_id=os.urandom(16).hex(),
        status=status,
        clean=False,
        anything_checked=checked,
        source=project.files.label,
        profile_file=project.site.profile_file,
        profile_fingerprint=profile_fingerprint(profile),
        input_fingerprint=input_fingerprint(evaluation.scope),
        totals=totals,
        coverage=measure_coverage(evaluation, rules, gaps),
        tables=table_results(evaluation, gaps),
        rules=rules,
        relations=[relation for relations in evaluation.relations.values() for relation in relations],
        notes=notes,
        findings=findings,
        gaps=gaps,
    )
    review.clean = review.exit_code is ExitCode.CLEAN
    return review


def _name_of(site: Site) -> str:
    return next(map(without_suffix, descriptors(site.files, site.folder)), site.folder.rpartition("/")[2])


def _notes(outcomes: Outcomes) -> Iterator[str]:
    skipped: dict[str, set[str]] = {}
    for note in (note for outcome in outcomes for note in outcome.notes):
        if isinstance(note, str):
            yield note
        else:
            skipped.setdefault(note.why, set()).add(note.what)
    yield from (f"{why}: {listing(sorted(skipped[why]))}." for why in sorted(skipped))
