"""The three-way merge of tables by row, cell and struct member. It finds what to take; its callers apply that."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, Protocol, Self, TypeVar

from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import HANDLE_TABLES, STRUCT_TYPE

_HANDLES = [{field_key(table), "rowname"} for table in HANDLE_TABLES.values()]


class Mergeable(Protocol):
    """A table, a row, a cell or a member, as one version has it."""

    @property
    def name(self) -> str: ...

    @property
    def members(self) -> Mapping[str, Self] | None:
        """Its parts, by keys that all versions share. None if it is one value, as a list is."""

    @property
    def is_blank(self) -> bool:
        """Whether it says the same as leaving it out."""

    @property
    def is_json(self) -> bool:
        """Whether its members are written in JSON, and so cannot stand among those in the engine's syntax."""

    def equals(self, other: Self) -> bool: ...


Version = TypeVar("Version", bound=Mergeable)


@dataclass(frozen=True)
class Spot(Generic[Version]):
    """One place in a table, with what each version has there. None where a version has nothing."""

    base: Version | None
    ours: Version | None
    theirs: Version | None
    path: tuple[str, ...] = ()
    """The keys of the row, the field and the members that lead here."""
    parent: "Spot[Version] | None" = None

    @property
    def names(self) -> list[str]:
        """The path as people write it."""
        part = self.theirs or self.ours or self.base
        return [*self.parent.names, part.name] if self.parent and part else []

    def inner(self) -> "Iterator[Spot[Version]]":
        base, ours, theirs = (_members(part) for part in (self.base, self.ours, self.theirs))
        for key in {**theirs, **base}:
            if not are_same(base.get(key), theirs.get(key)):
                yield Spot(base.get(key), ours.get(key), theirs.get(key), (*self.path, key), self)


@dataclass
class Merge(Generic[Version]):
    edits: list[Spot[Version]] = field(default_factory=list)
    """Where only theirs differs from the base."""
    conflicts: list[Spot[Version]] = field(default_factory=list)
    """Where both differ from the base, and from each other."""


def merge_tables(base: Version, ours: Version, theirs: Version) -> Merge[Version]:
    """What ours lacks of theirs. Two new rows of one name conflict unless they are the same."""
    merge: Merge[Version] = Merge()
    our_columns, their_columns = _Columns(base, ours), _Columns(base, theirs)

    def visit(spot: Spot[Version]) -> None:
        is_row = len(spot.path) == 1
        if are_same(spot.ours, spot.theirs):
            return
        if _can_be_split(spot):
            for inner in spot.inner():
                visit(inner)
        elif are_same(spot.base, spot.ours) or (is_row and not spot.theirs and our_columns.explain(spot.path[0])):
            merge.edits.append(spot)
        elif not (is_row and not spot.ours and their_columns.explain(spot.path[0])):
            merge.conflicts.append(spot)

    for row in Spot(base, ours, theirs).inner():
        visit(row)
    return merge


def are_same(one: Version | None, other: Version | None) -> bool:
    if one is None or other is None:
        return all(part is None or part.is_blank for part in (one, other))
    return one.equals(other)


def part_at(table: Version | None, path: Iterable[str]) -> Version | None:
    for key in path:
        table = _members(table).get(key)
    return table


def merged_order(
    base: Iterable[str], ours: Collection[str], theirs: Collection[str], kept: Collection[str]
) -> list[str]:
    """Puts the `kept` keys in our order or, if only they moved any, in theirs. A new key follows its neighbour."""
    shared = dict.fromkeys(key for key in base if key in ours and key in theirs)
    has_ours, has_theirs = ([key for key in side if key in shared] != [*shared] for side in (ours, theirs))
    lead, other = (theirs, ours) if has_theirs and not has_ours else (ours, theirs)
    following: defaultdict[str | None, list[str]] = defaultdict(list)
    anchor = None
    for key in filter(kept.__contains__, other):
        if key in lead:
            anchor = key
        else:
            following[anchor].append(key)
    order, waiting = [], following[None]
    for key in filter(kept.__contains__, lead):
        if key in other:  # The other side's new keys wait for the lead's that were added in the same place.
            order += waiting
            waiting = following[key]
        order.append(key)
    return order + waiting


def _members(part: Version | None) -> Mapping[str, Version]:
    return (part and part.members) or {}


def _can_be_split(spot: Spot[Version]) -> bool:
    """Half of one handle does not fit half of another, nor do the members of two InstancedStructs of other types."""
    parts = spot.base, spot.ours, spot.theirs
    if any(part is None or part.members is None for part in parts):
        return False
    if len({part.is_json for part in parts if part}) > 1:
        return False
    if len(spot.path) == 1:
        return True
    owner = spot.parent and spot.parent.theirs
    if owner and owner.is_json and spot.base and spot.theirs and spot.base.name != spot.theirs.name:
        return False  # Its members alone would not bring its new name.
    if are_same(spot.base, spot.ours):
        return True
    first, *others = (_members(part).get(field_key(STRUCT_TYPE)) for part in parts)
    return {key for part in parts for key in _members(part)} not in _HANDLES and all(
        are_same(first, other) for other in others
    )


@dataclass
class _Columns(Generic[Version]):
    """The columns that one side added or deleted. That is no edit of a row which the other side deleted."""

    base: Version
    side: Version

    def explain(self, row: str) -> bool:
        """Whether the side's row differs from the base's in nothing else."""
        old, new = _members(self.base).get(row), _members(self.side).get(row)
        if not (old and new and old.members and new.members):
            return False
        return all(spot.path[0] in self._changed for spot in Spot(old, None, new).inner())

    @cached_property
    def _changed(self) -> set[str]:
        """A field that one row alone fills is that row's own."""
        old, new = (
            [(key, cell.is_blank) for row in _members(table).values() for key, cell in _members(row).items()]
            for table in (self.base, self.side)
        )
        filled = Counter(key for key, is_blank in (*old, *new) if not is_blank)
        return {key for key in {key for key, _ in old} ^ {key for key, _ in new} if filled[key] > 1}
