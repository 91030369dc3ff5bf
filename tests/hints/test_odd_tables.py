"""Whatever the cells hold, hints never stop a comparison, and are about rows that the change touched."""

import random

import pytest

from tests.support import asset_writer as w

CELLS = [
    *(
        "",
        "None",
        "0",
        "1",
        "7",
        "9999",
        "-3",
        "1e400",
        "nan",
        "inf",
        "0.25",
        "007",
        "True",
        "#REF!",
        "TODO",
        "Default",
    ),
    *("Heals 7 points now", "(sighs) Fine.", "(", "()", "(1,2)", "(9999,2)", "((A=1),(A=9999,Name=x))", "(A=1,A=2)"),
    *('((Name="x",Icon=""),(Name="y",Icon="/Game/Art/T.T"))', "((a,1),(b,2))", "(DataTable=x)", "(RowName=None)"),
    *('(DataTable="/Game/DT_Units.DT_Units",RowName="")', "/Game/Art/T.T", 'NSLOCTEXT("a","b","")', "검 {0} 7%"),
]
FIELDS = dict.fromkeys(["Id", "Title", "Speed", "Icon", "A.B", "RowName"], w.STRING)


@pytest.mark.parametrize("seed", range(25))
def test_any_edit_of_any_text(text, seed):
    chance = random.Random(seed)
    usual = {field: chance.sample(CELLS, chance.randint(1, 4)) for field in FIELDS}
    names = [f"Row{number}" for number in range(chance.randint(0, 12))]
    before = {name: {field: chance.choice(usual[field]) for field in FIELDS} for name in names}
    touched = [*chance.sample(names, min(len(names), 2)), "Pike"]
    after = before | {name: {field: chance.choice([*CELLS, *usual[field] * 9]) for field in FIELDS} for name in touched}
    hints = text.hints(FIELDS, before, dict(chance.sample(list(after.items()), len(after))))
    assert all(set(hint["rows"]) <= set(touched) or hint["kind"] == "missed-row" for hint in hints)
