"""Lines up the values of `otherField` with those of the field that is tested."""

from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.reached import Reached
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.tables.cells.column import Cells


def beside(subject: Subject, expression: Expression, cells: Cells) -> Cells:
    """The other field's value for each of the cells: that of its row, or that of the same element."""
    other = subject.sibling(expression.other_field)
    if isinstance(other, Reached) and other.ends_in_one_value:
        values = other.one_for_each_reference()
        is_single = not values.many
    else:
        values, is_single = other.values(), not other.is_collection
    if is_single:
        return values if cells.rows() is None else values.subset(cells.rows())
    if isinstance(subject, Reached) and cells.parent is subject.route.start and go_together(cells.parent, values):
        return values.subset(cells.picks)
    if not go_together(cells, values):
        raise other.misfit("otherField", "one value for each row, or a member of the same elements")
    return values


def go_together(cells: Cells, others: Cells) -> bool:
    """Whether each row has as many of the one as of the other, as members of the same elements do."""
    rows, other_rows = cells.rows(), others.rows()
    return rows is not None and other_rows is not None and bool(rows.equals(other_rows))
