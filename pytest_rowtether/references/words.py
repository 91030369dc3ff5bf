"""What the spelling of a row's name, or of the field or function that holds it, says about a use."""

import re
from functools import lru_cache

from pytest_rowtether.memo import remembered
from pytest_rowtether.tables.table import Table

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_INTEGER = re.compile(r"-?[0-9]{1,19}")
_PLACEHOLDER = re.compile(r"(new_?row|row|default|none|test|temp|new)?[_\d]*", re.IGNORECASE)
_PLURAL = re.compile(r"(?<=[^aeiou])ies$|(?<=ss|ch|sh)es$|(?<=x)es$|(?<=o)es?$|(?<=[^s])s$")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ID_WORDS = _set("id idx index key row no code uid tid")
_NAME_WORDS = _ID_WORDS | _set("name type ref value list array set get find map at by from to for of with in")
_TABLE_WORDS = _NAME_WORDS | _set(
    "dt cdt da st s f data table datatable db database base info struct structure def definition config entry"
)
_OTHER_MEANINGS = _set(
    "action attach axis blackboard bone caption category class comment curve debug desc description display error "
    "event field file folder function label log message montage notify param parameter path print profile property "
    "reason section slot socket tag text title tooltip url"
)
CHAIN_WORDS = _set("next prev previous parent prerequisite prereq pre")
"""A field that is named so leads to another row of its own table."""
NO_ROW = frozenset({"", "none", "0", "-1"})
"""Values that commonly stand for no row."""


@lru_cache(maxsize=8192)
def words_of(name: str) -> tuple[str, ...]:
    """In lower case and the singular, with no numbers: `RewardItemIDs2` gives reward, item and id."""
    words = (word.lower() for word in _WORD.findall(name.replace("IDs", "Ids")) if not word.isdigit())
    return tuple(_PLURAL.sub(lambda end: "y" * (end[0] == "ies"), word) or word for word in words)


@remembered
def topics_of(table: Table) -> dict[str, int]:
    """The words of its name and its row struct's. The last say what the rows are, and weigh 2; the others weigh 1."""
    names = table.name, table.row_struct.rpartition(".")[2]
    topics = {word: 1 for name in names for word in words_of(name) if word not in _TABLE_WORDS}
    return topics | dict.fromkeys(filter(None, map(topic_of, names)), 2)


def topic_of(label: str) -> str:
    """What a field or function is about: `item` for `RewardItemId` and for `AddItem`. Empty for `RowName`."""
    return next((word for word in reversed(words_of(label)) if word not in _TABLE_WORDS), "")


@lru_cache(maxsize=8192)
def telling_words(name: str) -> frozenset[str]:
    """Those that say what a thing is: `shop` and `item` for `DT_ShopItemData`."""
    return frozenset(words_of(name)) - _TABLE_WORDS


def says_id(label: str) -> bool:
    return not _ID_WORDS.isdisjoint(words_of(label)[-2:])


def says_link(label: str) -> bool:
    return says_id(label) or not CHAIN_WORDS.isdisjoint(words_of(label))


def says_row(label: str) -> bool:
    """As `RowName` and `GetDataTableRowFromName` do."""
    words = words_of(label)
    return "row" in words[-2:] or ("row" in words and _TABLE_WORDS.issuperset(words[words.index("row") :]))


def has_other_meaning(label: str) -> bool:
    """Whether it is named like the things that the engine looks up by name, or like text for people."""
    return not _OTHER_MEANINGS.isdisjoint(words_of(label)) and not says_id(label)


def is_integer(name: str) -> bool:
    return bool(_INTEGER.fullmatch(name))


def is_unusual_number(name: str, table_size: int = 0) -> bool:
    """Unlike a count or a round price, and too large to be a row just because a table is numbered from 1."""
    return is_integer(name) and int(name) >= max(100, 2 * table_size) and int(name) % 5 + (len(name) > 4) > 0


def is_placeholder(name: str) -> bool:
    """Such as the editor's `NewRow_3`, or a bare number."""
    return bool(_PLACEHOLDER.fullmatch(name))


def is_distinctive(name: str) -> bool:
    """Whether it is unlikely to stand anywhere by chance. One word of Latin letters is not."""
    if is_placeholder(name) or is_integer(name):
        return False
    if not name.isascii() and not re.search("[A-Za-z]", name):
        return len(name) >= 3
    return len(name) >= 5 and len(_WORD.findall(name)) >= 2
