"""Structs that are stored as tags, with what a row leaves out filled in from the defaults."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from pytest_rowtether import limits
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.assets.codec import WORTH_BATCHING, Budget, Codec, CodecFactory, Context, Slot, mismatch
from pytest_rowtether.unreal.assets.cursor import Undecodable
from pytest_rowtether.unreal.assets.package import PackageCursor
from pytest_rowtether.unreal.assets.tags import PropertyType, Tag, read_object_tags, read_tags
from pytest_rowtether.unreal.assets.template import Template
from pytest_rowtether.unreal.values import NO_CPP_DEFAULT, FieldType, Kind, Unknown, Value

TOO_WIDE = f"it has more than {limits.COLUMNS:,} fields"
NOT_STORED = Unknown("the asset does not store it")

_LONGEST_BATCHED = 4096
_BLUEPRINT_NAME = re.compile(r"(.+)_\d+_([0-9A-Fa-f]{32})")


@dataclass(slots=True, eq=False)
class Member:
    name: str
    slot: Slot
    stored_name: str = ""
    length: int = 1
    """Above 1 for a C-style array."""
    redirected_from: str = ""

    def item_base(self, base: "Value | None", index: int) -> "Value | None":
        """The default of one place in a C-style array."""
        if self.length == 1 or not isinstance(base, list):
            return base
        return base[index] if index < len(base) else NOT_STORED

    def assemble(self, items: dict[int, Value], base: "Value | None") -> Value:
        """A C-style array from the values of its tags, by index."""
        values = (items[index] if index in items else self.item_base(base, index) for index in range(self.length))
        return [NOT_STORED if value is None else value for value in values]


class TaggedStruct(Codec):
    """A struct with no definition at hand, whose members are learned from its values."""

    def __init__(self, name: str, make: CodecFactory, missing: str = "", rename: Callable[[str], str] = str) -> None:
        """`rename` applies the Core Redirects of the struct's fields."""
        self.name = name
        self.members: dict[str, Member] = {}
        self.default: dict[str, Value] | Unknown | None = Unknown(missing) if missing else None
        """What a value is a change to, where no field gives another default. C++ structs are stored whole."""
        self._make, self._rename = make, rename
        self._by_stored_name: dict[str, Member] = {}
        self._seen_whole = False
        self._settled = False

    def member_for(self, tag: Tag) -> Member | None:
        """None if the engine would drop the tag."""
        if tag.is_skipped:
            return None
        member = self._by_stored_name.get(tag.name) or self._learn(tag.name)
        if tag.index >= member.length:
            member.length = tag.index + 1
        return member

    def _learn(self, stored_name: str) -> Member:
        if len(self.members) >= limits.COLUMNS:
            raise Undecodable(TOO_WIDE)
        member = Member(self._rename(stored_name), Slot(self._make))
        if member.name != stored_name:
            member.redirected_from = stored_name
        if suffixed := _BLUEPRINT_NAME.fullmatch(stored_name):
            member.stored_name = stored_name
            if suffixed[1] not in self.members:
                member.name = suffixed[1]
            if self.default is None:
                self.default = Unknown("its default is in a Blueprint struct that is not known")
        self.members.setdefault(member.name, member)
        return self._by_stored_name.setdefault(stored_name, self.members[member.name])

    def read(self, cursor: PackageCursor, stored: PropertyType, base: "Value | None") -> Value:
        if stored.kind != "StructProperty":
            raise mismatch(stored)
        try:
            tags = read_tags(cursor)
        except Undecodable as error:
            name = self.name or "its struct"
            raise Undecodable(f"{name} has a storage format of its own, or is damaged ({error})") from None
        return self.from_tags(cursor, tags, base)

    def read_many(self, payloads: list[bytes], context: Context) -> Iterable[tuple[bytes, Value]]:
        """Payloads of one length nearly always have the same tags, and are then decoded member by member."""
        if context.stored.kind != "StructProperty":
            return
        for length, group in groupby(sorted(payloads, key=len), key=len):
            alike = list(group)
            if len(alike) < WORTH_BATCHING or length > _LONGEST_BATCHED:
                continue
            cursor = PackageCursor(alike[0], context.package, context.depth)
            tags = read_tags(cursor)
            cursor.expect_end()
            template = Template()
            for tag, offset in tags:
                template.add_tag(tag, tag.size(cursor.data, offset))
            template.add_bytes(cursor.data[len(template) :])
            del alike[template.count_fitting(alike) :]
            joined = PackageCursor(b"".join(alike), context.package, context.depth)
            structs = self._from_repeated_tags(joined, tags, context.base, range(0, joined.end, length))
            yield from zip(alike, structs, strict=True)

    def from_tags(self, cursor: PackageCursor, tags: list[tuple[Tag, int]], base: "Value | None") -> dict[str, Value]:
        return self._from_repeated_tags(cursor, tags, base, range(1))[0]

    def _from_repeated_tags(
        self, cursor: PackageCursor, tags: list[tuple[Tag, int]], base: "Value | None", shifts: range
    ) -> list[dict[str, Value]]:
        """One struct for each shift of the tags' offsets."""
        found = [(member, tag, offset) for tag, offset in tags if (member := self.member_for(tag))]
        if base is None:
            base = self.default
            self._seen_whole |= base is None
        structs = [{} if base is None else self._defaults(base)]
        structs += [structs[0].copy() for _ in shifts[1:]]
        array_items: dict[Member, dict[int, list[Value]]] = {}
        for member, tag, offset in found:
            item_base = member.item_base(member_base(base, member), tag.index)
            payloads = tag.payloads(cursor.data, range(offset, offset + shifts.stop, shifts.step))
            values = member.slot.decode_all(payloads, Context(tag.type, item_base, cursor.package, cursor.depth + 1))
            for struct, value in zip(structs, values, strict=True):
                struct[member.name] = value
            if member.length > 1:
                array_items.setdefault(member, {})[tag.index] = values
        for member, items in array_items.items():
            for place, struct in enumerate(structs):
                own = {index: values[place] for index, values in items.items()}
                struct[member.name] = member.assemble(own, member_base(base, member))
        return structs

    def _defaults(self, base: Value) -> dict[str, Value]:
        if isinstance(base, dict):
            return {name: base.get(name, NO_CPP_DEFAULT) for name in list(self.members)}
        return dict.fromkeys(list(self.members), base if isinstance(base, Unknown) else NO_CPP_DEFAULT)

    def parse(self, text: str, depth: int) -> Value:
        given = {}
        for name, item in syntax.split(text or "()"):
            if name and (member := self._member_in_text(name)):
                given[member.name] = member.slot.parse(item, depth)
        if not given:
            return NO_CPP_DEFAULT if self.default is None else self.default
        return self._defaults(self.default or NO_CPP_DEFAULT) | given

    def _member_in_text(self, name: str) -> Member | None:
        return self._by_stored_name.get(name) or self._learn(name)

    def describe(self, budget: Budget, depth: int) -> FieldType:
        members = {}
        for name, member in self.members.items():
            described = member.slot.describe(budget, depth)
            if member.length > 1:
                described = FieldType(Kind.ARRAY, element=described)
            if member.stored_name:
                default = self.default.get(name) if isinstance(self.default, dict) else None
                described = replace(described, stored_name=member.stored_name, default=default)
            if member.redirected_from:
                described = replace(described, redirected_from=member.redirected_from)
            members[name] = described
        return FieldType(Kind.STRUCT, self.name, members)

    def is_settled(self) -> bool:
        if not self._settled and self._seen_whole:
            self._settled = all(member.slot.is_settled() for member in self.members.values())
        return self._settled


class DeclaredStruct(TaggedStruct):
    """A struct whose members are known beforehand: a Blueprint struct, or one of a few in the engine."""

    def __init__(self, name: str, make: CodecFactory, members: list[Member]) -> None:
        super().__init__(name, make)
        self.members = {member.name: member for member in members}
        self._by_identity = {_identity(member.stored_name or member.name): member for member in members}
        self._by_stored_name = {member.stored_name or member.name: member for member in members}
        self._seen_whole = True

    def member_for(self, tag: Tag) -> Member | None:
        return None if tag.is_skipped or tag.index else self._declared(tag.name)

    def _member_in_text(self, name: str) -> Member | None:
        return self._declared(name) or self.members.get(name)

    def _declared(self, stored_name: str) -> Member | None:
        return self._by_stored_name.get(stored_name) or self._by_identity.get(_identity(stored_name))


def read_properties(cursor: PackageCursor, make: CodecFactory) -> dict[str, Value]:
    """An export's properties. This leaves the cursor at the payload of the export's class."""
    return TaggedStruct("", make).from_tags(cursor, read_object_tags(cursor), None)


def member_base(base: "Value | None", member: Member) -> "Value | None":
    return base.get(member.name, NO_CPP_DEFAULT) if isinstance(base, dict) else base


def _identity(stored_name: str) -> str:
    """The Guid in a Blueprint member's name, which outlasts a rename."""
    suffixed = _BLUEPRINT_NAME.fullmatch(stored_name)
    return (suffixed[2] if suffixed else stored_name).lower()
