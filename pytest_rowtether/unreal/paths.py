"""Object paths such as `/Game/Data/DT_Items.DT_Items`, and the names of fields."""

import re
from functools import lru_cache

_BLUEPRINT_SUFFIX = re.compile(r"_\d+_[0-9A-Fa-f]{32}$")
SUBSCRIPT = re.compile(r"\[[^\]]*\]")
"""An index or a map's key in a field path."""


@lru_cache(maxsize=8192)
def object_path(reference: str) -> str:
    """The bare path in any spelling of a reference, such as `Texture2D'"/Game/UI/Axe"'`; `None` if it is null."""
    path = reference.strip().strip('"')
    if path.endswith("'") and path.count("'") > 1:
        path = path[path.index("'") + 1 : -1].strip('"')
    if path.lower() in ("", "none"):
        return "None"
    name = path.rpartition("/")[2]
    return f"{path}.{name}" if path.startswith("/") and "." not in name else path


@lru_cache(maxsize=8192)
def package_of(reference: str) -> str:
    folder, slash, name = object_path(reference).rpartition("/")
    return folder + slash + name.partition(".")[0]


def short_name(reference: str) -> str:
    return package_of(reference).rpartition("/")[2]


@lru_cache(maxsize=8192)
def field_key(name: str) -> str:
    """What two spellings of one field have in common."""
    return "".join(_BLUEPRINT_SUFFIX.sub("", name.strip()).split()).lower()
