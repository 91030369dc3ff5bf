"""`assetExists`: whether a path names an asset of the project."""

from functools import partial

import pyarrow.compute as pc

from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.judgement import Judgement, Operator
from pytest_rowtether.rules.outcome import Skipped
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.unreal.paths import object_path
from pytest_rowtether.unreal.values import PATHS, Kind

_PATH_KINDS = (*PATHS, Kind.STRING, Kind.NAME, Kind.UNTYPED)
_PART_KINDS = (Kind.STRING, Kind.NAME, Kind.UNTYPED, Kind.TEXT, Kind.ENUM, Kind.TAG, Kind.INT)


def _asset_exists(subject: Subject, expression: Expression) -> Judgement:
    from pytest_rowtether.references.asset_paths.finder import finder_of
    from pytest_rowtether.rules.verdicts import Verdict, judge_distinct

    cells, template = subject.values(), str(expression.value)
    if cells.kind not in (_PART_KINDS if template else _PATH_KINDS):
        raise subject.misfit(
            "assetExists", "a name or number to put in its path" if template else "an object or soft path"
        )
    paths = arrays.map_distinct(scalars.words(cells), lambda word: object_path((template or "{}").replace("{}", word)))
    empty = pc.fill_null(subject.names_nothing(cells), FALSE)
    paths = pc.if_else(empty, arrays.text("None"), paths)

    def decide(distinct: list[str]) -> list[Verdict]:
        finder = finder_of(subject.scope)
        return list(map(partial(finder.in_field, cells.type), distinct, finder.verdicts(distinct)))

    notes: list[str | Skipped] = []
    judgement = judge_distinct(cells, paths, decide, notes)
    judgement.notes = notes
    judgement.applies = pc.or_(judgement.applies, empty)  # An empty value passes.
    return judgement


OPERATORS = [Operator("assetExists", "names an asset of the project", _asset_exists, Takes.TEMPLATE)]
