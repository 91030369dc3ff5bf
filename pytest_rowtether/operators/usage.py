"""`referenced`: whether anything uses a row."""

import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.globs import is_glob, path_glob
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.handles import all_links
from pytest_rowtether.rules.judgement import Judgement, Operator, Reason
from pytest_rowtether.rules.subject import Scope, Subject
from pytest_rowtether.spelling import listing, quoted
from pytest_rowtether.tables.arrays import FALSE, MAYBE, Array
from pytest_rowtether.tables.fieldpath import HOP, Misfit, has_hop
from pytest_rowtether.tables.table import ROW_NAME
from pytest_rowtether.unreal.paths import field_key, package_of, short_name


def _referenced(subject: Subject, expression: Expression) -> Judgement:
    from pytest_rowtether.references.usage import Holder, usage_of

    scope, cells, unread = subject.scope, subject.values(), list[str]()
    entries = [_table_and_field(entry) for entry in expression.values] if expression.value else []
    holders = [Holder(package, field) for path, field in entries for package in _tables(scope, path, field)]
    hints = (
        f" Add a use or, if {short_name(package)}.{field} names the row already, give that field a column rule."
        for package, field in holders
        if field and _lacks_rule(scope, package, field)
    )
    hint = next(hints, "")

    def is_used(names: Subject) -> Array:
        if field_key(names.path) != ROW_NAME:
            raise subject.misfit("referenced", f"the field {ROW_NAME}, or a hop to it such as Item->{ROW_NAME}")
        usage = usage_of(scope, names.table, holders)
        unread.extend(usage.unread)
        return names.values().spread(pc.or_kleene(usage.rows, MAYBE if usage.unread else FALSE))

    def why(_: int, name: str) -> str:
        places = [".".join(filter(None, (short_name(path), field))) for path, field in entries]
        return f"is {quoted(name)}, and nothing {f'in {listing(places, 5)} ' if places else ''}uses that row.{hint}"

    def doubt(position: int) -> Reason | None:
        if not cells.text()[position].is_valid:
            return None
        return Reason(f"may be used in {listing(unread, 3)}, whose references cannot all be read.", "consumers")

    return Judgement(cells, subject.truths_where_stored(is_used), why, doubt)


def _table_and_field(entry: str) -> tuple[str, str]:
    path, _, field = entry.partition(":")
    return path.strip(), field.strip()


@remembered
def _tables(scope: Scope, path: str, field: str) -> list[str]:
    """The packages that a path or glob names. Raises `Misfit` for a table or field in which no use could be seen."""
    if is_glob(path):
        packages = list(filter(path_glob(package_of(path)).fullmatch, scope.selected))
    else:
        packages = [package for package in [scope.project.resolve(path)] if package.lower() in _reviewed(scope)]
    if not packages:
        raise Misfit(f"referenced names {path}, which is no selected table. Correct it, or add it to tablePaths.")
    for package in packages:
        try:
            table = scope.project.table(package)
        except Unavailable:  # The index of uses says that it may hide some.
            continue
        if field and (len(table) or table.fields):
            scope.subject(table, field)
        if (has_hop(field) or "[" in field) and field_key(field) not in scope.declared(package):
            raise Misfit(
                f"referenced counts the uses in whole fields, so it cannot take {table.name}.{field}. "
                f"Name the field that holds the references, with no [] or {HOP}."
            )
    return packages


@remembered
def _lacks_rule(scope: Scope, package: str, field: str) -> bool:
    """Whether a field holds neither row handles nor declared references, so that its uses can only be guessed."""
    from pytest_rowtether.references.cells import is_within

    try:
        links, _ = all_links(scope, scope.project.table(package))
    except Unavailable:
        return False
    return not any(is_within(each.path, field) for each in links)


@remembered
def _reviewed(scope: Scope) -> set[str]:
    """The selected tables and the parents of composites among them, in lower case."""
    from pytest_rowtether.references.index import uses_of

    return {part for package in scope.selected for part in uses_of(scope).made_of(package)}


OPERATORS = [Operator("referenced", "is a row that something uses", _referenced, Takes.CONSUMERS)]
