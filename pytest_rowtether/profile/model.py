"""The profile format. Descriptions here become the JSON Schema that editors show."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from pytest_rowtether import limits
from pytest_rowtether.profile.globs import is_glob, path_glob
from pytest_rowtether.unreal.paths import package_of

COVERAGE_ID = "coverage"
TOO_DEEP = f"it is nested more than {limits.NESTING} deep."


def _as_typed(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, (int, float)) else value


def _capitalised(value: Any) -> Any:
    """A YAML library that rewrites a profile turns `Off` into false."""
    if value is False or value == "false":
        return "Off"
    return value.strip().capitalize() if isinstance(value, str) else value


def _switched(value: Any) -> Any:
    return "On" if value is True or value == "true" else _capitalised(value)


def _for_all(value: Any) -> Any:
    """`hints: Off` is short for `hints: {all: Off}`."""
    return {"all": value} if isinstance(value, str | bool) else value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, dict | str) else value


Text = Annotated[str, BeforeValidator(_as_typed, json_schema_input_type=str | float | bool)]
Severity = Annotated[Literal["Error", "Warning"], BeforeValidator(_capitalised)]
Setting = Annotated[Literal["Error", "Warning", "Off"], BeforeValidator(_capitalised)]
Switch = Annotated[Literal["On", "Off"], BeforeValidator(_switched)]
HintKindName = Literal[
    "copied-value",
    "default-choice",
    "empty-value",
    "entry-without-row",
    "half-set-handle",
    "missed-row",
    "name-mismatch",
    "number-jump",
    "only-zero",
    "outlier",
    "placeholder",
    "stale-text",
    "undone-edit",
    "unlike-copies",
]


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, populate_by_name=False, extra="forbid", defer_build=True, serialize_by_alias=True
    )


class Expression(Model):
    """A test of one field, or a group of tests."""

    field: Text = Field("", description="A field path, such as Stats.Health, Costs[Gold], Item->Value or $row.")
    operator: str = Field("", description="The test to apply, such as eq, present, min or exists.")
    value: Text | list[Text] = Field("", description="What the operator compares with, if it takes anything.")
    other_field: str = Field("", description="In place of value: another field of the same row.")
    all: "list[Expression] | None" = Field(None, max_length=32, description="True if every one of these is.")
    any: "list[Expression] | None" = Field(None, max_length=32, description="True if one of these is.")
    not_: "Expression | None" = Field(None, alias="not", description="True if this is false.")

    @property
    def is_group(self) -> bool:
        return self.all is not None or self.any is not None or self.not_ is not None

    @property
    def values(self) -> list[str]:
        """The value as a list. One string is split at its commas."""
        return self.value if isinstance(self.value, list) else [part.strip() for part in self.value.split(",")]

    @property
    def paths(self) -> list[str]:
        """The fields that a test reads."""
        others = self.values if self.operator == "uniqueWith" else [self.other_field]
        return [self.field or "$row", *filter(None, others)]

    def with_paths(self, convert: Callable[[str], str]) -> "Expression":
        """The same test, with each of its `paths` converted."""
        field, *others = map(convert, self.paths)
        if self.operator == "uniqueWith":
            return self.model_copy(update={"field": field, "value": others})
        return self.model_copy(update={"field": field, "other_field": "".join(others)})

    def __str__(self) -> str:
        if self.not_:
            return f"not {self.not_}"
        if self.is_group:
            return "(" + (" and " if self.any is None else " or ").join(map(str, self.all or self.any or [])) + ")"
        operand = self.other_field or (self.value if isinstance(self.value, str) else ", ".join(self.value))
        return f"{self.field} {self.operator} {operand}".rstrip()


Location = tuple[str | int, ...]
"""The keys and indices that lead to a value of the profile."""
Problem = tuple[Location, str]


def walk(expressions: Sequence[Expression], at: Location = ()) -> Iterator[tuple[Expression, Location]]:
    """Every expression, groups included, with its place in the profile."""
    for index, expression in enumerate(expressions):
        yield from _walk(expression, (*at, index))


def _walk(expression: Expression, at: Location) -> Iterator[tuple[Expression, Location]]:
    yield expression, at
    if expression.is_group:
        yield from walk(expression.all or [], (*at, "all"))
        yield from walk(expression.any or [], (*at, "any"))
        if expression.not_:
            yield from _walk(expression.not_, (*at, "not"))


class Rule(Model):
    """What column rules and game rules share. Each declares `table_path` itself, since fingerprints keep its place."""

    if TYPE_CHECKING:
        table_path: str

    @property
    def has_glob(self) -> bool:
        return is_glob(self.table_path)

    def glob_matches(self, package: str) -> bool:
        return bool(path_glob(package_of(self.table_path)).fullmatch(package))


class ColumnRule(Rule):
    """Declares that a field names rows of a table."""

    table_path: str = Field(description="The table that holds the field, or a glob for several.")
    property_path: Text = Field(min_length=1, description="The field's path.")
    target_table_path: str = Field("", description="The table that it points into. Empty for a row handle.")
    nullable: bool = Field(False, description="Whether the reference may be empty.")
    target_table_paths: list[str] = Field([], description="Several tables, any of which may hold the row.")
    target_field: str = Field("", description="The destination's column to look in, if not its row names.")
    conditions: list[Expression] = Field(
        [], max_length=32, description="Applies the rule only to rows that meet all of these."
    )
    empty_values: list[Text] = Field([], description="The project's own words for no reference, such as - or 0.")
    split: str = Field("", description="Reads a packed cell as a collection, split at this text.")
    extract: str = Field("", description="A regular expression whose first group is the name within each value.")
    target_extract: str = Field(
        "", description="A regular expression whose first group is the name within each key of the destination."
    )

    @property
    def id(self) -> str:
        return f"ref:{package_of(self.table_path)}:{self.property_path}"

    @property
    def key(self) -> str:
        """The same for every spelling of its table and field."""
        return self.id.lower().replace(" ", "")

    @property
    def paths_read(self) -> list[str]:
        """The fields that decide where a reference leads."""
        tests = (test for test, _ in walk(self.conditions) if not test.is_group)
        return [*filter(None, [self.target_field]), *(path for test in tests for path in test.paths)]

    @property
    def targets(self) -> list[str]:
        return [path for path in (self.target_table_path, *self.target_table_paths) if path]


class GameRule(Rule):
    """Rows that meet the conditions must pass every check."""

    id: Text = Field(min_length=1, description="A stable name for the rule. It names the pytest item.")
    name: Text = Field("", description="A title for people.")
    table_path: str = Field(description="The table to check, or a glob for several.")
    message: Text = Field("", description="What to do about a row that fails.")
    severity: Severity = Field("Error", description="A Warning is reported and fails nothing.")
    enabled: bool = Field(True, description="A disabled rule is Not applicable.")
    any_condition: bool = Field(False, description="Whether one condition is enough, rather than all.")
    conditions: list[Expression] = Field([], max_length=32, description="Which rows the rule applies to. Empty: all.")
    checks: list[Expression] = Field([], max_length=32, description="What must hold.")
    each: Text = Field("", description="A collection. The conditions and checks are then about each of its elements.")
    required_rows: str | list[Text] = Field(
        [], description="Rows that must exist: a list of names, a Blueprint enum's path, or a C++ enum's name."
    )

    @property
    def main_field(self) -> str:
        """The path of the field that the rule mainly reads. Empty if it needs rows, so that no table is too empty."""
        return "" if self.required_rows else self.each or self.checks[0].field or "$row"


class AssetTable(Model):
    """Reads data assets as a table: a row for each asset, or for each element of one asset's array or map."""

    from_: Annotated[list[str], BeforeValidator(_listed)] = Field(
        alias="from", min_length=1, description="The assets: a path, a glob, or a list of these."
    )
    class_: str = Field("", alias="class", description="Takes only assets of this class.")
    field: Text = Field("", description="An array or map of the asset, whose elements are the rows.")
    key: Text = Field("", description="The member that names each row, in place of the asset's name or the map's key.")


def _pattern(description: str) -> Any:
    return Field("*", pattern=r"\S", description=description)


class Failure(Model):
    """One failure, spelled exactly. A key that is left out stands for a failure that has none."""

    row: Text = Field("", description="The row's name.")
    field: Text = Field("", description="The field's path, with no positions of elements.")
    value: Text = Field("", description="The faulty value.")
    file: Text = Field("", description="The file, for a failure that is in no row of a table.")
    kind: Text = Field("", description="The finding's kind.")


class Waiver(Model):
    """Accepts known failures. Each pattern is a glob, and one that is left out matches anything."""

    rule: Text = _pattern("The rule's id.")
    table: Text = _pattern("The table's path or short name.")
    row: Text = _pattern("The row's name.")
    field: Text = _pattern("The field's path.")
    file: Text = _pattern("The file that the finding is in: its name, or its path.")
    reason: Text = Field(pattern=r"\S", description="Why this is acceptable.")
    expires: date | None = Field(None, description="The last day on which it holds, as YYYY-MM-DD.")
    only: list[Failure] | None = Field(
        None, min_length=1, description="Covers only these failures, each once. `rowtether waive` writes them."
    )


class Profile(Model):
    """A RowTether profile: the tables to review, and the rules to review them by."""

    json_schema: str = Field("", alias="$schema", description="Where editors find this schema.")
    schema_version: int = Field(2, ge=1, le=2, description="1, or 2 for game rules.")
    table_paths: Annotated[list[str], BeforeValidator(_listed)] | None = Field(
        None, max_length=1000, description="Tables to review: paths, globs, or !exclusions. Left out: all table assets."
    )
    max_records: int | None = Field(None, ge=1, le=100_000, description="Rows past this many are Not evaluable.")
    rules: list[ColumnRule] = Field(
        [], max_length=1000, description="Column rules: which fields name rows of which tables."
    )
    game_rules: list[GameRule] = Field([], max_length=1000, description="Conditions and checks on the rows of a table.")
    sources: dict[str, str] = Field(
        {}, description="Text files, workbooks or folders to review in place of assets, by table path."
    )
    asset_tables: dict[str, AssetTable] = Field(
        {}, max_length=1000, description="Data assets to review as tables, by the path that each table is given."
    )
    builtins: dict[str, Setting] = Field({}, description="A severity, or Off, for each check, by its id.")
    hints: Annotated[dict[Literal["all", HintKindName], Switch], BeforeValidator(_for_all)] = Field(
        {}, description="Off, for no hints in a comparison; or On or Off for each kind of hint, and for all."
    )
    waivers: list[Waiver] = Field([], description="Failures that are meant.")
    external_paths: list[str] = Field(
        [], description="Folders or globs of content that is not in the repository, so is not looked for."
    )
    skip_paths: Annotated[list[str], BeforeValidator(_listed)] = Field(
        [], max_length=1000, description="Folders or globs, such as /Game/Art or Source/Legacy, that no check reads."
    )

    def wants_hint(self, kind: HintKindName) -> bool:
        return self.hints.get(kind, self.hints.get("all")) != "Off"

    def column_rules(self) -> dict[str, list[ColumnRule]]:
        """By id. Rules with conditions can share a field, and are then one rule."""
        grouped: dict[str, list[ColumnRule]] = {}
        for rule in self.rules:
            grouped.setdefault(rule.key, []).append(rule)
        return {rules[0].id: rules for rules in grouped.values()}
