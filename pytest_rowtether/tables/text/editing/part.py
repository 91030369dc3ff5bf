"""A piece of a table's text, and the pieces that it is made of."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.paths import field_key

_PUNCTUATION = re.compile(r'\\[\\"]|([(),="])')
_BARE_WORD = re.compile(r"[\w.:+-]+")


class Inside(NamedTuple):
    """A list or struct, taken apart: the text before its first item, the items, and the text after the last."""

    opening: str
    items: "list[Part]"
    closing: str
    gap: str
    """What follows an item that brings no gap of its own."""

    def __str__(self) -> str:
        pieces = [self.opening]
        for item in self.items[:-1]:
            pieces += item.label, str(item), item.gap or self.gap
        for item in self.items[-1:]:
            pieces += item.label, str(item)
        return "".join(pieces) + self.closing


class Part:
    """One value, with `str(part)` as its file has it now. This class spells it as an item in `(Name="Axe",Count=2)`.

    To add, delete or move what it holds, change the list `items`.
    """

    def __init__(self, written: str, name: str = "", label: str = "") -> None:
        self.written = written
        """As it was read, or last set."""
        self.name = name
        self.label = label
        """The name as it stands before the value, such as `Count=`."""
        self.gap = ""
        """What stands between it and the next item."""

    def __str__(self) -> str:
        inside = vars(self).get("inside")
        return self.written if inside is None else self._wrapped(str(inside))

    @property
    def text(self) -> str:
        """The value without its quotes and escapes, as it was read or last set."""
        return syntax.unquote(self.written)

    def set(self, text: str) -> None:
        """Gives it another word or string, which is quoted if the old one was, or if it must be."""
        is_bare = not self.written.startswith('"') and _BARE_WORD.fullmatch(text)
        self.rewrite(text if is_bare else syntax.quote(text))

    def rewrite(self, written: str) -> None:
        """Puts text in its place that is already quoted and escaped."""
        self.written = written
        for derived in ("inside", "members"):
            vars(self).pop(derived, None)

    @cached_property
    def inside(self) -> Inside | None:
        """None if it is neither a list nor a struct."""
        return split_compound(self.written)

    @property
    def items(self) -> "list[Part]":
        return self.inside.items if self.inside else []

    @cached_property
    def members(self) -> "Mapping[str, Part] | None":
        """A struct's items by `field_key`, as they were when first asked for. None if it is no struct."""
        members = {field_key(item.name): item for item in self.items if item.name}
        return members if self.inside and len(members) == len(self.items) else None

    def put(self, key: str, member: "Part | None") -> None:
        """Replaces a struct's member, or adds it at the end. With None, deletes it."""
        old = (self.members or {}).get(key)
        if old and member:
            old.rewrite(str(member))
            if old.name != member.name:
                old.name, old.label = member.name, member.label
        elif old:
            self.items.remove(old)
        elif member:
            self.items.append(member)

    @property
    def is_blank(self) -> bool:
        """Whether it says the same as leaving it out."""
        return False

    @property
    def is_json(self) -> bool:
        return False

    def equals(self, other: "Part") -> bool:
        """Whether the two differ in no more than their quoting and line ends."""
        return self.written == other.written or self.text.replace("\r\n", "\n") == other.text.replace("\r\n", "\n")

    def _wrapped(self, inside: str) -> str:
        """How it is written, given the text of the list or struct that it holds."""
        return inside


def split_compound(text: str) -> Inside | None:
    """Takes apart a list or struct in the engine's syntax."""
    if not (text.lstrip().startswith("(") and text.rstrip().endswith(")")):
        return None
    places = [mark.start() for mark in _PUNCTUATION.finditer(text) if mark[1]]
    try:
        shape = syntax.parse_shape("".join([text[place] for place in places]).encode())
    except syntax.Malformed:
        return None
    found = []
    for before_name, before_value, after, _ in shape:
        start, value, end = places[before_name] + 1, places[before_value] + 1, places[after]
        name, written = syntax.unquote(text[start : max(start, value - 1)].strip()), text[value:end].strip()
        value = end - len(text[value:end].lstrip())
        label = text[start:value].lstrip()
        found.append((Part(written, name, label), value + len(written)))
    if not (found[-1][0].written or found[-1][0].label):  # as in `()` and `(1,2,)`
        found.pop()
    return assemble(text, found, places[0] + 1, ",")


def assemble(text: str, found: list[tuple[Part, int]], start: int, gap: str) -> Inside:
    """`found` has each item with the place where it ends. `start` and `gap` serve where it has too few to show them."""
    starts = [end - len(item.written) - len(item.label) for item, end in found]
    for (item, end), following in zip(found, starts[1:], strict=False):
        item.gap = text[end:following]
    if not found:
        return Inside(text[:start], [], text[start:], gap)
    return Inside(text[: starts[0]], [item for item, _ in found], text[found[-1][1] :], found[0][0].gap or gap)
