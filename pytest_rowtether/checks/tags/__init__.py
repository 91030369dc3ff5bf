"""`tags`: gameplay tags in cells and in C++ that nothing declares."""

from pytest_rowtether.checks.check import Check
from pytest_rowtether.checks.tags.cells import judge_tags
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import Verdict
from pytest_rowtether.tables.table import Table

_REQUEST = "RequestGameplayTag"


def _check_table(scope: Scope, table: Table, outcome: Outcome) -> None:
    def decide(tags: list[str]) -> list[Verdict]:
        from pytest_rowtether.checks.tags.verdicts import tags_of

        return list(map(tags_of(scope).verdict, tags))

    judge_tags(table, outcome, decide)


def _check_code(scope: Scope, outcomes: Outcomes) -> None:
    if scope.project.inventory.code.files_with(_REQUEST):
        from pytest_rowtether.checks.tags.in_code import check_requests

        check_requests(scope, outcomes.of(), _REQUEST)


CHECK = Check(
    "tags",
    "Gameplay tags are declared",
    _check_table,
    _check_code,
    needs=[Part.CODE, Part.CONFIG],
    idle="no selected table has a gameplay tag",
    revised_in="0.3.0",
    rank=80,
)
