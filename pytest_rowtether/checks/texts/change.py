"""A string table that the baseline registered is the project's own, so to drop it is an Error."""

from pytest_rowtether.change.change import Change
from pytest_rowtether.checks.texts.registered import registry_of
from pytest_rowtether.checks.texts.wording import NO_LONGER_REGISTERED, UNREGISTERED
from pytest_rowtether.rules.outcome import Outcomes


def on_change(change: Change, outcomes: Outcomes) -> None:
    for fault in (fault for outcome in outcomes for fault in outcome.faults):
        if fault.kind == UNREGISTERED.kind and fault.details["id"].lower() in registry_of(change.before).tables:
            fault.code, fault.fix = NO_LONGER_REGISTERED, None
