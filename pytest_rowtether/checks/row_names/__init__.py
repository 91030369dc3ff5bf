"""`row-names`: a row that is named by plain value and is not there."""

from pytest_rowtether.checks.check import Check
from pytest_rowtether.checks.row_names.columns import check_columns
from pytest_rowtether.checks.row_names.lookups import check_code, check_nodes
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.guessing import holds_game_data
from pytest_rowtether.references.guessing.screening import glance_at
from pytest_rowtether.rules.outcome import Outcomes
from pytest_rowtether.rules.subject import Scope


def _check(scope: Scope, outcomes: Outcomes) -> None:
    check_nodes(scope, outcomes)
    check_code(scope, outcomes)
    check_columns(scope, outcomes)


CHECK = Check(
    "row-names",
    "Rows named by plain value exist",
    whole_project=_check,
    summarise=lambda scope, table: holds_game_data(table) and glance_at(scope, table),
    needs=[Part.ASSETS, Part.CODE, Part.CONFIG],
    idle="no column, Blueprint node or FindRow call was seen to name rows",
    minds_likely_uses=True,
    revised_in="0.3.0",
    rank=60,
)
