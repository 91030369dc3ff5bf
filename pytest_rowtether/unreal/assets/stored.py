"""What the reader gives for a table of any kind."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pytest_rowtether.unreal.assets.tags import Tag
from pytest_rowtether.unreal.values import FieldType, TableKind, Value


class TagPlaces(NamedTuple):
    """Where each row has the one tag of a field, for a caller that can cut out many values faster than Python can."""

    data: bytes
    tag: Tag
    batches: "list[tuple[array[int], array[int], int]]"
    """Some rows, an offset for each, and how far the tag lies behind that."""
    decode: Callable[[list[bytes]], list[Value]]


@dataclass(frozen=True, slots=True)
class StoredTable:
    kind: TableKind
    row_names: list[str]
    row_type: FieldType
    column: Callable[[str], list[Value]]
    """Decodes one member of `row_type` for every row. Rows can share a value, so change none in place."""
    keyed_column: Callable[[str], list[Value]]
    """The same, with each localisable text as `NSLOCTEXT("namespace", "key", "wording")`."""
    row_struct: str = ""
    """Its object path, after redirects."""
    parents: list[str] | None = None
    """A composite's parent packages. Its own rows are only a cache, and go stale."""
    namespace: str = ""
    """A string table's."""
    source_file: str = ""
    source_md5: str = ""
    key_field: str = ""
    ignore_extra_fields: bool = False
    preserve_existing_values: bool = False
    missing_types: Sequence[str] = ()
    """A clause for each Blueprint struct or enum that could not be loaded."""
    row_struct_missing: bool = False
    """If so, there may be more fields than the rows show."""
    row_struct_unset: bool = False
    """The table names no row struct, so the engine loads none of its values."""
    may_hold_deleted_entries: bool = False
    """The asset has the name of an entry that its Blueprint enums lack."""
    as_saved: Callable[[], tuple[FieldType, Callable[[str], list[Value]]]] | None = None
    """For a table that uses Blueprint types: its row type and columns as the file has them, read without those."""
    references: Callable[[], dict[str, str]] = dict
    """Gives the objects that it refers to with their classes, by their paths in lower case."""
    places: Callable[[str, bool], TagPlaces | None] | None = None
    """A quicker way to `column` or, given True, to `keyed_column`. It gives None unless every row has the field."""
