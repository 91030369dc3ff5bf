"""Judges the tags that C++ asks for, as in `FGameplayTag::RequestGameplayTag(TEXT("Trait.Fast"))`."""

from dataclasses import replace

from pytest_rowtether.checks.tags.verdicts import tags_of
from pytest_rowtether.project.code.calls import Proof
from pytest_rowtether.project.code.index import CodeIndex, stored_with_code
from pytest_rowtether.project.code.values import values_given
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope


def check_requests(scope: Scope, outcome: Outcome, function: str) -> None:
    """Only undeclared tags are counted, and as Warnings: the code may never run. One that is right is no data."""
    for tag, file, line in _requested(scope.project.inventory.code, function):
        state, reason, _ = tags_of(scope).verdict(tag)
        if state is State.FAIL:
            name, fault = file.rpartition("/")[2], reason.fault(state, "", "")
            fault.details, fault.about = {**fault.details, "field": f"{name}:{line}"}, f"{name} {fault.about}"
            outcome.report(replace(fault, file=file, line=line, field=None, value=tag, severity="Warning"))


@stored_with_code
def _requested(code: CodeIndex, function: str) -> list[tuple[str, str, int]]:
    """Each tag that must be there, with the file and line of its literal."""
    found = {}
    for reach, tag in values_given(code, function, 0):
        literal, is_optional = tag.literal, reach.call.node.argument(1).text == "false"
        if literal and tag.is_known and tag.proof is Proof.SURE and not (is_optional or code.is_test(reach.origin)):
            found[literal.key, tag.text] = tag.text, literal.file, code.line(literal)
    return list(found.values())
