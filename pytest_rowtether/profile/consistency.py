"""What a profile must satisfy beyond its shape."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum
from typing import Protocol

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether import limits
from pytest_rowtether.profile.model import (
    COVERAGE_ID,
    TOO_DEEP,
    ColumnRule,
    Expression,
    GameRule,
    Location,
    Problem,
    Profile,
    walk,
)
from pytest_rowtether.profile.path_problems import bad_path, bad_settings, bad_table
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.spelling import did_you_mean, shorten
from pytest_rowtether.tables.cells.scalars import NUMBER
from pytest_rowtether.tables.fieldpath import has_hop, reference_key, references_in
from pytest_rowtether.unreal.paths import package_of

_NUMBER = re.compile(NUMBER)
_FOLLOW_REFERENCES = {"exists", "allExist", "allowed", "noSelf", "noCycle", "referenced"}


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
    TEMPLATE = "no value, or a path with {} where the cell goes"
    CONSUMERS = "no value, or a list of tables, each as TABLE or TABLE:Field"


class Signature(Protocol):
    @property
    def takes(self) -> Takes: ...

    @property
    def takes_other_field(self) -> bool: ...


Signatures = Mapping[str, Signature]


def inconsistencies(profile: Profile, operators: Signatures, checks: Collection[str]) -> Iterator[Problem]:
    for name in profile.builtins.keys() - set(checks):
        hint = did_you_mean(name, checks) or f" The checks are {', '.join(checks)}."
        yield ("builtins", name), f'unknown built-in check "{shorten(name)}".{hint}'
    if profile.schema_version == 1 and profile.game_rules:
        yield ("gameRules",), 'game rules need "schemaVersion": 2.'
    yield from bad_settings(profile)
    patterns = None if profile.table_paths is None else TablePatterns(profile.table_paths, also=profile.asset_tables)
    first_of_field: dict[str, ColumnRule] = {}
    for index, column_rule in enumerate(profile.rules):
        at: Location = ("rules", index)
        yield from bad_table(column_rule.table_path, (*at, "tablePath"), patterns)
        yield from _bad_column_rule(column_rule, first_of_field.setdefault(column_rule.key, column_rule), at)
        yield from _bad_expressions(column_rule.conditions, (*at, "conditions"), operators)
    yield from _circular_hops(profile.rules)
    first_of_id: dict[str, GameRule] = {}
    for index, rule in enumerate(profile.game_rules):
        at = ("gameRules", index)
        yield from bad_table(rule.table_path, (*at, "tablePath"), patterns)
        yield from _bad_id(rule, first_of_id.setdefault(rule.id.lower(), rule), (*at, "id"))
        yield from _bad_game_rule(rule, at)
        yield from _bad_expressions(rule.conditions, (*at, "conditions"), operators)
        yield from _bad_expressions(rule.checks, (*at, "checks"), operators)


def _bad_game_rule(rule: GameRule, at: Location) -> Iterator[Problem]:
    if not rule.checks and not rule.required_rows:
        yield (*at, "checks"), '"checks" is required, unless the rule has requiredRows.'
    elif not rule.checks and (rule.conditions or rule.each):
        key = "each" if rule.each else "conditions"
        yield (*at, key), f"{key} would have no effect: it is about checks, and the rule has none."
    if isinstance(rule.required_rows, list):
        for index, name in enumerate(rule.required_rows):
            if name.strip().lower() in ("", "none"):
                yield (*at, "requiredRows", index), f'no row can be named "{name}".'
    elif rule.required_rows and not re.fullmatch(r"/\S+|[\w:]+", rule.required_rows):
        yield (*at, "requiredRows"), "requiredRows takes a list such as [axe, bow], an enum's path, or its C++ name."


def _circular_hops(rules: Sequence[ColumnRule]) -> Iterator[Problem]:
    """A destination that depends on a hop could depend on itself, if that hop's own destination does too."""
    hops = {index: paths for index, rule in enumerate(rules) if (paths := list(filter(has_hop, rule.paths_read)))}
    dependent = {reference_key(rules[index].property_path) for index in hops}
    for index, paths in hops.items():
        for path in paths:
            if dependent.intersection(map(reference_key, references_in(path))):
                message = "goes through a reference whose own column rule has a hop, which could lead in a circle."
                yield ("rules", index), f"{shorten(path)} {message}"


def _bad_id(rule: GameRule, twin: GameRule, at: Location) -> Iterator[Problem]:
    if rule.id.lower() == COVERAGE_ID or rule.id.lower().startswith("ref:"):
        yield at, f'the id "{shorten(rule.id)}" is reserved. Choose another.'
    elif twin is not rule:
        yield at, f'the id "{shorten(rule.id)}" is used twice.'


def _bad_column_rule(rule: ColumnRule, twin: ColumnRule, at: Location) -> Iterator[Problem]:
    if rule.target_table_path:
        yield from bad_path(rule.target_table_path, (*at, "targetTablePath"))
    for index, path in enumerate(rule.target_table_paths):
        yield from bad_path(path, (*at, "targetTablePaths", index))
    if twin is not rule:
        if not (rule.conditions and twin.conditions):
            remedy = "List several destinations in targetTablePaths, or give each rule conditions."
            yield at, f'the column rule "{rule.id}" is given twice. {remedy}'
        elif (rule.split, rule.extract, rule.empty_values) != (twin.split, twin.extract, twin.empty_values):
            yield at, "column rules on one field must agree in split, extract and emptyValues."
    for expression, place in walk(rule.conditions, (*at, "conditions")):
        if expression.operator in _FOLLOW_REFERENCES:
            yield place, f"{expression.operator} depends on column rules, so it cannot be a condition of one."
    for key, pattern in ("extract", rule.extract), ("targetExtract", rule.target_extract):
        if pattern:
            yield from _bad_pattern(pattern, (*at, key))
    for key, given in ("targetField", rule.target_field), ("targetExtract", rule.target_extract):
        if given and not rule.targets:
            yield (*at, key), f"{key} is about the destination, so the rule needs a targetTablePath."


def _bad_pattern(pattern: str, at: Location) -> Iterator[Problem]:
    try:
        for used_as in (pattern, f"({pattern})"):
            pc.match_substring_regex(pa.array([""], pa.string()), used_as)
    except (pa.ArrowException, UnicodeError) as error:
        yield at, f"{shorten(str(error))}. Patterns use RE2 syntax, which has no look-around or back-references."


def _bad_expressions(expressions: list[Expression], at: Location, operators: Signatures) -> Iterator[Problem]:
    for expression, place in walk(expressions, at):
        if len(place) >= limits.NESTING:
            yield place, TOO_DEEP
            return
        yield from _bad_expression(expression, place, operators)


def _bad_expression(expression: Expression, at: Location, operators: Signatures) -> Iterator[Problem]:
    name = expression.operator
    if expression.is_group:
        groups = [group for group in (expression.all, expression.any, expression.not_) if group is not None]
        if len(groups) > 1 or expression.field or name or expression.value or expression.other_field:
            yield at, "a group has exactly one of all, any and not, and no field, operator or value of its own."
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
    if takes is Takes.NOTHING:
        fits = not value or (isinstance(value, str) and value.isspace())
    elif takes in (Takes.LIST, Takes.FIELDS):
        fits = bool(value)
    elif takes is Takes.CONSUMERS:
        fits = not value or all(package_of(entry.partition(":")[0]).startswith("/") for entry in expression.values)
    elif isinstance(value, list):
        fits = False
    elif takes is Takes.NUMBER:
        fits = len(value) < 100 and bool(_NUMBER.fullmatch(value.strip())) and abs(float(value)) < float("inf")
    elif takes is Takes.COUNT:
        fits = bool(re.fullmatch(r"[0-9]{1,9}(\.0*)?", value.strip()))
    elif takes is Takes.TEMPLATE:
        fits = not value or (value.startswith("/") and "{}" in value)
    elif takes is Takes.TABLE:
        fits = package_of(value).startswith("/")
    else:
        fits = takes is not Takes.PATTERN or bool(value)
    if not fits and takes is Takes.NOTHING:
        hint = " For the opposite, put the test under not." if str(value).lower() in ("false", "no") else ""
        yield at, f'{expression.operator} takes no value, and would ignore "{shorten(str(value))}". Remove it.{hint}'
    elif not fits:
        yield at, f'{expression.operator} takes {takes.value}, not "{shorten(str(value))}".'
    elif takes is Takes.PATTERN:
        yield from _bad_pattern(str(value), at)
