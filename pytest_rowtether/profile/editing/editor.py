"""Changes the text of a profile only where its meaning changes, so that comments, order and quoting stay."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pytest_rowtether.profile.editing.spans import EntrySpan, Span, line_end, line_start, spans
from pytest_rowtether.profile.model import Profile
from pytest_rowtether.profile.writing import as_json, block_yaml, flow_yaml, scalar_like

_NAMING_KEYS = ("id", "tablePath", "propertyPath", "rule", "table", "row", "field", "file")


@dataclass(frozen=True)
class _Change:
    old: Any
    new: Any
    """Like `old`, with every default filled in."""
    given: Any
    """The new value as its author wrote it."""


Plan = list[tuple[EntrySpan | None, str, _Change]]
"""For each entry of the edited collection: the old entry that it replaces, if any, its key, and its change."""


def meaning(profile: Profile) -> dict[str, Any]:
    """A profile's content with every default filled in."""
    return profile.model_dump(mode="json", exclude={"json_schema"})


def edit(text: str, is_json: bool, old: Profile, new: Profile) -> str:
    change = _Change(meaning(old), meaning(new), new.model_dump(mode="json", exclude_unset=True))
    editor, root = _Editor(text, is_json), spans(text, is_json)
    return text[: root.start] + (editor.value(root, change) or editor.whole(change.given)) + text[root.end :]


class _Editor:
    def __init__(self, text: str, is_json: bool) -> None:
        self.text, self.is_json = text, is_json
        self.newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r"\n([ \t]+)\S", text)
        self.json_indent = indented[1] if indented else None

    def whole(self, content: Any) -> str:
        return self._indent(as_json(content, "  ") if self.is_json else block_yaml(content), "")

    def value(self, span: Span, change: _Change) -> str | None:
        """The edited text of a value, or None if its layout cannot hold the new value."""
        if change.old == change.new:
            return self.text[span.start : span.end]
        if not isinstance(change.new, dict | list):
            anchor = f"&{span.anchor} " if span.anchor else ""
            fresh = span.entries or span.start == span.end
            return None if fresh else anchor + scalar_like(change.new, span.style, self.is_json)
        if not span.entries or span.is_mapping != isinstance(change.new, dict):
            return None
        plan = _plan_mapping(span, change) if span.is_mapping else _plan_list(span, change)
        if not plan:
            return None
        return self._block(span, plan) if span.is_block else self._flow(span, plan)

    def _indent(self, lines: str, indent: str) -> str:
        return lines.replace("\n", self.newline + indent)

    def _block(self, span: Span, plan: Plan) -> str:
        text, first = self.text, span.entries[0]
        indent = " " * (first.start - line_start(text, first.start))
        opening = text[span.start : first.start]  # an anchor, or the first entry's comments
        anchor, comments = ("", opening) if opening.startswith("#") else (opening, "")
        leads = {first.start: self.newline + indent + comments, **self._leads(span)}
        # The comments above a removed entry may be a heading for those below, so they stay.
        kept, orphans = {entry.start for entry, _, _ in plan if entry}, ""
        for entry in span.entries:
            if entry.start in kept:
                leads[entry.start], orphans = orphans + leads[entry.start], ""
            elif "#" in leads[entry.start]:
                orphans += leads[entry.start].rstrip()
        last_lead = leads[span.entries[-1].start]
        spaced = not span.is_mapping and re.match(r"\r?\n[ \t]*\r?\n", last_lead)
        parts = []
        for source, key, change in plan:
            if source:
                parts.append(leads[source.start] + self._block_entry(span, source, change, indent))
            else:
                fresh = block_yaml({key: change.given} if span.is_mapping else [change.given])
                parts.append(self.newline * (2 if spaced else 1) + indent + self._indent(fresh, indent))
        return anchor + "".join(parts).lstrip() + orphans

    def _block_entry(self, span: Span, entry: EntrySpan, change: _Change, indent: str) -> str:
        head, tail = self.text[entry.start : entry.value.start], self._rest_of_line(entry.value.end)
        if (value := self.value(entry.value, change)) is not None:
            return head + value + tail
        fresh = block_yaml({entry.key: change.given} if span.is_mapping else [change.given])
        first, newline, rest = fresh.partition("\n")
        above = self.text[entry.start : entry.value.entries[0].start] if entry.value.is_block else head
        comments = re.search(r"\s+#.*", above.rstrip(), re.DOTALL)
        between = [lead.rstrip() for lead in self._leads(entry.value).values()] if entry.value.is_block else []
        return (
            first + (comments[0] if comments else "") + tail + "".join(between) + self._indent(newline + rest, indent)
        )

    def _leads(self, span: Span) -> dict[int, str]:
        """The line end, comments and indentation before each entry but the first. They move with the entry."""
        return {b.start: self.text[line_end(self.text, a.value.end) : b.start] for a, b in pairwise(span.entries)}

    def _rest_of_line(self, at: int) -> str:
        return self.text[at : line_end(self.text, at)]

    def _flow(self, span: Span, plan: Plan) -> str:
        text, entries = self.text, span.entries
        opening, closing = text[span.start : entries[0].start], text[entries[-1].value.end : span.end - 1]
        gaps = {a.start: text[a.value.end : b.start] for a, b in pairwise(entries)}
        margin = re.match(r"[ \t]*", text[line_start(text, entries[-1].start) :])
        indent = margin[0] if margin else ""
        several_lines = "\n" in opening or any("\n" in gap for gap in gaps.values())
        separator = f",{self.newline}{indent}" if several_lines else ", "
        parts = []
        for source, key, change in plan:
            value = self.value(source.value, change) if source else None
            if value is None:
                nested = as_json(change.given, self.json_indent if several_lines else None)
                value = self._indent(nested, indent) if self.is_json else flow_yaml(change.given)
            name = f"{as_json(key) if self.is_json else flow_yaml(key)}: " if span.is_mapping else ""
            parts.append((text[source.start : source.value.start] if source else name) + value)
            if source is entries[-1] and "#" in closing:  # The comment after an entry is about that entry.
                parts.append("," * (not closing.lstrip().startswith(",")) + closing.rstrip() + self.newline + indent)
            else:
                parts.append(gaps.get(source.start, separator) if source else separator)
        if plan[-1][0] is entries[-1] or "#" not in parts[-1]:
            parts[-1] = closing if plan[-1][0] is entries[-1] else re.sub(r"[ \t]*#[^\r\n]*", "", closing)
        return opening + "".join(parts) + text[span.end - 1]


def _plan_mapping(span: Span, change: _Change) -> Plan:
    old, new, written = change.old, change.new, {entry.key: entry for entry in span.entries}
    plan: Plan = []
    for key in written | new:
        member = _Change(old.get(key), new.get(key), change.given.get(key, new.get(key)))
        if member.old == member.new:
            plan += [(written[key], key, member)] if key in written else []
        elif member.new is not None and (member.new not in ("", [], {}) or key in change.given or "<<" in written):
            plan.append((written.get(key), key, member))
    return plan


def _plan_list(span: Span, change: _Change) -> Plan:
    """Items are matched first by all that they say, then by what names them, and last by their position."""
    free, sources = dict(enumerate(change.old)), dict[int, int]()
    for identity in (lambda at, item: repr(item)), _name, _position:
        known: dict[Hashable, list[int]] = {}
        for at, item in reversed(free.items()):
            known.setdefault(identity(at, item), []).append(at)
        for at, item in enumerate(change.new):
            if at not in sources and (matches := known.get(identity(at, item))):
                sources[at] = matches.pop()
                del free[sources[at]]
    return [
        (span.entries[sources[at]], "", _Change(change.old[sources[at]], new, given))
        if at in sources
        else (None, "", _Change(None, new, given))
        for at, (new, given) in enumerate(zip(change.new, change.given, strict=True))
    ]


def _name(at: int, item: Any) -> Hashable:
    return tuple(item.get(key) for key in _NAMING_KEYS) if isinstance(item, dict) else item


def _position(at: int, item: Any) -> Hashable:
    """A mapping must have the same id too, so that a new rule never inherits an old rule's comments."""
    return (at, item.get("id"), item.get("propertyPath"), item.get("rule")) if isinstance(item, dict) else at
