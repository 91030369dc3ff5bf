"""The literals that likely named a row, and that a change turns into a name which is no row."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.counterparts import counterpart
from pytest_rowtether.project.code.index import CodeIndex
from pytest_rowtether.references import known_tables, words
from pytest_rowtether.references.mentions import evidence
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.use import Certainty
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import nearest
from pytest_rowtether.tables.table import Table


class Misspelt(NamedTuple):
    mention: Mention
    former: str
    """The row that stood in its place."""
    table: Table


def misspelt_uses(change: Change) -> Iterator[Misspelt]:
    before, after = change.before, change.after
    for old, new in (before.inventory.code, after.inventory.code), (before.inventory.scripts, after.inventory.scripts):
        for old_file, data in old.files.items():
            file = counterpart(old_file, before.site, after.site)
            if new.files.get(file, data) != data:
                yield from _in_file(change.scope, old, old_file, new, file)


def _in_file(scope: Scope, old: CodeIndex, old_file: str, new: CodeIndex, file: str) -> Iterator[Misspelt]:
    from pytest_rowtether.references.mentions.in_code import haystack_of, quoted_in, values_at

    tables = known_tables.all_tables(scope)
    fresh = quoted_in(new.files[file]) - (earlier := quoted_in(old.files[old_file]))
    if not (fresh := fresh - tables.homes(fresh).keys() - words.NO_ROW) or not tables.homes(earlier):
        return
    for literal, spots in haystack_of(new).literals_in(file, fresh):
        was, now = values_at(old, old_file, literal.spot), values_at(new, file, literal.spot)
        gone = tables.homes(was - now)
        is_only_edit = len(was - now) == len(now - was) == 1
        former = next(iter(gone), None) if is_only_edit else nearest(literal.value, gone, 80)
        for table in gone[former] if former else ():
            if former and any(_was_likely(former, each, haystack_of(new).neighbours(each), table) for each in spots):
                yield Misspelt(literal, table.names[table.find_row(former)].as_py(), table)
                break


def _was_likely(former: str, mention: Mention, neighbours: list[Set[str]], table: Table) -> bool:
    others = [values - words.NO_ROW - {mention.value.lower()} for values in neighbours]
    rows = known_tables.KnownTables([table]).homes(others[-1]).keys()
    groups = [evidence.Neighbours(len(values), values & rows, len(table)) for values in others]
    weight = evidence.weigh(former, mention.spot, groups, evidence.topicality(mention.spot, table) > 0)
    return weight is not None and weight.certainty is Certainty.LIKELY
