"""`cooking`: tables that work in the editor, and are absent from the packaged game or point at what is."""

from pytest_rowtether.checks.check import Check, Excuse
from pytest_rowtether.checks.cooking import excuses, wording
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.rules.outcome import Outcomes
from pytest_rowtether.rules.subject import Scope


def _check(scope: Scope, outcomes: Outcomes) -> None:
    configs = scope.project.inventory.texts(Part.CONFIG).files.values()
    if any(b"Cook" in data or b"AllMaps" in data or b"\0" in data[:4] for data in configs):
        from pytest_rowtether.checks.cooking.tables import check_tables

        check_tables(scope, outcomes)


CHECK = Check(
    "cooking",
    "Tables, and what they point at, are in the packaged game",
    whole_project=_check,
    needs=[Part.CODE, Part.CONFIG],
    excuses=[
        Excuse(excuses.is_in_deleted_map, wording.IN_DELETED_MAP),
        Excuse(excuses.is_in_dropped_property, wording.IN_DROPPED_PROPERTY),
        Excuse(excuses.is_in_uncooked_map, wording.IN_UNCOOKED_MAP, on_both_sides=True),
    ],
    idle="the packaging settings leave out nothing that a table or a path in code could need",
    suffices_alone=False,
    revised_in="0.3.0",
    rank=95,
)
