"""Finds the mentions of some rows, and weighs each against the table and against other tables that have the name."""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.spots import Spot
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references import known_tables, words
from pytest_rowtether.references.mentions import evidence
from pytest_rowtether.references.mentions.evidence import Fit, Neighbours, Weighed, Weight
from pytest_rowtether.references.mentions.in_assets import Assets
from pytest_rowtether.references.mentions.in_code import haystack_of
from pytest_rowtether.references.mentions.in_config import Config
from pytest_rowtether.references.mentions.in_tables import Tables, all_columns
from pytest_rowtether.references.mentions.mention import Haystack, Mention
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Certainty, Origin
from pytest_rowtether.rules.outcome import file_gap
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.table import Table

_NEIGHBOURS = 64
"""So many of a spot's values are enough to tell what it holds."""


class Sightings(NamedTuple):
    """What a search for some rows found, and the files that it could not look into."""

    weighed: list[Weighed]
    gaps: list[Gap]


@remembered
def _assets(scope: Scope) -> Assets | None:
    return Assets(scope.project) if Part.ASSETS in scope.parts else None


@remembered
def _haystacks(scope: Scope) -> list[Haystack]:
    inventory = scope.project.inventory
    found: list[Haystack] = [Tables(scope, known_tables.all_tables(scope).tables)]
    found += map(haystack_of, (inventory.code, inventory.scripts) if Part.CODE in scope.parts else ())
    found += [Config(inventory.texts(Part.CONFIG).files)] if Part.CONFIG in scope.parts else []
    return [*found, assets] if (assets := _assets(scope)) else found


@remembered
def _topics(scope: Scope) -> set[str]:
    """What the rows of each table are."""
    return {words.topic_of(table.name) for table in known_tables.all_tables(scope).tables} - {""}


def search(scope: Scope, table: Table, rows: Sequence[str], former: Table | None = None) -> Sightings:
    """`former` is an earlier version of the table, whose rows count as its own."""
    keys = set(map(fold_word, rows)) - {"", "none"}
    if not keys:
        return Sightings([], [])
    target = _Target(scope, table, former)
    mentions = [(haystack, each) for haystack in _haystacks(scope) for each in haystack.find(keys, target.topics)]
    assets, project = _assets(scope), scope.project
    gaps = assets.gaps(keys) if assets else []
    scripts = project.inventory.script_texts.unread if Part.CODE in scope.parts else []
    gaps += [
        file_gap(project, each.file, each.error) for each in scripts if each not in project.inventory.hidden_plugins
    ]
    return Sightings(_strongest(target.weigh(mentions, keys)), gaps)


def _strongest(weighed: Iterable[Weighed]) -> list[Weighed]:
    """A constant in code is weighed at each spot where it is used, and is one use."""
    ranks, best = list(Certainty), dict[object, Weighed]()
    for number, each in enumerate(weighed):
        mention = each.mention
        key = (mention.file, mention.line, mention.span, mention.value) if mention.origin is Origin.CODE else number
        best[key] = min(best.get(key, each), each, key=lambda one: ranks.index(one.verdict.certainty))
    return list(best.values())


def _some_of(values: Set[str]) -> Set[str]:
    return set(sorted(values)[:: len(values) // _NEIGHBOURS + 1])


class _Target:
    """The table that is asked about, as it is and as it was."""

    def __init__(self, scope: Scope, table: Table, former: Table | None) -> None:
        self._scope, self._table = scope, table
        self.topics = words.topics_of(table).keys()
        versions = [table, former or table]
        with suppress(Unavailable):  # It is deleted.
            versions.append(scope.project.table(table.package))
        self._versions = list(dict.fromkeys(versions))
        self._packages = {leaf.package.lower() for version in versions for leaf in (version, *version.leaves())}

    def weigh(self, mentions: list[tuple[Haystack, Mention]], keys: Set[str]) -> Iterator[Weighed]:
        neighbours: dict[tuple[str, Spot], list[Set[str]]] = {}
        for haystack, mention in mentions:
            if (mention.file, mention.spot) not in neighbours:
                neighbours[mention.file, mention.spot] = list(map(_some_of, haystack.neighbours(mention)))
        values = set(keys).union(*(group for groups in neighbours.values() for group in groups))
        homes = known_tables.all_tables(self._scope).homes(values)
        rows = {*keys, *known_tables.KnownTables(self._versions).homes(values)}
        weighed: dict[tuple[str, Spot, str, str], tuple[Weight | None, Fit, dict[Table, Fit]]] = {}
        for _, mention in mentions:
            case = mention.file, mention.spot, mention.value, mention.in_table
            if case not in weighed:
                weighed[case] = self._weigh(mention, neighbours[case[:2]], rows, homes)
            verdict, fit, rivals = weighed[case]
            if verdict:
                yield Weighed(mention, verdict, fit, rivals)

    def _weigh(
        self, mention: Mention, neighbours: list[Set[str]], rows: Set[str], homes: dict[str, list[Table]]
    ) -> tuple[Weight | None, Fit, dict[Table, Fit]]:
        key, spot = fold_word(mention.value), mention.spot
        others = [values - words.NO_ROW - {key} for values in neighbours]
        groups = [Neighbours(len(values), values & rows, len(self._table)) for values in others]
        fit = Fit(len(groups[-1].rows), evidence.topicality(spot, self._table))
        rivals = {
            rival: Fit(
                sum(rival in homes.get(value, ()) for value in others[-1]),
                evidence.topicality(spot, rival),
            )
            for rival in homes.get(key, ())
            if rival.package.lower() not in self._packages
        }
        if mention.table and spot in self._id_columns:
            return None, fit, rivals
        if (is_ours := self._is_looked_up_here(mention)) is not None:
            sure = evidence.POSSIBLE if spot.is_foreign else Weight(Certainty.CERTAIN)
            return sure if is_ours else None, fit, rivals
        verdict = evidence.weigh(mention.value, spot, groups, fit.topicality > 0)
        if verdict and verdict.sign is evidence.Sign.NAME and evidence.topic_at(spot) in _topics(self._scope):
            return evidence.POSSIBLE, fit, rivals  # The spot is named after another table.
        is_outdone = any(
            each > fit and not known_tables.share_a_struct(self._table, rival) for rival, each in rivals.items()
        )
        return evidence.POSSIBLE if verdict and is_outdone else verdict, fit, rivals

    @cached_property
    def _id_columns(self) -> set[Spot]:
        """Those that repeat the rows' names, or once did. When rows get new keys, a new column may keep the old."""
        leaves = (leaf for version in self._versions for leaf in version.leaves())
        columns = [column for leaf in leaves for column in all_columns(self._scope, leaf)]
        own = {column.spot for column in columns if column.table in self._table.leaves()}
        return {column.spot for column in columns if column.repeats_row_names or column.spot not in own}

    def _is_looked_up_here(self, mention: Mention) -> bool | None:
        """None unless the mention says which table, or which row struct, it is looked up in."""
        project = self._scope.project
        if mention.in_table:
            package = project.resolve(mention.in_table)
            parts = [package, *(leaf.package for leaf in known_tables.readable_leaves(project, [package]))]
            return any(part.lower() in self._packages for part in [*parts, *project.parents_of(package)])
        if not mention.in_struct or not self._table.row_struct:
            return None
        if mention.in_struct == known_tables.struct_name(self._table):
            return True
        is_known = any(
            mention.in_struct == known_tables.struct_name(each) for each in known_tables.all_tables(self._scope).tables
        )
        return False if is_known else None
