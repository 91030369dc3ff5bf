"""Pairs the findings that differ only in what the change has renamed: a field, a file, an element's rank."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cache

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.review import Finding
from pytest_rowtether.tables.fieldpath import Misfit, select
from pytest_rowtether.unreal.paths import SUBSCRIPT, short_name

Key = tuple[str, str, str]
"""A finding's rule, table and identity."""


def renamed_twins(
    gone: Mapping[Key, Finding], fresh: Mapping[Key, Finding], project: Project, baseline: Project | None
) -> Iterator[tuple[Key, Key]]:
    """Twins have the same row and value, one in a field that is gone, and the other in a field that is new."""

    @cache
    def lacks(side: Project, table: str, field: str) -> bool:
        try:
            select(side.table(table), field)
        except (Misfit, Unavailable) as error:
            return isinstance(error, Misfit)
        return False

    def in_missing_field(side: Project, finding: Finding) -> bool:
        return bool(finding.table_path and finding.field and lacks(side, finding.table_path, _field(finding)))

    waiting: dict[Hashable, list[Key]] = {}
    for key, finding in gone.items() if fresh else ():
        if in_missing_field(project, finding):
            waiting.setdefault(_likeness(key, finding), []).append(key)
    for key, finding in fresh.items() if waiting else ():
        twins = waiting.get(_likeness(key, finding))
        # A path that hops to another table is in no table's own fields, so it must at least be spelled otherwise.
        if (
            twins
            and _field(gone[twins[0]]) != _field(finding)
            and (not baseline or in_missing_field(baseline, finding))
        ):
            yield twins.pop(0), key


def _field(finding: Finding) -> str:
    return SUBSCRIPT.sub("", finding.field or "")


def moved_twins(
    gone: Mapping[Key, Finding], fresh: Mapping[Key, Finding], project: Project
) -> Iterator[tuple[Key, Key]]:
    """Twins lie in no row, and have the same value.

    They are in an asset of the same name, or of the name that it was given, or are a literal that changed files.
    """

    def by_likeness(findings: Mapping[Key, Finding]) -> Iterator[tuple[Hashable, Key]]:
        for key, finding in findings.items():
            if finding.row is not None or not (finding.value and finding.file):
                continue
            if suffix(finding.file) in ASSET_SUFFIXES:
                package = project.mounts.package_of(finding.file)
                name = short_name(project.resolve(package) if package else finding.file)
                yield (_likeness(key, finding), name.lower()), key
            elif finding.target or not finding.field:  # Else it is about a field, and no use.
                yield (_likeness(key, finding), finding.missing), key

    waiting: dict[Hashable, list[Key]] = {}
    for likeness, key in by_likeness(gone if fresh else {}):
        waiting.setdefault(likeness, []).append(key)
    yield from ((waiting[likeness].pop(0), key) for likeness, key in by_likeness(fresh) if waiting.get(likeness))


def pair_elements(before: dict[Key, Finding], after: Mapping[Key, Finding]) -> None:
    """Ids number a row's failing elements in order. Give each old one the key of the finding in its own place."""

    def place(key: Key, finding: Finding) -> Hashable:
        return _likeness(key, finding), finding.field

    old_keys = {place(key, old): key for key, old in before.items() if "[" in (old.field or "")}
    for key, finding in after.items() if old_keys else ():
        if (old_key := old_keys.pop(place(key, finding), key)) != key:
            displaced, before[key] = before.get(key), before.pop(old_key)
            if displaced:
                before[old_key] = displaced
                old_keys[place(old_key, displaced)] = old_key


def _likeness(key: Key, finding: Finding) -> Hashable:
    rule, table, _ = key
    # A column rule's id holds the name of its field.
    rule = "ref" if rule.startswith("ref:") else rule
    return rule, table, finding.state, finding.kind, finding.row, finding.value, finding.target
