"""What a profile must satisfy beyond its shape."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Protocol

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.profile.model import RESERVED_IDS, ColumnRule, Expression, GameRule, Location, Profile, walk
from pytest_rowtether.profile.patterns import TablePatterns, is_glob
from pytest_rowtether.spelling import did_you_mean, shorten
from pytest_rowtether.tables.cells.scalars import NUMBER
from pytest_rowtether.unreal.paths import package_of

Problem = tuple[Location, str]
_NUMBER = re.compile(NUMBER)


class Takes(Enum):
    """What an operator's `value` is."""

    NOTHING = "no value"
    TEXT = "one value"
    NUMBER = "a number"
    COUNT = "a whole number"
    LIST = "a list of values"
    FIELDS = "a list of fields"
    TABLE = "a table's path"
    PATTERN = "a regular expression"


class Signature(Protocol):
    @property
    def takes(self) -> Takes: ...

    @property
    def takes_other_field(self) -> bool: ...


Signatures = Mapping[str, Signature]


def inconsistencies(profile: Profile, operators: Signatures) -> Iterator[Problem]:
    if profile.schema_version == 1 and profile.game_rules:
        yield ("gameRules",), 'game rules need "schemaVersion": 2.'
    for index, entry in enumerate(profile.table_paths or []):
        yield from _bad_path(entry.removeprefix("!"), ("tablePaths", index), glob=True)
    for path in profile.sources:
        yield from _bad_path(path, ("sources", path), folder=True)
    patterns = None if profile.table_paths is None else TablePatterns(profile.table_paths)
    rules: list[tuple[ColumnRule | GameRule, Location]] = [(rule, ("rules", i)) for i, rule in enumerate(profile.rules)]
    rules += [(rule, ("gameRules", index)) for index, rule in enumerate(profile.game_rules)]
    seen: dict[str, ColumnRule | GameRule] = {}
    for rule, at in rules:
        if problems := list(_bad_path(rule.table_path, (*at, "tablePath"))):
            yield from problems
        elif patterns and not patterns.selects(rule.table_path):
            hint = did_you_mean(rule.table_path, patterns.literals) or " Add it there."
            yield (*at, "tablePath"), f"{rule.table_path} is not selected by tablePaths.{hint}"
        expressions = list(walk(rule.conditions, (*at, "conditions")))
        twin = seen.setdefault(rule.id.lower().replace(" ", "") if at[0] == "rules" else rule.id.lower(), rule)
        if isinstance(rule, ColumnRule):
            yield from _bad_column_rule(rule, twin, at)
        else:
            expressions += walk(rule.checks, (*at, "checks"))
            if rule.id.lower() in RESERVED_IDS or rule.id.startswith("ref:"):
                yield (*at, "id"), f'the id "{rule.id}" is reserved. Choose another.'
            elif twin is not rule:
                yield (*at, "id"), f'the id "{shorten(rule.id)}" is used twice.'
        for expression, place in expressions:
            yield from _bad_expression(expression, place, operators)


def _bad_path(path: str, at: Location, *, glob: bool = False, folder: bool = False) -> Iterator[Problem]:
    package = package_of(path)
    if not package.startswith("/") or "\\" in path or (package.count("/") < 2 and not folder and not is_glob(path)):
        yield at, f'"{shorten(path)}" is not a table path. Write Content/Data/DT_Items.uasset as /Game/Data/DT_Items.'
    elif ".." in path.split("/"):
        yield at, 'a table path cannot hold "..".'
    elif is_glob(path) and not glob:
        yield at, "only tablePaths and waivers take globs."


def _bad_column_rule(rule: ColumnRule, twin: ColumnRule | GameRule, at: Location) -> Iterator[Problem]:
    for path in rule.targets:
        yield from _bad_path(path, (*at, "targetTablePath"))
    if isinstance(twin, ColumnRule) and twin is not rule:
        if not (rule.conditions and twin.conditions):
            remedy = "List several destinations in targetTablePaths, or give each rule conditions."
            yield at, f'the column rule "{rule.id}" is given twice. {remedy}'
        elif (rule.split, rule.extract, rule.empty_values) != (twin.split, twin.extract, twin.empty_values):
            yield at, "column rules on one field must agree in split, extract and emptyValues."
    if rule.extract:
        yield from _bad_pattern(rule.extract, (*at, "extract"))


def _bad_pattern(pattern: str, at: Location) -> Iterator[Problem]:
    try:
        pc.match_substring_regex(pa.array([""], pa.string()), pattern)
    except (pa.ArrowException, UnicodeError) as error:
        yield at, f"{shorten(str(error))}. Patterns use RE2 syntax, which has no look-around or back-references."


def _bad_expression(expression: Expression, at: Location, operators: Signatures) -> Iterator[Problem]:
    name = expression.operator
    if expression.is_group:
        groups = [group for group in (expression.all, expression.any, expression.not_) if group is not None]
        if len(groups) > 1 or expression.field or name:
            yield at, "a group has exactly one of all, any and not, and no field or operator of its own."
        elif not groups[0]:
            yield at, "a group cannot be empty."
    elif not name or not (expression.field or name == "referenced"):
        yield at, f'"{"operator" if expression.field else "field"}" is required.'
    elif name not in operators:
        hint = did_you_mean(name, operators) or f" The operators are {', '.join(operators)}."
        yield (*at, "operator"), f'unknown operator "{shorten(name)}".{hint}'
    elif expression.other_field:
        if not operators[name].takes_other_field:
            yield (*at, "otherField"), f"{name} does not take otherField."
        elif expression.value:
            yield (*at, "otherField"), "give value or otherField, not both."
    else:
        yield from _bad_value(expression, (*at, "value"), operators[name].takes)


def _bad_value(expression: Expression, at: Location, takes: Takes) -> Iterator[Problem]:
    value = expression.value
    if takes in (Takes.LIST, Takes.FIELDS):
        fits = bool(value)
    elif isinstance(value, list):
        fits = False
    elif takes is Takes.NUMBER:
        fits = len(value) < 100 and bool(_NUMBER.fullmatch(value.strip())) and abs(float(value)) < float("inf")
    elif takes is Takes.COUNT:
        fits = bool(re.fullmatch(r"[0-9]{1,9}(\.0*)?", value.strip()))
    elif takes is Takes.TABLE:
        fits = package_of(value).startswith("/")
    else:
        fits = takes is not Takes.PATTERN or bool(value)
    if not fits:
        yield at, f'{expression.operator} takes {takes.value}, not "{shorten(str(value))}".'
    elif takes is Takes.PATTERN:
        yield from _bad_pattern(str(value), at)
