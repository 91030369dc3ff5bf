import pytest

from pytest_rowtether.render.changes import alike_cells, edits
from pytest_rowtether.results.comparison import ChangedCell, TableChange


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (1, 2, [("F", "1", "2")]),
        ("a", "", [("F", "a", "")]),
        ({"A": 1, "B": {"C": 2}}, {"A": 1, "B": {"C": 3}}, [("F.B.C", "2", "3")]),
        ({"A": 1}, {"A": 1, "B": 0}, [("F.B", None, "0")]),
        (["a", "b", "c"], ["x", "a", "b", "c"], [("F[0]", None, "x")]),
        (["a", "b", "c"], ["a", "c"], [("F[1]", "b", None)]),
        ([{"A": 1, "B": 2}], [{"A": 1, "B": 5}], [("F[0].B", "2", "5")]),
        (["a", "b"], [], [("F", "(a, b)", "()")]),
        ({"A": 1}, {"$unknown": "bad", "stored": "(A"}, [("F", "(A=1)", "<unreadable: (A>")]),
        ({"A": 1, "B": 2}, {"B": 2, "A": 1}, [("F", "(A=1, B=2)", "(B=2, A=1)")]),
    ],
)
def test_only_the_members_that_changed_are_shown(before, after, expected):
    assert edits("F", before, after) == (expected, 0)


def test_long_values_are_shown_from_where_they_differ():
    [edit], _ = edits("F", "x" * 500 + "old" + "y" * 500, "x" * 500 + "new" + "y" * 500)
    assert ("xoldy" in edit.before, "xnewy" in edit.after, len(edit.before)) == (True, True, 60)


def test_members_beyond_the_first_few_are_counted():
    shown, others = edits("F", list(range(1000)), list(range(1, 1001)))
    assert (len(shown), others) == (6, 994)


def test_one_edit_to_many_rows_is_one_item():
    cells = [ChangedCell(f"r{number}", "Kind", "A", "B") for number in range(20)]
    cells += [ChangedCell(row, "Price", 1, 2) for row in ("r1", "r2")]
    assert [*map(len, alike_cells(TableChange("/Game/T", "changed", None, changed_cells=cells)))] == [20, 1, 1]
