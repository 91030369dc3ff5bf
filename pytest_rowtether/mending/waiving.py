"""Writes waivers that list today's failures one by one, so that they cover no later one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from pytest_rowtether import limits
from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.tree import join
from pytest_rowtether.mending.edit import Edit
from pytest_rowtether.profile.editing import TooLarge, rewritten
from pytest_rowtether.profile.model import Profile, Waiver
from pytest_rowtether.results.review import Finding, Review, State, Totals
from pytest_rowtether.run.waivers import apply_waivers, rule_spellings, unlisted
from pytest_rowtether.spelling import count_of, did_you_mean
from pytest_rowtether.workspace import Workspace

_NEW_PROFILE = "rowtether.yaml"
_EMPTY_PROFILE = b"""\
# With no tablePaths, every table asset is reviewed. `rowtether init --update` suggests rules.
schemaVersion: 2
"""
_LEAST_BYTES_OF_ONE = 40


@dataclass(frozen=True)
class Waiving:
    edit: Edit | None
    """None if there is nothing to waive."""
    waived: list[Finding]
    review: Review
    """As it will be under the new waivers."""


def waive(workspace: Workspace, review: Review, names: Sequence[str], reason: str, expires: date | None) -> Waiving:
    """`names` are ids of findings or of rules. With none, every Error is waived."""
    if not reason.strip():
        raise UsageError("--reason is blank. Say why these failures are acceptable.")
    if expires and expires < date.today():
        raise UsageError(f"--expires {expires} has passed, so the waivers would cover nothing.")
    chosen = [each for name in names for each in _named(review, name)] if names else _errors(review)
    if not chosen:
        return Waiving(None, [], review)
    terms = {"reason": reason.strip(), **({"expires": expires} if expires else {})}
    added = [
        Waiver.model_validate({"rule": rule, **({"table": table} if table else {}), **terms, "only": failures})
        for (rule, table), failures in unlisted(workspace.profile.waivers, review.findings, chosen).items()
    ]
    profile = workspace.profile.model_copy(update={"waivers": [*workspace.profile.waivers, *added]})
    findings = [replace(finding, waiver=None) for finding in review.findings]
    apply_waivers(profile.waivers, findings, date.today())
    waived = [now for was, now in zip(review.findings, findings, strict=True) if now.waiver and not was.waiver]
    after = replace(review, findings=findings, totals=Totals.of(findings, review.gaps))
    return Waiving(_edit(workspace, profile, added), waived, after)


def _errors(review: Review) -> list[Finding]:
    return [finding for finding in review.findings if finding.is_error]


def _named(review: Review, name: str) -> list[Finding]:
    """A finding, or a rule's Errors. A rule that has none stands for its Warnings."""
    key = name.lower()
    if found := next((each for each in review.findings if each.id == key), None):
        if found.state is not State.FAIL:
            raise UsageError(f"{name} could not be evaluated, and only a failure can be waived. {found.message}")
        return [] if found.waiver else [found]
    spellings = {spelling: rule.id for rule in review.rules for spelling in rule_spellings(rule.id)}
    rules = {rule for spelling, rule in spellings.items() if spelling.lower() == key}
    if not rules:
        hint = did_you_mean(name, spellings) or " `rowtether check -v` prints their ids."
        raise UsageError(f'There is no finding or rule "{name}".{hint}')
    own = [each for each in review.findings if each.rule_id in rules]
    return [each for each in own if each.is_error] or [each for each in own if each.is_warning]


def _edit(workspace: Workspace, profile: Profile, added: list[Waiver]) -> Edit:
    site, extensions = workspace.site, workspace.extensions
    count = sum(len(waiver.only or ()) for waiver in added)
    file = site.profile_file or join(site.folder, _NEW_PROFILE)
    before = site.files.read(file) if site.profile_file else None
    if count * _LEAST_BYTES_OF_ONE <= limits.PROFILE_BYTES:
        with suppress(TooLarge):
            text = _EMPTY_PROFILE if before is None else before
            return Edit(file, before, rewritten(file, text, profile, extensions.operators, extensions.checks))
    raise UsageError(
        f"{count_of(count, 'failure')} are too many to list in a profile, which may be 1 MiB at most. "
        "Make the rules that fail most Warnings, and waive the rest."
    )
