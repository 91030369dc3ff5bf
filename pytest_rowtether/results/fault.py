"""A fault as a check reports it: data, with no sentence in it. It is put into words when it becomes a finding.

TOO_LONG = Code("too-long", "{row:quoted} has {length:count character}.", "Shorten it to {most}.")
outcome.report(Fault(TOO_LONG, row=name, details={"length": len(name), "most": 12}))
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from dataclasses import field as declared
from typing import Any, NamedTuple

from pytest_rowtether.results.review import Severity, State
from pytest_rowtether.results.templates import fill


class Code(NamedTuple):
    """One sort of fault, with its wording. The two templates may name a fault's own fields and its `details`."""

    kind: str
    """Goes into reports and into a finding's id, so it never changes. Codes that differ only in words may share it."""
    says: str
    advice: str = ""
    """What to do, unless the fault has a `fix` of its own."""
    severity: Severity | None = None
    """None is that of the rule or check."""
    state: State = State.FAIL


class Fix(NamedTuple):
    """What to do about one fault, where more is known than its code says."""

    advice: str
    """A template, which may name all that the fault's code may, and `replacement`."""
    details: Mapping[str, Any] = {}
    replacement: str | None = None
    """The value that should stand in place of the faulty one, if that is known or likely."""
    sought: tuple[str, tuple[str, ...]] | None = None
    """A row's name, and the packages that lack it. If the change took it from one, that is the cause instead."""

    def words(self) -> str:
        return fill(self.advice, self.details, self)


@dataclass(slots=True)
class Fault:
    code: Code
    file: str | None = None
    """With none, a fault of a table takes the file and line of its row."""
    line: int | None = None
    row: str | None = None
    field: str | None = None
    value: str | None = None
    _: KW_ONLY
    target: str | None = None
    """The object path of the table that a broken reference points into."""
    missing: str | None = None
    """The row, asset, tag or key that is named and is not there. Reports gather the faults that lack the same."""
    about: str = ""
    """Tells this fault from another of its kind in the same field of the row. It goes into the finding's id."""
    details: Mapping[str, Any] = declared(default_factory=dict)
    """Plain data for the templates."""
    fix: Fix | None = None
    severity: Severity | None = None
    """Overrides its code's, as when the change under review is known to be its cause."""
    rule_advice: str = ""
    """The `message` of the profile's rule, which follows the fault's own advice."""
    excuse: str | None = None
    """Why it does no harm, if some check knows."""

    @property
    def kind(self) -> str:
        return self.code.kind

    @property
    def state(self) -> State:
        return self.code.state

    def words(self) -> tuple[str, str]:
        """What is wrong, and what to do."""
        if fix := self.fix:
            advice = fill(fix.advice, {**self.details, **fix.details, "replacement": fix.replacement}, self)
        else:
            advice = fill(self.code.advice, self.details, self)
        return fill(self.code.says, self.details, self), " ".join(filter(None, (advice, self.rule_advice, self.excuse)))
