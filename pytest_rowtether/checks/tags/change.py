"""A tag that the baseline declared is the project's own, so to withdraw it is an Error whatever its root."""

from pytest_rowtether.change.change import Change
from pytest_rowtether.checks.tags import wording
from pytest_rowtether.checks.tags.cells import judge_tags
from pytest_rowtether.checks.tags.declared import DeclaredTags
from pytest_rowtether.checks.tags.verdicts import tags_of
from pytest_rowtether.memo import remembered
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.late_faults import fail_rows
from pytest_rowtether.rules.outcome import Outcomes
from pytest_rowtether.rules.verdicts import IDLE, Verdict


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        for fault in outcome.faults:
            if fault.state is State.FAIL and fault.missing and _was_declared(change, fault.details["written"]):
                reason = _withdrawn(change, fault.details["written"]).reason
                fault.code, fault.fix, fault.severity = reason.fault(State.FAIL, "", "").code, reason.fix, None
        if outcome.table and outcome.notes:
            found = outcome.blank()
            judge_tags(outcome.table, found, lambda tags: [_once_declared(change, tag) for tag in tags])
            fail_rows(outcome, [fault for fault in found.faults if fault.missing], "keeps its declaration")


def _once_declared(change: Change, written: str) -> Verdict:
    """A tag that was left unchecked, since the engine or the game may declare it, is no longer above suspicion."""
    tags = tags_of(change.scope)
    if not tags.verdict(written).note or not _was_declared(change, written):
        return IDLE
    tag = tags.declared.redirected(written)
    if doubts := [wording.PERHAPS_BUILT] * tags.declared.may_be_built(tag) or tags.declared.unread:
        return Verdict(State.NOT_EVALUABLE, wording.about_tag(doubts[0], written, tag))
    return _withdrawn(change, written)


def _withdrawn(change: Change, written: str) -> Verdict:
    tags = tags_of(change.scope)
    is_new_target = not _before(change).has(tags.declared.redirected(written))
    return tags.failure(wording.UNDECLARED if is_new_target else wording.WITHDRAWN, written)


def _was_declared(change: Change, written: str) -> bool:
    return _before(change).has(_before(change).redirected(written))


@remembered
def _before(change: Change) -> DeclaredTags:
    return DeclaredTags(change.before, change.scope.selected)
