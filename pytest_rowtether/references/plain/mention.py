"""A plain value that may name a row, and the spot that it stands in."""

import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from typing import NamedTuple, Protocol

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.results.use import Origin
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.paths import field_key

LONGEST_NAME = 200
_TEXT_MACRO = re.compile(r"(NSLOCTEXT|LOCTEXT|INVTEXT|LOCTABLE)\(")


class Spot(NamedTuple):
    """A column, property, pin, argument or setting. Its values tend to be rows of one table, or not to be rows."""

    label: str
    """The name of the field, variable, pin or function. Empty if nothing names it."""
    context: str = ""
    """The name of what it belongs to, such as a pin's function. It speaks if the label says only `Id`."""
    detail: str = ""
    """Whatever else tells it from other spots, such as an argument's position."""
    is_foreign: bool = False
    """The engine gives its values a meaning of its own, as with a log's text or a component's name."""
    is_shared: bool = False
    """Unrelated values pass through it, as with `==` in a Blueprint, so they say nothing about each other."""


class Mention(NamedTuple):
    value: str
    spot: Spot
    origin: Origin
    file: str
    field: str
    """Where it stands, for people: a cell's label, an object and property, a call or a setting."""
    line: int | None = None
    table: str | None = None
    """For a cell, the package of its table."""
    row: str | None = None
    in_table: str = ""
    """The package of the table that a Blueprint node looks it up in, if the node says."""
    in_struct: str = ""
    """The row struct that C++ looks it up as, in lower case and with no prefix."""


class NotDecoded(Unavailable):
    """An object in an asset may mention a row, and cannot be decoded."""

    code = "undecoded"

    def __str__(self) -> str:
        return f"{super().__str__()}; look at it in the editor, or list the file in the profile's skipPaths"


class Haystack(Protocol):
    """One kind of file that can hold mentions."""

    def find(self, keys: Set[str], topics: Set[str]) -> list[Mention]:
        """The mentions of some folded names. A number may be left out where no name nearby has one of the topics."""

    def neighbours(self, mention: Mention) -> list[Set[str]]:
        """The folded values at its spot: those closest to it first, then those of a wider circle."""


def by_key(mentions: Iterable[Mention]) -> dict[str, list[Mention]]:
    found: dict[str, list[Mention]] = {}
    for mention in mentions:
        found.setdefault(fold_word(mention.value), []).append(mention)
    return found


def by_spot(mentions: Iterable[Mention]) -> dict[Spot, set[str]]:
    found: dict[Spot, set[str]] = {}
    for mention in mentions:
        found.setdefault(mention.spot, set()).add(fold_word(mention.value))
    return found


def spot_at(path: str, detail: str = "") -> Spot:
    """For a field path with no indices, such as `Loot.Item` or `Prices.Key`."""
    *above, last = path.split(".")
    if above and last in ("Key", "Value", "TagName"):
        *above, owner = above
        # A tag is a name in its own right, and a map's key need not be an id.
        return Spot(owner + "Tag" * (last == "TagName"), "".join(above[-1:]), f"{detail} {last}")
    return Spot(last, "".join(above[-1:]), detail)


def values_in(text: str, path: str) -> Iterator[tuple[str, str]]:
    """The path and text of each single value in Unreal's text syntax."""
    if not text.startswith("("):
        if not _TEXT_MACRO.match(text):
            yield path, syntax.unquote(text)
        return
    with suppress(syntax.Malformed):  # Then it is prose in parentheses, of which a name would only be a part.
        for name, item in syntax.split(text):
            yield from values_in(item, f"{path}.{name}" if name else path)


def search_word(spot: Spot) -> str:
    """What a file must hold to have the spot."""
    return field_key(spot.label.removesuffix("Tag") if spot.detail.endswith("TagName") else spot.label)
