"""A plain value that may name a row, and the spot that it stands in."""

from collections.abc import Iterable, Set
from typing import NamedTuple, Protocol

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.spots import Spot
from pytest_rowtether.results.use import Certainty, Origin, Use
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.unreal.paths import field_key


class Mention(NamedTuple):
    value: str
    spot: Spot
    origin: Origin
    file: str
    field: str
    """Where it stands, for people: a cell's label, an object and property, a call or a setting."""
    line: int | None = None
    table: str | None = None
    """For a cell, the path of its table."""
    row: str | None = None
    in_table: str = ""
    """The package of the table that a Blueprint node looks it up in, if the node says."""
    in_struct: str = ""
    """The row struct that C++ looks it up as, in lower case and with no prefix."""
    span: tuple[int, int] | None = None
    """As `Use.span`."""

    def as_use(self, target: str, certainty: Certainty, *, broken: bool) -> Use:
        """`target` is the path of the table that it is taken to name a row of."""
        return Use(
            table_path=self.table,
            row=self.row,
            field=self.field,
            target=target,
            target_row=self.value,
            origin=self.origin,
            certainty=certainty,
            broken=broken,
            file=self.file,
            line=self.line,
            span=self.span,
        )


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
        """The folded values at its spot: those closest to it first, then those of other files too."""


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


def search_word(spot: Spot) -> str:
    """What a file must hold to have the spot."""
    return field_key(spot.label.removesuffix("Tag") if spot.detail.endswith("TagName") else spot.label)
