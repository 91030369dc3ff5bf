"""A table's fields: their types, learned from as few values as it takes, and their values, decoded on demand."""

from copy import copy

from pytest_rowtether.unreal.assets.codec import Context
from pytest_rowtether.unreal.assets.package import Package
from pytest_rowtether.unreal.assets.rows import RowIndex
from pytest_rowtether.unreal.assets.stored import TagPlaces
from pytest_rowtether.unreal.assets.structs import NOT_STORED, Member, TaggedStruct, member_base
from pytest_rowtether.unreal.assets.tags import Tag
from pytest_rowtether.unreal.values import Value


class Columns:
    def __init__(self, index: RowIndex, struct: TaggedStruct) -> None:
        self._index = index
        self._struct = struct
        self._tags: dict[Member, list[Tag]] = {}
        for tag in index.tags:
            if member := struct.member_for(tag):
                self._tags.setdefault(member, []).append(tag)
        for member, tags in self._tags.items():
            for tag in tags:
                self._learn_type(member, tag)

    def _context(self, member: Member, tag: Tag, package: Package | None = None) -> Context:
        base = member.item_base(member_base(self._struct.default, member), tag.index)
        return Context(tag.type, base, package or self._index.package, 1)

    def _learn_type(self, member: Member, tag: Tag) -> None:
        """Decode values until the type has no gaps: an empty array, for one, does not show its struct's members."""
        index, slot, context = self._index, member.slot, self._context(member, tag)
        if slot.bind(tag.type, index.package).is_settled():
            return
        for _, offsets in index.cells(tag):
            for payload in dict.fromkeys(tag.payloads(index.data, offsets)):
                slot.decode(payload, context)
                if slot.is_settled():
                    return

    def _showing_keys(self) -> Package:
        package = copy(self._index.package)
        package.shows_text_keys = True
        return package

    def keyed_values(self, field: str) -> list[Value]:
        return self.values(field, self._showing_keys())

    def places(self, field: str, is_keyed: bool) -> TagPlaces | None:
        member = self._struct.members[field]
        if member.length > 1 or len(tags := self._tags.get(member, [])) != 1:
            return None
        batches = list(self._index.batches(tags[0]))
        loose_rows = batches[0][0]  # Only one of these could have a tag twice.
        if len(set(loose_rows)) < len(loose_rows) or sum(len(rows) for rows, _, _ in batches) != len(self._index.names):
            return None
        context = self._context(member, tags[0], self._showing_keys() if is_keyed else None)
        return TagPlaces(self._index.data, tags[0], batches, lambda some: member.slot.decode_all(some, context))

    def values(self, field: str, package: Package | None = None) -> list[Value]:
        member = self._struct.members[field]
        default = member_base(self._struct.default, member)
        count = len(self._index.names)
        column: list[Value] = [NOT_STORED if default is None else default] * count
        items: dict[int, dict[int, Value]] = {}
        for tag in self._tags.get(member, []):
            context = self._context(member, tag, package)
            for rows, offsets in self._index.cells(tag):
                values = member.slot.decode_all(tag.payloads(self._index.data, offsets), context)
                if member.length == 1:
                    for row, value in zip(rows, values, strict=True):
                        column[row] = value
                else:
                    for row, value in zip(rows, values, strict=True):
                        items.setdefault(row, {})[tag.index] = value
        for row, item in items.items():
            column[row] = member.assemble(item, default)
        return column
