"""The list of findings: one card for each cause, with the places where it shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from xxhash import xxh32_hexdigest

from pytest_rowtether.render.entries import STANDINGS, TITLES, Entry, Listing, Occurrence, place
from pytest_rowtether.render.html.labels import Labels
from pytest_rowtether.render.html.packing import prose
from pytest_rowtether.render.wording import standing
from pytest_rowtether.results.comparison import Classification, ComparedFinding
from pytest_rowtether.results.review import Finding
from pytest_rowtether.rules.outcome import without_indices

TONES = {"Error": "bad", "Warning": "warn", "Not evaluable": "unknown", "Fixed": "good"}
"""The classes of static/report.css. All else is "quiet"."""
_MOST_POSSIBLE = 50
_NOT_CURRENT = {"hidden": "Hidden", "unchecked": "No longer checked", "fixed": "Fixed"}
"""The parts of a listing that the reviewed side does not have. A level of their own keeps them out of its counts."""


class Card(NamedTuple):
    heading: str
    tone: str
    label: str
    change: str
    title: list[str]
    advice: list[str]
    rules: list[tuple[str, str]]
    """Each rule's label, and its page of the manual if it has one."""
    possible: list[str]
    possible_count: int
    key: str
    """Names it in a link, and stays the same when the report is made again."""


class Place(NamedTuple):
    table: str
    row: str
    field: str
    detail: list[str]
    file: str


class Filterable(NamedTuple):
    """What the filters choose among: a finding or, with no id, a place or cause that has none."""

    group: int
    """The position of its cause."""
    place: int
    """-1 if the cause's title tells of it."""
    level: str = ""
    change: str = ""
    rule: str = ""
    table: str = ""
    message: str = ""
    id: str = ""


class Findings:
    def __init__(self, listing: Listing, label: Labels, pages: Mapping[str, str]) -> None:
        self._label, self._pages = label, pages
        self.causes: list[Card] = []
        self.places: list[Place] = []
        self.items: list[Filterable] = []
        self.current: list[Finding] = []
        """Those that the reviewed side has."""
        self._keys: set[str] = set()
        for part in ("problems", *TITLES):
            for entry in sorted(getattr(listing, part), key=_worst_and_largest_first):
                self.items += self._items(entry, part)
                self.causes.append(self._cause(entry, part))
                self.current += [] if part in _NOT_CURRENT else entry.findings

    def levels_by(self, column: str) -> Mapping[str, Counter[str]]:
        """For each rule, table or change, how many findings it has of each level."""
        found: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for (value, level), count in Counter((getattr(item, column), item.level) for item in self.items).items():
            found[value][level] = count
        return found

    def places_of(self, group: int) -> list[Place]:
        return [self.places[at] for at in dict.fromkeys(i.place for i in self.items if i.group == group) if at >= 0]

    def _cause(self, entry: Entry, part: str) -> Card:
        label, change = entry.label, _change(entry.findings[0]) if entry.findings else ""
        tone = TONES.get(entry.standing, "quiet") + " old" * (part == "old")
        if part == "hidden":
            label, change = _NOT_CURRENT[part], label
        elif level := _NOT_CURRENT.get(part):
            tone, label, change = TONES.get(level, "quiet"), level, f"was: {label}"
        rules = [(self._label.rule(rule_id), self._pages.get(rule_id, "")) for rule_id in entry.rule_ids]
        possible = [self._in_words(spot) for spot in entry.possible[:_MOST_POSSIBLE]]
        if more := len(entry.possible) - len(possible):
            possible.append(f"and {more:,} more")
        title, advice = prose(entry.title), prose(entry.advice)
        return Card(
            TITLES.get(part, ""),
            tone,
            label,
            change,
            title,
            advice,
            rules,
            possible,
            len(entry.possible),
            self._key(entry),
        )

    def _key(self, entry: Entry) -> str:
        """It comes from what the cause is, and not from its places, so mending one of those leaves a link working."""
        cause: object = entry.table_path, entry.title
        if first := min(
            entry.findings, key=lambda each: (not each.missing, each.rule_id, each.kind, each.id), default=None
        ):
            cause = first.rule_id, first.table_path, first.kind, without_indices(first.field or "")
            if len({each.missing for each in entry.findings if each.missing}) == 1:
                cause = first.target, first.missing
        key = xxh32_hexdigest(repr(cause).encode())
        if key in self._keys:
            key = xxh32_hexdigest(repr((cause, first and first.id, entry.standing)).encode())
        self._keys.add(key)
        return key

    def _items(self, entry: Entry, part: str) -> Iterator[Filterable]:
        group, past = len(self.causes), _NOT_CURRENT.get(part)

        def item(finding: Finding, at: int) -> Filterable:
            level, change = (past, "") if past else (standing(finding), _change(finding))
            rule, table = self._label.rule(finding.rule_id), self._label(finding.table_path)
            return Filterable(group, at, level, change, rule, table, finding.message, finding.id)

        for at, spot in enumerate(entry.spots, len(self.places)):
            self.places.append(self._place(spot))
            yield from [item(finding, at) for finding in spot.findings] or [Filterable(group, at)]
        yield from (item(finding, -1) for finding in entry.findings_without_spot)
        if not (entry.spots or entry.findings):
            yield Filterable(group, -1)

    def _place(self, spot: Occurrence) -> Place:
        table, file = self._label(spot.table_path), place(spot.file, spot.line)
        return Place(table, spot.row or "", spot.field or "", prose(spot.detail), file)

    def _in_words(self, spot: Occurrence) -> str:
        home = self._label(spot.table_path) or place(spot.file, spot.line)
        return " › ".join(filter(None, (home, spot.row, spot.field)))


def _worst_and_largest_first(entry: Entry) -> tuple[int, int]:
    return STANDINGS.index(entry.standing), -max(len(entry.findings), len(entry.spots))


def _change(finding: Finding) -> str:
    if not isinstance(finding, ComparedFinding):
        return ""
    if finding.still_ships:
        return "Still shipping"
    return {Classification.NEW: "New", Classification.UNDATED: "New or old"}.get(
        finding.classification, "Already there"
    )
