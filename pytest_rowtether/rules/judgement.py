"""What an operator is, and what it answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.results.fault import Code, Fault, Fix
from pytest_rowtether.results.review import Severity, State
from pytest_rowtether.spelling import quoted, shorten
from pytest_rowtether.tables.arrays import Array, integers, values_at
from pytest_rowtether.tables.cells.causes import unknown_value
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import decode, show
from pytest_rowtether.unreal.syntax import UNKNOWN, read_unknown
from pytest_rowtether.unreal.values import Kind

if TYPE_CHECKING:
    from pytest_rowtether.rules.outcome import Skipped
    from pytest_rowtether.rules.subject import Subject

VALUE_LENGTH = 500
"""How much of a value a finding keeps."""


class Reason(NamedTuple):
    """Why a value fails, or why that cannot be told."""

    phrase: str
    """Follows the field's name: "is 0, below the minimum of 1."."""
    kind: str = ""
    about: str = ""
    """Tells this fault from another in the same field of the row, such as a second missing name."""
    target: str | None = None
    spoils_rule: bool = False
    """The cause is the same for every row, so it is reported once."""
    fix: Fix | None = None
    missing: str | None = None
    severity: Severity | None = None
    details: Mapping[str, Any] | None = None
    """If there are any, `phrase` is a template. These four are those of a `Fault`."""

    def fault(self, state: State, kind: str, field: str) -> Fault:
        """The fault of a value in a field, with no place yet. `kind` serves if the reason has none."""
        says, details = (
            (self.phrase, self.details) if self.details is not None else ("{phrase}", {"phrase": self.phrase})
        )
        code = Code(self.kind or kind, "{field} " + says, "", self.severity, state)
        return Fault(
            code, field=field, target=self.target, missing=self.missing, about=self.about, details=details, fix=self.fix
        )

    def words(self) -> str:
        """The phrase and its advice, for an explanation."""
        return " ".join(filter(None, self.fault(State.FAIL, "", "").words())).lstrip()


Explain = Callable[[int, str], "str | Reason"]
"""Gets a value's position among the cells, and the value as people see it."""


@dataclass
class Judgement:
    cells: Cells
    holds: Array
    """For each of the cells: true, false, or null for unknown."""
    why: Explain
    doubt: Callable[[int], Reason | None] | None = None
    """Says why a value is unknown. If it gives None, the cause is that the value cannot be read."""
    reads_as: str = ""
    """"number" or "bool", if untyped text had to be one."""
    one_suffices: bool = False
    """Whether a row holds if any of its values does, rather than all."""
    applies: Array | None = None
    """For each of the cells, whether there was anything to check. A row with nothing is Not applicable."""
    notes: "Sequence[str | Skipped]" = ()
    """Why some values were not checked."""

    def by_row(self) -> Array:
        return self.cells.any_in_row(self.holds) if self.one_suffices else self.cells.all_in_row(self.holds)

    def reason(self, position: int, shown: str, holds: bool | None) -> Reason:
        if holds is None:
            return (self.doubt and self.doubt(position)) or unreadable(self.cells, position, self.reads_as)
        found = self.why(position, shown)
        return Reason(found) if isinstance(found, str) else found


def unreadable(cells: Cells, position: int, reads_as: str = "") -> Reason:
    unknown = unknown_value(cells.raw[position].as_py(), cells.type, reads_as)
    written = f" from {quoted(unknown.trace)}" if unknown.trace.strip() and not cells.exact else ""
    return Reason(f"cannot be read{written}: {unknown.cause}.", "unreadable")


def shown_values(cells: Cells, positions: list[int]) -> list[str]:
    if cells.exact and cells.kind in (Kind.FLOAT, Kind.STRUCT, Kind.ARRAY, Kind.MAP):
        values = [show(value) for value in decode(cells.subset(integers(positions)))]
    else:
        raws = values_at(cells.trimmed(), positions)
        values = [read_unknown(raw).trace if raw.startswith(UNKNOWN) else raw for raw in raws]
    return [shorten(value, VALUE_LENGTH) for value in values]


@dataclass(frozen=True)
class Operator:
    """`judge` works on a whole column. It raises `Misfit` if the field is of a type that it cannot judge."""

    name: str
    summary: str
    judge: "Callable[[Subject, Expression], Judgement]"
    takes: Takes = Takes.NOTHING
    takes_other_field: bool = False
