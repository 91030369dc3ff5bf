"""Where a single value stands: in which column, property, pin, argument or setting."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pytest_rowtether.unreal import syntax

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
