"""A tag that the baseline declared is the project's own, so to withdraw it is an Error whatever its root."""

from pytest_rowtether.change.change import Change
from pytest_rowtether.checks.tags.cells import judge_tags
from pytest_rowtether.checks.tags.declared import DeclaredTags
from pytest_rowtether.checks.tags.verdicts import is_under_engine_branch, tags_of
from pytest_rowtether.checks.tags.wording import WITHDRAWN, about_tag
from pytest_rowtether.memo import remembered
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.late_faults import fail_rows
from pytest_rowtether.rules.outcome import Outcomes
from pytest_rowtether.rules.verdicts import IDLE, Verdict


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        for fault in outcome.faults:
            if fault.state is State.FAIL and fault.missing and _was_declared(change, fault.details["written"]):
                reason = about_tag(
                    WITHDRAWN, fault.details["written"], fault.missing, fault.fix and fault.fix.replacement
                )
                fault.code, fault.fix = reason.fault(State.FAIL, "", "").code, reason.fix
        if outcome.table and not outcome.spoiled:
            found = outcome.blank()
            judge_tags(outcome.table, found, lambda tags: [_in_engine_branch(change, tag) for tag in tags])
            fail_rows(outcome, [fault for fault in found.faults if fault.missing], "keeps its declaration")


def _in_engine_branch(change: Change, written: str) -> Verdict:
    """Such a tag was left unchecked, as the engine's."""
    tags = tags_of(change.scope)
    tag = tags.declared.redirected(written)
    if not is_under_engine_branch(tag) or tags.declared.has(tag) or tags.declared.may_be_built(tag):
        return IDLE
    if tags.declared.unread or not _was_declared(change, written):
        return IDLE
    return Verdict(State.FAIL, about_tag(WITHDRAWN, written, tag, tags.guess(tag)))


def _was_declared(change: Change, written: str) -> bool:
    return _before(change).has(_before(change).redirected(written))


@remembered
def _before(change: Change) -> DeclaredTags:
    return DeclaredTags(change.before, change.scope.selected)
