"""One cause of trouble, with all the places where it shows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pytest_rowtether.render.wording import standing
from pytest_rowtether.results.comparison import Classification, ComparedFinding
from pytest_rowtether.results.review import Finding
from pytest_rowtether.results.use import Use
from pytest_rowtether.spelling import count_of

STANDINGS = ("Error", "Not evaluable", "Warning", "Waived", "Note")
"""In the order in which they are shown. A Note is an entry with no finding, such as a removed row that nothing uses."""
_NOUNS = {"Not evaluable": "unknown", "Waived": "waived failure"}


class Occurrence(NamedTuple):
    """One place where an entry's cause shows."""

    file: str | None
    line: int | None
    table_path: str | None
    """The table that holds the row, if there is a row."""
    row: str | None
    field: str | None
    """None if the entry's words name it already."""
    detail: str = ""
    """What is true here alone."""
    findings: tuple[Finding, ...] = ()

    @classmethod
    def of_finding(cls, finding: Finding, field: str | None, detail: str = "") -> "Occurrence":
        table_path = finding.table_path if finding.row else None
        return cls(finding.file, finding.line, table_path, finding.row, field, detail, (finding,))

    @classmethod
    def of_use(cls, use: Use, detail: str = "") -> "Occurrence":
        return cls(use.file, use.line, use.table_path, use.row, use.field, detail)


@dataclass
class Entry:
    title: str
    """A whole sentence on what is wrong."""
    remedy: str
    """Whole sentences on what to do, or nothing."""
    findings: list[Finding]
    """Each finding belongs to one entry. Some have no spot, since the title tells of them."""
    spots: list[Occurrence]
    table_path: str | None = None
    """The table that it is mainly about."""
    possible: list[Occurrence] = field(default_factory=list)
    """Other places that hold a removed row's name, and may mean something else by it."""
    remark: str = ""
    """Whole sentences on how its findings stand, such as that they are waived."""

    @property
    def stops_rules(self) -> bool:
        """Whether its rules are only the victims of one obstacle, so that their pages would not help."""
        return self.standing == "Not evaluable" and len(self.rule_ids) > 1

    @property
    def advice(self) -> str:
        return joined(self.remedy, self.remark)

    @property
    def findings_without_spot(self) -> list[Finding]:
        placed = {id(finding) for spot in self.spots for finding in spot.findings}
        return [finding for finding in self.findings if id(finding) not in placed]

    @cached_property
    def standings(self) -> Counter[str]:
        return Counter(map(standing, self.findings))

    @property
    def standing(self) -> str:
        """That of its worst finding."""
        return min(self.standings, key=STANDINGS.index, default="Note")

    @property
    def label(self) -> str:
        """Such as "Error" or "9 Errors, 1 Warning", so that the entries add up to the verdict's numbers."""
        if len(self.findings) < 2 or set(self.standings) == {"Not evaluable"}:
            return self.standing
        present = (name for name in STANDINGS if name in self.standings)
        return ", ".join(count_of(self.standings[name], _NOUNS.get(name, name)) for name in present)

    @cached_property
    def rule_ids(self) -> list[str]:
        return list(dict.fromkeys(finding.rule_id for finding in self.findings))


POSSIBLE_USES = "The same name also stands in these places, which may mean something else by it"


def remark(finding: Finding) -> str:
    """What the message does not say: that the finding is waived, awaits an import, or is no longer checked."""
    return " ".join(_remarks(finding))


def _remarks(finding: Finding) -> Iterator[str]:
    if finding.waiver is not None:
        yield f"Waived: {finding.waiver}"
    if not isinstance(finding, ComparedFinding):
        return
    if finding.classification is Classification.UNDATED:
        yield "The saved baseline cannot tell whether it is new."
    if finding.previewed:
        yield "This breaks once the changed source is imported."
    if finding.still_ships:
        yield "It is fixed in the source, but still ships: reimport the table and commit the asset."
    elif finding.why:
        yield f"It may still be there: {finding.why}."


def place(file: str | None, line: int | None) -> str:
    return f"{file}:{line}" if file and line else file or ""


def joined(*sentences: str | None) -> str:
    return " ".join(filter(None, sentences))
