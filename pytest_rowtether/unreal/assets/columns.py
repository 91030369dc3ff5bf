"""A table's fields: their types, learned from as few values as it takes, and their values, decoded on demand."""

from pytest_rowtether.unreal.assets.rows import RowIndex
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

    def _base(self, member: Member, tag: Tag) -> "Value | None":
        return member.item_base(member_base(self._struct.default, member), tag.index)

    def _learn_type(self, member: Member, tag: Tag) -> None:
        """Decode values until the type has no gaps: an empty array, for one, does not show its struct's members."""
        index, slot, base = self._index, member.slot, self._base(member, tag)
        if slot.bind(tag.type, index.package).is_settled():
            return
        for _, offsets in index.cells(tag):
            for payload in dict.fromkeys(tag.payloads(index.data, offsets)):
                slot.decode(payload, tag.type, base, index.package, 1)
                if slot.is_settled():
                    return

    def values(self, field: str) -> list[Value]:
        member = self._struct.members[field]
        default = member_base(self._struct.default, member)
        count = len(self._index.names)
        column: list[Value] = [NOT_STORED if default is None else default] * count
        items: dict[int, dict[int, Value]] = {}
        for tag in self._tags.get(member, []):
            for rows, offsets in self._index.cells(tag):
                values = self._decode(member, tag, offsets)
                if member.length == 1:
                    for row, value in zip(rows, values, strict=True):
                        column[row] = value
                else:
                    for row, value in zip(rows, values, strict=True):
                        items.setdefault(row, {})[tag.index] = value
        for row, item in items.items():
            column[row] = member.assemble(item, default)
        return column

    def _decode(self, member: Member, tag: Tag, offsets: list[int]) -> list[Value]:
        """Equal bytes are decoded once, and their rows share the value."""
        decode, base, package = member.slot.decode, self._base(member, tag), self._index.package
        payloads = tag.payloads(self._index.data, offsets)
        decoded = {payload: decode(payload, tag.type, base, package, 1) for payload in dict.fromkeys(payloads)}
        return list(map(decoded.__getitem__, payloads))
