"""`tags`: gameplay tags in cells that nothing declares."""

from pytest_rowtether.checks.check import Check
from pytest_rowtether.checks.tags.cells import FOREIGN, tags_in
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import Verdict, judge_distinct, merge_notes, report
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.table import Table


def _check_table(scope: Scope, table: Table, outcome: Outcome) -> None:
    def decide(tags: list[str]) -> list[Verdict]:
        from pytest_rowtether.checks.tags.verdicts import tags_of

        return tags_of(scope).verdicts(tags)

    judged = [
        (path, judge_distinct(cells, scalars.words(cells), decide, outcome.notes)) for path, cells in tags_in(table)
    ]
    report(outcome, "is a declared tag", judged, warnings=[FOREIGN])


CHECK = Check(
    "tags",
    "Gameplay tags are declared",
    _check_table,
    lambda scope, outcomes: merge_notes(outcomes),
    needs=[Part.CODE, Part.CONFIG],
    idle="no selected table has a gameplay tag",
    rank=80,
)
