"""Judges the tags that C++ asks for, as in `FGameplayTag::RequestGameplayTag(TEXT("Trait.Fast"))`."""

from dataclasses import replace

from pytest_rowtether.checks.tags.verdicts import tags_of
from pytest_rowtether.project.code.calls import Proof
from pytest_rowtether.project.code.values import values_given
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope


def check_requests(scope: Scope, outcome: Outcome, function: str) -> None:
    """Only undeclared tags are counted, and as Warnings: the code may never run. One that is right is no data."""
    code, seen = scope.project.inventory.code, set()
    for reach, tag in values_given(code, function, 0):
        literal, is_optional = tag.literal, reach.call.node.argument(1).text == "false"
        if is_optional or not (literal and tag.is_known) or tag.proof < Proof.SURE or code.is_test(reach.origin):
            continue
        state, reason, _ = tags_of(scope).verdict(tag.text)
        if state is State.FAIL and (literal.key, tag.text) not in seen:
            seen.add((literal.key, tag.text))
            name, line, fault = literal.file.rpartition("/")[2], code.line(literal), reason.fault(state, "", "")
            fault.details, fault.about = {**fault.details, "field": f"{name}:{line}"}, f"{name} {fault.about}"
            outcome.report(replace(fault, file=literal.file, line=line, field=None, value=tag.text, severity="Warning"))
