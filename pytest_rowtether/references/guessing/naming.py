"""What the names of a field and of tables say about where the field points."""

from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.readings import Reading
from pytest_rowtether.references.guessing.targets import id_fields
from pytest_rowtether.references.mentions import evidence
from pytest_rowtether.tables.table import Table


def topicality(reading: Reading, table: Table) -> int:
    """2 if the field is named after the table's rows, 1 if it is loosely, and else 0."""
    if direct := evidence.topicality(reading.spot, table):
        return direct
    if table.package == reading.table.package and evidence.topic_at(reading.spot) in words.CHAIN_WORDS:
        return 2
    return int(any(words.topics_of(table).get(word) == 2 for word in reading.label_words))


def brevity(table: Table) -> int:
    """Fewer words in a table's name are better, so that DT_Items comes before DT_Items_Old."""
    return -len(words.telling_words(table.name))


def closeness(reading: Reading, table: Table) -> tuple[int, int]:
    """`ItemId` is named after DT_Items more closely than after DT_ShopItems, and after that than DT_ItemStats."""
    return evidence.topicality(reading.spot, table), brevity(table)


def kinship(reading: Reading, table: Table) -> int:
    """How many words two tables' names share, the field's apart. Arena_Waves points into Arena_Bosses, not Bosses."""
    if table.package == reading.table.package:
        return 0
    return len(words.telling_words(table.name) & words.telling_words(reading.table.name) - reading.label_words)


def extends(table: Table, other: Table) -> bool:
    """As DT_MonsterStats does DT_Monsters."""
    return frozenset() < words.telling_words(other.name) < words.telling_words(table.name)


def is_own_id(reading: Reading) -> bool:
    """A tree's `ParentId` is no id of its own, even if some roots name themselves."""
    is_id = reading.outline.repeats_row_names or (
        reading.path in id_fields(reading.table) and reading.tally.distinct * 4 >= len(reading.table) * 3
    )
    return is_id and words.CHAIN_WORDS.isdisjoint(reading.label_words)


def may_name_own_rows(reading: Reading) -> bool:
    """`UpgradedItemId` may in DT_ShopItems. A bare `ItemId` there is the row's own id, or a row of another table."""
    own = words.telling_words(f"{reading.spot.context} {reading.spot.label}")
    return not (words.says_id(reading.spot.label) and own <= words.topics_of(reading.table).keys())
