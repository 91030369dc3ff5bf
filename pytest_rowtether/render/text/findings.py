"""Entries at the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pytest_rowtether.render.entries import POSSIBLE_USES, Entry, Occurrence, place
from pytest_rowtether.render.text.lines import COLOURS, Line, Styled, bold, dim, more, names
from pytest_rowtether.render.weakening import rule_label
from pytest_rowtether.spelling import shorten
from pytest_rowtether.tables.workbook import with_table

_FEW_ENTRIES = 5
"""With no more than these, each has room for more of its places."""


@dataclass(frozen=True)
class TextEntries:
    pages: Mapping[str, str]
    """The manual's page for each built-in check."""
    with_ids: bool = False
    is_long: bool = False

    def lines(self, entries: Sequence[Entry], *, is_past: bool = False) -> Iterator[Line]:
        """Entries that are past do not count against this run, so they are not coloured and give no advice."""
        most_entries = 200 if self.is_long else 10 if is_past else 40
        most_spots = 50 if self.is_long else 10 if len(entries) <= _FEW_ENTRIES and not is_past else 3
        for index, entry in enumerate(entries[:most_entries]):
            if index:
                yield ""
            yield from self._entry(entry, most_spots, is_past)
        if rest := entries[most_entries:]:
            yield ""
            count = sum(len(entry.findings) for entry in rest)
            yield from more(count or len(rest), 0, "findings" if count else "of these")

    def _entry(self, entry: Entry, most: int, is_past: bool) -> Iterator[Line]:
        style = "dim" if is_past else f"bold {COLOURS.get(entry.standing, 'cyan')}"
        yield [Styled(f"{entry.label}: " if entry.findings else "", style), entry.title]
        if advice := entry.remark if is_past else entry.advice:
            yield ["  ", advice]
        yield from self._spots(entry.spots, most)
        if entry.possible:
            yield f"  {POSSIBLE_USES}:"
            yield from self._spots(entry.possible, most)
        if self.with_ids and (placeless := entry.findings_without_spot):
            yield [dim(f"  Also: {names([f'id {finding.id}' for finding in placeless], 4)}")]
        if entry.rule_ids:
            rules = [self._rule(rule_id, entry) for rule_id in entry.rule_ids]
            yield [dim(f"  {'Rules' if rules[1:] else 'Rule'}: {names(rules, 6)}")]

    def _rule(self, rule_id: str, entry: Entry) -> str:
        page = None if entry.stops_rules else self.pages.get(rule_id)
        return f"{rule_id} (RowTether's {page})" if page else rule_id if self.with_ids else rule_label(rule_id)

    def _spots(self, spots: Sequence[Occurrence], most: int) -> Iterator[Line]:
        shown = spots if len(spots) <= most + 1 else spots[:most]
        for spot in shown:
            ids = ", ".join(f"id {finding.id}" for finding in spot.findings[:3] if self.with_ids)
            parts = [
                Styled(place(with_table(spot.file, spot.table_path), spot.line), "cyan"),
                bold(shorten(spot.row or "", 100)),
                Styled(spot.field or "", ""),
                Styled(spot.detail, ""),
                dim(ids and f"[{ids}]"),
            ]
            if spaced := [each for part in parts if part.text for each in ("  ", part)]:
                yield ["  ", *spaced]
        if rest := spots[len(shown) :]:
            where = dict.fromkeys(spot.row or spot.field or place(spot.file, spot.line) for spot in rest)
            yield [dim(f"    ... and {len(rest):,} more, in {names([*where], 5)}")]
