"""Operators on a value itself: is it there, is it unique, has it the right form, does its asset exist."""

from fnmatch import fnmatchcase

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.project.mounts import ASSET_SUFFIXES
from pytest_rowtether.review.judgement import Judgement, Operator, Reason, quoted, unreadable
from pytest_rowtether.review.subject import Scope, Subject
from pytest_rowtether.spelling import did_you_mean
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import NO_TEXT, TRUE, Array, text
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.equality import identities
from pytest_rowtether.unreal.paths import package_of, short_name
from pytest_rowtether.unreal.values import PATHS, Kind


def _present(subject: Subject, expression: Expression) -> Judgement:
    cells = subject.cells
    if subject.is_packed or cells.many:
        values = subject.parts() if subject.is_packed else cells
        some, filled = (
            arrays.marked(values.rows(), len(subject.table)),
            values.all_in_row(pc.invert(scalars.is_empty(values))),
        )
        return Judgement(
            subject.whole(), pc.and_kleene(some, filled), lambda *_: f"has no {subject.path}, or an empty one."
        )
    empty = scalars.is_empty(cells)
    if subject.empty_values:
        empty = pc.or_kleene(empty, subject.names_nothing(cells))
    return Judgement(cells, pc.invert(empty), lambda _, value: "is empty.")


def _identities(subject: Subject) -> Array:
    found = identities(subject.cells)
    return pc.if_else(subject.names_nothing(subject.cells), text(""), found) if subject.empty_values else found


def _unique(subject: Subject, expression: Expression) -> Judgement:
    others = [subject.sibling(path) for path in expression.values] if expression.operator == "uniqueWith" else []
    parts = [subject, *others]
    for part in parts:
        if part.cells.many:
            raise part.misfit(expression.operator, "one value for each row", "Within a row, use distinct.")
    columns = [_identities(part) for part in parts]
    keys = pc.binary_join_element_wise(*columns, text("\0")) if others else columns[0]
    empty = pc.equal(keys, text("\0" * len(others)))
    keys = pc.if_else(empty, NO_TEXT, keys) if empty.true_count else keys
    twice = arrays.repeated(keys)
    holders: dict[str, list[str]] = {}
    if twice.true_count:
        for key, name in zip(
            keys.filter(twice).to_pylist(), subject.table.names.filter(twice).to_pylist(), strict=True
        ):
            holders.setdefault(key, []).append(name)

    def why(row: int, value: str) -> Reason:
        group, own = holders[key := keys[row].as_py()], subject.table.names[row].as_py()
        rest = ", ".join([name for name in group[:4] if name != own][:3]) + (
            f" and {len(group) - 4:,} more" if len(group) > 4 else ""
        )
        along = f", with the same {' and '.join(part.path for part in others)}," if others else ""
        return Reason(f"is {quoted(value)}{along} here and in {rest}.", about=key if not key.startswith("#") else "")

    def doubt(row: int) -> Reason | None:
        part = next(part for part, column in zip(parts, columns, strict=True) if not column[row].is_valid)
        return (
            None
            if part is subject
            else Reason(f"goes with {part.path}, which {unreadable(part.cells, row).phrase}", "unreadable")
        )

    return Judgement(subject.cells, pc.or_kleene(empty, pc.invert(twice)), why, doubt)


def _matches(subject: Subject, expression: Expression) -> Judgement:
    cells = subject.values()
    if cells.kind in (Kind.BOOL, Kind.FLOAT, Kind.DOUBLE) or (cells.kind is Kind.STRUCT and not cells.type.is_handle):
        raise subject.misfit("matches", "text, a name or an integer")
    holds = pc.match_substring_regex(scalars.words(cells), f"^(?:{expression.value})$")
    return Judgement(cells, holds, lambda _, value: f"is {quoted(value)}, which does not match {expression.value}.")


def _is_external(scope: Scope, package: str) -> bool:
    patterns = (package_of(path.rstrip("/")).lower() for path in scope.profile.external_paths)
    listed = any(
        fnmatchcase(package.lower(), pattern) or fnmatchcase(package.lower(), f"{pattern}/*") for pattern in patterns
    )
    return listed or (package.startswith("/") and package.count("/") > 1 and scope.project.mounts.stem(package) is None)


def _asset_exists(subject: Subject, expression: Expression) -> Judgement:
    cells, scope = subject.values(), subject.scope
    if cells.kind not in (*PATHS, Kind.STRING, Kind.NAME, Kind.UNTYPED):
        raise subject.misfit("assetExists", "an object or soft path")
    packages = arrays.map_distinct(scalars.words(cells), package_of)

    def exists(package: str) -> bool | None:
        try:
            found = (
                package == "None"
                or _is_external(scope, package)
                or bool(scope.project.mounts.find(package, ASSET_SUFFIXES))
            )
        except Unavailable:
            return None
        scope.project.inputs.setdefault(f"asset {package}", str(found))
        return found

    def why(position: int, value: str) -> Reason:
        package = packages[position].as_py()
        stem = scope.project.mounts.stem(package)
        neighbours = scope.project.files.names(stem.rpartition("/")[0]) if stem else []
        names = (name.rpartition(".")[0] for name in neighbours if name.lower().endswith(ASSET_SUFFIXES))
        return Reason(
            f"names {quoted(package)}, which is no asset of the project.{did_you_mean(short_name(package), names)}",
            about=package.lower(),
        )

    def doubt(position: int) -> Reason | None:
        return (
            Reason("names a path that leads out of the repository.", "outside") if packages[position].is_valid else None
        )

    external: Array = arrays.map_distinct(packages, lambda package: _is_external(scope, package), pa.bool_())
    return Judgement(
        cells,
        arrays.map_distinct(packages, exists, pa.bool_()),
        why,
        doubt,
        applies=pc.invert(external).fill_null(TRUE),
    )


OPERATORS = [
    Operator("present", "is not empty", _present),
    Operator("unique", "is in no other row", _unique),
    Operator("uniqueWith", "is, together with the listed fields, in no other row", _unique, Takes.FIELDS),
    Operator("matches", "matches the regular expression as a whole", _matches, Takes.PATTERN),
    Operator("assetExists", "names an asset of the project", _asset_exists),
]
