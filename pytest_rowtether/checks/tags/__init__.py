"""`tags`: gameplay tags in cells that nothing declares."""

from pytest_rowtether.checks.check import Check
from pytest_rowtether.checks.tags.cells import judge_tags
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import Verdict
from pytest_rowtether.tables.table import Table


def _check_table(scope: Scope, table: Table, outcome: Outcome) -> None:
    def decide(tags: list[str]) -> list[Verdict]:
        from pytest_rowtether.checks.tags.verdicts import tags_of

        return list(map(tags_of(scope).verdict, tags))

    judge_tags(table, outcome, decide)


CHECK = Check(
    "tags",
    "Gameplay tags are declared",
    _check_table,
    needs=[Part.CODE, Part.CONFIG],
    idle="no selected table has a gameplay tag",
    revised_in="0.3.0",
    rank=80,
)
