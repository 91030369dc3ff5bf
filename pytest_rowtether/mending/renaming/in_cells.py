"""Finds the part of a row's text that a label such as `Rewards[2].Item` stands for, and puts a new name there."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from typing import NamedTuple

from pytest_rowtether.mending.renaming.names import Names
from pytest_rowtether.references.packed_cells import Packing
from pytest_rowtether.references.words import is_integer
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.text.editing.json_text import JsonValue
from pytest_rowtether.tables.text.editing.part import Part, split_compound
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import FieldType, Kind

_STEP = re.compile(r"\[(.*?)\](?=[.\[]|$)|\.([^.\[]+)", re.DOTALL)
_STRUCT_TYPE = re.compile(r'\s*/[^\s"(),=]+(?=\s*\()')
"""What an instanced struct starts with, as in `/Script/Game.Heal(Amount=5)`."""
_WRAPPERS = ("rowname", "tagname")
"""The members that hold the name in a row handle and in a gameplay tag."""


class Slot(NamedTuple):
    """Where a name stands: in a part's value, or in its own name, as the keys of a map in JSON do."""

    part: Part
    is_key: bool = False

    @property
    def text(self) -> str:
        return self.part.name if self.is_key else self.part.text

    @property
    def is_number(self) -> bool:
        return isinstance(self.part, JsonValue) and not self.is_key and is_integer(self.part.written)

    def set(self, text: str) -> None:
        part = self.part
        if self.is_key:
            written = part.label.rstrip()[:-1].rstrip()  # The label ends in `:` or `=`.
            key = type(part)(written)
            key.set(text)
            part.label = f"{key}{part.label[len(written) :]}"
        elif self.is_number and is_integer(text) and text == str(int(text)):
            part.rewrite(text)
        else:
            part.set(text)


def slots_at(cell: Part, steps: str) -> Iterator[Slot]:
    """`steps` is a label less its field. Text has no types, so `[1]` is taken both as a position and as a map's key."""
    step, members = _STEP.match(steps), _members(cell)
    if not cell.items:
        if "." not in steps:  # All that may be left is a position in a packed cell.
            yield Slot(cell)
    elif step is None:
        yield from (Slot(members[key]) for key in _WRAPPERS if key in members)
    else:
        for slot in _step_into(cell, step[1], field_key(step[2] or "")):
            yield from [slot] if slot.is_key else slots_at(slot.part, steps[step.end() :])


def _step_into(cell: Part, index: str | None, member: str) -> Iterator[Slot]:
    members = _members(cell)
    if member in members:
        yield Slot(members[member])
    elif member == "key":
        yield from (key for key, _ in _entries(cell))
    elif index is not None:
        items = members.get("gameplaytags", cell).items
        if index.isascii() and index.isdigit():
            yield from (Slot(item) for item in items[int(index) :][:1] if not item.name)
        for key, value in _entries(cell):
            if _map_key(key.text) == _map_key(index):
                yield Slot(value)


def _members(cell: Part) -> Mapping[str, Part]:
    if cell.inside is None and (start := _STRUCT_TYPE.match(cell.text)):
        inside = split_compound(cell.text[start.end() :])
        cell.inside = inside and inside._replace(opening=start[0] + inside.opening)
    return {field_key(item.name): item for item in reversed(cell.items) if item.name}


def _entries(cell: Part) -> Iterator[tuple[Slot, Part]]:
    """The keys and values of `((Key,Value))`, `(Key=Value)` or a JSON object."""
    for item in cell.items:
        if item.name:
            yield Slot(item, is_key=True), item
        elif len(item.items) == 2 and not item.items[0].name:
            yield Slot(item.items[0]), item.items[1]


def _map_key(text: str) -> str:
    return arrays.fold_word(syntax.unquote(text.strip()).rpartition("::")[2])


@lru_cache(maxsize=4096)
def repacked(text: str, packing: Packing, names: Names) -> str | None:
    """A cell's text, such as `wood:2|ore:1`, with one name changed. None if the new name would not be read back.

    Each place that spells the old name is tried, and the cell read again as a review reads it.
    """
    if not any(packing):
        return text.replace(text.strip(), names.new) if names.is_old(text) else text
    places = [place.span() for place in re.finditer(re.escape(names.old), text, re.IGNORECASE)]

    def changed_at(chosen: Iterable[tuple[int, int]]) -> str:
        return reduce(lambda done, at: done[: at[0]] + names.new + done[at[1] :], sorted(chosen, reverse=True), text)

    before, *trials = _unpacked([text, *(changed_at([place]) for place in places)], packing)
    wanted = list(map(names.renamed, before))

    def fit(found: list[str]) -> int:
        return sum(map(str.__eq__, found, wanted)) if len(found) == len(wanted) else 0

    chosen = [place for place, found in zip(places, trials, strict=True) if fit(found) > fit(before)]
    return changed_at(chosen) if fit(before) + len(chosen) == len(wanted) else None


def _unpacked(texts: list[str], packing: Packing) -> list[list[str]]:
    """The names in each of the texts."""
    parts = packing.unpack(Cells(arrays.strings(texts), FieldType(Kind.NAME)))
    found: list[list[str]] = [[] for _ in texts]
    for owner, name in zip(parts.rows_of(list(range(len(parts)))), parts.text().to_pylist(), strict=True):
        found[owner].append(name or "")
    return found
