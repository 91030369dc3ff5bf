"""Every operator gives each of the four states, and the same ones from CSV, from JSON and from an asset."""

import csv
import io
import json
from typing import NamedTuple

import pytest

from pytest_rowtether.extensions import load_extensions
from pytest_rowtether.unreal.syntax import write_cell
from tests.support import asset_writer as w
from tests.support.projects import column_rule, game_rule

T, OTHER = "/Game/T", "/Game/Other"
NAMES, INTS = w.Array(w.NAME), w.Array(w.INT)


class Case(NamedTuple):
    check: str
    type: object
    passing: object
    failing: object
    unreadable: str = '("a'
    target: str = ""


CASES = [
    Case("F eq 5", w.INT, 5, 6, "5x"),
    Case("F neq true", w.BOOL, False, True, "maybe"),
    Case("F gt 0.1", w.FLOAT, 0.2, 0.1, "10%"),
    Case("F lt 5", w.INT, 4, 5, "1,000"),
    Case("F min 9007199254740993", w.INT64, 9007199254740993, 9007199254740992, "nan"),
    Case("F max 0.1", w.FLOAT, 0.1, 0.11, "#N/A"),
    Case("F oneOf a, b", w.NAME, "B", "c"),
    Case("F present", NAMES, ["a"], []),
    Case("F unique", w.NAME, "a", "b"),
    Case("F uniqueWith Twin", w.NAME, "a", "b"),
    Case("F matches [a-z]+", w.STRING, "abc", "abc1"),
    Case("F assetExists", w.SOFT_OBJECT, "/Game/Icon.Icon", "/Game/Gone.Gone"),
    Case("F exists", w.NAME, "ORE", "gone", target=OTHER),
    Case("F allExist", NAMES, ["Ore"], ["Ore", "None"], target=OTHER),
    Case(f"F allowed {OTHER}", w.HANDLE, (OTHER, "Ore"), (T, "good"), "(DataTable=None,RowName="),
    Case("F noSelf", w.HANDLE, (T, "bad"), (T, "BAD"), '(RowName="'),
    Case("F noCycle", NAMES, ["bad"], ["good2", "idle"], target=T),
    Case("F countMin 1", NAMES, ["a"], []),
    Case("F countMax 1", NAMES, ["a"], ["a", "b"]),
    Case("F distinct", NAMES, ["a", "b"], ["a", "A"]),
    Case("F sumMin 3", INTS, [1, 2], [1, 1], "(1,x)"),
    Case("F sumMax 3", INTS, [1, 2], [2, 2], "(1,2"),
]


def as_text(value):
    return {"DataTable": value[0], "RowName": value[1]} if isinstance(value, tuple) else value


def write_table(game, form, struct, rows):
    if form == "uasset":
        return game.write("Content/T.uasset", w.table(T, struct, rows))
    rows = {name: {field: as_text(value) for field, value in row.items()} for name, row in rows.items()}
    if form == "json":
        return game.write("Content/T.json", json.dumps([{"Name": name, **row} for name, row in rows.items()]))
    lines = io.StringIO()
    csv.writer(lines).writerows(
        [["---", *next(iter(rows.values()))], *([name, *map(write_cell, row.values())] for name, row in rows.items())]
    )
    return game.write("Content/T.csv", lines.getvalue())


@pytest.fixture(params=["csv", "json", "uasset"])
def form(request, game):
    game.write("Content/Other.csv", "---,Worth\nOre,1\n")
    game.write("Content/Icon.uasset", w.asset("/Game/Icon", {}))
    return request.param


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.check.split()[1])
def test_an_operator_gives_all_four_states(game, states, form, case):
    unreadable = w.Raw(b"\xff\xff\xff") if form == "uasset" else case.unreadable
    looping = ["bad"] if "noCycle" in case.check else case.failing
    values = {"good": case.passing, "bad": case.failing, "idle": looping, "odd": unreadable}
    if case.type is w.BOOL and form == "uasset":  # A bool is part of its tag, so only a whole row can lose it.
        case, values = (
            case._replace(type=w.Array(w.BOOL)),
            {"good": [False], "bad": [True], "idle": [True], "odd": unreadable},
        )
    rows = {name: {"On": name != "idle", "Twin": 1, "F": value} for name, value in values.items()}
    write_table(game, form, w.Struct("Row", {"On": w.BOOL, "Twin": w.INT, "F": case.type}), rows)
    declared = [column_rule(T, "F", case.target, nullable=True)] if case.target else []

    assert states(game_rule(T, case.check, when=["On eq true"]), declared) == "PF-?"
    assert [(finding.state, finding.row) for finding in states.findings] == [("Fail", "bad"), ("NotEvaluable", "odd")]


def test_referenced_gives_all_four_states(game, states, form):
    rows = {
        "good": {"Level": 1},
        "bad": {"Level": 1},
        "idle": {"Level": 0},
        "odd": {"Level": w.Raw(b"\0") if form == "uasset" else "x"},
    }
    write_table(game, form, w.Struct("Row", {"Level": w.INT}), rows)
    game.write("Content/Users.csv", "---,Uses\na,good\n")
    rule, declared = game_rule(T, "$row referenced", when=["Level gt 0"]), [column_rule("/Game/Users", "Uses", T)]
    assert states(rule, declared) == "PF-?"
    game.write("Content/Users.csv", '---,Uses\na,good\nb,"(bad"\n')
    assert states(rule, declared) == "P?-?"


def test_no_operator_is_left_out():
    assert {case.check.split()[1] for case in CASES} | {"referenced"} == set(load_extensions().operators)
