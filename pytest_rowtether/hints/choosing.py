"""Chooses the few slips of a change that are most worth a look."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pytest_rowtether.change.change import Change
from pytest_rowtether.habits.habit import rule_id
from pytest_rowtether.hints.edited import edited_tables
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.kinds import KINDS
from pytest_rowtether.hints.slip import Slip
from pytest_rowtether.hints.unfinished import is_scratch, is_unfinished
from pytest_rowtether.references.cells import is_within
from pytest_rowtether.results.comparison import Hint
from pytest_rowtether.results.review import Finding, State
from pytest_rowtether.results.templates import fill

MOST_HINTS = 5
_ALSO = " Look at {fields:list 4} too."


def hints_on(change: Change, new_findings: Sequence[Finding]) -> list[Hint]:
    """The best first. A cell that newly fails one of the profile's own rules needs no hint as well."""
    profile = change.scope.profile
    kinds = [kind for kind in KINDS if profile.wants_hint(kind.name)]
    tables = [each for each in edited_tables(change) if not is_scratch(each.table)] if kinds else []
    slips = [(kind, slip) for kind in kinds for slip in kind.slips(change, tables)]
    slips.sort(key=lambda found: -found[0].weight_of(found[1]))
    own_rules = {*profile.column_rules(), *(rule.id for rule in profile.game_rules)}
    failures = [finding for finding in new_findings if finding.rule_id in own_rules and finding.state is State.FAIL]
    edits = {each.table: each for each in tables}
    wanted = (
        _hint(kind, best, others)
        for kind, (best, *others) in _alike(_one_for_each_cell(slips, failures))
        if not (kind.in_change is None and all(is_unfinished(edits[best.table], row) for row in best.rows))
    )
    return list(islice(wanted, MOST_HINTS))


def _one_for_each_cell(
    slips: Iterable[tuple[HintKind, Slip]], findings: Sequence[Finding]
) -> Iterator[tuple[HintKind, Slip]]:
    taken: dict[tuple[str | None, str | None], list[str]] = {}
    for finding in findings:
        if finding.field:
            taken.setdefault((finding.table_path, finding.row), []).append(finding.field)
    for kind, slip in slips:
        fields = taken.setdefault((slip.table.path, slip.rows[0]), [])
        if not any(is_within(field, slip.field) or is_within(slip.field, field) for field in fields):
            fields.append(slip.field)
            yield kind, slip


def _alike(slips: Iterable[tuple[HintKind, Slip]]) -> list[tuple[HintKind, list[Slip]]]:
    """A row that was copied whole is one slip, however many of its fields show it."""
    groups: dict[object, tuple[HintKind, list[Slip]]] = {}
    for kind, slip in slips:
        groups.setdefault((kind.name, slip.table, *slip.rows), (kind, []))[1].append(slip)
    return list(groups.values())


def _hint(kind: HintKind, slip: Slip, alike: Sequence[Slip]) -> Hint:
    table, row = slip.table, slip.table.find_row(slip.rows[0])
    file, line = (table.file, None) if row is None else table.places([row])[0]
    message = slip.words() + (fill(_ALSO, {"fields": [each.field for each in alike]}) if alike else "")
    rule = {"id": rule_id(f"{table.name} {slip.field} {kind.name}"), "tablePath": table.package, **(slip.rule or {})}
    return Hint(kind.name, table.path, list(slip.rows), slip.field, message, file, line, rule if slip.rule else None)
