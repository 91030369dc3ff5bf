"""Findings at the terminal."""

from collections.abc import Iterator, Sequence

from pytest_rowtether.render.grouping import Group, group_findings, place, remark
from pytest_rowtether.render.text.lines import COLOURS, Line, Styled, bold, dim, more, names
from pytest_rowtether.review.results import Finding
from pytest_rowtether.spelling import count_of, shorten
from pytest_rowtether.unreal.paths import short_name

_FEW = 12
"""So few findings are all shown."""
_EXAMPLES = 3


def findings(some: Sequence[Finding], most_groups: int = 40, *, past: bool = False) -> Iterator[Line]:
    """`past` findings do not count against this run, and are not coloured as if they did."""
    groups = group_findings(some)
    for index, group in enumerate(groups[:most_groups]):
        if index:
            yield ""
        few = len(some) <= _FEW or len(group.findings) <= _EXAMPLES + 1
        yield from _group(group, len(group.findings) if few else _EXAMPLES, past)
    if rest := groups[most_groups:]:
        yield ""
        yield from more(sum(len(group.findings) for group in rest), 0, f"in {count_of(len(rest), 'group')}")


def _group(group: Group, shown: int, past: bool) -> Iterator[Line]:
    count = len(group.findings)
    table = group.table_path and short_name(group.table_path)
    yield [
        Styled(group.standing, "dim" if past else f"bold {COLOURS.get(group.standing, 'cyan')}"),
        bold(f"  {group.rules}"),
        f" in {table}" if table and not group.rules.startswith("ref:") else "",
        dim(f"  ({count:,} alike)" if count > 1 else ""),
    ]
    if note := remark(group.findings[0]):
        yield [Styled(f"  {note}", "italic")]
    for finding in group.findings[:shown]:
        yield [
            Styled(f"  {place(finding.file, finding.line)}" if finding.file else "", "cyan"),
            bold(f"  {shorten(finding.row, 100)}" if finding.row else ""),
            dim(f"  [{finding.id}]"),
        ]
        yield f"    {finding.message}"
    if rest := group.findings[shown:]:
        where = list(dict.fromkeys(finding.row or place(finding.file, finding.line) for finding in rest))
        yield [dim(f"  ... and {len(rest):,} more, in {names(where, 5)}")]
