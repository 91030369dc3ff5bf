"""Entries for findings that are alike, or that lack the same thing, so that 49 of a kind do not bury seven others."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from pytest_rowtether.render.entries.entry import Entry, Occurrence, joined
from pytest_rowtether.results.comparison import ComparedFinding
from pytest_rowtether.results.review import Finding, State
from pytest_rowtether.spelling import count_of, quoted
from pytest_rowtether.unreal.paths import short_name

_MANY = 3
"""So many cells that lack the same thing get an entry of their own, even within one column."""


def alike_entries(findings: Sequence[Finding], rule_names: Mapping[str, str]) -> Iterator[Entry]:
    stopped: dict[Hashable, list[Finding]] = {}
    lacking: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        if table := _unreadable_table(finding):
            stopped.setdefault((table, _fate(finding)), []).append(finding)
        elif finding.missing and finding.row:
            lacking.setdefault((finding.missing, finding.target, finding.kind, _fate(finding)), []).append(finding)
    causes = [*map(_about_unreadable_table, stopped.values())]
    causes += filter(None, (_about_one_lack(some) for some in lacking.values() if len(some) > 1))
    told = {id(finding) for entry in causes for finding in entry.findings}
    yield from causes
    for some in _with_same_advice(_of_one_kind(finding for finding in findings if id(finding) not in told)):
        yield _about_alike(some, rule_names)


def _fate(finding: Finding) -> Hashable:
    """All that findings must share for one label and one remark to be true of each."""
    own = finding.state, finding.severity, finding.waiver
    return (
        (own, finding.classification, finding.previewed, finding.why) if isinstance(finding, ComparedFinding) else own
    )


def _kind(finding: Finding) -> Hashable:
    field = finding.row and finding.field and _without_indices(finding.field)
    return finding.rule_id, finding.table_path, finding.kind, field


@lru_cache(maxsize=4096)
def _without_indices(field: str) -> str:
    return re.sub(r"\[[^\[\]]*\]", "", field)


def _of_one_kind(findings: Iterable[Finding]) -> Iterable[list[Finding]]:
    groups: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        groups.setdefault((_kind(finding), _fate(finding)), []).append(finding)
    return groups.values()


def _with_same_advice(groups: Iterable[list[Finding]]) -> Iterable[list[Finding]]:
    """Merge the groups of one rule and table that one remedy mends, such as all that a reimport would change."""
    merged: dict[Hashable, list[Finding]] = {}
    for some in groups:
        first = some[0]
        key = first.rule_id, first.table_path, _fate(first), _shared_advice(some) or id(some)
        merged.setdefault(key, []).extend(some)
    return merged.values()


def _shared_advice(findings: Sequence[Finding]) -> str:
    advice = findings[0].advice
    return advice if all(finding.advice == advice for finding in findings) else ""


def _unreadable_table(finding: Finding) -> str | None:
    """The table that keeps a whole rule from running: its own, or the one that it points into."""
    if finding.row is not None or finding.state is not State.NOT_EVALUABLE:
        return None
    return {"unavailable": finding.table_path, "destination": finding.target}.get(finding.kind)


def _about_unreadable_table(findings: list[Finding]) -> Entry:
    first = min(findings, key=lambda finding: finding.kind != "unavailable")
    rules = len({finding.rule_id for finding in findings})
    advice = f"It stops {count_of(rules, 'rule')}." if rules > 1 else ""
    return Entry(first.message, advice, findings, [Occurrence.of_finding(first, None)], _unreadable_table(first))


def _about_one_lack(findings: list[Finding]) -> Entry | None:
    """Cells that name the same missing row, asset or tag. None if they are few, and in one entry anyway."""
    first = findings[0]
    if len(findings) < _MANY and len(set(map(_kind, findings))) == 1:
        return None
    advice, spots = _shared_advice(findings), dict[Hashable, Occurrence]()
    for finding in findings:
        own = "" if _predicate(finding) == _predicate(first) else finding.statement
        rest = joined(own, "" if advice else finding.advice)
        spot = Occurrence.of_finding(finding, finding.field, rest)
        if (known := spots.setdefault(place := (finding.table_path, finding.row, finding.field), spot)) is not spot:
            spots[place] = known._replace(detail=joined(known.detail, rest), findings=(*known.findings, finding))
    cells = f"Each of {len(spots):,} cells" if len(spots) > 1 else "A cell"
    return Entry(f"{cells} {_predicate(first)}", advice, findings, [*spots.values()], first.table_path)


def _predicate(finding: Finding) -> str:
    """What a finding says of its field: `names "axe", which is no row of Items.`"""
    return finding.statement.removeprefix(f"{finding.field} ")


def _about_alike(findings: list[Finding], rule_names: Mapping[str, str]) -> Entry:
    first = findings[0]
    if all(finding.message == first.message for finding in findings):
        title, advice = first.statement, first.advice
        spots = [Occurrence.of_finding(each, _unless_named(each.field, title)) for each in findings]
        return Entry(f"{_extent(findings)}: {title}" if first.row else title, advice, findings, spots, first.table_path)
    advice = _shared_advice(findings)
    if spots := _differing_values(findings, advice):
        title = f"The same kind of fault is in {_extent(findings)}. For example: {first.statement}"
    else:
        title = _summary(findings, rule_names.get(first.rule_id, ""))
        spots = [
            Occurrence.of_finding(
                each, _unless_named(each.field, each.message), each.statement if advice else each.message
            )
            for each in findings
        ]
    return Entry(title, advice, findings, spots, first.table_path)


def _differing_values(findings: Sequence[Finding], advice: str) -> list[Occurrence]:
    """If the statements differ only in their field and their value, a spot with those for each."""
    spots, frames = [], set()
    for each in findings:
        name = each.missing or each.value or each.field or ""
        shown, frame = quoted(name), _predicate(each)
        frames.add(frame.replace(shown, "", 1))
        if len(frames) > 1:
            return []
        own = shown if shown in frame and name != each.field else ""
        spots.append(
            Occurrence.of_finding(each, each.field, ". ".join(filter(None, (own, "" if advice else each.advice))))
        )
    return spots


def _unless_named(field: str | None, sentence: str) -> str | None:
    return None if field and field in sentence else field


def _extent(findings: Sequence[Finding]) -> str:
    """Such as "4 rows of DT_Items"."""
    table = short_name(path) if (path := findings[0].table_path) else ""
    if all(finding.row for finding in findings):
        rows = {finding.row for finding in findings}
        return (
            f"{count_of(len(rows), 'row')} of {table}"
            if len(rows) > 1
            else f"{table}, row {quoted(findings[0].row or '')}"
        )
    if table and all(finding.field and not (finding.row or finding.target) for finding in findings):
        return f"{count_of(len({finding.field for finding in findings}), 'column')} of {table}"
    if table and len({(finding.file, finding.line) for finding in findings}) == 1:
        return table
    return count_of(len(findings), "place") + (table and f" to do with {table}")


def _summary(findings: Sequence[Finding], rule_name: str) -> str:
    if findings[0].state is State.NOT_EVALUABLE:
        return f"Some values could not be checked in {_extent(findings)}."
    return f"{f'The rule {quoted(rule_name)}' if rule_name else 'A rule'} fails for {_extent(findings)}."
