"""One place that names a row."""

from dataclasses import dataclass
from enum import StrEnum

from pytest_rowtether.results.review import Data

NEVER_SEEN = "A row's name that the game puts together while it runs cannot be seen."


class Origin(StrEnum):
    HANDLE = "handle"
    """A row handle in a table's cell."""
    RULE = "rule"
    """A cell that a column rule declares to name rows."""
    ASSET_HANDLE = "assetHandle"
    """A row handle that an asset's header lists."""
    HOLDER = "holder"
    """An asset's reference to a whole table, or to a data asset that is a row."""
    CELL = "cell"
    PROPERTY = "property"
    """A Blueprint's default, or a property of an actor or a data asset."""
    PIN = "pin"
    CODE = "code"
    CONFIG = "config"


class Certainty(StrEnum):
    CERTAIN = "certain"
    LIKELY = "likely"
    POSSIBLE = "possible"


@dataclass(slots=True, kw_only=True)
class Use(Data):
    table_path: str | None = None
    """The table that holds the use, if a table does."""
    row: str | None = None
    field: str | None = None
    """In a table, the field with its place in any collection. Elsewhere, the object and property, pin or setting."""
    target: str | None
    """The path of the table that it names a row of, which may be a composite. None if that cannot be told."""
    target_row: str
    """As it is written."""
    origin: Origin
    certainty: Certainty = Certainty.CERTAIN
    declared: bool = False
    """Whether a column rule declares it."""
    available: bool = True
    """Whether the target could be read."""
    broken: bool | None
    """Whether the target lacks the row. None if that cannot be told."""
    file: str
    line: int | None = None
    span: tuple[int, int] | None = None
    """In code, the offsets of the bytes that spell the name, if one plain literal does. UTF-16 is counted as UTF-8."""
